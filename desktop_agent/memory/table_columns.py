"""The columns of a stored document's tables, and what each adds up to. Code does the arithmetic, and no model."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal, localcontext

from desktop_agent.language import figures
from desktop_agent.language.figures import Figure
from desktop_agent.language.total_labels import IS_SUMMARY, SAYS_TOTAL
from desktop_agent.records import Hit
from desktop_agent.store import Store
from desktop_agent.store.tables.documents import StoredCell, TablePiece

_SCALES = {"%", "k", "m", "bn", "p"}
_NOTHING = ("-", "–", "—")
_FEWEST_ADDED = 3
"""One number is often the sum of the two above it by chance."""


@dataclass(frozen=True)
class Entry:
    label: str
    """What its row is called: the first of its other cells that is not a number."""
    text: str
    value: Decimal | None
    """None if it is not plainly one number."""
    row: dict[str, str]
    """Its whole row, by column name."""
    passage: Hit
    before: str = ""
    after: str = ""
    """Its unit, as written on each side."""


@dataclass(frozen=True)
class Column:
    table: str
    """The heading or the sheet's name above it, or ""."""
    name: str
    entries: list[Entry]
    """Without empty cells, the repeats of a merged cell, and `totals`."""
    totals: list[Entry]
    """From the rows in which the table sums itself up."""
    is_whole: bool
    """False if part of the table has been forgotten."""


@dataclass
class _Row:
    passage: Hit
    cells: dict[int, StoredCell] = field(default_factory=dict)
    values: dict[int, Decimal] = field(default_factory=dict)
    written: dict[int, Figure] = field(default_factory=dict)

    @property
    def words(self) -> list[StoredCell]:
        return [cell for at, cell in self.cells.items() if at not in self.values and at not in self.written]


def columns(store: Store, document: int) -> Iterator[Column]:
    """In reading order."""
    for _, pieces in itertools.groupby(store.documents.table_pieces(document), lambda pair: pair[1].table):
        yield from _of_table(list(pieces))


def total(entries: Sequence[Entry]) -> str | None:
    """Of those that are numbers, with their unit. None if there are none, or they are in different units."""
    numbers = [entry for entry in entries if entry.value is not None]
    units = {(one.before + one.after).strip().lower().removesuffix("s") for one in numbers} - {""}
    # A bare number is taken to share the others' unit, but 0.5 beside 20% may be a half.
    is_mixed = len(units) > 1 or (units & _SCALES and not all(one.after for one in numbers))
    if not numbers or is_mixed:
        return None
    value = sum((one.value or 0 for one in numbers), Decimal())
    fullest = max(numbers, key=lambda one: len(one.before + one.after))
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{'-' * (value < 0)}{fullest.before}{abs(value):,.{max(map(_decimals, numbers))}f}{fullest.after}"


def _decimals(entry: Entry) -> int:
    """As many as it shows, which may be fewer than a spreadsheet holds, or more."""
    held = max(0, -int((entry.value or Decimal()).as_tuple().exponent))
    figure = figures.read(entry.text)
    if not figure or figure.power or entry.value is None:
        return held
    shown = min((figure.value(mark) for mark in figure.marks), key=lambda one: abs(one - (entry.value or 0)))
    return -int(shown.as_tuple().exponent)


def _of_table(pieces: Sequence[tuple[Hit, TablePiece]]) -> Iterator[Column]:
    by_number: dict[int, _Row] = {}
    names: dict[int, str] = {}
    for passage, piece in pieces:
        names |= piece.names
        for cell in piece.cells:
            by_number.setdefault(cell.row, _Row(passage)).cells[cell.column] = cell
    rows = list(by_number.values())
    _read_numbers(rows)
    found: defaultdict[tuple[int, bool], list[Entry]] = defaultdict(list)
    for row, is_total in zip(rows, _totals(rows), strict=True):
        whole, words = {names.get(at, ""): cell.text for at, cell in row.cells.items()}, row.words
        for at, cell in row.cells.items():
            if not cell.covered and cell.text not in _NOTHING:
                label = next((one.text for one in (*words, *row.cells.values()) if one is not cell), "")
                unit = (figure.before, figure.after) if (figure := row.written.get(at)) else ()
                found[at, is_total].append(Entry(label, cell.text, row.values.get(at), whole, row.passage, *unit))
    last = pieces[-1][1]
    is_whole = last.is_last and last.number == len(pieces) - 1
    for at in sorted(names):
        yield Column(last.title, names[at], found[at, False], found[at, True], is_whole)


def _read_numbers(rows: Sequence[_Row]) -> None:
    """Whether "1.250" is over a thousand is decided by the rest of its column, or else of its table.

    If nothing decides it and there are whole numbers beside it, it has no value, since either guess could be far out.
    """
    by_column: defaultdict[int, list[Figure]] = defaultdict(list)
    for row in rows:
        for at, cell in row.cells.items():
            if figure := figures.read(cell.text):
                row.written[at] = figure
                by_column[at].append(figure)
    usual = figures.decimal_mark(itertools.chain(*by_column.values()))
    marks = {at: figures.decimal_mark(written) or usual for at, written in by_column.items()}
    unsure = {at for at, written in by_column.items() if not marks[at] and any(one.digits.isdigit() for one in written)}
    for row in rows:
        for at, cell in row.cells.items():
            if cell.exact:
                row.values[at] = Decimal(cell.exact)
            elif (figure := row.written.get(at)) and not cell.covered:
                if len(figure.marks) == 1:
                    row.values[at] = figure.value(figure.marks)
                elif not (at in unsure and "." in figure.digits):
                    row.values[at] = figure.value(marks[at] or ".")


def _totals(rows: Sequence[_Row]) -> Iterator[bool]:
    """Whether each row sums up others. Its label says so, or its label and its arithmetic do together."""
    overall: defaultdict[int, Decimal] = defaultdict(Decimal)
    recent: defaultdict[int, Decimal] = defaultdict(Decimal)
    added = 0
    fewest_words = None
    for row in rows:
        labels = [cell.text for cell in row.words]
        sums = [
            bool(value) and any(abs(value - so_far[at]) <= _leeway(value) for so_far in (recent, overall))
            for at, value in row.values.items()
        ]
        is_bare = fewest_words is not None and len(labels) < fewest_words and (not labels or row is rows[-1])
        is_closing = row is rows[-1] and added >= _FEWEST_ADDED and sums.count(True) > 1
        is_total = any(map(IS_SUMMARY.fullmatch, labels[:1])) or (
            any(sums) and (any(map(SAYS_TOTAL.search, labels)) or (is_bare and added > 1) or is_closing)
        )
        if is_total:
            recent.clear()
        elif row.values:
            added += 1
            fewest_words = len(labels) if fewest_words is None else min(fewest_words, len(labels))
            for at, value in row.values.items():
                overall[at] += value
                recent[at] += value
        yield is_total


def _leeway(value: Decimal) -> Decimal:
    """A printed total is rounded after the adding, and its parts before."""
    return Decimal("0.02") if value != value.to_integral_value() else Decimal("1e-9")
