"""Read a transcript file: JSON Lines, one message a line, in order."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from desktop_agent.errors import InvalidInputError
from desktop_agent.records import Role
from desktop_agent.text import MOST_MESSAGE, storable

MOST_BYTES = 200 * 2**20
MOST_REASONS = 100
_EXAMPLE = '{"conversation": "c1", "role": "user", "text": "Hello"}'
_ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant"}


@dataclass(frozen=True)
class Line:
    role: Role
    text: str
    name: str | None
    time: datetime | None
    """With no offset if the file gives none."""
    id: str | None


@dataclass
class Transcript:
    conversations: dict[str, list[Line]] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def read(path: Path) -> Transcript:
    """A bad line is skipped with its reason. A file with no good line is an error."""
    transcript, bad, first = Transcript(), 0, ""
    for number, text in _lines(path):
        first = first or text
        try:
            conversation, line = _parse(text)
        except ValueError as error:
            if (bad := bad + 1) <= MOST_REASONS:
                transcript.skipped.append(f"Line {number}: {error}.")
        else:
            transcript.conversations.setdefault(conversation, []).append(line)
    if not transcript.conversations:
        cause = transcript.skipped[0] if transcript.skipped else "It is empty."
        if first.startswith("["):
            cause = "It is one JSON list, not one message a line."
        raise InvalidInputError(f"No messages were found in {path.name}. {cause} Each line should be like {_EXAMPLE}")
    if bad > MOST_REASONS:
        transcript.skipped.append(f"{bad - MOST_REASONS:,} more lines could not be read.")
    return transcript


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        if path.is_dir():
            raise InvalidInputError(f"{path} is a folder. Choose a transcript file.")
        with path.open("rb") as file:
            data = b"" if (too_large := path.stat().st_size > MOST_BYTES) else file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}.") from error
    if too_large or len(data) > MOST_BYTES:
        raise InvalidInputError(f"{path.name} is larger than the limit of {MOST_BYTES >> 20} MB. Split it up.")
    try:
        text = data.decode(json.detect_encoding(data), "surrogatepass")
    except UnicodeDecodeError as error:
        # A guess at some older encoding would store wrong letters without a word.
        number = data.count(b"\n", 0, error.start) + 1
        raise InvalidInputError(
            f"{path.name} is not UTF-8 or UTF-16 text (see line {number}). If it is a transcript, save it as UTF-8."
        ) from error
    # Not splitlines(), which also breaks at characters that JSON allows inside a string.
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if line := line.strip().lstrip("\ufeff"):
            yield number, line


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
    return conversation, Line(role, storable(said), _label(item, "name"), _time(item.get("time")), _label(item, "id"))


def _label(item: dict[str, Any], key: str) -> str | None:
    value = item.get(key)
    if isinstance(value, (bool, list, dict)):
        raise ValueError(f'its "{key}" is neither text nor a number')
    return None if value is None else storable(str(value)).strip() or None


def _time(value: Any) -> datetime | None:
    if not (text := "" if value is None else str(value).strip()):
        return None
    try:
        if re.fullmatch(r"\d{9,13}(?:\.\d+)?", text):
            seconds = float(text)
            return datetime.fromtimestamp(seconds / 1000 if seconds > 1e11 else seconds, UTC).astimezone()
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _spelled_time(text)
        # A time that cannot be expressed in UTC could be stored, but never read back.
        moment.astimezone(UTC)
        return moment
    except (ValueError, OverflowError, OSError) as error:
        cause = "could be day first or month first" if isinstance(error, _AmbiguousError) else "is not a date"
        raise ValueError(f'its time "{text[:40]}" {cause}; write it like 2026-03-01T09:30:00+01:00') from error


class _AmbiguousError(ValueError):
    pass


def _spelled_time(text: str) -> datetime:
    from dateutil import parser

    if len(text) > 64:
        raise ValueError(text)
    year_first = bool(re.match(r"\d{4}\D", text))
    # Two different defaults show whether any part of the date was left out.
    readings: set[datetime] = {
        parser.parse(text, default=datetime(year, year - 2000, year - 2000), dayfirst=day_first, tzinfos=_zone)  # noqa: DTZ001
        for year in (2001, 2003)
        for day_first in (False, not year_first)
    }
    if len({reading.year for reading in readings}) > 1 or len(readings) > 2:
        raise ValueError(text)
    if len(readings) > 1:
        raise _AmbiguousError(text)
    return readings.pop()


def _zone(name: str | None, offset: int | None) -> int | None:
    """An abbreviation such as CST stands for several zones."""
    if name and offset is None:
        raise ValueError(name)
    return offset
