"""Read a Word document (DOCX) as it reads on the screen, with tracked changes accepted.

The XML is walked directly, because python-docx's paragraphs leave out insertions, content controls and text boxes.
"""

import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from docx.oxml import parse_xml

from desktop_agent.documents.blocks import Paragraph, Place
from desktop_agent.documents.contents import DocumentContents, OnRead, UnreadableError, check_length

_MOST_XML_BYTES = 64 * 2**20
_MOST_TAGS = 3_000_000
_MOST_GROWTH = 200
_FULLEST_PAGE = 5_000
_BODY = re.compile(r"word/document\d*\.xml")
_MARGIN = re.compile(r"word/(?:header|footer)\d*\.xml")
_HEADING = re.compile(r"heading ?([1-6])|title", re.IGNORECASE)
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt"}
_SIGNS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
# Marks for the kinds of page break, which XML text cannot contain. Only a typed one can leave a page empty.
_TYPED, _LAID_OUT, _AT_TOP = "\x01", "\x02", "\x03"
_BREAK = re.compile(f"[{_TYPED}{_AT_TOP}](?:\\s*{_AT_TOP})?(?:\\s*{_LAID_OUT})?|{_LAID_OUT}")


def read(data: bytes, on_read: OnRead) -> DocumentContents:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Document(archive, len(data), on_read).contents()
    except (zipfile.BadZipFile, zlib.error, SyntaxError, EOFError, OSError, ValueError, RuntimeError):
        raise UnreadableError("is damaged, so it cannot be read. Open it in Word and save it again.") from None


def _name(element: Any) -> str:
    """Without its namespace, which differs in Word's "strict" format."""
    return str(element.tag).rpartition("}")[2]


def _attribute(element: Any, name: str = "val") -> str:
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _setting(element: Any, path: str) -> str | None:
    """The value of a property, "" if it has none, or None if it is absent."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/")))
    return None if found is None else _attribute(found)


def _is_on(element: Any, path: str) -> bool:
    return _setting(element, path) not in (None, "0", "false", "off")


def _within(element: Any, name: str) -> Iterator[Any]:
    """The nearest descendants of that name, through any wrappers."""
    for child in element:
        yield from [child] if _name(child) == name else _within(child, name)


class _Document:
    def __init__(self, archive: zipfile.ZipFile, size: int, on_read: OnRead) -> None:
        self._archive = archive
        self._packing = {part.filename: part.compress_type for part in archive.infolist()}
        self._room = min(_MOST_XML_BYTES, 2**21 + _MOST_GROWTH * size)
        self._on_read = on_read
        self._levels: dict[str, int] = {}
        self._notes: dict[tuple[str, str], Any] = {}
        self._section_starts: Iterator[str | None] = iter(())

    def contents(self) -> DocumentContents:
        if not (main := next(filter(_BODY.fullmatch, self._packing), None)):
            raise UnreadableError("is not a Word document, though it is named like one.")
        for style in self._part("word/styles.xml"):
            if heading := _HEADING.fullmatch(_setting(style, "name") or ""):
                self._levels[_attribute(style, "styleId")] = int(heading[1] or 1)
        for note in (*self._part("word/footnotes.xml"), *self._part("word/endnotes.xml")):
            self._notes[f"{_name(note)}Reference", _attribute(note, "id")] = note
        text = "".join(self._body(body) for body in self._part(main) if _name(body) == "body")
        margins = dict.fromkeys(self._flat(self._part(name)) for name in self._packing if _MARGIN.fullmatch(name))
        margin = "\n".join(line for line in margins if any(map(str.isalpha, line)))
        check_length(len(text) + len(margin))
        pages = _BREAK.split(text.lstrip(_AT_TOP + _LAID_OUT))
        if len(pages) > 1 and (_LAID_OUT in text or self._has_no_other_breaks(pages)):
            numbered = [Paragraph(words, Place(page)) for page, words in enumerate(pages, 1)]
            return DocumentContents([*numbered, Paragraph(margin)], len(pages))
        return DocumentContents([Paragraph("\n".join([*pages, margin]))])

    def _has_no_other_breaks(self, pages: list[str]) -> bool:
        """Only Word records where a page filled up. Counting typed breaks alone could cite the wrong page."""
        stated = next((fact.text or "" for fact in self._part("docProps/app.xml") if _name(fact) == "Pages"), "")
        return max(map(len, pages)) <= _FULLEST_PAGE and not (stated.isdecimal() and int(stated) > len(pages))

    def _part(self, name: str) -> list[Any]:
        """The top elements of a part, if it is there."""
        if name not in self._packing:
            return []
        # Word uses no other methods, and zipfile unpacks the others without limit.
        if self._packing[name] not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        with self._archive.open(name) as part:
            xml = part.read(self._room + 1)
        self._room -= len(xml)
        if self._room < 0 or xml.count(b"<") > _MOST_TAGS:
            raise UnreadableError("is too large to read: it unpacks to far more than a document does.")
        root: Any = parse_xml(xml)
        return list(root)

    def _body(self, body: Any) -> str:
        # How a section starts is recorded at its end, so each break looks at the section after it.
        self._section_starts = iter([_setting(section, "type") for section in body.iter("{*}sectPr")][1:])
        blocks, count = [], len(body)
        for done, block in enumerate(body):
            self._on_read(done / count)
            blocks.append(self._text(block))
        return "".join(blocks)

    def _text(self, element: Any) -> str:
        name = _name(element)
        if name == "t":
            return element.text or ""
        if name in _NOT_SHOWN or (name == "r" and _is_on(element, "rPr/vanish")):
            return ""
        if name == "lastRenderedPageBreak":
            return _LAID_OUT
        if name in _SIGNS:
            return _TYPED if _attribute(element, "type") == "page" else _SIGNS[name]
        if name == "tr":
            return self._row(element)
        if (
            name.endswith("noteReference")
            and (note := self._notes.pop((name, _attribute(element, "id")), None)) is not None
        ):
            return f" [{self._flat(note)}]"
        text = "".join(map(self._text, element))
        return self._paragraph(element, text) if name == "p" else text

    def _paragraph(self, element: Any, text: str) -> str:
        words = text.lstrip(_TYPED + _LAID_OUT)
        before = _AT_TOP * _is_on(element, "pPr/pageBreakBefore") + text[: len(text) - len(words)]
        if level := self._levels.get(_setting(element, "pPr/pStyle") or ""):
            before += "#" * level + " " if words.strip() else ""
        elif _setting(element, "pPr/numPr") is not None and words.strip():
            before += "- "
        ends_page = _setting(element, "pPr/sectPr") is not None and next(self._section_starts, None) != "continuous"
        return f"{before}{words}\n{_TYPED * ends_page}"

    def _row(self, row: Any) -> str:
        """A row that runs over a page has the break in each of its cells. It is one break."""
        pages = defaultdict(list)
        for cell in _within(row, "tc"):
            for page, text in enumerate(_BREAK.split(self._text(cell))):
                pages[page].append(" ".join(text.split()))
        return _LAID_OUT.join(" | ".join(cells) + "\n" if any(cells) else "" for cells in pages.values())

    def _flat(self, elements: Any) -> str:
        return " ".join(_BREAK.sub(" ", "".join(map(self._text, elements))).split())
