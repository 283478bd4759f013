"""Colour the code in a reply. Pygments is slow to load and to run, so it does both on a thread of its own."""

from collections.abc import Container, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from itertools import groupby
from operator import itemgetter

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QColor, QTextCharFormat, QTextDocument, QTextLayout

from desktop_agent.ui import theme
from desktop_agent.ui.chat.markdown import Code
from desktop_agent.ui.phrases import qt_length
from desktop_agent.ui.theme import Colours

_LOOK_MILLISECONDS = 15
_LEXING = ThreadPoolExecutor(1, "colours")
Span = tuple[int, int, str]
"""A start, a length and a colour."""


@cache
def _languages() -> frozenset[str]:
    from pygments.lexers import get_all_lexers

    # Asking Pygments for a name it does not know makes it search every installed package.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


def coloured(code: str, language: str, colours: Colours) -> Iterator[tuple[str, str]]:
    """The code in pieces, each with its colour."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Token

    if language.lower() not in _languages():
        yield code, colours.text
        return
    palette: tuple[tuple[Container[object], str], ...] = (
        (Token.Comment, colours.muted),
        (Token.Keyword, colours.keyword),
        (Token.Operator.Word, colours.keyword),
        (Token.Literal.String, colours.string),
        (Token.Literal, colours.number),
        (Token.Name.Function, colours.function),
        (Token.Name.Class, colours.function),
        (Token.Name.Builtin, colours.function),
        (Token.Name.Tag, colours.function),
        (Token.Name.Attribute, colours.number),
        (Token.Name.Decorator, colours.number),
        (Token.Generic.Inserted, colours.string),
        (Token.Generic.Deleted, colours.danger),
    )
    # Several lexers miss a last line that has no newline, so one is added here and cut off again below.
    tokens = get_lexer_by_name(language, stripnl=False).get_tokens(code + "\n")
    pieces = ((next((c for family, c in palette if kind in family), colours.text), text) for kind, text in tokens)
    left = len(code)
    for colour, run in groupby(pieces, itemgetter(0)):
        if piece := "".join(text for _, text in run)[:left]:
            left -= len(piece)
            yield piece, colour


def _spans(code: Code, colours: Colours) -> list[Span]:
    spans, start = [], 0
    for piece, colour in coloured(code.text, code.language, colours):
        length = qt_length(piece)
        if colour != colours.text:
            spans.append((start, length, colour))
        start += length
    return spans


def _ranges(spans: list[Span]) -> list[QTextLayout.FormatRange]:
    styles = {colour: QTextCharFormat() for colour in {colour for _, _, colour in spans}}
    for colour, style in styles.items():
        style.setForeground(QColor(colour))
    ranges = []
    for start, length, colour in spans:
        ranges.append(one := QTextLayout.FormatRange())
        one.start, one.length, one.format = start, length, styles[colour]
    return ranges


class Colouring(QObject):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self._document = document
        self._wanted: list[Code] = []
        self._known: dict[int, tuple[Code, Colours, list[QTextLayout.FormatRange]]] = {}
        """By block number."""
        self._asked: tuple[Code, Colours, Future[list[Span]]] | None = None
        self._look = QTimer(self, interval=_LOOK_MILLISECONDS, singleShot=True)
        self._look.timeout.connect(self._collect)

    def show(self, wanted: list[Code]) -> None:
        """Call it after each writing. Code that has only grown keeps its colours until the new ones are ready."""
        self._wanted = [code for code in wanted if code.language]
        earlier, self._known = self._known, {}
        for code in self._wanted:
            if (known := earlier.get(code.block)) and code.text.startswith(known[0].text.rstrip("`\n")):
                self._known[code.block] = known
                if not self._document.findBlockByNumber(code.block).layout().formats():
                    self._paint(code.block)
        self._ask()

    def _ask(self) -> None:
        colours = theme.colours()
        behind = (code for code in self._wanted if self._known.get(code.block, ())[:2] != (code, colours))
        if not self._asked and (code := next(behind, None)):
            self._asked = code, colours, _LEXING.submit(_spans, code, colours)
            self._look.start()

    def _collect(self) -> None:
        assert self._asked
        code, colours, spans = self._asked
        if not spans.done():
            self._look.start()
            return
        self._asked = None
        if any(one.block == code.block and one.text.startswith(code.text) for one in self._wanted):
            self._known[code.block] = code, colours, _ranges(spans.result())
            self._paint(code.block)
        self._ask()

    def _paint(self, number: int) -> None:
        block = self._document.findBlockByNumber(number)
        block.layout().setFormats(self._known[number][2])
        self._document.markContentsDirty(block.position(), block.length())
