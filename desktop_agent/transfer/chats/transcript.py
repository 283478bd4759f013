"""Read a transcript file: JSON Lines, one message a line, in order.

Conversations may be interleaved, so a first pass notes where each one's lines are and a second fetches them.
"""

import json
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from desktop_agent.errors import InvalidInputError
from desktop_agent.records import Role
from desktop_agent.text import MOST_MESSAGE, storable
from desktop_agent.transfer import times
from desktop_agent.transfer.json_stream import MOST_ITEM, TOO_LONG
from desktop_agent.transfer.parsed import ImportedChat, Line, Skipped
from desktop_agent.transfer.progress import Watch
from desktop_agent.transfer.sources import SourceFile, not_unicode

_EXAMPLE = '{"conversation": "c1", "role": "user", "text": "Hello"}'
_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}


@dataclass(frozen=True)
class _Lines:
    """One conversation's messages, read from the file each time that they are gone through."""

    source: SourceFile
    file: IO[bytes]
    encoding: str
    spans: "array[int]"
    """The start and the length of each line, in turn."""

    def __iter__(self) -> Iterator[Line]:
        for place in range(0, len(self.spans), 2):
            self.file.seek(self.spans[place])
            try:
                yield _parse(_trimmed(self.file.read(self.spans[place + 1]).decode(self.encoding, "surrogatepass")))[1]
            except ValueError as error:
                raise InvalidInputError(f"{self.source.name} changed while it was being read. Try again.") from error


def read(source: SourceFile, skipped: Skipped, watch: Watch) -> Iterator[ImportedChat]:
    """A bad line is skipped with its reason. A file with no good line is an error."""
    encoding = source.encoding()
    watch.begin("Reading", source.size)
    conversations: dict[str, array[int]] = {}
    start = 0
    for number, (text, length) in enumerate(_lines(source, encoding), start=1):
        watch.advance(length)
        try:
            if text is None:
                raise ValueError(TOO_LONG)
            if text:
                conversations.setdefault(_parse(text)[0], array("q")).extend((start, length))
        except ValueError as error:
            skipped.note(f"Line {number}: {error}.")
        start += length
    if not conversations:
        cause = next(iter(skipped.reasons()), "It is empty.")
        raise InvalidInputError(f"No messages were found in {source.name}. {cause} Each line should be like {_EXAMPLE}")
    watch.begin("Going through the conversations", source.size)
    with source.binary() as file:
        for key, spans in conversations.items():
            yield ImportedChat(key, _Lines(source, file, encoding, spans))
            watch.advance(sum(spans[1::2]))


def _lines(source: SourceFile, encoding: str) -> Iterator[tuple[str | None, int]]:
    """Each line, or None if it is too long to hold, and its length in bytes."""
    with source.text() as text:
        passed, number = 0, 1
        while piece := _next_piece(text, number, source):
            length = len(piece.encode(encoding, "surrogatepass"))
            if len(piece) == MOST_ITEM and piece[-1] not in "\r\n":
                passed += length
                continue
            yield None if passed else _trimmed(piece), passed + length
            passed, number = 0, number + 1
        if passed:
            yield None, passed


def _next_piece(text: IO[str], number: int, source: SourceFile) -> str:
    try:
        return text.readline(MOST_ITEM)
    except UnicodeDecodeError as error:
        raise not_unicode(source.name, number + error.object.count(b"\n", 0, error.start)) from error


def _trimmed(line: str) -> str:
    return line.lstrip("\ufeff").strip().lstrip("\ufeff")


def _parse(text: str) -> tuple[str, Line]:
    try:
        item = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not valid JSON ({error.msg}, at column {error.colno})") from error
    except RecursionError as error:
        raise ValueError("it is nested too deeply") from error
    if not isinstance(item, dict):
        raise ValueError("it is not a JSON object")
    item = {key.strip().lower(): value for key, value in item.items()}
    if not (conversation := _label(item, "conversation")):
        raise ValueError('it has no "conversation"')
    if not (role := _ROLES.get((_label(item, "role") or "").lower())):
        raise ValueError('its "role" is not "user" or "assistant"')
    said = item.get("text")
    if not isinstance(said, str) or not said.strip():
        raise ValueError('its "text" is missing, blank or not in quotes')
    if len(said) > MOST_MESSAGE:
        raise ValueError(f"its text is longer than the limit of {MOST_MESSAGE:,} characters")
    time = times.parse(item.get("time"))
    return conversation, Line(role, storable(said), _label(item, "name"), time, _label(item, "id"))


def _label(item: dict[str, Any], key: str) -> str | None:
    value = item.get(key)
    if isinstance(value, (bool, list, dict)):
        raise ValueError(f'its "{key}" is neither text nor a number')
    return None if value is None else storable(str(value)).strip() or None
