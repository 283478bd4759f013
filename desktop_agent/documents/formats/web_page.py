"""Read HTML as a browser shows it, without running or fetching anything."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from lxml import etree

from desktop_agent.documents.blocks import TICKED, UNTICKED, Block, Heading, Paragraph
from desktop_agent.documents.contents import TOO_DEEP, DocumentContents, UnreadableError
from desktop_agent.documents.formats import equations, grid, notation, plain_text
from desktop_agent.documents.formats.package import Element, name, within

_NOT_SHOWN = {"head", "script", "style", "template", "noscript", "svg", "iframe", "rt", "rp", "datalist", "title"}
_STRUCK = {"s", "strike", "del"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "section", "article", "aside", "header", "footer", "main", "nav", "blockquote", "address", "hr"}
_BLOCKS |= {"figure", "figcaption", "form", "fieldset", "legend", "details", "summary", "center", "caption", "body"}
_BLOCKS |= {"ul", "ol", "li", "dl", "dt", "dd", "tr", "td", "th", "pre", *_HEADINGS}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_OUT_OF_SIGHT = re.compile(f"{_HIDING.pattern}|line-through", re.IGNORECASE)
_SHIFTED = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_CONTROLS = {"button", "label", "textarea"}
_MAY_BE_BOXES = {"span", "a", "time", "strong", "b", "small"}
_BOXED = re.compile(r"display\s*:\s*(?:block|inline-block|table-cell)", re.IGNORECASE)
_HOLDS_BOXES = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)", re.IGNORECASE)
_SYMBOL_FONT = re.compile(r"""[ "']*(symbol|wingdings(?: 2)?)["']*(?:[,;]|$)""", re.IGNORECASE)
_CLASS_RULE = re.compile(r"\s*\w*\.([\w-]+)\s*")
_DECLARED = re.compile(rb"""<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?(?!utf-?16)([\w-]+)""", re.IGNORECASE)
_HEAD_BYTES = 8192
_SPACE = re.compile(r"[ \t\r\n\f]+")


def read(data: bytes) -> DocumentContents:
    return DocumentContents(blocks(decoded(data)))


def decoded(data: bytes) -> str:
    declared = _DECLARED.search(data[:_HEAD_BYTES])
    return plain_text.decoded(data, declared[1].decode() if declared else None)


def blocks(html: str) -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(html.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise UnreadableError(TOO_DEEP)
    if root is None:
        return []
    is_styled_elsewhere = any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link")) or any(
        "@import" in (sheet.text or "") for sheet in root.iter("style")
    )
    found = _Page(_class_styles(root), is_styled_elsewhere).blocks_in(root)
    title = " ".join((root.findtext("head/title") or "").split())
    is_shown = any(isinstance(block, Heading) and block.text == title for block in found)
    return [Paragraph(title), *found] if found and title and not is_shown else found


def _class_styles(root: Element) -> dict[str, str]:
    """Text is struck, raised and set apart by class. A class that hides is ignored: a click often undoes it."""
    styles: dict[str, str] = {}
    for rule in (rule for sheet in root.iter("style") for rule in (sheet.text or "").split("}")):
        selectors, _, style = rule.rpartition("{")
        if "line-through" in style or any(kind.search(style) for kind in (_SHIFTED, _BOXED, _HOLDS_BOXES)):
            for chosen in filter(None, map(_CLASS_RULE.fullmatch, selectors.split(","))):
                styles[chosen[1]] = f"{styles.get(chosen[1], '')};{_HIDING.sub('', style)}"
    return styles


class _Page:
    def __init__(self, class_styles: dict[str, str], is_styled_elsewhere: bool) -> None:
        self._class_styles = class_styles
        self._is_styled_elsewhere = is_styled_elsewhere
        self._blocks: list[Block] = []
        self._line: list[str] = []
        self._label = ""
        self._level = 0

    def blocks_in(self, element: Element) -> list[Block]:
        self._inside(element)
        self._end_line()
        return self._blocks

    def _end_line(self) -> None:
        if text := re.sub(" *\n *", "\n", re.sub("  +", " ", "".join(self._line))).strip():
            text, self._label = f"{self._label} {text}".lstrip(), ""
            self._blocks.append(Heading(text, self._level) if self._level else Paragraph(text))
        self._line = []

    def _style(self, element: Element) -> str:
        classes = element.get("class", "").split()
        return ";".join([element.get("style", ""), *(self._class_styles.get(one, "") for one in classes)])

    def _is_shown(self, element: Element) -> bool:
        is_left_out = name(element) in _NOT_SHOWN or name(element) in _STRUCK or element.get("hidden") is not None
        return not (is_left_out or _OUT_OF_SIGHT.search(self._style(element)))

    def _inside(self, element: Element) -> None:
        self._line.append(_SPACE.sub(" ", element.text or ""))
        step = 1 if element.get("reversed") is None else -1
        count = _whole(element.get("start"), 1 if step > 0 else len(element.findall("li"))) - step
        holds_boxes = len(element) and _HOLDS_BOXES.search(self._style(element))
        for inner in element:
            if name(inner) == "li":
                self._end_line()
                count = _whole(inner.get("value"), count + step)
                self._label = f"{notation.counted(count, element.get('type', '1'))}." if name(element) == "ol" else "-"
            if self._is_shown(inner):
                # Boxes stand apart on the screen, with no space between them in the file.
                is_box = holds_boxes or name(inner) in _CONTROLS or _BOXED.search(self._style(inner))
                is_apart = is_box or (self._is_styled_elsewhere and _starts_anew(inner) and not self._shift(inner))
                self._line.append(" " if is_apart else "")
                self._element(inner)
                self._line.append(" " if is_box else "")
            if name(inner) == "li":
                self._label = ""
            self._line.append(_SPACE.sub(" ", inner.tail or ""))

    def _element(self, element: Element) -> None:
        kind = name(element)
        if shift := self._shift(element):
            self._line.append(shift(_SPACE.sub(" ", "".join(element.itertext()))))
        elif kind == "table":
            self._end_line()
            self._table(element)
        elif kind == "pre":
            self._end_line()
            for line_break in element.iter("br"):
                line_break.text = "\n"
            self._blocks.append(Paragraph("".join(element.itertext())))
        elif kind in _BLOCKS:
            self._end_line()
            around, self._level = self._level, _HEADINGS.get(kind, self._level)
            self._inside(element)
            self._end_line()
            self._level = around
        elif (text := _stands_for(element)) is not None:
            self._line.append(text)
        else:
            self._inside(element)

    def _shift(self, element: Element) -> Callable[[str], str] | None:
        """How it changes the text inside it, by position or by font."""
        style = self._style(element) if name(element) == "span" else ""
        if font := _SYMBOL_FONT.match(element.get("face") or style.partition("font-family:")[2]):
            return partial(notation.in_font, font=font[1])
        styled = _SHIFTED.search(style)
        return {"sup": notation.raised, "sub": notation.lowered}.get(styled[1].lower() if styled else name(element))

    def _table(self, table: Element) -> None:
        rows: list[list[grid.Box]] = []
        header_rows = 0
        for inner in table:
            if (
                name(inner) not in ("thead", "tbody", "tfoot", "tr")
                and not inner.findall("tr")
                and self._is_shown(inner)
            ):
                self._element(inner)
        self._end_line()
        found = [row for row in within(table, "tr", "table") if name(row) == "tr" and self._is_shown(row)]
        for row in sorted(found, key=lambda row: name(row.getparent()) == "tfoot"):
            cells = list(within(row, "td", "th"))
            boxes = [
                grid.Box(
                    _Page(self._class_styles, self._is_styled_elsewhere).blocks_in(cell)
                    if self._is_shown(cell)
                    else [],
                    grid.span(cell.get("colspan")),
                    grid.span(cell.get("rowspan")),
                    stands_out=name(cell) == "th",
                )
                for cell in cells
            ]
            are_names = all(name(cell) == "th" or not box.blocks for cell, box in zip(cells, boxes, strict=True))
            header_rows += header_rows == len(rows) and (are_names or name(row.getparent()) == "thead")
            rows.append(boxes)
        # Names down the side, and none along the top, mark a form.
        if found and not header_rows and all(len(row) == 2 and name(row[0]) == "th" for row in found):
            self._blocks += [Paragraph(f"{row[0].text.removesuffix(':')}: {row[-1].text}") for row in rows]
        else:
            self._blocks += grid.of_boxes(rows, header_rows)


def _starts_anew(element: Element) -> bool:
    """Whether it is likely a box beside the one before, in a page whose style sheet is in another file.

    A large first letter, a sign before its number and the rest of a word are not.
    """
    before = element.getprevious()
    if before is None or before.tail or not {name(before), name(element)} <= _MAY_BE_BOXES:
        return False
    left, right = (next(filter(None, texts), "") for texts in (reversed([*before.itertext()]), element.itertext()))
    is_code = next(element.iterancestors("code"), None) is not None
    if is_code or not (left and right) or (len(left.strip()) == 1 and not left.isdigit()):
        return False
    is_inside_a_figure = left[-1] in ".,:/-" and left[-2:-1].isdigit() and right[0].isdigit()
    opens = right[0].isupper() or right[0].isdigit() or unicodedata.category(right[0]) == "Sc"
    ends = left[-1].isalnum() or left[-1] in ".:%)"
    return name(before) == name(element) == "a" or (ends and opens and not is_inside_a_figure)


def _whole(written: str | None, usual: int) -> int:
    return int(written) if written and re.fullmatch(r"-?\d{1,9}", written) else usual


def _stands_for(element: Element) -> str | None:
    """The text of an element that shows something other than the text inside it."""
    match name(element).rpartition(":")[2], element.get("type", "").lower():
        case "br", _:
            return "\n"
        case "math", _:
            return equations.of_mathml(element)
        case "img", _:
            return f" {element.get('alt', '')} "
        case "input", "checkbox" | "radio":
            return f" {UNTICKED if element.get('checked') is None else TICKED} "
        case "input", kind:
            return "" if kind in ("hidden", "password", "submit", "button") else f" {element.get('value', '')} "
        case "select", _:
            options = element.findall(".//option")
            chosen = [option for option in options if option.get("selected") is not None] or options[:1]
            return f" {', '.join(option.text or '' for option in chosen)} "
    return None
