"""Read a Word document (DOCX) as it reads on the screen, with tracked changes accepted and struck text left out.

The XML is walked directly, because the libraries give neither pages nor the numbers of a list.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from desktop_agent.documents.blocks import ANYWHERE, TICKED, UNTICKED, Block, Heading, Paragraph, Place, Table
from desktop_agent.documents.contents import DocumentContents, OnRead, check_length
from desktop_agent.documents.formats import embedded, equations, grid, notation
from desktop_agent.documents.formats.package import Element, Package, attribute, child, is_on, name, setting, within
from desktop_agent.documents.formats.word_styles import Numbering, Styles, value

BODY = re.compile(r"word/document\d*\.xml")
_FULLEST_PAGE = 5_000
_MARGIN = re.compile(r"word/(?:header|footer)\d*\.xml")
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "rt", "sdtPr"}
_SIGNS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
# Marks for the kinds of page break, which XML text cannot contain. Only a typed one can leave a page empty.
_TYPED, _LAID_OUT, _AT_TOP = "\x01", "\x02", "\x03"
_PICTURE = "\x04"
_BREAK = re.compile(f"([{_TYPED}{_LAID_OUT}{_AT_TOP}])")


def read(package: Package, on_read: OnRead) -> DocumentContents:
    return _Document(package, on_read).contents()


@dataclass(frozen=True)
class _Position:
    page: int = 1
    opened_by: str = _AT_TOP
    """The break that began this page, as long as nothing is written on it."""

    def after(self, mark: str) -> "_Position":
        """Word also records, as laid out, a break that was typed or that a paragraph asks for."""
        is_same = mark != _TYPED and self.opened_by in (_TYPED, _AT_TOP)
        return _Position(self.page + (not is_same), mark)


class _Document:
    def __init__(self, package: Package, on_read: OnRead) -> None:
        self._package = package
        self._pictures = embedded.Pictures(package, on_read)
        path = next(filter(BODY.fullmatch, package.parts))
        self._body, self._related = package.xml(path), package.related(path)
        self._styles = Styles(package.xml("word/styles.xml"))
        self._numbering = Numbering(package.xml("word/numbering.xml"))
        self._notes = {
            (f"{name(note)}Reference", attribute(note, "id")): note
            for note in (*package.xml("word/footnotes.xml"), *package.xml("word/endnotes.xml"))
        }
        self._section_starts: Iterator[str | None] = iter(())
        self._at = _Position()
        self._pictured: list[list[Block]] = []
        """What each picture says, in the paragraph that is being read."""

    def contents(self) -> DocumentContents:
        body = self._body
        check_length(sum(len(text.text or "") for text in body.iter("{*}t")))
        # How a section starts is recorded at its end, so each break looks at the section after it.
        self._section_starts = iter([setting(section, "type") for section in body.iter("{*}sectPr")][1:])
        blocks, elements = [], list(within(body, "p", "tbl"))
        for done, element in enumerate(elements):
            self._pictures.on_read(done / len(elements))
            blocks += self._blocks([element])
        pages: int | None = self._at.page
        is_laid_out = next(body.iter("{*}lastRenderedPageBreak"), None) is not None
        if pages == 1 or not (is_laid_out or self._has_no_other_breaks(blocks)):
            blocks, pages = _without_pages(blocks), None
        margins = (self._flat(self._package.xml(part)) for part in self._package.parts if _MARGIN.fullmatch(part))
        blocks += [Paragraph(line) for line in dict.fromkeys(margins) if any(map(str.isalpha, line))]
        return DocumentContents(blocks, pages, self._pictures.notes())

    def _has_no_other_breaks(self, blocks: list[Block]) -> bool:
        """Only Word records where a page filled up. Counting typed breaks alone could cite the wrong page."""
        stated = self._package.xml("docProps/app.xml").findtext("{*}Pages") or ""
        lengths = dict.fromkeys((block.place for block in blocks), 0)
        for block in blocks:
            lengths[block.place] += len(_words(block))
        are_short = all(length <= _FULLEST_PAGE for length in lengths.values())
        return are_short and not (stated.isdecimal() and int(stated) > self._at.page)

    def _blocks(self, elements: Iterable[Element]) -> list[Block]:
        return [block for one in elements for block in (self._paragraph(one) if name(one) == "p" else self._table(one))]

    def _paragraph(self, element: Element) -> Iterator[Block]:
        properties = self._styles.of_paragraph(element)
        around, self._pictured = self._pictured, []
        text = self._text(element, value(properties, "pStyle") or "")
        pictured, self._pictured = self._pictured, around
        is_deleted = child(element, "pPr/rPr/del") is not None and not text.strip()
        label = "" if is_deleted else self._numbering.next_label(properties)
        level = self._styles.heading_level(properties)
        ends_page = "sectPr" in properties and next(self._section_starts, None) != "continuous"
        for piece in _BREAK.split(_AT_TOP * is_on(value(properties, "pageBreakBefore")) + text + _TYPED * ends_page):
            if _BREAK.fullmatch(piece):
                self._at = self._at.after(piece)
                continue
            count, own, place = piece.count(_PICTURE), piece.replace(_PICTURE, ""), Place(self._at.page)
            if own.strip():
                words, label = re.sub("  +", " ", f"{label} {own}").strip(), ""
                yield Heading(words, level, place) if level else Paragraph(words, place)
            yield from (replace(block, place=place) for _ in range(count) for block in pictured.pop(0))
            if piece.strip():
                self._at = _Position(self._at.page, "")

    def _table(self, table: Element) -> list[Block]:
        rows: list[list[grid.Box]] = []
        places, header_rows = [], 0
        for row in within(table, "tr"):
            if child(row, "trPr/del") is not None:
                continue
            before = setting(row, "trPr/gridBefore")
            boxes = [grid.Box([], grid.span(before))] if is_on(before) else []
            # A row that runs over a page has the break in each of its cells. It is one break.
            start, ends = self._at, [self._at]
            for cell in within(row, "tc"):
                self._at = start
                continues = setting(cell, "tcPr/vMerge") in ("", "continue")
                blocks = self._blocks(within(cell, "p", "tbl"))
                columns = grid.span(setting(cell, "tcPr/gridSpan"))
                boxes.append(grid.Box(blocks, columns, continues=continues, stands_out=_stands_out(cell)))
                ends.append(self._at)
            self._at = _Position(max(end.page for end in ends), "")
            header_rows += header_rows == len(rows) and is_on(setting(row, "trPr/tblHeader"))
            rows.append(boxes)
            places.append(next((box.blocks[0].place for box in boxes if box.blocks), Place(start.page)))
        return grid.of_boxes(rows, header_rows, places)

    def _text(self, element: Element, style: str) -> str:
        match kind := name(element):
            case "t":
                return element.text or ""
            case "r":
                return self._run(element, style)
            case "oMath":
                return equations.of_office(element)
            case "sym":
                return notation.in_font(chr(int(attribute(element, "char"), 16)), attribute(element, "font"))
            case "ffData":
                return _choice(element)
            case "lastRenderedPageBreak":
                return _LAID_OUT
            # A header or a note has its own list of files, and seldom more than a letterhead.
            case "pic" if element.getroottree().getroot() is self._body:
                self._pictured.append(self._pictures.of_office(element, self._related))
                return _PICTURE
            case "txbxContent":
                return f"\n{self._flat(element, chr(10))}\n"
            case "footnoteReference" | "endnoteReference":
                note = self._notes.pop((kind, attribute(element, "id")), None)
                return "" if note is None else f" [{self._flat(note)}]"
            case "sdt" if is_on(setting(element, "sdtPr/showingPlcHdr")):
                return ""
        if kind in _SIGNS:
            return _TYPED if attribute(element, "type") == "page" else _SIGNS[kind]
        return "" if kind in _NOT_SHOWN else "".join([self._text(inner, style) for inner in element])

    def _run(self, run: Element, style: str) -> str:
        text = "".join([self._text(inner, style) for inner in run])
        if not (properties := self._styles.of_run(run, style)):
            return text
        if any(is_on(value(properties, hiding)) for hiding in ("vanish", "strike", "dstrike")):
            del self._pictured[len(self._pictured) - text.count(_PICTURE) :]
            return "".join(_BREAK.findall(text))
        if _PICTURE in text:
            return text
        if "rFonts" in properties and child(run, "sym") is None:
            text = notation.in_font(text, attribute(properties["rFonts"], "ascii"))
        if shift := {"superscript": notation.raised, "subscript": notation.lowered}.get(
            value(properties, "vertAlign") or ""
        ):
            return "".join(map(shift, _BREAK.split(text)))
        return text

    def _flat(self, element: Element, between: str = " ") -> str:
        """The text of something beside the body, which turns no page."""
        at = self._at
        blocks = self._blocks(within(element, "p", "tbl"))
        self._at = at
        return between.join(map(_words, blocks))


def _words(block: Block) -> str:
    return "\n".join(" | ".join(row) for row in block.rows) if isinstance(block, Table) else block.text


def _stands_out(cell: Element) -> bool:
    shade = child(cell, "tcPr/shd")
    is_shaded = shade is not None and attribute(shade, "fill").lower() not in ("", "auto", "ffffff")
    return is_shaded or all(is_on(setting(text.getparent(), "rPr/b")) for text in cell.iter("{*}t"))


def _without_pages(blocks: list[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if isinstance(block, Table) and block.header_rows == 0 and isinstance(above := joined[-1], Table):
            above.rows.extend(block.rows)
        else:
            joined.append(replace(block, place=ANYWHERE))
    return joined


def _choice(field: Element) -> str:
    """What a form's tick box or drop-down list shows."""
    if (box := child(field, "checkBox")) is not None:
        state = setting(box, "checked")
        return f"{TICKED if is_on(setting(box, 'default') if state is None else state) else UNTICKED} "
    entries = [attribute(entry) for entry in within(field, "listEntry")]
    chosen = int(setting(field, "ddList/result") or setting(field, "ddList/default") or 0)
    return "".join(entries[chosen : chosen + 1])
