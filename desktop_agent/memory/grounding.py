"""Hold the model's proposals to the user's words. Nothing here reads or writes.

A proposal that adds a word of substance, loses a "not" or changes whom it is about is replaced by the words
themselves, or dropped.
"""

import re
from dataclasses import dataclass

from desktop_agent.memory.extraction import Proposal
from desktop_agent.memory.secrets import has_secret
from desktop_agent.memory.words import FIRST_PERSON, GRAMMAR, clauses, fold, is_negative, is_question, stems, words

_LINKING = stems("name named called")
"""What a rewording may add."""
_OWNER = re.compile(r"(?:my|our) ((?:best |little |big |older |younger )?\w+)")
_OTHERS = """
wife husband partner boyfriend girlfriend fiance fiancee spouse ex mother father mum mom dad parents son daughter sons
daughters kid kids child children baby toddler twins sister brother aunt uncle cousin niece nephew grandma grandpa
grandmother grandfather grandson granddaughter friend neighbour neighbor boss manager colleague coworker landlord
flatmate roommate client student teacher doctor dog cat puppy kitten team company
"""
OTHERS = frozenset(_OTHERS.split())


@dataclass(frozen=True)
class Claim:
    """Something the user said, in a form that stands alone."""

    text: str
    quote: str
    subject: str
    attribute: str
    sentence: str


def subject_of(text: str) -> str:
    """ "me", or whoever else it opens with. "My car" is about me; "my sister's car" is not."""
    folded = fold(text)
    if owner := _OWNER.match(folded):
        noun = owner[1].split()[-1]
        return owner[1] if noun in OTHERS or folded[owner.end() :].startswith("'s ") else "me"
    if FIRST_PERSON.search(folded) and not re.match(r"(?:he|she|they|his|her|their)\b", folded):
        return "me"
    return next((word.removesuffix("'s") for word in words(text) if word not in GRAMMAR), "")


def _span(text: str, sentence: str) -> str:
    """The shortest run of clauses that has all the words the text takes from the sentence."""
    wanted = stems(text) & stems(sentence)
    spans = clauses(sentence)
    runs = (sentence[first[0] : last[1]] for i, first in enumerate(spans) for last in spans[i:])
    return min((run for run in runs if wanted <= stems(run)), key=len, default=sentence) if wanted else sentence


def _is_faithful(text: str, quote: str, sentence: str, before: str) -> bool:
    own = stems(text) & stems(sentence)
    invented = stems(text) - stems(f"{before} {sentence}") - _LINKING
    if invented or not own or is_negative(text) != is_negative(quote):
        return False
    # What is said of someone else must not become the user's.
    lead = sentence[: sentence.index(quote) + len(quote)]
    if subject_of(text) == "me" and not FIRST_PERSON.search(_OWNER.sub("", fold(quote))):
        return not (set(words(lead)) & (OTHERS | {"he", "she", "they", "his", "her"}) - set(words(text)))
    return True


def _tidy(text: str) -> str:
    text = text.strip(" ,;")
    return text[0].upper() + text[1:] + ("." if text[-1].isalnum() and text[-1] < "\u3000" else "")


def ground(proposals: list[Proposal], sentence: str, before: str) -> list[Claim]:
    claims: dict[str, Claim] = {}
    for proposal in proposals:
        text, quote = proposal.text, _span(proposal.text, sentence)
        if not _is_faithful(text, quote, sentence, before):
            if not stems(text) & stems(sentence) and claims:
                continue
            # A clause with no subject of its own needs the rest of its sentence.
            text = quote = quote if FIRST_PERSON.search(quote) else sentence
        if not has_secret(text) and not is_question(text):
            subject = "me" if proposal.topic == "instruction" else subject_of(text)
            claims.setdefault(fold(text), Claim(_tidy(text), quote, subject, proposal.topic, sentence))
    return list(claims.values())
