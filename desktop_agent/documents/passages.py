"""Cut a document's blocks into passages. None crosses a page, sheet or slide, and a table's row reads by itself."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from desktop_agent.documents import tables
from desktop_agent.documents.blocks import UNTICKED, Block, Cell, Heading, Paragraph, Place, Table
from desktop_agent.documents.contents import MOST_CELLS, OnRead, check_count, check_length, cleaned, one_line
from desktop_agent.documents.tables import NamedTable, Row
from desktop_agent.language import figures
from desktop_agent.language.total_labels import IS_SUMMARY
from desktop_agent.store.search import terms
from desktop_agent.store.tables.documents import NewPassage, StoredCell, TablePiece

MOST_PASSAGES = 50_000
_SHORTEST_SECTION = 200
_LONGEST_LEAD = 120
"""Of a heading, or a row's label, that is repeated to say what follows it."""
_BOXED = re.compile(r"^(?:[-*] )?([☐☑☒]|\[[ xX]\])[^☐☑☒\n]+$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class _Line:
    """A row of a table, or as much of it as fits in a passage."""

    text: str
    place: Place
    cells: list[StoredCell]


def passages(blocks: Sequence[Block], on_read: OnRead) -> list[NewPassage]:
    cells = [row for block in blocks if isinstance(block, Table) for row in block.rows]
    check_count(sum(len(row) - row.count("") for row in cells), MOST_CELLS, "cells")
    texts = itertools.chain((block.text for block in blocks if not isinstance(block, Table)), *cells)
    check_length(sum(map(len, texts)))
    found: list[NewPassage] = []
    for passage in _cut(tables.arranged(blocks)):
        found.append(passage)
        check_count(len(found), MOST_PASSAGES, "passages")
        on_read(1)
    return found


def _cut(blocks: Iterable[Heading | Paragraph | NamedTable]) -> Iterator[NewPassage]:
    prose: list[Heading | Paragraph] = []
    title, under = "", Heading("")
    for number, block in enumerate(blocks):
        if not isinstance(block, NamedTable):
            prose.append(block)
            if isinstance(block, Heading):
                title, under = one_line(block.text), block
            continue
        if len(title) > _LONGEST_LEAD or under.place.part != block.rows[0].place.part:
            title = ""
        # The headings just above a table go into each of its passages, and make none of their own.
        while title and prose and isinstance(above := prose[-1], Heading) and above.place == under.place:
            longer = title if one_line(above.text) in title else f"{one_line(above.text)}: {title}"
            if len(longer) > _LONGEST_LEAD:
                break
            title = longer
            prose.pop()
        yield from _of_prose(prose)
        yield from _of_table(block, number, title, under.level)
        prose = []
    yield from _of_prose(prose)


def _marked(heading: str, level: int) -> str:
    return f"{'#' * min(level, 6)} {heading}" if heading else ""


def _of_prose(blocks: Iterable[Heading | Paragraph]) -> Iterator[NewPassage]:
    for place, run in itertools.groupby(blocks, lambda block: block.place):
        for section in _sections(run):
            for start, length in terms.spans(section):
                yield NewPassage(section[start : start + length].strip(), place.page, place.part or None)


def _sections(blocks: Iterable[Heading | Paragraph]) -> Iterator[str]:
    """A heading starts a passage, so it stays with its text, and an edit above it leaves the later passages alone."""
    lines: list[str] = []
    length = 0
    for block in blocks:
        if isinstance(block, Heading) and length >= _SHORTEST_SECTION:
            yield "\n".join(lines)
            lines, length = [], 0
        if line := _marked(one_line(block.text), block.level) if isinstance(block, Heading) else _worded(block.text):
            lines.append(line)
            length += len(line)
    yield "\n".join(lines)


def _worded(text: str) -> str:
    """The models know no tick boxes, and would take the label of an empty one for a fact."""
    return _BOXED.sub(lambda line: f"{line[0]} ({'not ' * (line[1] in (UNTICKED, '[ ]'))}ticked)", cleaned(text))


def _of_table(table: NamedTable, number: int, title: str, level: int) -> Iterator[NewPassage]:
    lead = [_marked(title, level)] if title else []
    # A row that may be the names tops each passage, but no cell is said to belong under it.
    top = [line] if table.first_may_name and len(line := table.rows[0].aligned()) <= 2 * _LONGEST_LEAD else []
    room = terms.PASSAGE_LENGTH - len("\n".join([*lead, *top, ""]))
    lines = [line for at, row in enumerate(table.rows) for line in _lines(table, at, row, room)]
    # A name is written only beside a cell, so these would be nowhere.
    if unused := [name for at, name in enumerate(table.names) if name and not any(row.cells[at] for row in table.rows)]:
        text = f"Left empty: {', '.join(unused)}"
        lines += [_Line(text[at : at + size].strip(), lines[-1].place, []) for at, size in terms.spans(text, room)]
    for at, (piece, is_last) in enumerate(_pieces(lines, room)):
        cells = [cell for line in piece for cell in line.cells]
        text, place = "\n".join([*lead, *(top if at else ()), *(line.text for line in piece)]), piece[0].place
        names = {at: table.names[at] for at in dict.fromkeys(cell.column for cell in cells) if table.names[at] in text}
        yield NewPassage(text, place.page, place.part or None, TablePiece(number, at, is_last, title, names, cells))


def _pieces(lines: Iterable[_Line], room: int) -> Iterator[tuple[list[_Line], bool]]:
    """The lines of each passage, and whether it is the last."""
    piece: list[_Line] = []
    length = 0
    for line in lines:
        if piece and (length + len(line.text) > room or line.place != piece[0].place):
            yield piece, False
            piece, length = [], 0
        piece.append(line)
        length += len(line.text) + 1
    yield piece, True


def _lines(table: NamedTable, number: int, row: Row, room: int) -> Iterator[_Line]:
    """A row that is too long for a passage goes on in another line, which starts with the row's label again."""
    cells = [_stored(number, column, row.cells[column]) for column in row.filled]
    names, is_banner = table.names, len(row.own) == 1 < len(cells)
    if is_banner or not any(names):
        plain = row.aligned() if table.first_may_name and not is_banner else row.line()
        if len(plain) <= room:
            yield _Line(plain, row.place, cells)
            return
    if len(summary := _as_summary(names, cells)) in range(1, room + 1):
        yield _Line(summary, row.place, cells)
        return
    label = text = ""
    held: list[StoredCell] = []
    for cell in cells[:1] if is_banner else cells:
        name = f"{names[cell.column]}: " if names[cell.column] else ""
        if held and len(text + name + cell.text) > room:
            yield _Line(text.removesuffix("; "), row.place, held)
            text, held = label, []
        if len(label + name + cell.text) > room:
            # So much text is no figure to add up, and is cut like any other.
            spans = terms.spans(cell.text, max(_LONGEST_LEAD, room - len(label + name)))
            yield from (_Line(label + name + cell.text[at : at + size].strip(), row.place, []) for at, size in spans)
            continue
        text += f"{name}{cell.text}; "
        held.append(cell)
        if not label and len(text) <= _LONGEST_LEAD:
            label = text
    if held:
        yield _Line(text.removesuffix("; "), row.place, held)


def _as_summary(names: Sequence[str], cells: Sequence[StoredCell]) -> str:
    """A table's total is not one of the things that its first column names. Any other row gives ""."""
    label, *rest = cells
    if not (IS_SUMMARY.fullmatch(label.text) and all(names[cell.column] and figures.read(cell.text) for cell in rest)):
        return ""
    return "; ".join(f"{label.text.rstrip(':')} {names[cell.column]}: {cell.text}" for cell in rest)


def _stored(row: int, column: int, cell: str) -> StoredCell:
    if isinstance(cell, Cell):
        return StoredCell(row, column, str(cell), cell.exact, cell.covered)
    return StoredCell(row, column, cell, "", False)
