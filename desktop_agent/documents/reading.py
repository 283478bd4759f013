"""Choose the reader for a file. Its first bytes count for more than its name."""

from pathlib import Path

from desktop_agent.documents.contents import MOST_BYTES, DocumentContents, OnRead, UnreadableError

SUFFIXES = (".pdf", ".docx", ".md", ".markdown", ".txt", ".text", ".rst", ".csv", ".tsv")
"""What is taken from a folder. A file that is chosen by itself is also read as text, whatever its name."""

NOT_A_DOCUMENT = "is not a PDF, Word (.docx), Markdown or text file."
_OLD_WORD = "is in Word's old format. Open it in Word, save it as .docx, and add that."
_SAVE_AGAIN = "is {}, which cannot be read. Save or print it as a PDF, and add that."
_OTHER_KINDS = {
    suffix: reason
    for suffixes, reason in {
        ".doc": _OLD_WORD,
        ".rtf .odt .pages .wpd": _SAVE_AGAIN.format("in another word processor's format"),
        ".xls .xlsx .ods .numbers": _SAVE_AGAIN.format("a spreadsheet"),
        ".ppt .pptx .odp": _SAVE_AGAIN.format("a presentation"),
        ".htm .html .mhtml": _SAVE_AGAIN.format("a web page"),
        ".epub .mobi": _SAVE_AGAIN.format("an e-book"),
        ".jpg .jpeg .png .gif .heic .tif .tiff .webp .bmp": "is a picture, and words in a picture cannot be read.",
        ".zip .7z .rar .gz .tar": "is an archive. Unpack it, and add the files inside.",
    }.items()
    for suffix in suffixes.split()
}
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def why_not(path: Path) -> str:
    """Why a file with this name is not taken from a folder, or "" if it is."""
    suffix = path.suffix.lower()
    return "" if suffix in SUFFIXES else _OTHER_KINDS.get(suffix, NOT_A_DOCUMENT)


def load(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        # Opening a pipe or a device could wait for ever.
        if not path.is_file():
            raise UnreadableError(NOT_A_DOCUMENT)
        if reason := _OTHER_KINDS.get(path.suffix.lower()):
            raise UnreadableError(reason)
        if size > MOST_BYTES:
            raise UnreadableError(f"is too large: the limit is {MOST_BYTES >> 20} MB. Split it into smaller files.")
        return path.read_bytes()
    except FileNotFoundError:
        raise UnreadableError(f"was not found in {path.parent}.") from None
    except OSError as error:
        raise UnreadableError(f"cannot be opened: {error.strerror}.") from None


def read(data: bytes, suffix: str, on_read: OnRead) -> DocumentContents:
    # Each reader is imported when it is needed, because together they would slow every start.
    suffix = suffix.lower()
    if not data:
        raise UnreadableError("is empty.")
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from desktop_agent.documents import pdf

        return pdf.read(data, on_read)
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableError("is locked with a password. Open it, save a copy without one, and add that.")
        raise UnreadableError(_OLD_WORD if suffix == ".docx" else NOT_A_DOCUMENT)
    if data.startswith(b"{\\rtf"):
        raise UnreadableError(_OTHER_KINDS[".rtf"])
    if data.startswith(_ZIP) and (suffix == ".docx" or b"word/document" in data):
        from desktop_agent.documents import word

        return word.read(data, on_read)
    if suffix in (".pdf", ".docx"):
        kind = "a PDF" if suffix == ".pdf" else "a Word document"
        raise UnreadableError(f"is damaged, or is not really {kind}. Download it or save it again.")
    from desktop_agent.documents import plain_text

    return plain_text.read(data)
