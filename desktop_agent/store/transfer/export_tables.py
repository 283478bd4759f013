"""What the full export holds: its tables in the order that they are read in, and what each column may contain.

Every table and column of the schema is either here or in `LEFT_OUT`. docs/reference/formats.md describes them.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, get_args
from zoneinfo import ZoneInfo

from desktop_agent.records import MEMORY_KINDS, MemoryStatus, MessageStatus, Role, Withheld
from desktop_agent.store.tables.jobs import COMPACT, LEARN, READ, REFLECT
from desktop_agent.store.transfer.identities import gone
from desktop_agent.store.transfer.import_changes import STATE
from desktop_agent.text import MOST_LINE, MOST_NAME

_FIRST_TIME, _LAST_TIME = -62_135_500_000, 253_402_200_000
"""The years 1 to 9999, with a day to spare for any offset."""


@dataclass(frozen=True)
class Column:
    holds: str
    accepts: Callable[[Any], object]
    optional: bool = False
    refers_to: str = ""
    loose: bool = False
    """The row is still of use if what this refers to is not brought in."""
    sql: str = ""
    """What is exported, if not the column itself."""


def _whole(least: int, most: int) -> Column:
    return Column(f"a whole number from {least} to {most}", lambda v: isinstance(v, int) and least <= v <= most)


def _number(holds: str, least: float, most: float) -> Column:
    return Column(holds, lambda value: isinstance(value, (int, float)) and least <= value <= most)


def _matching(holds: str, pattern: str) -> Column:
    return Column(holds, lambda value: isinstance(value, str) and re.fullmatch(pattern, value))


def _one_of(*words: str) -> Column:
    return Column(" or ".join(words), lambda value: value in words)


def _is_day(value: Any) -> bool:
    try:
        return bool(date.fromisoformat(value).isoformat() == value)
    except (TypeError, ValueError):
        return False


def _are_readings(value: Any) -> bool:
    try:
        readings = {one: datetime.fromisoformat(one) for one in value.split()}
    except (AttributeError, ValueError):
        return False
    return all(at.isoformat() == one and not at.tzinfo and 1900 <= at.year < 3000 for one, at in readings.items())


def _is_zone(value: Any) -> bool:
    try:
        return value == "" or bool(ZoneInfo(value))
    except (TypeError, ValueError, KeyError, OSError):
        return False


def _maybe(column: Column) -> Column:
    return replace(column, optional=True)


def _to(table: str) -> Column:
    return replace(_ID, refers_to=table)


def _loosely_to(table: str) -> Column:
    return replace(_ID, refers_to=table, optional=True, loose=True)


BYTES = _matching("pairs of hexadecimal digits", "(?:[0-9a-f]{2}){1,64}")
_ID = _whole(1, 2**48)
_COUNT = _whole(0, 2**48)
_FLAG = _whole(0, 1)
_TEXT = Column("text", lambda value: isinstance(value, str))
_NAME = Column("a short name", lambda value: isinstance(value, str) and value.strip() and len(value) <= MOST_NAME)
_TIME = _number("a time in seconds since 1970", _FIRST_TIME, _LAST_TIME)
_READING = Column("a time like 2026-03-01T09:00:00", lambda v: _are_readings(v) and v.split() == [v], optional=True)
_LINE = Column("a line of text", lambda value: isinstance(value, str) and value.strip() and len(value) <= MOST_LINE)
_NUMBER = _number("a number", -1e18, 1e18)
_OFFSET = _whole(-86_399, 86_399)
_ANY_UID = _matching("16 to 32 hexadecimal digits", "[0-9a-f]{16,32}")
_UID = replace(_ANY_UID, sql="(SELECT uid FROM identities WHERE item_id = t.id ORDER BY rowid LIMIT 1)")
_SPACE, _CONVERSATION, _MESSAGE, _MEMORY = map(_to, ("spaces", "conversations", "messages", "memories"))


@dataclass(frozen=True)
class Table:
    columns: dict[str, Column]
    owners: tuple[str, ...] = ()
    """A row is brought in with any of the things that these columns refer to. With none, it has a rule of its own."""
    key: str = "rowid"
    where: str = "1"
    optional: bool = False
    """The exports of earlier releases lack it."""


_MEMORIES = {
    "id": _ID,
    "uid": _UID,
    "space_id": _SPACE,
    "kind": _one_of(*MEMORY_KINDS),
    "status": _one_of(*get_args(MemoryStatus)),
    "text": _TEXT,
    "subject": _TEXT,
    "attribute": _TEXT,
    "essential": _whole(0, 100),
    "pinned": _FLAG,
    "by_user": _FLAG,
    "settled": _COUNT,
    "cue": _TEXT,
    "conversation_id": _maybe(_CONVERSATION),
    "expires_at": _maybe(_TIME),
    "said_at": _TIME,
    "utc_offset": _OFFSET,
    "event_date": Column("a date like 2026-03-01", _is_day, optional=True),
    "ended_at": _maybe(_TIME),
    "replaced_by": _loosely_to("memories"),
    "origin": _TEXT,
    "document_id": _maybe(_to("documents")),
    "page": _maybe(_COUNT),
    "part": _maybe(_TEXT),
    "cells": _maybe(_TEXT),
    "filing": _maybe(_one_of("done", "kind")),
    "learner": _maybe(_COUNT),
}

TABLES = {
    "spaces": Table({"id": _ID, "name": _NAME}),
    "imports": Table({"id": _ID, "space_id": _SPACE, "imported_at": _TIME, "name": _TEXT, "source": _TEXT}),
    "documents": Table(
        {"id": _ID, "space_id": _SPACE, "name": _TEXT, "path": _TEXT, "digest": BYTES}
        | {"pages": _maybe(_COUNT), "added_at": _TIME, "reader": _maybe(_COUNT)},
        where="writer IS NULL",
    ),
    "conversations": Table(
        {"id": _ID, "uid": _UID, "space_id": _SPACE, "title": _TEXT, "title_by_user": _FLAG}
        | {"updated_at": _TIME, "off_record": _FLAG}
    ),
    "messages": Table(
        {
            "id": _ID,
            "uid": _UID,
            "conversation_id": _CONVERSATION,
            "role": _one_of(*get_args(Role)),
            "said_at": _TIME,
            "utc_offset": _OFFSET,
            "status": _one_of(*get_args(MessageStatus)),
            "reply_to": _loosely_to("messages"),
            "name": _maybe(_TEXT),
            "source_id": _maybe(_TEXT),
            "import_id": _loosely_to("imports"),
            "undated": _FLAG,
            "helpful": _maybe(_FLAG),
            "withheld": _maybe(_one_of(*get_args(Withheld))),
            "text": _TEXT,
        }
    ),
    "import_marks": Table(
        {"space_id": _SPACE, "digest": BYTES, "message_id": _maybe(_MESSAGE)}
        | {"conversation_id": replace(_loosely_to("conversations"), sql="nullif(conversation_id, -1)")},
        key="space_id, digest",
    ),
    "memories": Table(
        _MEMORIES, where="document_id IS NULL OR document_id IN (SELECT id FROM documents WHERE writer IS NULL)"
    ),
    "sources": Table(
        {"memory_id": _MEMORY, "message_id": _loosely_to("messages"), "quote": _TEXT, "import_mark": _maybe(BYTES)},
        ("memory_id", "message_id"),
    ),
    "history": Table({"memory_id": _MEMORY, "at": _TIME, "action": _NAME, "text": _TEXT}),
    "questions": Table({"older_id": _MEMORY, "newer_id": _MEMORY}, ("older_id", "newer_id")),
    "actions": Table({"id": _ID, "message_id": _MESSAGE, "tool": _NAME, "query": _TEXT}, ("message_id",)),
    "action_memories": Table(
        {"action_id": _to("actions"), "memory_id": _MEMORY}, ("action_id",), key="action_id, memory_id"
    ),
    "given": Table(
        {"reply_id": _MESSAGE, "memory_id": _maybe(_MEMORY), "message_id": _maybe(_MESSAGE)}
        | {"excerpt": _maybe(_TEXT), "in_profile": _FLAG, "score": _NUMBER},
        ("reply_id",),
    ),
    "attachments": Table(
        {"message_id": _MESSAGE, "document_id": _to("documents")},
        ("message_id",),
        key="message_id, document_id",
        optional=True,
    ),
    "forgotten_sentences": Table(
        {"document_id": _to("documents"), "digest": BYTES}, ("document_id",), key="document_id, digest", optional=True
    ),
    "kept_out": Table({"space_id": _SPACE, "digest": BYTES, "forgotten": _FLAG}, key="space_id, digest", optional=True),
    "undone": Table(
        {"message_id": _MESSAGE, "start": _COUNT, "length": _COUNT}, ("message_id",), key="message_id, start, length"
    ),
    "exposures": Table({"memory_id": _MEMORY, "reply_id": _MESSAGE}, ("reply_id",), key="memory_id, reply_id"),
    "summaries": Table(
        {"conversation_id": _CONVERSATION, "through": replace(_maybe(_MESSAGE), sql="nullif(through, 0)")}
        | {"text": _TEXT, "corrected": _TEXT},
        ("conversation_id", "through"),
    ),
    "drafts": Table({"space_id": _SPACE, "conversation_id": _maybe(_CONVERSATION), "text": _TEXT}),
    "jobs": Table(
        {
            "kind": _one_of(COMPACT, LEARN, READ, REFLECT),
            "message_id": _MESSAGE,
            "priority": _whole(0, 3),
            "due": _NUMBER,
        },
        ("message_id",),
    ),
    "memory_marks": Table(
        {"space_id": _SPACE, "digest": BYTES, "import_id": _loosely_to("imports")}
        | {"memory_id": _maybe(_MEMORY), "added": _FLAG},
        key="space_id, digest",
    ),
    "import_changes": Table(
        {"import_id": _to("imports"), "memory_id": _MEMORY, "steps_before": _COUNT, "steps_after": _COUNT}
        | {name: _MEMORIES[name] for name in STATE},
        ("memory_id",),
        key="import_id, memory_id",
    ),
    "identities": Table(
        {"uid": _ANY_UID, "space_id": _SPACE, "redacted": _FLAG},
        where=gone(),
    ),
    "reminders": Table(
        {"id": _ID, "uid": _UID, "space_id": _SPACE, "text": _LINE, "made_at": _TIME}
        | {"message_id": _loosely_to("messages"), "starts": _READING, "zone": Column("a time zone", _is_zone)}
        | {"rule": _TEXT, "skipped": Column("times like 2026-03-01T09:00:00", _are_readings)}
        | {"rung_through": _READING, "rang_at": _maybe(_TIME), "snoozed_until": _maybe(_TIME), "is_event": _FLAG},
        optional=True,
    ),
    "lists": Table({"id": _ID, "uid": _UID, "space_id": _SPACE, "name": _NAME, "made_at": _TIME}, optional=True),
    "list_items": Table(
        {"id": _ID, "uid": _UID, "list_id": _to("lists"), "text": _LINE, "made_at": _TIME}
        | {"message_id": _loosely_to("messages"), "done": _FLAG},
        optional=True,
    ),
}

LEFT_OUT = {
    # The indexes, which are rebuilt.
    *("passages", "passage_words", "memory_vectors", "message_vectors", "message_bits", "document_vectors"),
    "spaces.folded_name",
    # Bookkeeping that means something only in this file, or to a running program.
    *("meta", "erasures", "former_sources", "spaces.uid", "documents.uid"),
    *("messages.writer", "documents.writer", "identities.item_id", "identities.import_id"),
    *("watched_folders", "watched_files"),
    *("jobs.attempts", "jobs.owner", "jobs.failure"),
    # Row numbers, which the order of the rows stands for.
    *("sources.id", "history.id", "questions.id", "jobs.id"),
}
