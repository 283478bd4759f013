"""Find the tables that are drawn as a grid."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from desktop_agent.documents.blocks import Block, Cell
from desktop_agent.documents.layout import cells, prose
from desktop_agent.documents.layout.cells import Row
from desktop_agent.documents.layout.lines import Box, Line, Word, is_amount, is_number, lines_of

_SLACK = 2.5
"""In points. Lines this near to each other are one line."""
_MOST_RULES = 1_000
"""More than this, once their pieces are joined, make a map or a chart."""
_MOST_LINES_A_CELL = 25

_Stroke = tuple[float, float, float]
"""Where a line lies, and where it starts and stops."""


class Grid:
    def __init__(self, across: Sequence[_Stroke], down: Sequence[_Stroke]) -> None:
        self._across, self._down = _by_place(across), _by_place(down)
        # A table may have no line around it.
        self._xs = _edges(list(self._down), min(one[1] for one in across), max(one[2] for one in across))
        self._ys = _edges(list(self._across), min(one[1] for one in down), max(one[2] for one in down))
        self.box = Box(self._xs[0], self._ys[0], self._xs[-1], self._ys[-1])

    def holds(self, word: Word) -> bool:
        return self.box.holds(word.middle, _height(word))

    def blocks(self, words: Sequence[Word]) -> list[Block]:
        """Nothing, if the lines are only a frame or a chart."""
        bands: dict[int, list[Word]] = defaultdict(list)
        for word in words:
            bands[bisect(self._ys, _height(word), 1, len(self._ys) - 1) - 1].append(word)
        lines = {band: [self._row(line) for line in lines_of(bands[band])] for band in sorted(bands)}
        if len(lines) < 2 or sum(len(set(filter(None, cells.merged(band)))) > 1 for band in lines.values()) < 2:
            return []
        rows = {band: _records(lines[band], alone=len(lines) <= 3) for band in lines}
        if any(len(lines[band]) > _MOST_LINES_A_CELL * len(rows[band]) for band in lines):
            return []
        self._fill_tall_cells(rows)
        return cells.blocks([row for band in rows.values() for row in band], ruled=True)

    def _row(self, line: Line) -> Row:
        count = len(self._xs) - 1
        homes = [bisect(self._xs, word.middle, 1, count) - 1 for word in line.words]
        row = [""] * count
        for first, stop in pairwise([0, *self._walls(_height(line.words[0])), count]):
            inside = [(word, home) for word, home in zip(line.words, homes, strict=True) if first <= home < stop]
            gaps = [after.left - word.right for (word, home), (after, other) in pairwise(inside) if home != other]
            text = Line(word for word, _ in inside).text if inside else ""
            # Where the walls are missing, words that keep to their columns are still separate cells.
            if (gaps and min(gaps) > 0.4 * line.size) or (not gaps and is_amount(text)):
                for at in {home for _, home in inside}:
                    row[at] = Line(word for word, home in inside if home == at).text
            else:
                row[first:stop] = [text] * (stop - first)
        return row

    def _fill_tall_cells(self, rows: dict[int, list[Row]]) -> None:
        for at, (left, right) in enumerate(pairwise(self._xs)):
            floors = [band for band, y in enumerate(self._ys) if _covers(self._across.get(y, ()), (left + right) / 2)]
            for first, stop in pairwise(sorted({0, *floors, len(self._ys)})):
                bands = [band for band in range(first, stop) if band in rows]
                # Lines may be missing by design. Only a cell with the same walls all the way down is one cell.
                if len({self._walls_around(at, band) for band in bands}) != 1:
                    continue
                covered = [rows[band] for band in bands]
                texts = [band[0][at] for band in covered]
                if len(covered) > 1 and all(len(band) == 1 for band in covered) and sum(map(is_number, texts)) < 2:
                    for band in covered:
                        band[0][at] = Cell(prose.unwrapped(texts), covered=band is not covered[0])

    def _walls_around(self, column: int, band: int) -> tuple[int, ...]:
        walls = [0, *self._walls((self._ys[band] + self._ys[band + 1]) / 2), len(self._xs) - 1]
        after = bisect(walls, column)
        return tuple(walls[after - 1 : after + 1])

    def _walls(self, height: float) -> list[int]:
        return [at for at in range(1, len(self._xs) - 1) if _covers(self._down[self._xs[at]], height)]


def grids(rules: Sequence[Box]) -> Iterator[Grid]:
    across = _joined([(rule.top, rule.left, rule.right) for rule in rules if rule.top == rule.bottom])
    down = _joined([(rule.left, rule.top, rule.bottom) for rule in rules if rule.left == rule.right])
    if len(across) + len(down) > _MOST_RULES:
        return
    while down:
        own_across, own_down = [], [down.pop()]
        for upright in own_down:
            for level in [one for one in across if _meet(one, upright)]:
                across.remove(level)
                own_across.append(level)
                met = [one for one in down if _meet(level, one)]
                own_down += met
                down = [one for one in down if one not in met]
        if own_across:
            yield Grid(own_across, own_down)


def _height(word: Word) -> float:
    return word.base - 0.3 * word.size


def _joined(pieces: Sequence[_Stroke]) -> list[_Stroke]:
    """Each cell's border may be drawn by itself."""
    by_place: dict[float, list[tuple[float, float]]] = defaultdict(list)
    current = float("-inf")
    for place, start, stop in sorted(pieces):
        current = place if place - current > _SLACK else current
        by_place[current].append((start, stop))
    whole: list[_Stroke] = []
    for place, spans in by_place.items():
        for start, stop in sorted(spans):
            if whole and whole[-1][0] == place and start <= whole[-1][2] + _SLACK:
                whole[-1] = place, whole[-1][1], max(stop, whole[-1][2])
            else:
                whole.append((place, start, stop))
    return whole


def _meet(level: _Stroke, upright: _Stroke) -> bool:
    return _covers([level], upright[0], _SLACK) and _covers([upright], level[0], _SLACK)


def _covers(strokes: Sequence[_Stroke], point: float, slack: float = 0) -> bool:
    return any(start - slack <= point <= stop + slack for _, start, stop in strokes)


def _by_place(strokes: Sequence[_Stroke]) -> dict[float, list[_Stroke]]:
    found = defaultdict(list)
    for stroke in sorted(strokes):
        found[stroke[0]].append(stroke)
    return dict(found)


def _edges(places: list[float], least: float, most: float) -> list[float]:
    return [*([least] if least < places[0] - _SLACK else []), *places, *([most] if most > places[-1] + _SLACK else [])]


def _records(lines: Sequence[Row], *, alone: bool) -> list[Row]:
    """There may be no line between rows. `alone` says that the grid has hardly any."""
    numbered = sum(any(map(is_number, line)) and sum(map(bool, line)) > 1 for line in lines) > 1
    rows = [[lines[0]]]
    for line in lines[1:]:
        unruled = alone and len(lines) > 3 and all(line) and not any(cell[0].islower() for cell in line)
        if unruled or (numbered and sum(map(bool, line)) > 1 and cells.repeats_a_number(rows[-1], line)):
            rows.append([])
        rows[-1].append(line)
    return [cells.merged(row) for row in rows]
