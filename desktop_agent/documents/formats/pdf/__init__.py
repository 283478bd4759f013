"""Read a PDF page by page, by OCR where a page has no text of its own. A page that cannot be read is reported."""

import contextlib
import itertools
from collections.abc import Sequence

import pypdfium2
from pypdfium2 import raw

from desktop_agent.documents import ocr
from desktop_agent.documents.blocks import Block
from desktop_agent.documents.contents import (
    DAMAGED,
    LOCKED,
    MOST_PAGES,
    DocumentContents,
    OnRead,
    UnreadableError,
    check_length,
)
from desktop_agent.documents.formats.pdf import damage, pages
from desktop_agent.documents.formats.pdf.pages import Scan
from desktop_agent.documents.layout.page import document

_MOST_RANGES = 12
_REFUSALS = {
    raw.FPDF_ERR_PASSWORD: LOCKED,
    raw.FPDF_ERR_SECURITY: "is locked for one program or person. Open it there, print it to a PDF, and add that.",
}


def read(data: bytes, on_read: OnRead) -> DocumentContents:
    with contextlib.closing(_opened(data)) as pdf:
        blocks: dict[int, list[Block]] = {}
        scans: dict[int, Scan] = {}
        damaged, characters = [], 0
        for number in range(1, len(pdf) + 1):
            on_read((number - 1 - len(scans)) / len(pdf))
            try:
                with contextlib.closing(pdf[number - 1]) as page:
                    printed = pages.printed(page)
            except pypdfium2.PdfiumError:
                damaged.append(number)
                continue
            check_length(characters := characters + printed.characters)
            blocks[number] = printed.blocks
            if printed.scan:
                scans[number] = printed.scan
        notes = [f"{_named(damaged)} damaged, and left out."] if damaged else []
        is_encrypted = raw.FPDF_GetSecurityHandlerRevision(pdf) >= 0
        if partly_damaged := not is_encrypted and damage.is_damaged(data):
            notes.append("part of it is damaged, so words may be missing or wrong. Download it or save it again.")
        if scans and any(blocks.values()) and not ocr.is_set_up():
            notes.append(f"its pictures were not read, because {ocr.NOT_SET_UP}")
        elif scans:
            notes += _recognise(pdf, scans, blocks, on_read)
        if not any(blocks.values()):
            blank = "has no text in it: its pages are blank, or only drawings."
            raise UnreadableError(ocr.NO_WORDS if scans else DAMAGED if damaged or partly_damaged else blank)
        return DocumentContents(document(blocks), len(pdf), notes)


def _opened(data: bytes) -> pypdfium2.PdfDocument:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise UnreadableError(_REFUSALS.get(error.err_code, DAMAGED)) from None
    if len(pdf) > MOST_PAGES:
        raise UnreadableError(f"is too long: it has {len(pdf):,} pages, and the limit is {MOST_PAGES:,}. Split it up.")
    if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise UnreadableError("is a form that only Adobe's programs show. Print it to a PDF there, and add that.")
    pdf.init_forms()
    return pdf


def _recognise(
    pdf: pypdfium2.PdfDocument, scans: dict[int, Scan], blocks: dict[int, list[Block]], on_read: OnRead
) -> list[str]:
    """Add what OCR finds to `blocks`, and return notes on what it left."""
    whole = [number for number, scan in scans.items() if scan is not Scan.ILLUSTRATED]
    ocr.check_pages(len(whole))
    from desktop_agent.documents.ocr.recogniser import Recogniser

    wanted = [*whole, *(number for number, scan in scans.items() if scan is Scan.ILLUSTRATED)]
    illegible, recogniser = [], Recogniser()
    for done, number in enumerate(wanted[: ocr.MOST_PAGES]):
        on_read(1 - (len(scans) - done) / len(pdf))
        with contextlib.closing(pdf[number - 1]) as page:
            seen = recogniser.read(pages.picture(page, scans[number]), may_be_turned=number in whole)
        blocks[number] += seen.blocks
        if seen.is_partial and number in whole:
            illegible.append(number)
    remarks = {
        "scanned or only a picture, with words that could not be made out.": illegible,
        "read without the words in pictures, as there are too many pictures.": wanted[ocr.MOST_PAGES :],
    }
    return [f"{_named(numbers)} {remark}" for remark, numbers in remarks.items() if numbers]


def _named(numbers: Sequence[int]) -> str:
    """Such as "pages 2–4, 9 are"."""
    runs = [[page for _, page in run] for _, run in itertools.groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    named = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES])
    if more := sum(map(len, runs[_MOST_RANGES:])):
        named += f" and {more:,} more"
    return f"page {named} is" if len(numbers) == 1 else f"pages {named} are"
