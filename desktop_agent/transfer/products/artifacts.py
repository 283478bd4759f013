"""Canvases, artifacts and files that an assistant wrote beside a chat.

Each is kept as last edited, in a message of its own at the place of that edit. The replies stay word for word, so an
export that was imported before brings only these.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import regex

from desktop_agent.text import MOST_MESSAGE
from desktop_agent.transfer.parsed import Cause, Line, Skipped
from desktop_agent.transfer.products import fields

_PROSE = ("", "document", "markdown", "md", "plain", "txt")
_MATCH_SECONDS, _MOST_SLOW, _MOST_REPEATS = 0.2, 3, 10_000
"""The pattern of an edit comes from the file, and could take any time to compile or to match."""
_GROUP = re.compile(r"\\(\d)")
_MISFIT = Cause(
    "edit that does not fit its canvas or artifact, which is kept as it was before.",
    "edits that do not fit their canvases or artifacts, which are kept as they were before.",
)


@dataclass(frozen=True)
class Moment:
    """Where in a chat something was written."""

    lines_before: int
    time: Any
    message_id: Any


@dataclass(frozen=True)
class _Artifact:
    title: str
    kind: str
    text: str
    moment: Moment


def as_markdown(title: str, kind: str, text: str) -> str:
    """`kind` is a media type, a language or a file's name."""
    if (language := re.split(r"\W", kind)[-1].lower()) in _PROSE:
        return text if title in text[:200] else f"{title}\n\n{text}"
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{title}\n\n{fence}{language}\n{text.rstrip()}\n{fence}".lstrip()


class Artifacts:
    """Those of one chat, as they stand so far."""

    def __init__(self, skipped: Skipped) -> None:
        self._skipped = skipped
        self._all: dict[str, _Artifact] = {}
        self._slow = 0

    def write(self, key: str, moment: Moment, text: str, title: str = "", kind: str = "") -> None:
        """Make one, or rewrite it whole."""
        old = self._all.get(key, _Artifact("", "", "", moment))
        self._all[key] = _Artifact(title or old.title, kind or old.kind, text or old.text, moment)

    def swap(self, key: str, moment: Moment, old: str, new: str) -> None:
        """Replace the first of some exact words."""
        text = self._all[key].text if key in self._all else ""
        self._edit(key, moment, text.replace(old, new, 1) if old and old in text else None)

    def substitute(self, key: str, moment: Moment, pattern: str, new: str, *, everywhere: bool) -> None:
        """Replace what a pattern matches. A dot also matches the end of a line, so `.*` is the whole text."""
        if pattern == ".*":
            self.write(key, moment, new)
            return
        edited = None
        repeats = math.prod(max(1, int(count[:9])) for count in re.findall(r"(?<!\\)\{\s*(\d+)", pattern)[:99])
        if pattern and key in self._all and self._slow < _MOST_SLOW and repeats <= _MOST_REPEATS:
            try:
                edited = _substituted(self._all[key].text, pattern, new, everywhere)
            except (TimeoutError, OverflowError):
                self._slow += 1
            except Exception:  # noqa: BLE001 - a malformed pattern raises errors of many kinds
                edited = None
        self._edit(key, moment, edited)

    def among(self, lines: list[Line]) -> list[Line]:
        """The chat's lines, with each of these in its place."""
        before: defaultdict[int, list[Line]] = defaultdict(list)
        for one in self._all.values():
            text, moment = as_markdown(one.title, one.kind, one.text) if one.text else "", one.moment
            if line := fields.line("assistant", text, moment.time, moment.message_id, self._skipped):
                before[moment.lines_before].append(replace(line, beside=True))
        return [one for place, line in enumerate(lines) for one in (*before[place], line)] + before[len(lines)]

    def _edit(self, key: str, moment: Moment, text: str | None) -> None:
        if text is None or len(text) > MOST_MESSAGE:
            self._skipped.count(_MISFIT)
        else:
            self._all[key] = replace(self._all[key], text=text, moment=moment)


def _substituted(text: str, pattern: str, new: str, everywhere: bool) -> str | None:
    """None if the pattern matches nothing."""
    room, references = MOST_MESSAGE, len(_GROUP.findall(new))

    def replacement(match: Any) -> str:
        nonlocal room
        if (room := room - len(new) - references * len(match[0])) < 0:
            raise OverflowError
        return _GROUP.sub(lambda group: match[int(group[1])] or "", new) if match.groups() else new

    flags = regex.DOTALL | regex.MULTILINE
    edited, found = regex.subn(
        pattern, replacement, text, count=int(not everywhere), flags=flags, timeout=_MATCH_SECONDS
    )
    return edited if found else None
