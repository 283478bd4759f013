"""The names by which things are known in exports and backups, whatever their ids are here."""

from collections.abc import Iterable
from dataclasses import dataclass

from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.tables.agenda import AGENDA_TABLES

ITEM_TABLES = ("messages", "memories", "conversations", *AGENDA_TABLES)
VERSION_DIGITS = 18
_STEM = 32 - VERSION_DIGITS
_VERSIONS = f"FROM identities WHERE uid BETWEEN substr(?1, 1, {_STEM}) AND substr(?1, 1, {_STEM}) || 'g' AND uid != ?1"
"""A version is kept as a second name, which begins as the item's own does."""


def gone(tables: Iterable[str] = ITEM_TABLES) -> str:
    """The condition that a row of `identities` has outlived its item."""
    return " AND ".join(f"NOT EXISTS (SELECT 1 FROM {table} WHERE id = item_id)" for table in tables)


@dataclass(frozen=True)
class Identity:
    item: int | None
    """None if it was here once, and is gone."""
    space_id: int
    redacted: bool


class Identities:
    def __init__(self, db: Database) -> None:
        self._db = db

    def memory(self) -> str:
        """That of the file as a whole. Its backups have the same one, and no other memory has."""
        return str(self._db.value("SELECT value FROM meta WHERE key = 'memory'"))

    def origins(self) -> str:
        """What its backups from earlier releases are recognised by."""
        return str(self._db.value("SELECT value FROM meta WHERE key = 'origins'"))

    def spaces(self) -> dict[int, str]:
        return dict(self._db.rows("SELECT id, uid FROM spaces"))

    def imports(self) -> dict[int, str]:
        query = (
            "SELECT i.id, s.uid || ' ' || i.id || ' ' || imported_at FROM imports i JOIN spaces s ON s.id = space_id"
        )
        return dict(self._db.rows(query))

    def present(self, uids: Iterable[str]) -> dict[str, int]:
        """The id of each of these items that is here."""
        return dict(
            self._db.rows(f"SELECT uid, item_id FROM identities WHERE uid {IN_LIST} AND NOT ({gone()})", listed(uids))
        )

    def find(self, table: str, uid: str) -> Identity | None:
        rows = self._db.rows(
            f"SELECT (SELECT id FROM {table} WHERE id = item_id), space_id, redacted FROM identities WHERE uid = ?", uid
        )
        return next((Identity(item, space_id, bool(redacted)) for item, space_id, redacted in rows), None)

    def uids(self, items: Iterable[int]) -> dict[int, str]:
        query = f"SELECT item_id, uid FROM identities WHERE item_id {IN_LIST} ORDER BY rowid DESC"
        return dict(self._db.rows(query, listed(items)))

    def adopt(self, item: int, uid: str, import_id: int) -> None:
        """Give an item that was just added the name that it came with."""
        self._db.rows("DELETE FROM identities WHERE uid = ?", uid)
        self._db.rows("UPDATE identities SET uid = ?, import_id = ? WHERE item_id = ?", uid, import_id, item)

    def alias(self, item: int, uid: str) -> None:
        """Know an item by a second name."""
        self._db.rows(
            "INSERT OR IGNORE INTO identities (uid, item_id, space_id)"
            " SELECT ?, item_id, space_id FROM identities WHERE item_id = ? LIMIT 1",
            *(uid, item),
        )

    def version(self, uid: str) -> str:
        """Hexadecimal digits that say how the item's source stood when it was last read, or ""."""
        return str(self._db.value(f"SELECT uid {_VERSIONS}", uid) or "")[_STEM:]

    def set_version(self, uid: str, version: str) -> None:
        self._db.rows(f"DELETE {_VERSIONS}", uid)
        self._db.rows(
            "INSERT INTO identities (uid, item_id, space_id) SELECT ?, item_id, space_id FROM identities"
            " WHERE uid = ? AND ? != ''",
            *(uid[:_STEM] + version, uid, version),
        )

    def note_gone(self, uid: str, space_id: int, redacted: int) -> None:
        self._db.rows(
            "INSERT OR IGNORE INTO identities (uid, item_id, space_id, redacted) VALUES (?, 0, ?, ?)",
            *(uid, space_id, redacted),
        )
