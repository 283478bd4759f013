"""Walk a JSON file of any size, holding one item of it at a time.

The standard decoder does the parsing. An item that it cannot take from the window is measured by its brackets, so one
that is too large, too deep or malformed is passed over and those after it are still read.

The streaming libraries lose chats that this keeps. ijson 3.6 and json-stream 2.5 cannot carry on after a malformed
item, so every chat behind it is lost. Half a surrogate pair, as in a title cut through an emoji, stops json-stream too,
and ijson's C backend either stops or changes the text. ijson's Python backend reads surrogates and big numbers rightly,
but it stops at a NaN or a raw tab, and holds a string of any length whole: one of 200 MB took 589 MB, against 40 here.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from desktop_agent.transfer.progress import Watch

MOST_ITEM = 25_000_000
"""Characters in one item, such as a chat."""
MOST_PARTS = 1_000_000
"""Strings and brackets in one item. Each costs far more RAM than its characters do."""
MOST_DEPTH = 100
CHUNK = 2**20
_HOPELESS = 5
"""So many times a limit, and the rest of the file is not worth looking for."""

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_MARK = re.compile(r'["\[\]{}]')
_IN_STRING = re.compile(r'(?:[^"\\]++|\\.)*+', re.DOTALL)
_TOO_DEEP = f"it is nested more deeply than the limit of {MOST_DEPTH} levels"
TOO_LONG = f"it is longer than the limit of {MOST_ITEM:,} characters"
_TOO_MANY = f"it has more than the limit of {MOST_PARTS:,} parts"
_CUT_SHORT = "it is cut short, or a quote or bracket is missing"


class BrokenJsonError(Exception):
    """Nothing beyond this point can be read."""


@dataclass(frozen=True)
class Unreadable:
    """Stands for an item that was passed over."""

    reason: str


class JsonStream:
    def __init__(self, text: IO[str], watch: Watch) -> None:
        self._text = text
        self._watch = watch
        self._window = ""
        self._at = 0
        self._passed = 0

    @property
    def position(self) -> int:
        """How many characters have been read."""
        return self._passed + self._at

    def peek(self) -> str:
        """The next character that is not a space; empty at the end."""
        while True:
            self._at = _end_of(_SPACE, self._window, self._at)
            if self._at < len(self._window) or not self._fill():
                return self._window[self._at : self._at + 1]

    def items(self) -> Iterator[Any]:
        """The items of the list that comes next."""
        for _ in self._entries("[", "]"):
            yield self.value()

    def names(self) -> Iterator[str]:
        """The names in the object that comes next. The caller reads each value before asking for another."""
        for _ in self._entries("{", "}"):
            if self.peek() != '"' or not isinstance(key := self.value(), str):
                raise self._expected("a name in double quotes")
            self._take(":")
            yield key

    def value(self) -> Any:
        first = self.peek()
        if len(self._window) - self._at < CHUNK // 2:
            self._fill()
        try:
            value, self._at = _DECODER.raw_decode(self._window, self._at)
        except (ValueError, RecursionError) as error:
            if first not in ('"', "[", "{"):
                raise self._expected("a value") from error
            value = self._measured()
        return Unreadable(_TOO_DEEP) if _is_too_deep(value) else value

    def _entries(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            self._watch.advance()
            yield
            if self.peek() != closing:
                self._take(",")
        self._at += 1

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self._expected(f"“{character}”")
        self._at += 1

    def _expected(self, what: str) -> BrokenJsonError:
        if not self.peek():
            return BrokenJsonError(_CUT_SHORT)
        found = self._window[self._at : self._at + 20]
        return BrokenJsonError(f"it is not valid JSON ({what} should stand where {found!r} does)")

    def _fill(self) -> bool:
        more = self._text.read(CHUNK)
        self._watch.advance(len(more))
        self._passed += self._at
        self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def _measured(self) -> Any:
        pieces: list[str] = []
        size = 0
        for piece, parts in self._pieces():
            size += len(piece)
            if size > MOST_ITEM or parts > MOST_PARTS:
                pieces.clear()
            else:
                pieces.append(piece)
        if not pieces:
            return Unreadable(TOO_LONG if size > MOST_ITEM else _TOO_MANY)
        text = "".join(pieces)
        pieces.clear()
        try:
            return _DECODER.decode(text)
        except RecursionError:
            return Unreadable(_TOO_DEEP)
        except ValueError as error:
            return Unreadable(f"it is not valid JSON ({getattr(error, 'msg', 'a number is too long')})")

    def _pieces(self) -> Iterator[tuple[str, int]]:
        """The text of the string, list or object that comes next, with a running count of its parts."""
        depth, parts, in_string, at = 0, 0, False, self._at
        while True:
            window = self._window
            if in_string:
                at = _end_of(_IN_STRING, window, at)
                if found := window[at : at + 1] == '"':
                    at, in_string = at + 1, False
            elif mark := _MARK.search(window, at):
                found, at, parts, in_string = True, mark.end(), parts + 1, mark[0] == '"'
                depth += (mark[0] in "[{") - (mark[0] in "]}")
            else:
                found, at = False, len(window)
            if depth > _HOPELESS * MOST_PARTS // MOST_DEPTH or parts > _HOPELESS * MOST_PARTS:
                raise BrokenJsonError(_TOO_DEEP if depth > MOST_DEPTH else _TOO_MANY)
            if not found or not (depth or in_string):
                piece, self._at, at = window[self._at : at], at, 0
                # Numbers have no marks of their own, so their commas stand for them.
                parts += 0 if '"' in piece else piece.count(",")
                yield piece, parts
                if found:
                    return
                if not self._fill():
                    raise BrokenJsonError(_CUT_SHORT)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, (dict, list)) else []
    for _ in range(MOST_DEPTH):
        if not level:
            break
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, (dict, list))
        ]
    return bool(level)
