"""Gather a workbook's sheets, whichever program saved it."""

import re
from collections.abc import Iterable

from desktop_agent.documents.blocks import Block, Heading, Paragraph, Place, Table
from desktop_agent.documents.contents import MOST_CELLS, DocumentContents, check_count, one_line
from desktop_agent.documents.formats import grid

_UNNAMED = re.compile(r"Sheet ?\d*")


class Workbook:
    def __init__(self) -> None:
        self.contents = DocumentContents([])
        self._cells = 0

    def add(
        self,
        name: str,
        cells: dict[tuple[int, int], str],
        merged: Iterable[tuple[range, range]],
        comments: dict[tuple[int, int], str],
    ) -> None:
        """Cells and comments are given by row and column."""
        self._cells += len(cells)
        check_count(self._cells, MOST_CELLS, "cells")
        place = Place(part=f"sheet {one_line(name)}")
        blocks: list[Block] = [Heading(name, 2, place)] if cells and not _UNNAMED.fullmatch(name) else []
        blocks.append(Table(grid.of_sheet(cells, merged), place))
        for (row, column), comment in comments.items():
            while (row, column - 1) in cells:
                column -= 1
            blocks.append(
                Paragraph(f"Comment on {cells.get((row, column), 'an empty cell')}: {one_line(comment)}", place)
            )
        self.contents.blocks.extend(blocks)

    def leave_out(self, name: str) -> None:
        self.contents.notes.append(f"the sheet {one_line(name)} is hidden, so it was left out.")
