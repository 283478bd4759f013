"""Read memories as records, each with the words it came from."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from desktop_agent.records import Memory, Source
from desktop_agent.store.columns import IN_LIST, listed, to_day, to_time
from desktop_agent.store.connection import Database


def select(db: Database, condition: str, *values: Any, order: str = "id") -> list[Memory]:
    rows = db.rows(
        "SELECT id, kind, text, status, event_date, said_at, utc_offset, space_id, subject, attribute, by_user,"
        f" pinned, ended_at, expires_at, cue, origin FROM memories WHERE {condition} ORDER BY {order}",
        *values,
    )
    sources = sources_of(db, (row[0] for row in rows))
    return [_memory(row, tuple(sources[row[0]])) for row in rows]


def sources_of(db: Database, memories: Iterable[int], seen_from: int | None = None) -> dict[int, list[Source]]:
    """As seen from a space: by default, each memory's own."""
    sources = defaultdict(list)
    for memory, quote, message, conversation in db.rows(
        "SELECT memory_id, quote, message_id, c.id FROM sources s JOIN memories m ON m.id = memory_id"
        " LEFT JOIN messages g ON g.id = message_id"
        " LEFT JOIN conversations c ON c.id = g.conversation_id AND c.space_id = coalesce(?, m.space_id)"
        f" WHERE memory_id {IN_LIST} ORDER BY s.id",
        *(seen_from, listed(memories)),
    ):
        sources[memory].append(Source(quote, conversation and message, conversation))
    return sources


def _memory(row: Any, sources: tuple[Source, ...]) -> Memory:
    memory, kind, text, status, day, at, offset, space_id, subject, attribute, by_user, pinned, *rest = row
    ended, expires, cue, origin = rest
    return Memory(
        id=memory,
        kind=kind,
        text=text,
        status=status,
        quote=sources[0].quote if sources else None,
        event_date=to_day(day),
        said_at=to_time(at, offset),
        space_id=space_id,
        sources=sources,
        subject=subject,
        attribute=attribute,
        by_user=bool(by_user),
        pinned=bool(pinned),
        ended_at=None if ended is None else to_time(ended, offset),
        expires_at=None if expires is None else to_time(expires, offset),
        cue=cue,
        origin=origin,
    )
