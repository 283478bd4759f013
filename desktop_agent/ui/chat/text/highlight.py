"""Colour the code in a reply. Pygments is slow to load and to run.

A language loads on a thread of its own. The code is then read a little at a time between the window's events,
because a second busy thread would make each of those take twice as long.
"""

import time
from collections.abc import Container, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter

from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QColor, QTextCharFormat, QTextDocument, QTextLayout

from desktop_agent.ui.chat.text.markdown import Code
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.phrases import qt_length
from desktop_agent.ui.widgets.theme import Colours

_LOOK_MILLISECONDS = 5
_STEP_SECONDS = 0.004
_LOADING = ThreadPoolExecutor(1, "colours")
Span = tuple[int, int, str]
"""A start, a length and a colour."""


@cache
def _languages() -> frozenset[str]:
    # Asking Pygments for a name it does not know makes it search every installed package.
    return frozenset(alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases)


def coloured(code: str, language: str, colours: Colours) -> Iterator[tuple[str, str]]:
    """The code in pieces, each with its colour."""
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


@lru_cache
def _loading(language: str) -> Future[list[tuple[str, str]]]:
    return _LOADING.submit(list, coloured("a", language, theme.LIGHT))


def _spans(code: Code, colours: Colours) -> Iterator[list[Span] | None]:
    """None for each pause, and then all of them."""
    while not _loading(code.language).done():
        yield None
    spans, start, pause_at = [], 0, time.monotonic() + _STEP_SECONDS
    for piece, colour in coloured(code.text, code.language, colours):
        length = qt_length(piece)
        if colour != colours.text:
            spans.append((start, length, colour))
        start += length
        if time.monotonic() > pause_at:
            yield None
            pause_at = time.monotonic() + _STEP_SECONDS
    yield spans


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
        self._asked: tuple[Code, Colours, Iterator[list[Span] | None]] | None = None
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
            self._asked = code, colours, _spans(code, colours)
            self._look.start()

    def _collect(self) -> None:
        assert self._asked
        code, colours, reading = self._asked
        if (spans := next(reading)) is None:
            self._look.start()
            return
        self._asked = None
        if any(one.block == code.block and one.text.startswith(code.text) for one in self._wanted):
            self._known[code.block] = code, colours, _ranges(spans)
            self._paint(code.block)
        self._ask()

    def _paint(self, number: int) -> None:
        block = self._document.findBlockByNumber(number)
        block.layout().setFormats(self._known[number][2])
        self._document.markContentsDirty(block.position(), block.length())
