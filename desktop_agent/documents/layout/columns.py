"""Find the columns of a page: parts that stand side by side, but are read one after the other."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from desktop_agent.documents.layout import direction, prose
from desktop_agent.documents.layout.lines import Line, Word, is_number, lines_of

Gap = tuple[float, float]
Strip = list[Word]
"""The words between two bands of white that cross the page."""

_LABELLED = re.compile(r"[^:]{2,25}: \S")
_NARROWEST_GUTTER = 0.7
_NARROWEST_PROSE = 8
_WIDE_WHITE = 1.2
"""All three are in ems."""


def in_reading_order(words: Sequence[Word], em: float) -> Iterator[list[Word]]:
    """The parts of a page that are each read from top to bottom."""
    sections: list[list[Strip]] = []
    for at, strip in enumerate(strips := _strips(words)):
        if not at or _white(strips, at) > _WIDE_WHITE * em:
            sections.append([])
        sections[-1].append(strip)
    # A table above or below the columns may have a gap just where their gutter is.
    for is_table, run in groupby(sections, _is_table):
        strips = [strip for section in run for strip in section]
        yield from [_joined(strips)] if is_table else _by_column(strips, em)


def _is_table(strips: Sequence[Strip]) -> bool:
    rows = [line.phrases() for line in lines_of(_joined(strips))]
    numbered = sum(len(row) > 1 and any(is_number(part.text) for part in row) for row in rows)
    return numbered >= max(2, 0.7 * (len(rows) - 1)) and all(len(part.words) < 6 for row in rows for part in row)


def _by_column(strips: Sequence[Strip], em: float) -> Iterator[list[Word]]:
    done = start = 0
    while start < len(strips):
        stop, gutters = _reach(strips, start, em)
        first, last = _without_margins(strips, start, stop, em)
        if cuts := _cuts(strips[first:last], gutters, em):
            while first > done and _white(strips, first) < _WIDE_WHITE * em and _is_clear(strips[first - 1], cuts):
                first -= 1
            if above := _joined(strips[done:first]):
                yield above
            beside = _joined(strips[first:last])
            backwards = direction.is_right_to_left("".join(word.text for word in beside))
            for part in _parts(beside, cuts)[:: -1 if backwards else 1]:
                yield from in_reading_order(part, em)
            done = last
        # A run that failed may have begun with a line that has gaps of its own, above the real columns.
        start = stop if cuts or stop - start > 6 else start + 1
    if below := _joined(strips[done:]):
        yield below


def _strips(words: Sequence[Word]) -> list[Strip]:
    strips: list[Strip] = []
    bottom = float("-inf")
    for word in sorted(words, key=lambda word: word.top):
        if word.top > bottom:
            strips.append([])
        strips[-1].append(word)
        bottom = max(bottom, word.bottom)
    return strips


def _joined(strips: Sequence[Strip]) -> list[Word]:
    return [word for strip in strips for word in strip]


def _white(strips: Sequence[Strip], at: int) -> float:
    """The height of the white above a strip."""
    return strips[at][0].top - max(word.bottom for word in strips[at - 1])


def _reach(strips: Sequence[Strip], start: int, em: float) -> tuple[int, list[Gap]]:
    """How far down the gaps in one strip stay open, and what is left of them there."""
    whole = min(word.left for word in strips[start]), max(word.right for word in strips[start])
    gutters = _narrowed([whole], strips[start], em)
    stop = start + 1
    while stop < len(strips) and _white(strips, stop) < 3 * em and (left := _narrowed(gutters, strips[stop], em)):
        gutters, stop = left, stop + 1
    return stop, gutters


def _narrowed(gaps: Sequence[Gap], strip: Strip, em: float) -> list[Gap]:
    words, open_gaps = sorted(strip, key=lambda word: word.left), []
    for left, right in gaps:
        for word in words:
            if word.right > left and word.left < right:
                open_gaps.append((left, word.left))
                left = word.right
        open_gaps.append((left, right))
    return [(left, right) for left, right in open_gaps if right - left >= _NARROWEST_GUTTER * em]


def _without_margins(strips: Sequence[Strip], start: int, stop: int, em: float) -> tuple[int, int]:
    """A page's header and footer belong to no column."""
    if stop - start < 2:
        return start, stop

    def stands_off(strip: int, white: int) -> bool:
        return _white(strips, white) > _WIDE_WHITE * em and len(lines_of(strips[strip])) == 1

    return start + (start == 0 and stands_off(0, 1)), stop - (stop == len(strips) and stands_off(stop - 1, stop - 1))


def _is_clear(strip: Strip, cuts: Sequence[float]) -> bool:
    return not any(part.left < cut < part.right for line in lines_of(strip) for part in line.phrases() for cut in cuts)


def _parts(words: Sequence[Word], cuts: Sequence[float]) -> list[list[Word]]:
    parts: list[list[Word]] = [[] for _ in range(len(cuts) + 1)]
    for word in words:
        parts[bisect(cuts, word.middle)].append(word)
    return parts


def _cuts(strips: Sequence[Strip], gutters: Sequence[Gap], em: float) -> list[float]:
    """The gutters that part columns of text. The others part the columns of a table, or are chance."""
    if not (strips and gutters) or _has_spaced_rows(strips, em):
        return []
    middles = [(left + right) / 2 for left, right in gutters]
    parts = [lines_of(part) for part in _parts(_joined(strips), middles)]
    cuts = []
    for at, (left, right) in enumerate(gutters):
        sides = parts[at], parts[at + 1]
        if all(sides) and right - left > 1.6 * _space([*sides[0], *sides[1]]) and _are_apart(*sides, em):
            cuts.append(middles[at])
    return cuts


def _space(lines: Sequence[Line]) -> float:
    """A typewriter's spaces are wide, and often fall one below another."""
    gaps = sorted(after.left - word.right for line in lines for word, after in pairwise(line.words))
    return gaps[len(gaps) // 4] if gaps else 0


def _has_spaced_rows(strips: Sequence[Strip], em: float) -> bool:
    """Columns of text seldom have their blank lines at the same height, but the cells of a table do."""
    whites = [_white(strips, at) for at in range(1, len(strips))]
    rows = [strips[at] for at, white in enumerate(whites, 1) if white > max(min(whites), 0) + 0.4 * em]
    starts = sum(any(len(line.phrases()) > 1 for line in lines_of(row)[:1]) for row in rows)
    return starts >= 2 and len(lines_of(_joined(strips))) <= 4 * (starts + 1)


def _are_apart(left: Sequence[Line], right: Sequence[Line], em: float) -> bool:
    level = [(one, other) for one in left for other in right if abs(one.base - other.base) < 0.3 * em]
    if any(sum(is_number(line.text) for line in side) > len(side) / 2 for side in (left, right)):
        return False
    if min(len(left), len(right)) >= 3 and len(level) < min(len(left), len(right)) / 2:
        return True
    # Lines that carry their own labels need nothing beside them.
    if len(right) > 1 and all(_LABELLED.match(line.text) for line in right):
        return True
    # A table starts a new cell beside each new cell, but a column's sentences run on whatever is beside them.
    for side, beside in ((left, [one for one, _ in level]), (right, [other for _, other in level])):
        running = _running_on(side, em)
        if sum(line in running for line in beside) >= max(2, 0.4 * len(beside)):
            return True
    return False


def _running_on(lines: Sequence[Line], em: float) -> set[Line]:
    width = max(line.right for line in lines) - min(line.left for line in lines)
    return {
        below
        for above, below in pairwise(lines)
        if above.right - above.left >= max(0.7 * width, _NARROWEST_PROSE * em) and prose.carries_on(below.text)
    }
