"""Hold the model's notes to the user's words. Nothing here reads or writes.

A note that invents a name or a number, drops a detail, or loses a "not" or its person is not used.
"""

import re
from difflib import SequenceMatcher

from desktop_agent.language.secrets import has_secret
from desktop_agent.language.words import (
    FIRST_PERSON,
    content_words,
    is_negative,
    is_question,
    names,
    numbers_in_figures,
    stem,
)
from desktop_agent.memory.learning.claims import Claim

_MOST_ADDED = 2
_A_SLIP = 0.8
"""How alike a word and its correction are. Drugs can be as alike as that, so the checks on health allow no slip."""
_EXACT_TOPICS = ("allergy", "vital", "health", "name")


def added_words(text: str, source: str, alike: float = 1.0) -> list[str]:
    """The words of substance in a text that its source lacks."""

    def bare(words: str) -> list[str]:
        return content_words(re.sub(r"(?<=\d)(?=[^\W\d])", " ", words))

    known, own = bare(source), bare(text)

    def is_known(word: str) -> bool:
        spellings = (word, word.replace("'", ""))
        return any(
            stem(one) == stem(other)
            # If both texts have "house", it is no slip for "horse".
            or (one.isalpha() and other not in own and SequenceMatcher(None, one, other).ratio() >= alike)
            for one in spellings
            for other in known
        )

    return [word for word in own if not is_known(word)]


def keeps_to(note: str, claim: Claim, before: str) -> bool:
    """`before` holds what else the note may draw on."""
    quote, source = claim.quote, f"{before} {claim.quote}"
    alike = 1.0 if claim.attribute in _EXACT_TOPICS else _A_SLIP
    added, dropped = added_words(note, source, alike), added_words(quote, note, alike)
    if (
        not content_words(note)
        or is_question(note)
        or has_secret(note)
        or not numbers_in_figures(note) <= numbers_in_figures(source)
    ):
        return False
    if len(added) > _MOST_ADDED or names(note) & set(map(stem, added)):
        return False
    if claim.subject != "me" and added_words(claim.subject, note, alike):
        return False
    # "Quit apologising" must not become "I've quit apologising".
    if claim.attribute == "instruction" and len(FIRST_PERSON.findall(note)) > len(FIRST_PERSON.findall(source)):
        return False
    if not before:
        return not dropped and is_negative(note) == is_negative(quote)
    # A correction or an answer sheds words, such as "not 7" and "yes", but must keep what is new in it.
    new = added_words(quote, before)
    return numbers_in_figures(quote) - numbers_in_figures(before) <= numbers_in_figures(note) and (
        not new or claim.form == "answer" or len(set(new) & set(dropped)) * 2 <= len(new)
    )
