"""Pick out the parts of a message in which the user speaks for themself. Only these are shown to the learner.

This goes by form alone: questions, pasted text, secrets and make-believe. Whether the rest is worth keeping is for
the classifier and the model to judge.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from desktop_agent.language.role_play import begins_make_believe
from desktop_agent.language.secrets import has_secret
from desktop_agent.language.words import FIRST_PERSON, clauses, content_words, is_question, sentences
from desktop_agent.records import BLANK

LONGEST_SENTENCE = 400
LONGEST_MESSAGE = 2500
"""Past this a message is taken to be a paste, with the user's own words at most around it."""
MOST_SENTENCES = 24

_SET_OFF = re.compile(
    r'(?s:```.*?(?:```|\Z))|["“«„][^"“”«»]{25,}["”»“]'
    r"|(?<=: )['‘][^\n]{20,}['’]"
    r"|^(?:>|\t| {4}|#+ |//|\[?\d\d?[:/]\d\d|(?:From|To|Subject|Dear) ?\b(?:[^\n:]{0,40}:|(?<=Dear ))).*$",
    re.MULTILINE,
)
_TEXT_WORK = (
    r"translat\w*|proofread|summari[sz]e|re(?:write|word|phrase|view)|paraphrase|edit|correct|fix|check|improve|polish"
    r"|shorten|reply|respond|answer|analy[sz]e|critique|rate|continue|write|draft|explain|says?|said|wrote|sent|reads"
    r"|texted|e-?mail|letter|message|text|essay|article|paragraph|sentence|following|below|quote|lyrics|post|bio|this"
    r"|(?:in|into) (?:english|french|german|\w+ian|\w+ese|\w+ish)"
    r"|caption|tweet|comment|forum|script|joke|example"
)
_INTRODUCES_TEXT = re.compile(rf"\b(?:{_TEXT_WORK})\b[^:.!?\n]{{0,80}}?(?::(?=\s)|[-=]+>|→)", re.IGNORECASE)
_HANDS_OVER = re.compile(
    r"\b(?:translat\w*|proofread|summari[sz]e|re(?:write|word|phrase)|paraphrase|following|below|past(?:e|ed|ing)|tl;?dr"
    r"|^(?:convert|turn|format|parse|sort)|(?:this|these|here)(?: \w+){0,2}\W*$)",
    re.IGNORECASE,
)
_LETTER_BEGINS = re.compile(r"\n(?:hi|hello|hey|dear) \w+(?: \w+)?[,!]? *\n", re.IGNORECASE)
_FOR_KEEPING = re.compile(r"\b(?:remember|note|save|keep in mind|about me|as i said)\b", re.IGNORECASE)
_CONDITION = re.compile(r"(?:if|when|unless|given|since|as|for|in|with)\b(?! an? \w+$)", re.IGNORECASE)
_AFRESH = re.compile(r"(?:i|im|ive|my|we|our)\b", re.IGNORECASE)
_UNREAL = re.compile(
    r"\b(?:if (?:i|we) (?:were|was|had|could|won|\w+ed)\b|what if|(?:i|we) wish|(?:just )?this (?:once|time))\b",
    re.IGNORECASE,
)


def _typed(text: str) -> list[str]:
    """The stretches that are not quoted, code, or text handed over to be worked on."""
    for lead in _INTRODUCES_TEXT.finditer(text, 0, LONGEST_MESSAGE):
        if not _FOR_KEEPING.search(text[text.rfind("\n", 0, lead.start()) + 1 : lead.end()]):
            text = text[: lead.end()].rstrip("-=>→ ").removesuffix(":") + (":" if lead[0].endswith(":") else "")
            break
    if letter := _LETTER_BEGINS.search(text):
        text = text[: letter.start()]
    opening, _, rest = text.lstrip().partition("\n")
    if rest and len(opening) <= LONGEST_SENTENCE and _HANDS_OVER.search(opening) and not _FOR_KEEPING.search(opening):
        text = opening
    if len(text) > LONGEST_MESSAGE:
        first, *others = re.split(r"\n\s*\n", text.strip())
        text = first if others and len(first) <= LONGEST_SENTENCE else ""
    return [piece for stretch in _SET_OFF.split(text) for piece in stretch.split(BLANK)]


def _told_parts(sentence: str, message: str) -> list[str]:
    """A sentence without its secret or its question. What is left of "I'm vegan, what can I cook?" still tells."""
    spans = clauses(sentence)
    asking = [i for i, (start, stop) in enumerate(spans) if is_question(sentence[start:stop])]
    # People often leave out the question mark.
    asks = is_question(sentence) or bool(asking and not sentence.endswith((".", "!")))
    if not asks and not has_secret(sentence, message):
        return [sentence]

    def tells(i: int, clause: str) -> bool:
        if has_secret(clause, message) or (asks and (i in asking or _CONDITION.match(clause))):
            return False
        # After a question, only a clause that starts afresh with its own subject is no longer part of it.
        return (
            not asks
            or i < min(asking, default=len(spans) - 1)
            or ((i < len(spans) - 1 or "?" not in clause) and bool(_AFRESH.match(clause)))
        )

    runs: list[tuple[int, int]] = []
    joined = False
    for i, (start, stop) in enumerate(spans):
        if not tells(i, sentence[start:stop]):
            joined = False
            continue
        runs.append((runs.pop()[0] if joined else start, stop))
        joined = True
    parts = [sentence[start:stop] for start, stop in runs]
    return [part for part in parts if (asks or FIRST_PERSON.search(part)) and not has_secret(part)]


def typed_sentences(text: str) -> list[str]:
    """The sentences that the user wrote in earnest, questions and requests among them."""
    found = (sentence for stretch in _typed(text) for sentence in sentences(stretch))
    earnest = takewhile(lambda sentence: not begins_make_believe(sentence), found)
    return [sentence for sentence in earnest if len(sentence) <= LONGEST_SENTENCE][:MOST_SENTENCES]


def own_sentences(typed: Sequence[str], message: str) -> list[str]:
    """The spans of a message's typed sentences that tell something, word for word and in order."""
    told = (part for one in typed if not one.endswith(":") for part in _told_parts(one, message[: 2 * LONGEST_MESSAGE]))
    return [part for part in told if content_words(part) and not _UNREAL.search(part)]
