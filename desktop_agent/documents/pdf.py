"""Read a PDF page by page. A page that cannot be read is reported, and the rest are kept."""

import io
import itertools
import logging
import re
import time
from collections.abc import Sequence
from typing import Any

import pypdf
from pypdf.errors import DependencyError, LimitReachedError

from desktop_agent.documents import paragraphs
from desktop_agent.documents.blocks import Paragraph, Place
from desktop_agent.documents.contents import (
    MOST_PAGES,
    DocumentContents,
    OnRead,
    UnreadableError,
    check_length,
    cleaned,
)
from desktop_agent.errors import DesktopAgentError

_MOST_STREAM_BYTES = 8 * 2**20
_MOST_GROWTH = 50
"""How many times its own size a file's pages may unpack to, beyond one full stream."""
_MOST_OVERSIZED_PAGES = 3
_MOST_SECONDS_A_PAGE = 20
_LONGEST_STAMP = 40
"""A scanner may print its name or a number over the picture of a page."""
_MOST_RANGES = 12
_GARBLED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_OVERSIZED = "is too large to read: its pages unpack to far more than a document's do."
_DAMAGED = "is damaged, so it cannot be read. Download it or save it again."
_LOCKED = "is locked with a password. Open it, save or print a copy without one, and add that."

# pypdf's warnings quote the file.
logging.getLogger("pypdf").propagate = False
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def read(data: bytes, on_read: OnRead) -> DocumentContents:
    try:
        with pypdf.apply_configuration(
            zlib_maximum_output_length=_MOST_STREAM_BYTES,
            lzw_maximum_output_length=_MOST_STREAM_BYTES,
            brotli_maximum_output_length=_MOST_STREAM_BYTES,
            run_length_maximum_output_length=_MOST_STREAM_BYTES,
            array_based_stream_maximum_output_length=_MOST_STREAM_BYTES,
            stream_parsing_work_maximum_count=500_000,
            jbig2dec_binary=None,
        ):
            pages = _pages(data)
            _check_growth(pages, len(data), on_read)
            return _contents(pages, on_read)
    except DesktopAgentError:
        raise
    except LimitReachedError:
        raise UnreadableError(_OVERSIZED) from None
    except Exception:  # noqa: BLE001 - a damaged file makes pypdf raise nearly anything, in words that may quote it
        raise UnreadableError(_DAMAGED) from None


def _pages(data: bytes) -> list[pypdf.PageObject]:
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        # Many files are encrypted only to forbid printing or editing, and open with no password.
        locked = reader.is_encrypted and not reader.decrypt("")
    except (NotImplementedError, DependencyError):
        locked = True
    if locked:
        raise UnreadableError(_LOCKED)
    if (count := len(reader.pages)) > MOST_PAGES:
        raise UnreadableError(f"is too long: it has {count:,} pages, and the limit is {MOST_PAGES:,}. Split it up.")
    return list(reader.pages)


def _check_growth(pages: Sequence[pypdf.PageObject], size: int, on_read: OnRead) -> None:
    """Unpacking is quick and reading is slow, so a file that is built to take for ever is found first."""
    room = _MOST_STREAM_BYTES + _MOST_GROWTH * size
    for page in pages:
        on_read(0)
        try:
            drawing = page.get_contents()
            room -= 0 if drawing is None else len(drawing.get_data())
        except LimitReachedError:
            room -= _MOST_STREAM_BYTES
        except Exception:  # noqa: BLE001 - reported when the page is read
            continue
        if room < 0:
            raise UnreadableError(_OVERSIZED)


def _contents(pages: Sequence[pypdf.PageObject], on_read: OnRead) -> DocumentContents:
    texts: dict[int, str] = {}
    left_out: dict[str, list[int]] = {"scanned": [], "garbled": [], "oversized": [], "damaged": []}
    characters = 0
    for number, page in enumerate(pages, 1):
        text, problem = _Reading(page, on_read, (number - 1) / len(pages)).outcome()
        if problem:
            left_out[problem].append(number)
        if text:
            texts[number] = text
        check_length(characters := characters + len(text))
        if len(left_out["oversized"]) > _MOST_OVERSIZED_PAGES:
            raise UnreadableError(_OVERSIZED)
    if texts.keys() <= set(left_out["scanned"]):
        raise UnreadableError(_why_nothing(left_out))
    notes = []
    if scanned := left_out.pop("scanned"):
        notes.append(f"{_named(scanned)} scanned or only a picture, and words in a picture cannot be read.")
    if unread := sorted(itertools.chain(*left_out.values())):
        notes.append(f"{_named(unread)} damaged or too complex to read.")
    unwrapped = zip(texts, paragraphs.paragraphs(list(texts.values())), strict=True)
    return DocumentContents([Paragraph(text, Place(page)) for page, text in unwrapped], len(pages), notes)


class _Reading:
    """The reading of one page, watched as it goes."""

    def __init__(self, page: pypdf.PageObject, on_read: OnRead, share: float) -> None:
        self._page = page
        self._on_read = on_read
        self._share = share
        self._deadline = time.thread_time() + _MOST_SECONDS_A_PAGE
        self._steps = 0
        self._largest_picture = 0.0

    def outcome(self) -> tuple[str, str]:
        """Its text, and what is wrong with it, if anything."""
        self._check()
        try:
            printed = self._page.extract_text(visitor_operand_before=self._watch)
            text = cleaned("\n".join([paragraphs.without_soft_breaks(printed), *self._filled_in()]))
            scanned = self._is_scanned(text)
            # pypdf swallows whatever is raised while it draws a nested part.
            self._check()
        except DesktopAgentError:
            raise
        except LimitReachedError:
            return "", "oversized"
        except Exception:  # noqa: BLE001 - as in `read`
            return "", "damaged"
        if len(_GARBLED.findall(printed)) > len(printed) / 3:
            return "", "garbled"
        return text, "scanned" if scanned else ""

    def _is_scanned(self, text: str) -> bool:
        if not self._largest_picture or len(text) > _LONGEST_STAMP:
            return False
        return not text or self._largest_picture >= abs(self._page.mediabox.width * self._page.mediabox.height) / 2

    def _watch(self, operator: bytes, _operands: Any, matrix: Sequence[float], _text_matrix: Any) -> None:
        if operator in (b"Do", b"INLINE IMAGE"):
            self._largest_picture = max(self._largest_picture, abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))
        self._steps += 1
        if self._steps % 1000 == 0 or operator == b"Do":
            self._check()

    def _check(self) -> None:
        self._on_read(self._share)
        if time.thread_time() > self._deadline:
            raise UnreadableError(_OVERSIZED)

    def _filled_in(self) -> list[str]:
        """What was typed into a form is not part of the page's own text."""
        listed = self._page.annotations
        marks = [mark.get_object() for mark in listed] if isinstance(listed, list) else []
        fields = [mark for mark in marks if isinstance(mark, dict) and mark.get("/FT") in ("/Tx", "/Ch")]
        return [
            f"{field.get('/TU') or field.get('/T', '')}: {field['/V']}"
            for field in fields
            if "/V" in field and isinstance(field["/V"], str) and field["/V"].strip()
        ]


def _why_nothing(left_out: dict[str, list[int]]) -> str:
    if left_out["scanned"]:
        return (
            "is scanned: its pages are pictures, with no text to read."
            " Use your scanner's or PDF program's text recognition (OCR) on it, and add it again."
        )
    if left_out["garbled"]:
        return "has fonts that do not say which letters they show. Use text recognition (OCR) on it, and add it again."
    if left_out["oversized"]:
        return _OVERSIZED
    return _DAMAGED if left_out["damaged"] else "has no text in it: its pages are blank, or only drawings."


def _named(pages: list[int]) -> str:
    """Such as "pages 2–4, 9 are"."""
    runs = [[page for _, page in run] for _, run in itertools.groupby(enumerate(pages), lambda at: at[1] - at[0])]
    named = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES])
    if more := sum(map(len, runs[_MOST_RANGES:])):
        named += f" and {more:,} more"
    return f"page {named} is" if len(pages) == 1 else f"pages {named} are"
