"""Words, and the lines that they form. x grows to the right and y downwards, and an em is the size of the letters."""

import re
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from desktop_agent.documents.layout import direction

MARKER = re.compile(r"[-–•*▪■●○◦·☐☑☒✓✔]|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]")
"""What starts an item of a list."""
_NUMBER = re.compile(r"[-−+(]?[^\w\s]?\s?\d[\d\s.,:/'’-]*(?:\s?[^\d\s]{1,3})?")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-–/]\d{2,4})?")
_LEADER = re.compile(r"[._…·]{4,}")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    """Its letters from left to right, whichever way they are read."""
    left: float
    right: float
    base: float
    size: float

    @property
    def top(self) -> float:
        return self.base - 0.7 * self.size

    @property
    def bottom(self) -> float:
        return self.base + 0.15 * self.size

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


@dataclass(frozen=True, slots=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


class Line:
    """Words on one baseline, from left to right."""

    def __init__(self, words: Iterable[Word]) -> None:
        self.words = sorted(words, key=lambda word: word.left)
        self.left, self.right = self.words[0].left, max(word.right for word in self.words)
        self.base = statistics.median(word.base for word in self.words)
        self.size = statistics.median(word.size for word in self.words)

    @property
    def text(self) -> str:
        return direction.as_read(" ".join(word.text for word in self.words))

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right

    def phrases(self) -> list["Line"]:
        """Its parts between gaps that are too wide for a space."""
        parts = [[self.words[0]]]
        gaps = [(word.left - before.right) / self.size for before, word in pairwise(self.words)]
        space = sorted(gaps)[len(gaps) // 4] if gaps else 0
        for (before, word), gap in zip(pairwise(self.words), gaps, strict=True):
            stands_out = gap > max(0.55, 1.9 * space) and before.text[-1] not in ".,:;!?"
            if gap > 1 or stands_out or (gap > 0.65 and is_number(before.text) and is_number(word.text)):
                parts.append([])
            parts[-1].append(word)
        return [Line(part) for part in parts]


def lines_of(words: Iterable[Word]) -> list[Line]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.base):
        if not rows or word.base - rows[-1][0].base > 0.5 * max(min(word.size, rows[-1][0].size), 0.8 * word.size):
            rows.append([])
        rows[-1].append(word)
    return [Line(row) for row in rows]


def tidied(words: Iterable[Word]) -> list[Word]:
    """Without rows of dots and blanks to write on, and with each bullet or tick box reaching to its item."""
    kept = []
    for line in lines_of(part for word in words for part in _without_leaders(word)):
        row = [word for at, word in enumerate(line.words) if not _is_spaced_dot(line.words, at)]
        for word, following in zip(row, [*row[1:], None], strict=False):
            leads = following and MARKER.fullmatch(word.text) and not is_number(following.text)
            if following and leads and following.text != word.text and following.left - word.right < 2.5 * line.size:
                word = replace(word, right=max(word.right, following.left - 0.2 * line.size))
            kept.append(word)
    return kept


def is_number(text: str) -> bool:
    """Also an amount, a date or a time."""
    return len(text) < 30 and bool(_NUMBER.fullmatch(text))


def is_amount(text: str) -> bool:
    """A year may name a column, but other numbers do not."""
    return is_number(text) and not _YEAR.fullmatch(text)


def usual_size(words: Sequence[Word]) -> float:
    return statistics.median(word.size for word in words)


def _without_leaders(word: Word) -> list[Word]:
    if not _LEADER.search(word.text):
        return [word]
    first, *others = _LEADER.split(word.text)
    last, letter = " ".join(others).strip(), 0.5 * word.size
    ends = (
        replace(word, text=first, right=min(word.right, word.left + letter * len(first))),
        replace(word, text=last, left=max(word.left, word.right - letter * len(last))),
    )
    return [end for end in ends if end.text]


def _is_spaced_dot(words: Sequence[Word], at: int) -> bool:
    return words[at].text == "." and sum(word.text == "." for word in words[max(0, at - 3) : at + 4]) > 3
