"""Spaces: separate worlds of conversations and memories in one file.

A space is found by its name, whatever the case, or else by `folded_name`. The two differ only for the default space
once it has been renamed, so that a program that names no space still reaches it.
"""

import unicodedata
from typing import NamedTuple

from desktop_agent.store.connection import Database

DEFAULT_SPACE = "Personal"


class Space(NamedTuple):
    id: int
    name: str


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())


class SpaceTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def names(self) -> dict[int, str]:
        """By id, oldest first."""
        return dict(self._db.rows("SELECT id, name FROM spaces ORDER BY id"))

    def named(self, name: str) -> int | None:
        return next((space for space, known in self.names().items() if _folded(known) == _folded(name)), None)

    def open(self, name: str) -> Space:
        """The space is created if it is new."""
        if not (space := self.find(name)):
            with self._db.transaction():
                space = self.find(name) or self.create(name)
        return Space(space, self.names()[space])

    def create(self, name: str) -> int:
        """An id is never given out twice: another program, or a backup, may still know an earlier space by it."""
        with self._db.transaction():
            self._free(name)
            query = "INSERT INTO spaces (name, folded_name) VALUES (?, ?) RETURNING id"
            return int(self._db.value(query, name, _folded(name)))

    def rename(self, space_id: int, name: str) -> None:
        with self._db.transaction():
            self._db.rows("UPDATE spaces SET name = ? WHERE id = ?", name, space_id)
            if self._keyed(DEFAULT_SPACE) != space_id:
                self._free(name)
                self._db.rows("UPDATE spaces SET folded_name = ? WHERE id = ?", _folded(name), space_id)

    def is_default(self, space_id: int) -> bool:
        return self.find(DEFAULT_SPACE) == space_id

    def holds_anything(self, space_id: int) -> bool:
        tables = ("conversations", "memories", "documents", "reminders", "lists")
        return any(self._db.rows(f"SELECT 1 FROM {table} WHERE space_id = ? LIMIT 1", space_id) for table in tables)

    def remove(self, space_id: int) -> None:
        self._db.write("DELETE FROM spaces WHERE id = ?", space_id)

    def mirror(self, space_id: int) -> None:
        """Make room, in a transient store, for a space of the real one."""
        self._db.rows("INSERT OR IGNORE INTO spaces (id, name, folded_name) VALUES (?1, ?1, ?1)", space_id)

    def find(self, name: str) -> int | None:
        return self.named(name) or self._keyed(name)

    def _keyed(self, name: str) -> int | None:
        space: int | None = self._db.value("SELECT id FROM spaces WHERE folded_name = ?", _folded(name))
        return space

    def _free(self, name: str) -> None:
        """Stop a renamed space from answering to this name."""
        if space := self._keyed(name):
            self._db.rows("UPDATE spaces SET folded_name = ? WHERE id = ?", _folded(self.names()[space]), space)
