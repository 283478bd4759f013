"""Make a table of printed lines whose words have been sorted into columns."""

from collections.abc import Sequence

from desktop_agent.documents.blocks import Block, Paragraph, Table
from desktop_agent.documents.layout import direction, prose
from desktop_agent.documents.layout.lines import is_amount, is_number

Row = list[str]

_MOST_HEADER_ROWS = 3


def merged(rows: Sequence[Row]) -> Row:
    """One row, of the lines that its cells were wrapped onto."""
    return [prose.unwrapped(cells) for cells in zip(*rows, strict=True)]


def repeats_a_number(rows: Sequence[Row], row: Row) -> bool:
    """A number is not wrapped, so one below another means a new row."""
    return any(is_number(cell) and any(is_number(above[at]) for above in rows) for at, cell in enumerate(row))


def blocks(rows: Sequence[Row], *, ruled: bool) -> list[Block]:
    """Cells are given column names only if the top row clearly has them. A wrong name is worse than none."""
    columns = [column for column in zip(*filter(any, rows), strict=True) if any(column)]
    if direction.is_right_to_left("".join(map("".join, rows))):
        columns.reverse()
    rows = [list(row) for row in zip(*columns, strict=True)]
    titles = next((at for at, row in enumerate(rows) if len(_distinct(row)) > 1), len(rows))
    above, rows = _as_lines(rows[:titles]), rows[titles:]
    if header_rows := _header_rows(rows, ruled):
        return [*above, Table(rows, header_rows=header_rows)]
    if len(rows) > 1 and len(columns) > 2 and sum(map(_has_spans, rows)) < len(rows) / 2:
        return [*above, Table(rows, header_rows=0)]
    return [*above, *_as_lines(rows)]


def is_names(row: Row) -> bool:
    cells = [cell for cell in row if cell]
    return not any(cell.endswith(":") or cell[0] in "☐☑☒" or is_amount(cell) for cell in cells)


def _header_rows(rows: Sequence[Row], ruled: bool) -> int:
    for count, row in enumerate(rows[: min(_MOST_HEADER_ROWS, len(rows) - 1)], 1):
        if not is_names(row):
            return 0
        if all(row[1:]) and not (_has_spans(row) and count < len(rows) - 1 and is_names(rows[count])):
            body = rows[count:]
            if len(row) > 2:
                return count if ruled or len(body) > 1 or not is_names(body[0]) else 0
            # Two columns are as often labels and their values.
            return count if any(all(is_number(cells[at]) for cells in body) for at in (0, 1)) and len(body) > 1 else 0
    return 0


def _distinct(row: Row) -> Row:
    """Without the copies of a merged cell."""
    return [cell for at, cell in enumerate(row) if cell and (at == 0 or cell != row[at - 1] or is_amount(cell))]


def _has_spans(row: Row) -> bool:
    return len(_distinct(row)) < sum(map(bool, row))


def _as_lines(rows: Sequence[Row]) -> list[Block]:
    return [Paragraph(_line(_distinct(row))) for row in rows]


def _line(cells: Row) -> str:
    """A label or a clause's number reads on into what follows it. Other cells are kept apart."""
    reads_on = len(cells) == 2 and is_number(cells[0]) != is_number(cells[1])
    return (" " if reads_on else " | ").join(cells).replace(": | ", ": ")
