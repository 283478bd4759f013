"""Judge from the words around a day whether it lies behind or ahead, or is no one day, as in a habit or a name.

A small tagger does it, so that a typed memory gets its date with no download.
"""

from typing import Literal

Tense = Literal["past", "ahead"]
MARKS: dict[str, Tense] = {"◁": "past", "▷": "ahead"}
"""The tagger gives each its chance. They stand before the day."""
_REACH, _MOST_WORDS = 160, 16
_LEAST = 0.4


def as_read(before: str, rest: str) -> list[str]:
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    left, right = (
        [token[0].lower() for token in tagger.tokens(side) if token[0] not in MARKS]
        for side in (before[-_REACH:], rest[:_REACH])
    )
    return [*left[-_MOST_WORDS:], *MARKS, *right[:_MOST_WORDS]]


def of(before: str, rest: str) -> Tense | None:
    """`rest` opens with the words for the day."""
    from desktop_agent.language import tagger

    words = as_read(before, rest)
    judged = zip(words, tagger.shipped("tense").chances(words), strict=True)
    chances = {MARKS[word]: chance for word, chance in judged if word in MARKS}
    return max(chances, key=chances.__getitem__) if sum(chances.values()) >= _LEAST else None
