"""Read an Excel workbook (XLSX): what each cell shows, and not its formula."""

import io
import re
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.escape import unescape

from desktop_agent.documents.blocks import Cell
from desktop_agent.documents.contents import MOST_CELLS, DocumentContents, OnRead, check_count
from desktop_agent.documents.formats import notation, number_formats
from desktop_agent.documents.formats.package import Package
from desktop_agent.documents.formats.sheets import Workbook

_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NEVER_WORKED_OUT = re.compile(rb'<c(?![^>]* t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


class _Watched(io.BytesIO):
    """openpyxl tells nothing of its progress, but it reads the file as it goes."""

    def __init__(self, data: bytes, on_read: OnRead) -> None:
        super().__init__(data)
        self._on_read, self._size, self._done = on_read, len(data), 0

    def read(self, size: int | None = -1, /) -> bytes:
        piece = super().read(size)
        self._done = min(self._size, self._done + len(piece))
        self._on_read(self._done / self._size / 2)
        return piece


def read(data: bytes, package: Package, on_read: OnRead) -> DocumentContents:
    book, cells, unworked = Workbook(), 0, 0
    # Counting is quick and loading is slow, so a workbook that is too large is found first.
    for part in package.parts:
        if part.endswith((".xml", ".rels")) and "pivotCache" not in part:
            xml = package.read(part)
            if "worksheets/" in part:
                cells += _VALUE.subn(b"", xml)[1] + sum(_area(merged.decode()) for merged in _MERGED.findall(xml))
                unworked += len(_NEVER_WORKED_OUT.findall(xml))
                check_count(cells, MOST_CELLS, "cells")
    sheets = openpyxl.load_workbook(
        _Watched(data, on_read), data_only=True, rich_text=True, keep_links=False
    ).worksheets
    for done, sheet in enumerate(sheets):
        on_read((1 + done / len(sheets)) / 2)
        if sheet.sheet_state != "visible":
            book.leave_out(sheet.title)
            continue
        # The public ways through a sheet make every empty cell up to the furthest that was ever formatted.
        stored = sheet._cells.items()
        book.add(
            sheet.title,
            {at: text for at, cell in stored if cell.value is not None and (text := _shown(cell))},
            [(range(one.min_row, one.max_row + 1), range(one.min_col, one.max_col + 1)) for one in sheet.merged_cells],
            {at: cell.comment.text for at, cell in stored if cell.comment},
        )
    if unworked:
        book.contents.notes.append(
            "some formulas were saved without their results. Save it from a spreadsheet program, and add it again."
        )
    return book.contents


def _area(cells: str) -> int:
    left, top, right, bottom = range_boundaries(cells)
    return int((right - left + 1) * (bottom - top + 1))


def _shown(cell: Any) -> str:
    if isinstance(cell.value, CellRichText):
        runs = [(run, cell.font) if isinstance(run, str) else (run.text, run.font) for run in cell.value]
        return "".join(_styled(unescape(text), font) for text, font in runs)
    if isinstance(cell.value, str):
        text = _styled(notation.in_font(unescape(cell.value), (font := cell.font).name or ""), font)
        return Cell(text, stands_out=True) if font.b else text
    return "" if cell.font.strike else number_formats.shown(cell.value, cell.number_format)


def _styled(text: str, font: Any) -> str:
    if font.strike:
        return ""
    if font.vertAlign == "superscript":
        return notation.raised(text)
    return notation.lowered(text) if font.vertAlign == "subscript" else text
