"""What was ticked or typed on a page. It is kept apart from the page's own text, and is put back where it shows."""

import ctypes
import re
from collections.abc import Callable, Iterator, Sequence

import pypdfium2
from pypdfium2 import raw

from desktop_agent.documents.blocks import TICKED, UNTICKED
from desktop_agent.documents.formats.pdf.geometry import upright_box
from desktop_agent.documents.layout import direction
from desktop_agent.documents.layout.lines import Box, Word, usual_size

_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_READABLE_NAME = re.compile(r"[^\W\d_]+(?:[ _][^\W\d_]+)*")


def filled_in(page: pypdfium2.PdfPage, printed: Sequence[Word], angle: int) -> Iterator[Word]:
    size = usual_size(printed) if printed else 10
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        mark, rect = raw.FPDFPage_GetAnnot(page, index), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(mark, rect)
        (left, right), (bottom, top) = sorted((rect.left, rect.right)), sorted((rect.bottom, rect.top))
        box = upright_box((left, bottom, right, top), angle)
        beside = [word for word in printed if box.top <= word.base - 0.3 * word.size <= box.bottom]
        text = "" if raw.FPDFAnnot_GetFlags(mark) & _UNSEEN else _text(page, mark, box, beside)
        raw.FPDFPage_CloseAnnot(mark)
        if text := " ".join(text.split()):
            label = min(beside, key=lambda word: abs(word.middle - box.left), default=None)
            base = label.base if label else box.top + min(size, box.bottom - box.top)
            # Turning a line round a second time restores it.
            yield Word(direction.as_read(text), box.left, min(box.right, box.left + len(text) * size), base, size)


def _text(page: pypdfium2.PdfPage, mark: object, box: Box, beside: Sequence[Word]) -> str:
    kind, form = raw.FPDFAnnot_GetSubtype(mark), page.formenv
    if kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_TEXT):
        text = _string(raw.FPDFAnnot_GetStringValue, mark, b"Contents")
        return f"[Note: {text}]" if text and kind == raw.FPDF_ANNOT_TEXT else text
    if kind != raw.FPDF_ANNOT_WIDGET or not form:
        return ""
    field = raw.FPDFAnnot_GetFormFieldType(form, mark)
    name = _string(raw.FPDFAnnot_GetFormFieldName, form, mark).rpartition(".")[2]
    name = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, mark) or name * bool(_READABLE_NAME.fullmatch(name))
    if field in _BOXES:
        sign = TICKED if raw.FPDFAnnot_IsChecked(form, mark) else UNTICKED
        return sign if beside else f"{sign} {name}"
    if field not in _TYPED or raw.FPDFAnnot_GetFormFieldFlags(form, mark) & raw.FPDF_FORMFLAG_TEXT_PASSWORD:
        return ""
    # A list's value may be a code for the choice that it shows.
    options = range(raw.FPDFAnnot_GetOptionCount(form, mark))
    chosen = [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, mark, at)]
    value = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, mark, at) for at in chosen)
    value = value or _string(raw.FPDFAnnot_GetFormFieldValue, form, mark).strip()
    has_label = any(word.middle < box.left for word in beside)
    return f"{name.rstrip(': ')}: {value}" if value and name and not has_label else value


def _string(get: Callable[..., int], *arguments: object) -> str:
    length = get(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(length)
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), length)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
