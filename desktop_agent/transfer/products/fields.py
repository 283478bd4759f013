"""What the products' readers share. Any key may be missing, null or of another type than expected."""

import json
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any

from desktop_agent.records import Role
from desktop_agent.text import MOST_MESSAGE, MOST_NAME, storable
from desktop_agent.transfer import times
from desktop_agent.transfer.parsed import Cause, Line, Skipped

Item = dict[str, Any]

ATTACHED = Cause(
    "picture or attached file: only text is brought in.", "pictures or attached files: only text is brought in."
)
WORKINGS = Cause(
    "hidden step of the assistant's, such as thinking or using a tool.",
    "hidden steps of the assistant's, such as thinking or using a tool.",
)
BLANK = Cause("message with no text.", "messages with no text.")
_BRANCHED = Cause(
    "earlier version of a message that was edited or answered again.",
    "earlier versions of messages that were edited or answered again.",
)
_TOO_LONG = Cause(
    f"message longer than the limit of {MOST_MESSAGE:,} characters.",
    f"messages longer than the limit of {MOST_MESSAGE:,} characters.",
)


class BadChatError(Exception):
    """Says why one chat cannot be read."""


def as_item(value: Any) -> Item:
    return value if isinstance(value, dict) else {}


def as_packed_item(value: Any) -> Item:
    """An object, which may have been written out as JSON inside a string."""
    try:
        return as_item(json.loads(value) if isinstance(value, str) else value)
    except (ValueError, RecursionError):
        return {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def as_id(value: Any) -> str | None:
    return storable(str(value))[:MOST_NAME] or None if isinstance(value, (str, int)) else None


def as_title(value: Any) -> str:
    return " ".join(storable(as_text(value)[: 4 * MOST_NAME]).split())[:MOST_NAME].rstrip()


def as_time(value: Any, skipped: Skipped | None = None) -> datetime | None:
    """A message is worth more than its time, so one that cannot be read is only reported."""
    try:
        return times.local(time) if value and (time := times.parse(value)) else None
    except ValueError as error:
        if skipped:
            skipped.note(f"The time of a message, which was given that of the one before it: {error}.")
        return None


def seconds(value: Any) -> float:
    """For ordering: a missing time comes first."""
    return time.timestamp() if (time := as_time(value)) else 0.0


def line(role: Role, text: str, time: Any, message_id: Any, skipped: Skipped, known_as: str = "") -> Line | None:
    if not text.strip() or len(text) > MOST_MESSAGE:
        skipped.count(_TOO_LONG if text.strip() else BLANK)
        return None
    return Line(role, storable(text), None, as_time(time, skipped), as_id(message_id), storable(known_as))


def seen_branch(
    nodes: Mapping[str, Item], parent_key: str, current: Any, time_of: Callable[[Item], Any], skipped: Skipped
) -> list[str]:
    """The ids of the messages that the user saw, first to last: the way up from `current`, or the newest leaf."""
    if not nodes:
        return []
    parents = {key: as_id(node.get(parent_key)) for key, node in nodes.items()}
    if (at := as_id(current)) not in nodes:
        inner = set(parents.values())
        leaves = [key for key in reversed(parents) if key not in inner] or list(nodes)
        at = max(leaves, key=lambda key: seconds(time_of(nodes[key])))
    path: dict[str, None] = {}
    while at is not None and at in nodes:
        if at in path:
            raise BadChatError("its messages follow one another in a circle")
        path[at] = None
        at = parents[at]
    # A node of ChatGPT's may hold no message at all.
    skipped.count(_BRANCHED, sum(key not in path and bool(node.get("message", node)) for key, node in nodes.items()))
    return list(reversed(path))


def without_blocks(text: str, tag: str) -> str:
    """Without `<tag …>…</tag>`. A scan, since a pattern takes quadratic time over many that never close."""
    kept, at = [], 0
    while (start := text.find(f"<{tag}", at)) >= 0 and (end := text.find(f"</{tag}>", start)) >= 0:
        kept.append(text[at:start])
        at = end + len(tag) + 3
    return "".join([*kept, text[at:]]).strip() if kept else text
