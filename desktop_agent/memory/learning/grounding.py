"""Hold the model's notes to the user's words. Nothing here reads or writes.

A note that adds a word of substance, loses a "not" or changes whom it is about is not used.
"""

import re
from dataclasses import dataclass

from desktop_agent.language.secrets import has_secret
from desktop_agent.language.words import (
    FIRST_PERSON,
    GRAMMAR,
    content_words,
    fold,
    is_negative,
    is_question,
    stems,
    words,
)

_LINKING = stems("name named called")
"""What a rewording may add."""
_OWNER = re.compile(r"(?:my|our) ((?:best |little |big |older |younger )?\w+)")
_OTHERS = """
wife husband partner boyfriend girlfriend fiance fiancee spouse ex mother father mum mom dad parents son daughter sons
daughters kid kids child children baby toddler twins sister brother aunt uncle cousin niece nephew grandma grandpa
grandmother grandfather grandson granddaughter friend neighbour neighbor boss manager colleague coworker landlord
flatmate roommate client student teacher doctor team company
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
    cue: str = ""
    cites: tuple[tuple[int, str], ...] = ()
    """Other messages that it draws on, and their words."""


def subject_of(text: str) -> str:
    """ "me", or whoever else it opens with. "My car" is about me; "my sister's car" is not."""
    folded = fold(text)
    if owner := _OWNER.match(folded):
        noun = owner[1].split()[-1]
        return owner[1] if noun in OTHERS or folded[owner.end() :].startswith("'s ") else "me"
    if FIRST_PERSON.search(folded) and not re.match(r"(?:he|she|his|her|their|they(?! \w+ (?:my|our)))\b", folded):
        return "me"
    # "Moved to Hobart" leaves out its "I".
    if re.match(
        r"(?:just )?(?:\w{3,}ed|been|got|had|quit|went|bought|sold) (?:to|an?|the|in|at|up|back|from)\b", folded
    ):
        return "me"
    return next((word.removesuffix("'s") for word in words(text) if word not in GRAMMAR), "")


def is_faithful(note: str, said: str, before: str) -> bool:
    own = stems(note) & stems(said)
    invented = stems(note) - stems(f"{before} {said}") - _LINKING
    # Without its first word, "Translate cheese into Dutch" would pass for a statement.
    opening = stems(" ".join(content_words(said)[:1]))
    if (
        invented
        or 2 * len(own) < len(stems(said))
        or not own
        or not opening <= own
        or is_negative(note) != is_negative(said)
    ):
        return False
    # What is said of someone else must not become the user's.
    of_others = re.match(r"(?:he|she|they|his|her|their)\b", fold(said)) or (
        _OWNER.match(fold(said)) and subject_of(said) != "me"
    )
    return not (of_others and subject_of(note) == "me") and not has_secret(note) and not is_question(note)


def with_antecedent(said: str, before: str) -> str:
    """Make "She lives alone" stand on its own, given the statement before it."""
    someone = re.match(r"(?:[Mm]y|[Oo]ur) \w+(?: [A-ZÀ-Þ]\w+)?", before)
    pronoun = re.match(r"(?:he|she|they)\b(?!['’])", said, re.IGNORECASE)
    return someone[0] + said[pronoun.end() :] if someone and pronoun else f"{tidy(before)} {tidy(said)}"


def tidy(text: str) -> str:
    text = re.sub(r"^[Ii](m|ve)\b(?= (?:an?|got|been|not|\w+ing)\b)", r"I'\1", text.strip(" ,;"))
    text = re.sub(r"\bi\b(?=['’]| (?:am|have|do|was)\b)", "I", text)
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() and text[-1] < "\u3000" else "")
