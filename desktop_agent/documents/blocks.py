"""What every reader makes of a file: headings, paragraphs and tables, in reading order."""

from dataclasses import dataclass
from typing import Self

TICKED, UNTICKED = "☒", "☐"


@dataclass(frozen=True, slots=True)
class Place:
    """Where in its file a block is, as a source names it."""

    page: int | None = None
    part: str = ""
    """Such as "sheet Bills", "slide 3" or "attachment menu.pdf"."""


ANYWHERE = Place()


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    level: int = 1
    place: Place = ANYWHERE


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    """Unwrapped. An item of a list starts with its number or "- ", and a tick box is "☒" or "☐"."""
    place: Place = ANYWHERE


class Cell(str):
    """A cell's text, where the file says more of it than that."""

    exact: str
    """The number behind a spreadsheet's cell, which may show it rounded."""
    covered: bool
    """It only repeats the merged cell that covers it."""
    stands_out: bool
    """It is set as a label is: in bold, or shaded."""

    def __new__(cls, text: str, exact: str = "", covered: bool = False, stands_out: bool = False) -> Self:
        cell = super().__new__(cls, text)
        cell.exact, cell.covered, cell.stands_out = exact, covered, stands_out
        return cell


@dataclass(frozen=True, slots=True)
class Table:
    rows: list[list[str]]
    """From the top, with the rows of column names. A merged cell's text is in each cell that it covers."""
    place: Place = ANYWHERE
    header_rows: int | None = None
    """How many rows name the columns, or None if the file does not say."""


Block = Heading | Paragraph | Table
