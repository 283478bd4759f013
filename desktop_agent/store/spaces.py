"""Spaces: separate worlds of conversations and memories in one file."""

import unicodedata

from desktop_agent.store.connection import Database


class Spaces:
    def __init__(self, db: Database) -> None:
        self._db = db

    def open(self, name: str) -> tuple[int, str]:
        """The id and stored name of a space, which is created if it is new. Case does not tell names apart."""
        folded = unicodedata.normalize("NFC", name.casefold())
        find = "SELECT id, name FROM spaces WHERE folded_name = ?"
        if not self._db.rows(find, folded):
            with self._db.transaction():
                self._db.rows("INSERT OR IGNORE INTO spaces (name, folded_name) VALUES (?, ?)", name, folded)
        ((space_id, stored_name),) = self._db.rows(find, folded)
        return space_id, stored_name

    def mirror(self, space_id: int) -> None:
        """Make room, in a transient store, for a space of the real one."""
        self._db.rows("INSERT OR IGNORE INTO spaces VALUES (?1, ?1, ?1)", space_id)
