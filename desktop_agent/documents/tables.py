"""Find the tables in a grid of cells, and the rows that name their columns.

A sheet is seldom one bare table. It has titles, two rows of names, gaps, and other tables below or beside the first.
"""

import itertools
import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from desktop_agent.documents.blocks import Block, Cell, Heading, Paragraph, Place, Table
from desktop_agent.documents.contents import one_line
from desktop_agent.language import figures

_SAMPLE = 30
"""How many rows from the top show what a table is like."""
_FULL = 0.7
_BY_CHANCE = 0.05
_LONGEST_NAME = 250
_LONGEST_TITLE = 120
_LONGEST_FORM = 15
"""In rows. Two columns of words may be a form, in which the first row is a question and its answer like the rest."""
_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b.*|\d\d?[ -][^\W\d]{3,9}[ -]\d{2,4}\b.*|\d\d?:\d\d.*|(?:19|20)\d\d")
_NAME_WITH_NUMBER = re.compile(r"(?:19|20)\d\d [^\W\d]{3,}|\d+(?:st|nd|rd|th)")
_CONTACT = re.compile(r"\+?[\d ()-]{7,}|\S+@\S+\.\w+")


@dataclass(frozen=True, slots=True)
class Row:
    cells: list[str]
    place: Place

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]

    @property
    def own(self) -> list[str]:
        """Its texts, with a cell that spans columns given once."""
        pairs = itertools.pairwise(["", *self.cells])
        return [cell for left, cell in pairs if cell and not (cell == left and is_covered(cell))]

    def line(self) -> str:
        """How it reads with no column names."""
        own = self.own
        return f"{own[0].removesuffix(':')}: {own[1]}" if len(own) == len(self.cells) == 2 else " | ".join(own)

    def aligned(self) -> str:
        """With each cell in its place, so that it can be read against another row."""
        return " | ".join(cell or "–" for cell in self.cells)


@dataclass(frozen=True)
class NamedTable:
    names: list[str]
    """One for each column, and "" for a column that has none."""
    rows: list[Row]
    first_may_name: bool = False
    """Nothing shows whether the first row names the columns, or is a row like the rest."""


class _Kind(Enum):
    EMPTY = auto()
    WORDS = auto()
    DATE = auto()
    VALUE = auto()


def is_covered(cell: str) -> bool:
    return isinstance(cell, Cell) and cell.covered


def arranged(blocks: Iterable[Block]) -> Iterator[Heading | Paragraph | NamedTable]:
    for are_tables, run in itertools.groupby(blocks, lambda block: isinstance(block, Table)):
        if not are_tables:
            yield from (block for block in run if not isinstance(block, Table))
            continue
        for rows, header_rows in _joined(block for block in run if isinstance(block, Table)):
            if header_rows is not None:
                yield from _named(rows, header_rows)
                continue
            for stacked in _one_above_another(rows):
                for alone in _side_by_side(stacked):
                    yield from _named(alone, None)


def _joined(tables: Iterable[Table]) -> list[tuple[list[Row], int | None]]:
    """A table goes on over the page if the next part has no column names, or the same ones."""
    joined: list[tuple[list[Row], int | None]] = []
    for table in tables:
        if not (width := max(map(len, table.rows), default=0)):
            continue
        rows = [Row([*map(_tidy, cells), *[""] * (width - len(cells))], table.place) for cells in table.rows]
        above = joined[-1][0] if joined else []
        if above and len(above[0].cells) == width and above[-1].place.page != table.place.page:
            repeated = len(list(itertools.takewhile(bool, map(lambda a, b: a.cells == b.cells, above, rows))))
            if (repeated or table.header_rows == 0) and above[-1].place.part == table.place.part:
                above += rows[repeated:]
                continue
        joined.append((rows, table.header_rows))
    return joined


def _tidy(cell: str) -> str:
    text = one_line(cell)
    return Cell(text, cell.exact, cell.covered, cell.stands_out) if isinstance(cell, Cell) else text


def _kind(cell: str) -> _Kind:
    if not cell:
        return _Kind.EMPTY
    if _DATE.fullmatch(cell):
        return _Kind.DATE
    is_value = _CONTACT.fullmatch(cell[:100]) or (figures.read(cell) and not _NAME_WITH_NUMBER.fullmatch(cell))
    return _Kind.VALUE if is_value else _Kind.WORDS


def _holds_values(rows: Sequence[Row], column: int) -> bool:
    kinds = [_kind(row.cells[column]) for row in rows[:_SAMPLE] if row.cells[column]]
    return bool(kinds) and kinds.count(_Kind.WORDS) <= len(kinds) / 2


def _is_words(row: Row) -> bool:
    return all(_kind(cell) is _Kind.WORDS for cell in row.own)


def _heads_values(row: Row, rows: Sequence[Row]) -> bool:
    return any(_holds_values(rows, column) for column in row.filled)


def _one_above_another(rows: list[Row]) -> Iterator[list[Row]]:
    """After a gap, names start a new table if they could not be a row of the one above."""
    current: list[Row] = []
    lowest: dict[int, str] = {}
    for at, row in enumerate(rows):
        if not any(row.cells):
            continue
        if lowest and not any(rows[at - 1].cells):
            ahead = [one for one in rows[at : at + 6] if len(one.own) > 1]
            if len(ahead) > 1 and _is_words(names := ahead[0]):
                is_odd = any(_kind(lowest.get(column, "")) is not _Kind.WORDS for column in names.filled)
                if is_odd and (_heads_values(names, ahead[1:]) or len(names.filled) > len(lowest)):
                    yield current
                    current, lowest = [], {}
        current.append(row)
        if len(row.own) > 1:
            lowest |= {column: row.cells[column] for column in row.filled}
    yield current


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """An empty column may be only a space. It parts two tables if each has its own labels and its own values."""
    start = 0
    used = sorted({column for row in rows if len(row.own) > 1 for column in row.filled})
    runs = [[column for _, column in run] for _, run in itertools.groupby(enumerate(used), lambda at: at[1] - at[0])]

    def is_table(run: list[int]) -> bool:
        return not _holds_values(rows, run[0]) and any(_holds_values(rows, column) for column in run)

    def height(run: list[int]) -> int:
        return sum(any(row.cells[run[0] : run[-1] + 1]) for row in rows)

    def names(run: list[int]) -> set[str]:
        return {row.cells[at] for row in rows[:3] for at in run if _holds_values(rows, at) and _is_words(row)} - {""}

    for left, right in itertools.pairwise(runs):
        if is_table(left) and is_table(right) and (height(left) != height(right) or names(left) & names(right)):
            yield [Row(row.cells[start : right[0]], row.place) for row in rows]
            start = right[0]
    yield [Row(row.cells[start:], row.place) for row in rows] if start else rows


def _named(rows: list[Row], header_rows: int | None) -> Iterator[Heading | Paragraph | NamedTable]:
    used = sorted({column for row in rows for column in row.filled})
    # A title across the top is often marked as a row of names.
    if header_rows and rows[0].cells[0] and len(rows[0].own) == 1 < len(used):
        header_rows = None
    if not (rows := [Row([row.cells[column] for column in used], row.place) for row in rows if any(row.cells)]):
        return
    start, end = _header(rows) if header_rows is None else (0, header_rows)
    if end >= len(rows) or any(len(cell) > _LONGEST_NAME for row in rows[start:end] for cell in row.cells):
        start = end = 0
    for at, row in enumerate(rows[:start], 1):
        line = Row(row.own, row.place).line()
        is_title = at == start and len(row.own) == 1 and len(line) <= _LONGEST_TITLE and ":" not in line
        yield Heading(line, 3, row.place) if is_title else Paragraph(line, row.place)
    below = [row for row in rows[end : end + _SAMPLE] if row.cells != rows[start].cells]
    if header_rows is None and end == start + 1 and below and not _is_set_apart(rows[start], below):
        recurs = any(rows[start].cells[at] == row.cells[at] for row in below for at in row.filled)
        yield NamedTable([""] * len(used), rows[start:], first_may_name=not recurs)
    else:
        yield NamedTable(_names(rows[start:end], len(used)), rows[end:])


def _is_set_apart(row: Row, below: Sequence[Row]) -> bool:
    """Words over words are names only if they look different, or are too unlike their columns to be in them."""
    if not (row.cells[0] and _is_words(row)) or _heads_values(row, below):
        return True
    if _stands_out(row) and not _stands_out(below[0]):
        return True
    columns = ((row.cells[at], [one.cells[at] for one in below]) for at in row.filled)
    return math.prod(_chance_among(*column) for column in columns) < _BY_CHANCE


def _stands_out(row: Row) -> bool:
    return all(isinstance(cell, Cell) and cell.stands_out for cell in row.own)


def _chance_among(cell: str, column: Sequence[str]) -> float:
    """That a cell of this column would be as odd. A new value is as likely as those that come only once are common."""

    def shape(text: str) -> tuple[bool, ...]:
        return " " in text, text[:1].isupper(), text.isupper(), any(map(str.isdigit, text))

    counts = Counter(filter(None, column))
    new = sum(count == 1 for count in counts.values())
    alike = sum(count for text, count in counts.items() if shape(text) == shape(cell))
    return 1 if cell in counts else (min(new, alike) + 1) / (counts.total() + 1)


def _header(rows: list[Row]) -> tuple[int, int]:
    """The range of rows that name the columns, which is empty if none do."""
    sample = rows[:_SAMPLE]
    if not (widths := [len(row.filled) for row in sample if len(row.own) > 1]):
        return 0, int(_is_words(rows[0]) and _heads_values(rows[0], rows[1:]))
    usual = statistics.median_high(widths)

    def is_full(row: Row) -> bool:
        has_corner = not row.cells[0] and len(row.filled) == len(row.cells) - 1
        return len(row.own) > 1 and len(row.filled) + has_corner >= _FULL * usual

    at = next(at for at, row in enumerate(sample) if is_full(row))
    names, below = rows[at], rows[at + 1 : at + _SAMPLE]
    if not below or not _could_name(names, below) or _is_labelled(names, below):
        return 0, 0
    if len(names.cells) == 2:
        is_form = len(rows) <= _LONGEST_FORM and not _heads_values(names, below)
        return (0, 0) if is_form or names.cells[0].endswith(":") else (at, at + 1)
    if at and len(rows[at - 1].own) > 1 and _is_words(rows[at - 1]) and rows[at - 1].filled != [0, 1]:
        return at - 1, at + 1
    # A second row of names, or of units, lies under merged names or has no label of its own.
    is_second = len(names.own) < len(names.filled) or below[0].cells[0] in ("", names.cells[0])
    return at, at + 1 + (is_second and _is_words(below[0]) and _heads_values(below[0], below[1:]))


def _could_name(row: Row, below: Sequence[Row]) -> bool:
    if not row.cells[0] and all(row.cells[1:]) and all(one.cells[0] for one in below):
        return True
    kinds = [_kind(cell) for cell in row.cells]
    counting = [cell for cell, kind in zip(row.cells, kinds, strict=True) if kind is _Kind.VALUE]
    if len(counting) > 2 and counting == [str(number + 1) for number in range(len(counting))]:
        return True
    dated = [column for column, kind in enumerate(kinds) if kind is _Kind.DATE]
    # Years and days can name columns, unless there are more of them underneath.
    are_dates = all(_kind(below[0].cells[column]) is _Kind.DATE for column in dated)
    # An amount can look like a year, but not all the way down.
    are_amounts = any(_kind(one.cells[column]) is _Kind.VALUE for one in below for column in dated)
    return _Kind.VALUE not in kinds and (not dated or (len(dated) > 1 and (are_amounts or not are_dates)))


def _is_labelled(row: Row, below: Sequence[Row]) -> bool:
    """A form has a label before each answer, in this row as in the next."""
    return any(
        cell.endswith(":") and under.endswith(":") for cell, under in zip(row.cells, below[0].cells, strict=True)
    )


def _names(rows: Sequence[Row], width: int) -> list[str]:
    levels = [row.cells for row in rows]
    if len(levels) > 1 and len(rows[0].filled) < len(rows[-1].filled):
        # A group's name stands over its first column only.
        group = ""
        levels[0] = [group := cell or group for cell in levels[0]]
    names = [""] * width
    for level in levels:
        for at, cell in enumerate(level):
            if cell not in ("", "-") and not f" {names[at]}".endswith(f" {cell}"):
                names[at] = f"{names[at]} {cell}".lstrip()
    return [name.rstrip(":") for name in names]
