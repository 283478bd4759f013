"""Short-term notes: a key, a value and an expiry. A key holds one value, and a lapsed note becomes past."""

from datetime import date, datetime, timedelta

from desktop_agent.language.words import fold
from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import NewMemory

LIFETIME = timedelta(hours=24)
_SUBJECT = "(note)"


def _key(key: str) -> str:
    return " ".join(fold(key).split())


def draft(
    key: str, text: str, said_at: datetime, expires_at: datetime, day: date | None = None, *, by_user: bool = False
) -> NewMemory:
    return NewMemory("note", text, said_at, _SUBJECT, _key(key), event_date=day, by_user=by_user, expires_at=expires_at)


def end_of(day: date, said_at: datetime) -> datetime:
    """When a note about that day lapses: a day after it, so that it can still be asked about."""
    return datetime(day.year, day.month, day.day, tzinfo=said_at.tzinfo) + 2 * LIFETIME


def read(store: Store, space_id: int, key: str) -> Memory | None:
    held = store.memories.in_slot(space_id, _SUBJECT, _key(key), limit=1)
    return held[0] if held and held[0].status == "current" else None


def write(store: Store, space_id: int, note: NewMemory, now: datetime) -> int:
    with store.transaction():
        old = read(store, space_id, note.attribute)
        if old and (old.text, old.said_at) == (note.text, note.said_at):
            return old.id
        new = store.memories.add(space_id, note, now)
        if old:
            store.memories.close(old.id, note.said_at, new, now)
    return new
