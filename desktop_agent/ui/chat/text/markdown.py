"""Write Markdown into a text document.

The document is built through a cursor, never from HTML, so no text can become markup or make Qt read a file.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from markdown_it.tree import SyntaxTreeNode
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QFont,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextList,
    QTextListFormat,
    QTextTable,
    QTextTableCellFormat,
    QTextTableFormat,
)

from desktop_agent.ui.chat.text import maths
from desktop_agent.ui.widgets import theme

CODE_HEADER = 42
CODE_PADDING = 14
_GAP = 11
_ITEM_GAP = 4
_INDENT = 28
_LINE_BREAK = "\u2028"
_HEADING_SCALES = {"h1": 1.4, "h2": 1.22, "h3": 1.08}
_ALIGNMENTS = {"text-align:right": Qt.AlignmentFlag.AlignRight, "text-align:center": Qt.AlignmentFlag.AlignHCenter}


@dataclass(frozen=True)
class Code:
    block: int
    left: int
    language: str
    text: str


@dataclass
class Decorations:
    """What a text document cannot draw by itself, by block number."""

    code: list[Code] = field(default_factory=list)
    quotes: list[tuple[int, int, int]] = field(default_factory=list)
    """The first block, the last, and the left edge."""


@dataclass(frozen=True)
class BlockBoundary:
    """Between two blocks, with all that is needed to go on writing from there."""

    position: int = 0
    top: int = 0
    below: int = 0
    code: tuple[Code, ...] = ()
    quotes: tuple[tuple[int, int, int], ...] = ()


def may_open(address: QUrl) -> bool:
    return address.isValid() and address.scheme() in ("http", "https", "mailto")


class Writer:
    def __init__(self, document: QTextDocument, start: BlockBoundary) -> None:
        """Whatever follows `start` is removed."""
        if not start.position:
            document.clear()
            document.setIndentWidth(_INDENT)
        self.decorations = Decorations([*start.code], [*start.quotes])
        self._document = document
        self._cursor = QTextCursor(document)
        self._cursor.setPosition(start.position)
        self._colours = theme.colours()
        self._unused_block = not start.position
        self._top = start.top
        self._below = start.below
        """The room that the last block's decoration needs beneath it."""
        self._last_table: QTextTable | None = None

    @cached_property
    def _code_font(self) -> QFont:
        return theme.code_font()

    def place(self) -> BlockBoundary | None:
        """None after an empty line, which would take on the shape of whatever was removed after it."""
        if self._cursor.atBlockStart():
            return None
        code, quotes = tuple(self.decorations.code), tuple(self.decorations.quotes)
        return BlockBoundary(self._cursor.position(), self._top, self._below, code, quotes)

    def write(self, block: SyntaxTreeNode) -> None:
        self._block(block, 0, QTextCharFormat())

    def __enter__(self) -> Self:
        self._cursor.beginEditBlock()
        self._cursor.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        self._cursor.removeSelectedText()
        return self

    def __exit__(self, *_: object) -> None:
        # Qt ignores the outer margins of the first and last blocks.
        frame = self._document.rootFrame().frameFormat()
        if (frame.topMargin(), frame.bottomMargin()) != (self._top, self._below):
            frame.setTopMargin(self._top)
            frame.setBottomMargin(self._below)
            self._document.rootFrame().setFrameFormat(frame)
        self._cursor.endEditBlock()

    def _begin(self, depth: int, gap: int = _GAP, above: int = 0, padding: int = 0) -> None:
        shape = QTextBlockFormat()
        shape.setLeftMargin(depth * _INDENT + padding)
        shape.setRightMargin(padding)
        shape.setLineHeight(4, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        if self._unused_block and self._cursor.atStart():
            self._top = above
        elif self._unused_block and (table := self._last_table):
            # Qt ignores the top margin of a block that follows a table.
            spaced = table.format()
            spaced.setBottomMargin(_GAP + above)
            table.setFormat(spaced)
        else:
            shape.setTopMargin(self._below + gap + above)
        if self._unused_block:
            self._cursor.setBlockFormat(shape)
        else:
            self._cursor.insertBlock(shape, QTextCharFormat())
        self._unused_block, self._below = False, padding

    def _block(self, node: SyntaxTreeNode, depth: int, style: QTextCharFormat) -> None:
        match node.type:
            case "paragraph":
                self._begin(depth)
                self._inline(node, style)
            case "heading":
                self._begin(depth, _GAP + 7)
                heading = QTextCharFormat(style)
                heading.setFontWeight(QFont.Weight.DemiBold)
                heading.setFontPointSize(self._document.defaultFont().pointSizeF() * _HEADING_SCALES.get(node.tag, 1))
                self._inline(node, heading)
            case "bullet_list" | "ordered_list":
                self._list(node, depth, style)
            case "fence" | "code_block":
                self._code(node, depth)
            case "display_maths":
                self._begin(depth + 1)
                self._cursor.insertText(maths.as_text(node.content).replace("\n", _LINE_BREAK) + node.info, style)
            case "blockquote":
                self._quote(node, depth)
            case "table":
                self._table(node, depth, style)
            case "hr":
                self._begin(depth)
                rule = QTextCharFormat()
                rule.setForeground(QColor(self._colours.faint))
                self._cursor.insertText("·   ·   ·", rule)

    def _list(self, node: SyntaxTreeNode, depth: int, style: QTextCharFormat) -> None:
        shape = QTextListFormat()
        shape.setIndent(depth + 1)
        numbered = node.type == "ordered_list"
        shape.setStyle(QTextListFormat.Style.ListDecimal if numbered else QTextListFormat.Style.ListDisc)
        shape.setStart(int(node.attrs.get("start", 1)))
        items: QTextList | None = None
        for item in node.children:
            self._begin(0, _ITEM_GAP if items is not None or depth else _GAP)
            if items is None:
                items = self._cursor.createList(shape)
            else:
                items.add(self._cursor.block())
            for place, child in enumerate(item.children):
                if place == 0 and child.type == "paragraph":
                    self._inline(child, style)
                else:
                    self._block(child, depth + 1, style)

    def _quote(self, node: SyntaxTreeNode, depth: int) -> None:
        first = self._cursor.blockNumber() + (not self._unused_block)
        quoted = QTextCharFormat()
        quoted.setForeground(QColor(self._colours.muted))
        for child in node.children:
            self._block(child, depth + 1, quoted)
        if first <= (last := self._cursor.blockNumber()):
            self.decorations.quotes.append((first, last, depth * _INDENT))

    def _code(self, node: SyntaxTreeNode, depth: int) -> None:
        self._begin(depth, above=CODE_HEADER, padding=CODE_PADDING)
        text = node.content.removesuffix("\n")
        language = next(iter(node.info.split()), "")[:30]
        self.decorations.code.append(Code(self._cursor.blockNumber(), depth * _INDENT, language, text))
        style = QTextCharFormat()
        style.setFont(self._code_font)
        self._cursor.insertText(text.replace("\n", _LINE_BREAK), style)

    def _table(self, node: SyntaxTreeNode, depth: int, style: QTextCharFormat) -> None:
        lines = [line for section in node.children for line in section.children]
        shape = QTextTableFormat()
        shape.setBorder(0)
        shape.setBorderCollapse(True)
        shape.setCellSpacing(0)
        shape.setLeftMargin(depth * _INDENT)
        shape.setTopMargin(0 if self._cursor.atStart() else self._below + _GAP)
        shape.setBottomMargin(_GAP)
        self._last_table = table = self._cursor.insertTable(len(lines), len(lines[0].children), shape)
        ruled = QTextTableCellFormat()
        ruled.setPadding(7)
        ruled.setRightPadding(18)
        ruled.setBottomBorder(1)
        ruled.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        ruled.setBottomBorderBrush(QColor(self._colours.outline))
        heading = QTextCharFormat(style)
        heading.setFontWeight(QFont.Weight.DemiBold)
        for down, line in enumerate(lines):
            for across, content in enumerate(line.children):
                cell = table.cellAt(down, across)
                cell.setFormat(ruled)
                self._cursor.setPosition(cell.firstPosition())
                if alignment := _ALIGNMENTS.get(str(content.attrs.get("style"))):
                    aligned = QTextBlockFormat()
                    aligned.setAlignment(alignment)
                    self._cursor.mergeBlockFormat(aligned)
                self._inline(content, style if down else heading)
        self._cursor.movePosition(QTextCursor.MoveOperation.End)
        self._unused_block, self._below = True, 0

    def _inline(self, root: SyntaxTreeNode, outer: QTextCharFormat) -> None:
        for node in root.children:
            if node.type == "text":
                self._cursor.insertText(node.content, outer)
            elif node.type in ("softbreak", "hardbreak"):
                self._cursor.insertText(_LINE_BREAK, outer)
            elif node.type == "code_inline":
                self._cursor.insertText(node.content, self._styled(node, outer))
            elif node.type == "maths":
                self._cursor.insertText(maths.as_text(node.content).replace("\n", _LINE_BREAK), outer)
            elif node.type == "image":
                self._cursor.insertText(f"[picture: {node.content}]" if node.content else "[picture]", outer)
            else:
                self._inline(node, self._styled(node, outer))

    def _styled(self, node: SyntaxTreeNode, outer: QTextCharFormat) -> QTextCharFormat:
        style = QTextCharFormat(outer)
        match node.type:
            case "strong":
                style.setFontWeight(QFont.Weight.DemiBold)
            case "em":
                style.setFontItalic(True)
            case "s":
                style.setFontStrikeOut(True)
            case "code_inline":
                style.setFontFamilies([self._code_font.family()])
                style.setFontPointSize(self._code_font.pointSizeF())
                style.setBackground(QColor(self._colours.bubble))
            case "link" if may_open(QUrl(address := str(node.attrs["href"]))):
                style.setAnchor(True)
                style.setAnchorHref(address)
                style.setForeground(QColor(self._colours.accent))
                style.setFontUnderline(True)
        return style
