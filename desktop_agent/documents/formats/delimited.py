"""Read a table of values that are set apart by commas, semicolons, tabs or bars (CSV and TSV)."""

import csv
import io
import itertools
import re
from collections import Counter

from desktop_agent.documents.blocks import Table
from desktop_agent.documents.contents import MOST_CHARACTERS, DocumentContents, check_length

_SEPARATORS = "\t;,|"
"""In a tie the first wins, since a comma is the likeliest to be part of a value."""
_SAMPLE = 200
_FENCE = re.compile(r"^```\w*(?:[\r\n]+|\Z)", re.MULTILINE)
_STATED = re.compile(r'"?sep=(.)"?[\r\n]+')


def read(text: str) -> DocumentContents:
    check_length(len(text))
    csv.field_size_limit(MOST_CHARACTERS)
    text = _FENCE.sub("", text)
    if stated := _STATED.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        # csv.Sniffer is misled by a title above the table, and by decimal commas.
        separator = max(_SEPARATORS, key=lambda one: _evenness(text, one))
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        # A stray quotation mark must not swallow the rows after it.
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in text.splitlines()]
    return DocumentContents([Table(rows)])


def is_tabbed(text: str) -> bool:
    """Whether plain text is a table, as a spreadsheet saves one."""
    lines = [line for line in itertools.islice(io.StringIO(text, newline=None), _SAMPLE) if line.strip()]
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 2 and len(tabs) == 1 and 0 not in tabs and not all(line[0] == "\t" for line in lines)


def _evenness(text: str, separator: str) -> int:
    """How many rows it cuts into the same number of cells."""
    rows = itertools.islice(
        csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True), _SAMPLE
    )
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)
