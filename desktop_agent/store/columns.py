"""How values are written in columns and bound in queries."""

import json
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta, timezone
from typing import Any

from desktop_agent.records import Hit

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes one `listed` argument, however long the list."""

FILED = ("kind", "subject", "attribute", "essential", "filing")
"""The columns that follow from a memory's text, and are written when it is filed. A change to them is no news."""

HIT = (
    "coalesce(m.id, g.id), coalesce(m.kind, 'message'), g.source_id, coalesce(m.said_at, g.said_at),"
    " coalesce(m.utc_offset, g.utc_offset), g.role, g.name, g.conversation_id, m.event_date,"
    " m.status IS 'past', (SELECT name FROM documents WHERE id = m.document_id), m.page, m.part,"
    " coalesce(m.attribute, '')"
)
"""The columns of a hit that is either the memory `m` or the message `g`."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


def time_columns(moment: datetime) -> tuple[float, int]:
    return moment.timestamp(), int((moment.utcoffset() or timedelta()).total_seconds())


def to_time(seconds: float, offset: int = 0) -> datetime:
    return (_EPOCH + timedelta(seconds=seconds)).astimezone(timezone(timedelta(seconds=offset)))


def to_day(day: str | None) -> date | None:
    return date.fromisoformat(day) if day else None


def to_hit(text: str, score: float, *columns: Any) -> Hit:
    """From a text, a score and the `HIT` columns."""
    item, kind, source, at, offset, role, name, conversation, day, past, file, page, part, attribute = columns
    return Hit(
        *(item, kind, text.strip(), score, source, to_time(at, offset), role, name, conversation, to_day(day)),
        past=bool(past),
        file=file,
        page=page,
        part=part,
        attribute=attribute,
    )
