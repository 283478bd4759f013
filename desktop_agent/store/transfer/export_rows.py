"""Read the tables of the full export row by row, and write such rows back."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import apsw

from desktop_agent.errors import InvalidInputError
from desktop_agent.records import BLANK
from desktop_agent.store.connection import Database
from desktop_agent.store.transfer.export_tables import TABLES

Row = dict[str, Any]
_PAGE = 200


class Dumps:
    def __init__(self, db: Database) -> None:
        self._db = db

    def count(self, name: str) -> int:
        return int(self._db.value(f"SELECT count(*) FROM {name} WHERE {TABLES[name].where}"))

    def rows(self, name: str) -> Iterator[Row]:
        """In order, a page at a time. Call inside a snapshot."""
        table = TABLES[name]
        columns = ", ".join(column.sql or key for key, column in table.columns.items())
        last: list[Any] = []
        while page := self._db.rows(
            f"SELECT {columns}, {table.key} FROM {name} t WHERE ({table.where})"
            + (f" AND ({table.key}) > ({', '.join('?' * len(last))})" if last else "")
            + f" ORDER BY {table.key} LIMIT {_PAGE}",
            *last,
        ):
            yield from (dict(zip(table.columns, row, strict=False)) for row in page)
            last = page[-1][len(table.columns) :]

    @contextmanager
    def loading(self) -> Iterator[None]:
        """One transaction, in which a row may refer to one that comes later."""
        try:
            with self._db.transaction():
                self._db.rows("PRAGMA defer_foreign_keys = ON")
                yield
        except apsw.ConstraintError as error:
            raise InvalidInputError("The export's parts do not fit together, so nothing was imported.") from error

    def last_id(self) -> int:
        return int(self._db.value("SELECT value FROM meta WHERE key = 'last_id'"))

    def reserve_ids(self, through: int) -> None:
        self._db.rows("UPDATE meta SET value = max(value, ?) WHERE key = 'last_id'", through)

    def insert(self, name: str, row: Row) -> None:
        """Unless the table already has a row for that key."""
        self._db.rows(f"INSERT OR IGNORE {_into(name, row)}", *row.values())

    def insert_numbered(self, name: str, row: Row) -> int:
        row = {key: value for key, value in row.items() if key != "id"}
        return int(self._db.value(f"INSERT {_into(name, row)} RETURNING id", *row.values()))

    def update_memory(self, memory: int, values: Row) -> int:
        """Returns its space."""
        changes = ", ".join(f"{name} = ?" for name in values)
        return int(
            self._db.value(f"UPDATE memories SET {changes} WHERE id = ? RETURNING space_id", *values.values(), memory)
        )

    def touch_conversation(self, conversation: int, at: float) -> None:
        self._db.rows("UPDATE conversations SET updated_at = max(updated_at, ?) WHERE id = ?", at, conversation)

    def drop_orphaned_source(self, memory: int, quote: str) -> None:
        self._db.rows("DELETE FROM sources WHERE memory_id = ? AND message_id IS NULL AND quote = ?", memory, quote)

    def find(self, name: str, /, **values: Any) -> int | None:
        """The id of a row that has these values."""
        condition = " AND ".join(f"{column} IS ?" for column in values)
        found: int | None = self._db.value(f"SELECT id FROM {name} WHERE {condition} LIMIT 1", *values.values())
        return found

    def marked_message(self, space_id: int, digest: bytes) -> tuple[int | None, int] | None:
        """The message and conversation of an import mark. The message is None if words of it were forgotten."""
        query = "SELECT message_id, conversation_id FROM import_marks WHERE space_id = ? AND digest = ?"
        return next(iter(self._db.rows(query, space_id, digest)), None)

    def redacted_messages(self) -> dict[int, int]:
        """The conversation of each message that has had words forgotten."""
        return dict(self._db.rows("SELECT id, conversation_id FROM messages WHERE instr(text, ?)", BLANK))

    def memories_by_wording(self) -> dict[int, int]:
        """By `wording` of their space, kind, status and text. Episodes and passages belong to something else."""
        rows = self._db.rows(
            "SELECT id, space_id, kind, status, text FROM memories"
            " WHERE conversation_id IS NULL AND document_id IS NULL"
        )
        return {wording(*said): memory for memory, *said in rows}

    def steps(self, memory: int) -> list[int]:
        """The `wording` of each step in a memory's history."""
        rows = self._db.rows("SELECT at, action, text FROM history WHERE memory_id = ? ORDER BY id", memory)
        return [wording(*row) for row in rows]


def wording(*values: object) -> int:
    """Stands for these values in comparisons, at a fraction of their size."""
    return hash(json.dumps(values))


def _into(name: str, row: Row) -> str:
    return f"INTO {name} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
