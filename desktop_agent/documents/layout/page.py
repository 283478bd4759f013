"""Put one page's words in order, and join the pages of a document."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from desktop_agent.documents.blocks import Block, Paragraph, Place, Table
from desktop_agent.documents.layout import aligned_tables, columns, prose, ruled_tables
from desktop_agent.documents.layout.lines import Box, Word, is_number, lines_of, tidied, usual_size


def blocks(words: Sequence[Word], rules: Sequence[Box] = ()) -> list[Block]:
    """`rules` are the level and upright lines that are drawn on the page."""
    if not (words := tidied(words)):
        return []
    body_size = usual_size(words)
    # A word as large as the table stands in for it while the page is put in order.
    tables: dict[Word, list[Block]] = {}
    for grid in sorted(ruled_tables.grids(rules), key=lambda grid: grid.box.right - grid.box.left):
        if table := grid.blocks([word for word in words if grid.holds(word)]):
            words = [word for word in words if not grid.holds(word)]
            size = (grid.box.bottom - grid.box.top) / 0.85
            tables[Word("▦", grid.box.left, grid.box.right, grid.box.top + 0.7 * size, size)] = table
    found: list[Block] = []
    for part in columns.in_reading_order([*words, *tables], body_size):
        read: list[Block] = []
        for is_table, run in groupby(sorted(part, key=lambda word: word.top), lambda word: word in tables):
            if is_table:
                read += [block for word in run for block in tables[word]]
            else:
                read += aligned_tables.blocks(lines_of(run), body_size)
        _append(found, read)
    return found


def document(pages: Mapping[int, Sequence[Block]]) -> list[Block]:
    """The parts of a table that runs over the page are put side by side, and each has the column names."""
    shapes = Counter(shape for page in pages.values() for shape in set(map(_shape, page)))
    found: list[Block] = []
    last_table = 0
    for number, page in pages.items():
        for block in page:
            block, at = replace(block, place=Place(number)), len(found)
            if isinstance(block, Table):
                before = found[last_table] if found else None
                if isinstance(before, Table) and before.place.page == number - 1:
                    if before.header_rows and not block.header_rows and _fits(before, block):
                        names = before.rows[: before.header_rows]
                        block = replace(block, rows=[*names, *block.rows], header_rows=before.header_rows)
                    # Only the pages' headers and footers may be passed over.
                    if before.rows[0] == block.rows[0] and all(
                        shapes[_shape(one)] > 1 for one in found[last_table + 1 :]
                    ):
                        at = last_table + 1
                last_table = at
            found.insert(at, block)
    return prose.mended(found)


def _shape(block: Block) -> str:
    """What a header or footer has in common from page to page."""
    return "" if isinstance(block, Table) else re.sub(r"\d+", "0", block.text)


def _fits(table: Table, rest: Table) -> bool:
    def kinds(row: Sequence[str]) -> list[bool | None]:
        return [is_number(cell) if cell else None for cell in row]

    last, first = kinds(table.rows[-1]), kinds(rest.rows[0])
    return len(last) == len(first) and all(None in pair or pair[0] == pair[1] for pair in zip(last, first, strict=True))


def _append(found: list[Block], column: list[Block]) -> None:
    """A sentence may run on from the foot of one column to the head of the next."""
    match found[-1:], column[:1]:
        case [Paragraph(text=start)], [Paragraph(text=end)] if prose.runs_on(start, end):
            found[-1:] = [Paragraph(prose.unwrapped([start, end])), *column[1:]]
        case _:
            found += column
