"""Judge from a memory's words how long it holds: for some time, year after year, or for good.

A small tagger does it, so that a list of memories needs no download. Nothing is cached, so no forgotten text lingers.
"""

from collections.abc import Sequence
from typing import Literal

ShelfLife = Literal["week", "month", "months", "year", "yearly", "settled"]
MARKS: dict[str, ShelfLife] = {"◔": "week", "◑": "month", "◕": "months", "●": "year", "◎": "yearly", "■": "settled"}
"""The tagger gives each its chance. They stand before the text."""
_MOST_READ, _MOST_WORDS = 600, 60
_LEAST = 0.9
"""High, because most memories have no shelf life, and one that is wrongly given one is soon doubted."""


def as_read(text: str) -> list[str]:
    # Importing numpy would slow every start of the program.
    from desktop_agent.language import tagger

    words = [token[0] for token in tagger.tokens(text[:_MOST_READ].lower().rstrip(".!")) if token[0] not in MARKS]
    return [*MARKS, *words[:_MOST_WORDS]]


def of_each(texts: Sequence[str]) -> list[ShelfLife | None]:
    """None for what holds until it happens to change, such as a job or a taste."""
    if not texts:
        return []
    from desktop_agent.language import tagger

    return [_likeliest(one) for one in tagger.shipped("shelf_life").chances_of_each([as_read(text) for text in texts])]


def _likeliest(chances: list[float]) -> ShelfLife | None:
    chance, label = max(zip(chances, MARKS.values(), strict=False))
    return label if chance >= _LEAST else None
