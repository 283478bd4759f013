"""Lay cells out in rows and columns, with a merged cell in each place that it covers."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from desktop_agent.documents.blocks import ANYWHERE, Block, Cell, Paragraph, Place, Table
from desktop_agent.documents.contents import MOST_CELLS, check_count

_MOST_PLACES = 10 * MOST_CELLS
"""Empty cells too."""
_WIDEST_SPAN = 1000
_LONGEST_CELL = 2000


@dataclass(frozen=True, slots=True)
class Box:
    """A cell of a table in a page of text. It can hold anything that the page can."""

    blocks: Sequence[Block]
    columns: int = 1
    rows: int = 1
    continues: bool = False
    """It is merged with the cell above it."""
    stands_out: bool = False
    """It is set as a label is: in bold, or shaded."""

    @property
    def text(self) -> str:
        return " ".join(block.text.strip() for block in self.blocks if not isinstance(block, Table)).strip()

    @property
    def is_plain(self) -> bool:
        return not any(isinstance(block, Table) for block in self.blocks) and len(self.text) <= _LONGEST_CELL


def span(written: str | None) -> int:
    return min(max(int(written), 1), _WIDEST_SPAN) if written and written.isdecimal() else 1


def covered(text: str) -> Cell:
    return Cell(text, covered=True)


def of_sheet(cells: dict[tuple[int, int], str], merged: Iterable[tuple[range, range]]) -> list[list[str]]:
    """From the cells that are not empty, by row and column. Any gap between them shrinks to one row or column."""
    last_row, last_column = (max((at[axis] for at in cells), default=0) for axis in (0, 1))
    for down, across in merged:
        if text := cells.get((down.start, across.start)):
            down, across = down[: last_row - down.start + 1], across[: last_column - across.start + 1]
            check_count(len(cells) + len(down) * len(across), MOST_CELLS, "cells")
            cells.update(dict.fromkeys(itertools.islice(itertools.product(down, across), 1, None), covered(text)))
    rows, columns = (sorted({at[axis] + gap for at in cells for gap in (0, 1)})[:-1] for axis in (0, 1))
    check_count(len(rows) * len(columns), _MOST_PLACES, "cells, with the empty ones between them")
    return [[cells.get((row, column), "") for column in columns] for row in rows]


def of_boxes(rows: Sequence[Sequence[Box]], header_rows: int = 0, places: Sequence[Place] = ()) -> list[Block]:
    """A table that only lays out its page gives what is in it. `places` has one for each row."""
    places = places or [ANYWHERE] * len(rows)
    are_plain = all(box.is_plain for row in rows for box in row)
    if are_plain and _is_form(rows):
        return [
            Paragraph(f"{label.text.removesuffix(':')}: {answer.text}", place)
            for place, row in zip(places, rows, strict=True)
            for label, answer in zip(row[::2], row[1::2], strict=True)
        ]
    if len(rows) > 1 and max(map(len, rows)) > 1 and are_plain:
        by_place = itertools.groupby(zip(places, _spread(rows), strict=True), lambda row: row[0])
        return [
            Table([cells for _, cells in run], place, 0 if at else header_rows or None)
            for at, (place, run) in enumerate(by_place)
        ]
    blocks: list[Block] = []
    for place, row in zip(places, rows, strict=True):
        if len(filled := [box for box in row if box.blocks]) > 1 and all(box.is_plain for box in filled):
            blocks.append(Paragraph(" | ".join(box.text for box in filled), place))
        else:
            blocks += [block for box in filled for block in box.blocks]
    return blocks


def _is_form(rows: Sequence[Sequence[Box]]) -> bool:
    """Labels and their answers take turns along each row."""
    looks = [[box.stands_out and bool(box.text) for box in row] for row in rows]
    return any(len(row) > 2 for row in rows) and all(row == [True, False] * (len(row) // 2) for row in looks)


def _spread(rows: Sequence[Sequence[Box]]) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    count = 0
    for top, row in enumerate(rows):
        left = 0
        for box in row:
            while left in grid[top]:
                left += 1
            own = Cell(box.text, stands_out=True) if box.stands_out else box.text
            text = covered(grid[top - 1].get(left, "")) if box.continues and top else own
            check_count(count := count + box.columns * len(lower := grid[top : top + box.rows]), MOST_CELLS, "cells")
            for cells in lower:
                cells.update(dict.fromkeys(range(left, left + box.columns), covered(text)))
            grid[top][left] = text
    width = max(max(cells, default=0) for cells in grid) + 1
    check_count(len(grid) * width, _MOST_PLACES, "cells, with the empty ones between them")
    return [[cells.get(column, "") for column in range(width)] for cells in grid]
