"""Read OpenDocument text (ODT), spreadsheets (ODS) and presentations (ODP), as LibreOffice saves them."""

import itertools
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from desktop_agent.documents.blocks import TICKED, UNTICKED, Block, Cell, Heading, Paragraph, Place
from desktop_agent.documents.contents import (
    LOCKED,
    MOST_CELLS,
    MOST_PAGES,
    DocumentContents,
    OnRead,
    UnreadableError,
    check_count,
    check_length,
)
from desktop_agent.documents.formats import embedded, equations, grid, notation, number_formats
from desktop_agent.documents.formats.package import Element, Package, attribute, beside, child, name, within
from desktop_agent.documents.formats.sheets import Workbook

_NOT_SHOWN = {"annotation", "tracked-changes", "note-citation", "ruby-text", "forms", "image", "title", "desc"}
_NOT_SHOWN |= {"page-number", "number"}
_IN_AN_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72, "pc": 6, "px": 96}
_LENGTH = re.compile(rf"(\d+\.?\d*)({'|'.join(_IN_AN_INCH)})")
_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}


def read(package: Package, on_read: OnRead) -> DocumentContents:
    if child(package.xml("META-INF/manifest.xml"), "file-entry/encryption-data") is not None:
        raise UnreadableError(LOCKED)
    return _Document(package, on_read).contents()


class _Document:
    def __init__(self, package: Package, on_read: OnRead) -> None:
        self._package = package
        self._pictures = embedded.Pictures(package, on_read)
        self._shared, content = package.xml("styles.xml"), package.xml("content.xml")
        self._body = child(content, "body")[0]
        definitions = [
            one
            for root in (self._shared, content)
            for one in root.iter("{*}style", "{*}list-style", "{*}outline-style")
        ]
        self._styles = {attribute(one, "name"): one for one in definitions if name(one) == "style"}
        self._lists = {
            attribute(one, "name") if name(one) == "list-style" else None: one
            for one in definitions
            if name(one) != "style"
        }
        self._fonts = {
            attribute(font, "name"): attribute(font, "font-family").strip("'")
            for root in (self._shared, content)
            for font in root.iter("{*}font-face")
        }
        self._boxes = {attribute(box, "id"): box for box in self._body.iter("{*}checkbox", "{*}radio")}
        self._looks: dict[str, dict[str, str]] = {}
        self._counts: dict[str | None, dict[int, int]] = {}
        is_paged = name(self._body) == "text" and next(self._body.iter("{*}soft-page-break"), None) is not None
        self._page = 1 if is_paged else None
        self._is_blank = True

    def contents(self) -> DocumentContents:
        check_length(sum(len(text.strip()) for text in self._body.itertext()))
        if name(self._body) == "spreadsheet":
            return self._workbook()
        is_text = name(self._body) == "text"
        elements = list(self._body if is_text else within(self._body, "page"))
        check_count(0 if is_text else len(elements), MOST_PAGES, "slides")
        blocks: list[Block] = []
        for number, element in enumerate(elements, 1):
            self._pictures.on_read(number / len(elements))
            found = self._blocks([element])
            blocks += found if is_text else [replace(one, place=Place(part=f"slide {number}")) for one in found]
        pages = self._page
        margins = map(self._flat, within(self._shared, "header", "footer") if is_text else ())
        blocks += [Paragraph(line) for line in dict.fromkeys(margins) if any(map(str.isalpha, line))]
        return DocumentContents(blocks, pages, self._pictures.notes())

    def _look(self, style: str) -> dict[str, str]:
        """A style's properties, with those that it inherits."""
        if style not in self._looks:
            self._looks[style] = {}
            if (found := self._styles.get(style)) is not None:
                own = {key.rpartition("}")[2]: value for group in found for key, value in group.items()}
                if font := own.get("font-name"):
                    own["font-name"] = self._fonts.get(font, font)
                self._looks[style] = self._look(attribute(found, "parent-style-name")) | own
        return self._looks[style]

    def _turn_page(self) -> None:
        if self._page and not self._is_blank:
            self._page, self._is_blank = self._page + 1, True

    def _blocks(self, elements: Iterable[Element], style: str = "", depth: int = 0) -> list[Block]:
        """`style` and `depth` are those of the list that the elements are in."""
        blocks: list[Block] = []
        for element in elements:
            look = self._look(attribute(element, "style-name"))
            if name(element) == "soft-page-break" or look.get("break-before") == "page":
                self._turn_page()
            match name(element):
                case "p" | "h":
                    blocks += self._paragraph(element, depth)
                    blocks += self._blocks(filter(_is_picture, element.iter("{*}frame")))
                case "frame" if _is_picture(element):
                    path, area = beside("", attribute(element[0], "href")), _square_inches(element)
                    blocks += [replace(one, place=Place(self._page)) for one in self._pictures.read(path, area)]
                case "list":
                    blocks += self._list(element, attribute(element, "style-name") or style, depth + 1)
                case "table":
                    blocks += self._table(element)
                case "frame" if attribute(element, "class") == "title":
                    blocks.append(Heading(self._flat(element)))
                case kind if kind not in _NOT_SHOWN:
                    blocks += self._blocks(element, style, depth)
            if look.get("break-after") == "page":
                self._turn_page()
        return blocks

    def _paragraph(self, element: Element, depth: int) -> Iterator[Block]:
        level = int(attribute(element, "outline-level") or 1) if name(element) == "h" else 0
        is_counted = level and not depth and attribute(element, "is-list-header") != "true"
        label = self._label(None, level, "") if is_counted else ""
        for at, piece in enumerate(self._text(element, {}).split("\f")):
            if at:
                self._turn_page()
            if piece.strip():
                words, label, self._is_blank = re.sub("  +", " ", f"{label} {piece}").strip(), "", False
                yield Heading(words, level, Place(self._page)) if level else Paragraph(words, Place(self._page))

    def _list(self, element: Element, style: str, depth: int) -> Iterator[Block]:
        if (
            depth == 1
            and attribute(element, "continue-numbering") != "true"
            and not attribute(element, "continue-list")
        ):
            self._counts.pop(style, None)
        for item in element:
            # An item that holds only a deeper list shows no number of its own.
            is_counted = name(item) == "list-item" and any(name(one) in ("p", "h") for one in item[:2])
            label = self._label(style, depth, attribute(item, "start-value")) if is_counted else ""
            for at, block in enumerate(self._blocks(item, style, depth)):
                if label and not at and isinstance(block, (Heading, Paragraph)):
                    block = replace(block, text=f"{label} {block.text}")
                yield block

    def _label(self, style: str | None, depth: int, start: str) -> str:
        """Counts an item of a list, or with no style a heading."""
        levels = {int(attribute(one, "level") or 0): one for one in self._lists.get(style, ())}
        if (level := levels.get(depth)) is None or name(level).endswith(("bullet", "image")):
            return "" if style is None else notation.bullet("" if level is None else attribute(level, "bullet-char"))
        counts = self._counts[style] = {at: n for at, n in self._counts.get(style, {}).items() if at <= depth}
        counts[depth] = int(start or counts.get(depth, int(attribute(level, "start-value") or 1) - 1) + 1)
        shown = range(max(1, depth + 1 - int(attribute(level, "display-levels") or 1)), depth + 1)
        forms = {at: attribute(levels.get(at, level), "num-format") for at in shown}
        number = ".".join(notation.counted(counts.get(at, 1), form) for at, form in forms.items() if form)
        return attribute(level, "num-prefix") + number + attribute(level, "num-suffix")

    def _table(self, table: Element) -> list[Block]:
        rows, places = [], []
        for row in within(table, "table-row", "soft-page-break"):
            if name(row) == "soft-page-break":
                self._turn_page()
                continue
            boxes, start, ends = [], (self._page, self._is_blank), [self._page or 0]
            for cell in row.iterchildren("{*}table-cell"):
                # A row that runs over a page has the break in each of its cells. It is one break.
                self._page, self._is_blank = start
                spans = (grid.span(attribute(cell, f"number-{way}-spanned")) for way in ("columns", "rows"))
                box = grid.Box(self._blocks(cell), next(spans), next(spans))
                boxes += [box] * grid.span(attribute(cell, "number-columns-repeated"))
                ends.append(self._page or 0)
            self._page, self._is_blank = max(ends) or None, False
            rows.append(boxes)
            places.append(Place(start[0]))
        return grid.of_boxes(rows, len(table.findall("{*}table-header-rows/{*}table-row")), places)

    def _text(self, element: Element, around: dict[str, str]) -> str:
        match kind := name(element):
            case "soft-page-break":
                return "\f"
            case "note-body":
                return f" [{self._flat(element)}]"
            case "text-box":
                return f"\n{self._flat(element)}\n"
            case "object":
                inside = self._package.xml(beside("", f"{attribute(element, 'href')}/content.xml"))
                return equations.of_mathml(inside) if name(inside) == "math" else ""
            case "fieldmark":
                return _choice(element)
            case "control" if (box := self._boxes.get(attribute(element, "control"))) is not None:
                is_ticked = attribute(box, "current-state") == "checked" or attribute(box, "current-selected") == "true"
                return f"{TICKED if is_ticked else UNTICKED} {attribute(box, 'label')}"
        if kind in _SIGNS or kind in _NOT_SHOWN:
            return _SIGNS.get(kind, "")
        look = around | self._look(attribute(element, "style-name"))
        inner = [self._text(one, look) + _styled(one.tail, look) for one in element]
        return _styled(element.text, look) + "".join(inner)

    def _flat(self, element: Element, look: dict[str, str] | None = None) -> str:
        paragraphs = (one for one in within(element, "p", "h", "annotation") if name(one) != "annotation")
        return " ".join(" ".join(self._text(one, look or {}) for one in paragraphs).split())

    def _workbook(self) -> DocumentContents:
        book, sheets = Workbook(), self._body.findall("{*}table")
        for done, sheet in enumerate(sheets):
            if self._look(attribute(sheet, "style-name")).get("display") == "false":
                book.leave_out(attribute(sheet, "name"))
                continue
            cells: dict[tuple[int, int], str] = {}
            merged, comments = [], {}
            for down, row in _repeated(within(sheet, "table-row"), "rows"):
                self._pictures.on_read(done / len(sheets))
                for across, cell in _repeated(row, "columns"):
                    if (comment := child(cell, "annotation")) is not None:
                        comments[down.start, across.start] = self._flat(comment)
                    if name(cell) == "table-cell" and (text := self._shown(cell)):
                        check_count(len(cells) + len(down) * len(across), MOST_CELLS, "cells")
                        cells.update(dict.fromkeys(itertools.product(down, across), text))
                        high, wide = (
                            grid.span(attribute(cell, f"number-{way}-spanned")) for way in ("rows", "columns")
                        )
                        if high * wide > 1:
                            merged.append((range(down[0], down[0] + high), range(across[0], across[0] + wide)))
            book.add(attribute(sheet, "name"), cells, merged, comments)
        return book.contents

    def _shown(self, cell: Element) -> str:
        look = self._look(attribute(cell, "style-name"))
        if _is_hidden(look):
            return ""
        text = self._flat(cell, look)
        if day := attribute(cell, "date-value"):
            return number_formats.shown(datetime.fromisoformat(day), "d h")
        if (number := attribute(cell, "value")) and not text.startswith(("#", "Err:")):
            exact = Decimal(f"{float(number):.15g}").scaleb(2 * text.endswith("%"))
            return Cell(text or f"{exact:f}", f"{exact:f}")
        return text


def _is_picture(frame: Element) -> bool:
    """A table or a chart comes before the picture that stands in for it."""
    return bool(len(frame)) and name(frame[0]) == "image"


def _square_inches(frame: Element) -> float:
    sides = [_LENGTH.fullmatch(attribute(frame, side)) for side in ("width", "height")]
    return math.prod(float(side[1]) / _IN_AN_INCH[side[2]] if side else 0 for side in sides)


def _repeated(elements: Iterable[Element], way: str) -> Iterator[tuple[range, Element]]:
    """Each row or cell with the positions that it stands for."""
    start = 0
    for element in elements:
        end = start + int(attribute(element, f"number-{way}-repeated") or 1)
        yield range(start, end), element
        start = end


def _choice(field: Element) -> str:
    """What a tick box or drop-down list shows, in a form that came from Word."""
    settings = [(attribute(one, "name"), attribute(one, "value")) for one in field]
    if attribute(field, "type").endswith("CHECKBOX"):
        return f"{TICKED if ('Checkbox_Checked', 'true') in settings else UNTICKED} "
    entries = [value for key, value in settings if key == "Dropdown_ListEntry"]
    chosen = int(dict(settings).get("Dropdown_Selected", 0))
    return "".join(entries[chosen : chosen + 1])


def _is_hidden(look: dict[str, str]) -> bool:
    line = look.get("text-line-through-style") or look.get("text-line-through-type", "none")
    return line != "none" or look.get("display") == "none"


def _styled(text: str | None, look: dict[str, str]) -> str:
    if not text or _is_hidden(look):
        return ""
    text = notation.in_font(text.replace("\n", " "), look.get("font-name", ""))
    height = look.get("text-position", "0%").split()[0]
    if height == "sub" or height.startswith("-"):
        return notation.lowered(text)
    return text if height == "0%" else notation.raised(text)
