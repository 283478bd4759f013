"""Reminders, lists and their items. Each row is read and written whole, so that Undo can put any of them back."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields, replace
from datetime import date
from typing import Any, Literal, TypeVar

from desktop_agent.records import Memory
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.tables import memory_rows


@dataclass(frozen=True)
class ReminderRow:
    """The migration that makes the table says what each column holds."""

    id: int
    space_id: int
    text: str
    made_at: float
    message_id: int | None = None
    starts: str | None = None
    zone: str = ""
    rule: str = ""
    skipped: str = ""
    rung_through: str | None = None
    rang_at: float | None = None
    snoozed_until: float | None = None
    is_event: int = 0

    def as_chosen(self) -> "ReminderRow":
        """Without what changes by itself."""
        return replace(self, message_id=None, rung_through=None, rang_at=None)


@dataclass(frozen=True)
class ListRow:
    id: int
    space_id: int
    name: str
    made_at: float


@dataclass(frozen=True)
class ItemRow:
    id: int
    list_id: int
    text: str
    made_at: float
    message_id: int | None = None
    done: int = 0


@dataclass(frozen=True)
class AgendaText:
    """Words that forgetting may have to take."""

    id: int
    kind: Literal["reminder", "list item", "list"]
    text: str
    message: int | None


AgendaRow = ReminderRow | ListRow | ItemRow
_Row = TypeVar("_Row", bound=AgendaRow)
_TABLES: dict[type, str] = {ReminderRow: "reminders", ListRow: "lists", ItemRow: "list_items"}
AGENDA_TABLES = tuple(_TABLES.values())
_IN_SPACE = "list_id IN (SELECT id FROM lists WHERE space_id = ?1)"


class AgendaTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def reminders(self, space_id: int | None) -> list[ReminderRow]:
        """In one space, or in all."""
        return self._select(ReminderRow, "space_id = coalesce(?, space_id)", space_id)

    def lists(self, space_id: int) -> list[ListRow]:
        return self._select(ListRow, "space_id = ?", space_id)

    def items(self, space_id: int) -> list[ItemRow]:
        return self._select(ItemRow, _IN_SPACE, space_id)

    def get(self, kind: type[_Row], row_id: int) -> _Row | None:
        return next(iter(self._select(kind, "id = ?", row_id)), None)

    def put(self, row: AgendaRow) -> None:
        """Add or overwrite it. A message that is not in this file, such as a private one, is not recorded."""
        names = [field.name for field in fields(row)]
        values = ("(SELECT id FROM messages WHERE id = ?)" if name == "message_id" else "?" for name in names)
        self._db.rows(
            f"INSERT INTO {_TABLES[type(row)]} ({', '.join(names)}) VALUES ({', '.join(values)})"
            f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in names[1:])}",
            *astuple(row),
        )

    def erase(self, ids: Iterable[int]) -> None:
        """A list takes its items with it."""
        wanted = listed(ids)
        for table in AGENDA_TABLES:
            self._db.rows(f"DELETE FROM {table} WHERE id {IN_LIST}", wanted)

    def texts(self, space_id: int) -> list[AgendaText]:
        rows = self._db.rows(
            "SELECT id, 'reminder', text, message_id FROM reminders WHERE space_id = ?1"
            f" UNION ALL SELECT id, 'list item', text, message_id FROM list_items WHERE {_IN_SPACE}"
            " UNION ALL SELECT id, 'list', name, NULL FROM lists WHERE space_id = ?1",
            space_id,
        )
        return [AgendaText(*row) for row in rows]

    def counts(self, space_id: int | None) -> tuple[int, int]:
        """Reminders and lists, in one space or in all."""
        within = "WHERE space_id = coalesce(?1, space_id)"
        ((reminders, lists),) = self._db.rows(
            f"SELECT (SELECT count(*) FROM reminders {within}), (SELECT count(*) FROM lists {within})", space_id
        )
        return reminders, lists

    def dated_memories(self, space_id: int, first: date, last: date) -> list[Memory]:
        """The current memories that are about one of these days. An episode is only dated by when it was said."""
        return memory_rows.select(
            self._db,
            "space_id = ? AND event_date BETWEEN ? AND ? AND +status = 'current' AND kind != 'episode'",
            *(space_id, first.isoformat(), last.isoformat()),
        )

    def memories_saying(self, space_id: int, words: Iterable[str]) -> list[Memory]:
        """The current ones about the user that have one of these words in them."""
        return memory_rows.select(
            self._db,
            "space_id = ? AND kind IN ('fact', 'preference', 'decision') AND status = 'current'"
            " AND EXISTS (SELECT 1 FROM json_each(?) WHERE text LIKE '%' || value || '%')",
            *(space_id, listed(words)),
        )

    def _select(self, kind: type[_Row], condition: str, *values: Any) -> list[_Row]:
        names = ", ".join(field.name for field in fields(kind))
        rows = self._db.rows(f"SELECT {names} FROM {_TABLES[kind]} WHERE {condition} ORDER BY id", *values)
        return [kind(*row) for row in rows]
