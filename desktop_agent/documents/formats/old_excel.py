"""Read a workbook in Excel's old format (XLS)."""

import io
import itertools
from typing import Any

import xlrd

from desktop_agent.documents.contents import LOCKED, DocumentContents, OnRead, UnreadableError
from desktop_agent.documents.formats import notation, number_formats
from desktop_agent.documents.formats.sheets import Workbook

_DAYS_TO_1904 = 1462


def read(data: bytes, on_read: OnRead) -> DocumentContents:
    try:
        file = xlrd.open_workbook(file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableError(LOCKED) from None
        raise
    book = Workbook()
    for done, sheet in enumerate(file.sheets()):
        on_read(done / file.nsheets)
        if sheet.visibility:
            book.leave_out(sheet.name)
            continue
        places = ((row, column) for row in range(sheet.nrows) for column in range(sheet.row_len(row)))
        book.add(
            sheet.name,
            {at: text for at in places if (text := _shown(file, sheet, at))},
            [(range(top, bottom), range(left, right)) for top, bottom, left, right in sheet.merged_cells],
            {at: note.text for at, note in sheet.cell_note_map.items()},
        )
    return book.contents


def _shown(file: Any, sheet: Any, at: tuple[int, int]) -> str:
    cell = sheet.cell(*at)
    if cell.value == "":
        return ""
    style = file.xf_list[cell.xf_index]
    if cell.ctype == xlrd.XL_CELL_TEXT:
        runs = [(0, style.font_index), *sheet.rich_text_runlist_map.get(at, ()), (None, 0)]
        pairs = itertools.pairwise(runs)
        return "".join(_styled(cell.value[start:end], file.font_list[font]) for (start, font), (end, _) in pairs)
    if file.font_list[style.font_index].struck_out:
        return ""
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    form = getattr(file.format_map.get(style.format_key), "format_str", None)
    if cell.ctype == xlrd.XL_CELL_DATE:
        is_day = cell.value >= 1 and "[h" not in (form or "")
        return number_formats.shown_serial(cell.value + _DAYS_TO_1904 * file.datemode * is_day, form or "d/m/y")
    return number_formats.shown(bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value, form or "")


def _styled(text: str, font: Any) -> str:
    text = "" if font.struck_out else notation.in_font(text, font.name)
    return notation.raised(text) if font.escapement == 1 else notation.lowered(text) if font.escapement == 2 else text
