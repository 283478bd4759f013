"""Choose the reader for a file. Its first bytes count for more than its name."""

import re
from pathlib import Path, PurePath

from desktop_agent.documents.contents import (
    DAMAGED,
    LOCKED,
    MOST_BYTES,
    TOO_DEEP,
    DocumentContents,
    OnRead,
    UnreadableError,
    check_length,
)
from desktop_agent.errors import DesktopAgentError

VERSION = 1
"""Raise it when the readers improve so much that documents are worth reading again."""

_PACKED = {
    suffix: kind
    for suffixes, kind in {
        ".docx .docm": "a Word document",
        ".xlsx .xlsm": "an Excel workbook",
        ".pptx .ppsx": "a PowerPoint presentation",
        ".odt .ods .odp": "an OpenDocument file",
        ".epub": "an e-book",
    }.items()
    for suffix in suffixes.split()
}
_WEB_PAGES = (".html", ".htm", ".xhtml")
_MAIL = (".eml", ".mht", ".mhtml")
_TABLES = (".csv", ".tsv", ".xls")
TEXTS = (".md", ".markdown", ".txt", ".text", ".rst")
PICTURES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".bmp", ".gif")
SUFFIXES = (".pdf", *PICTURES, *_PACKED, ".rtf", *_TABLES, *_WEB_PAGES, *_MAIL, *TEXTS)
"""What is taken from a folder. A file that is chosen by itself is also read as text, whatever its name."""

NOT_A_DOCUMENT = "is not a kind of file that can be read. Save or print it as a PDF, and add that."
_OLD_WORD = "is in Word's old format. Open it in Word, save it as .docx, and add that."
_OLD_SLIDES = "is in PowerPoint's old format. Open it in PowerPoint, save it as .pptx, and add that."
_OUTLOOK = "is in Outlook's own format. Save the message as .eml, or print it as a PDF, and add that."
_ARCHIVE = "is an archive. Unpack it, and add the files inside."
_SAVE_AGAIN = "is {} in a format that cannot be read. Export it as {}, and add that."
_OTHER_KINDS = {
    suffix: reason
    for suffixes, reason in {
        ".doc": _OLD_WORD,
        ".ppt .pps": _OLD_SLIDES,
        ".msg .pst": _OUTLOOK,
        ".mbox": "is a whole mailbox. Save the messages that you want as .eml files, and add those.",
        ".pages .wpd": _SAVE_AGAIN.format("a document", ".docx or PDF"),
        ".numbers .xlsb": _SAVE_AGAIN.format("a spreadsheet", ".xlsx"),
        ".mobi .azw .azw3": _SAVE_AGAIN.format("an e-book", "EPUB"),
        ".heic .heif .avif .dng": _SAVE_AGAIN.format("a picture", "JPEG"),
        ".zip .7z .rar .gz .tar": _ARCHIVE,
    }.items()
    for suffix in suffixes.split()
}
_ZIP = b"PK\x03\x04"
_PICTURE = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP", re.DOTALL)
_PHONE_PICTURE = re.compile(rb"....ftyp(?:hei|mif|avi)", re.DOTALL)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_BARE_WORKBOOK = re.compile(rb"\x09[\x00\x02\x04\x08].\x00")
_OLD_OFFICE_STREAMS = {
    "EncryptedPackage": LOCKED,
    "WordDocument": _OLD_WORD,
    "PowerPoint Document": _OLD_SLIDES,
    "__properties_version1.0": _OUTLOOK,
}
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|meta|body|table)", re.IGNORECASE
)
_MAIL_HEADER = re.compile(rb"(?:Received|Return-Path|Delivered-To|MIME-Version|Message-ID): ", re.IGNORECASE)
_MOST_BYTES_A_CHARACTER = 4


def why_not(path: Path) -> str:
    """Why a file with this name is not taken from a folder, or "" if it is."""
    suffix = path.suffix.lower()
    return "" if suffix in SUFFIXES else _OTHER_KINDS.get(suffix, NOT_A_DOCUMENT)


def load(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        # Opening a pipe or a device could wait for ever.
        if not path.is_file():
            raise UnreadableError("is not an ordinary file.")
        check_size(size, path.name)
        return path.read_bytes()
    except FileNotFoundError:
        raise UnreadableError(f"was not found in {path.parent}.") from None
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}.") from None


def check_size(size: int, name: str) -> None:
    if size > MOST_BYTES:
        too_large = f"is too large: the limit is {MOST_BYTES >> 20} MB. Split it into smaller files."
        raise UnreadableError(_OTHER_KINDS.get(PurePath(name).suffix.lower(), too_large))


def read(data: bytes, suffix: str, on_read: OnRead, depth: int = 0) -> DocumentContents:
    """In this process. `depth` is how many mails the file is attached within."""
    try:
        return _read(data, suffix.lower(), on_read, depth)
    except (DesktopAgentError, ImportError):
        raise
    except RecursionError:
        raise UnreadableError(TOO_DEEP) from None
    except MemoryError:
        raise UnreadableError("needs more memory to read than is free. Split it into smaller files.") from None
    except Exception:  # noqa: BLE001 - a damaged file makes a reader raise nearly anything, in words that may quote it
        raise UnreadableError(DAMAGED) from None


def _read(data: bytes, suffix: str, on_read: OnRead, depth: int) -> DocumentContents:
    # Each reader is imported when it is needed, because together they would slow every start.
    if not data:
        raise UnreadableError("is empty.")
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from desktop_agent.documents.formats import pdf

        return pdf.read(data, on_read)
    if _PHONE_PICTURE.match(data):
        raise UnreadableError(_OTHER_KINDS[".heic"])
    if suffix in PICTURES or _PICTURE.match(data):
        from desktop_agent.documents.formats import pictures

        return pictures.read(data, on_read)
    if data.startswith(b"{\\rtf"):
        from desktop_agent.documents.formats import rich_text

        return rich_text.read(data, on_read)
    if data.startswith(_OLD_OFFICE) or (suffix == ".xls" and _BARE_WORKBOOK.match(data)):
        return _old_office(data, suffix, on_read)
    # Many programs give these names to a file that is really in a newer format, or is a web page.
    is_disguised = suffix in (".doc", ".ppt") and (data.startswith(_ZIP) or _HTML.match(data))
    if suffix in _OTHER_KINDS and not is_disguised:
        raise UnreadableError(_OTHER_KINDS[suffix])
    if data.startswith(_ZIP):
        return _packed(data, suffix, on_read)
    if suffix == ".pdf" or suffix in _PACKED:
        raise _not_really(suffix)
    if suffix in _MAIL or (not suffix and _MAIL_HEADER.match(data)):
        from desktop_agent.documents.formats import mail

        return mail.read(data, on_read, read, depth)
    return _text(data, suffix)


def _not_really(suffix: str) -> UnreadableError:
    kind = _PACKED.get(suffix, "a PDF")
    return UnreadableError(f"is damaged, or is not really {kind}. Download it or save it again.")


def _old_office(data: bytes, suffix: str, on_read: OnRead) -> DocumentContents:
    """A workbook can have a Word document inside it, and the other way about, so the name decides between them."""
    from desktop_agent.documents.formats import old_excel

    reason = next((why for stream, why in _OLD_OFFICE_STREAMS.items() if stream.encode("utf-16-le") in data), "")
    is_workbook = "Workbook".encode("utf-16-le") in data
    if reason != LOCKED and (suffix == ".xls" or (is_workbook and not reason)):
        return old_excel.read(data, on_read)
    raise UnreadableError(reason or _OTHER_KINDS.get(suffix, DAMAGED if suffix in SUFFIXES else NOT_A_DOCUMENT))


def _packed(data: bytes, suffix: str, on_read: OnRead) -> DocumentContents:
    from desktop_agent.documents.formats import epub, excel, open_document, slides, word
    from desktop_agent.documents.formats.package import Package

    package = Package(data)
    if any(map(word.BODY.fullmatch, package.parts)):
        return word.read(package, on_read)
    if "xl/workbook.xml" in package.parts:
        return excel.read(data, package, on_read)
    if slides.MAIN in package.parts:
        return slides.read(package, on_read)
    if epub.CONTAINER in package.parts:
        return epub.read(package, on_read)
    if "content.xml" in package.parts:
        return open_document.read(package, on_read)
    if "encrypted-package" in package.parts:
        raise UnreadableError(LOCKED)
    raise _not_really(suffix) if suffix in _PACKED else UnreadableError(_ARCHIVE)


def _text(data: bytes, suffix: str) -> DocumentContents:
    from desktop_agent.documents.formats import delimited, plain_text, web_page

    if suffix in _WEB_PAGES or (suffix not in TEXTS and _HTML.match(data)):
        return web_page.read(data)
    if suffix == ".xls" and b"urn:schemas-microsoft-com:office:spreadsheet" in data[:4096]:
        raise UnreadableError(_OTHER_KINDS[".xlsb"])
    check_length(len(data) // _MOST_BYTES_A_CHARACTER)
    text = plain_text.decoded(data)
    return delimited.read(text) if suffix in _TABLES or delimited.is_tabbed(text) else plain_text.read(text)
