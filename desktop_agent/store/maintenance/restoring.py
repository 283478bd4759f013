"""What a file needs to take another's place, or to travel to another computer."""

import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from desktop_agent import filesystem
from desktop_agent.store import Store, files
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import PLACES, Erasure, ErasurePlan, Ledger, Place
from desktop_agent.store.tables.agenda import AGENDA_TABLES
from desktop_agent.store.transfer.export_tables import TABLES

DRAFT_NAME = "restoring.partial"
_UNKNOWN_IDS = 1_000_000
"""More than a damaged file can have given out since its last backup."""
_COUNTERS = (
    "SELECT key, value FROM meta WHERE key IN ('last_id', 'erasures')"
    " UNION ALL SELECT name, seq FROM sqlite_sequence WHERE name = 'spaces'"
)


@dataclass
class Legacy:
    """What a restored file takes over from the files that came after it."""

    erasures: dict[str, Erasure] = field(default_factory=dict)
    """By token, oldest first."""
    due: set[tuple[str, Place]] = field(default_factory=set)
    _counters: dict[str, int] = field(default_factory=dict)
    _import_marks: set[tuple[int, bytes]] = field(default_factory=set)
    """Those of imported messages that had words forgotten, which must not be imported again."""
    _memory_marks: set[tuple[int, bytes]] = field(default_factory=set)
    _gone: set[tuple[int, str, int]] = field(default_factory=set)
    """The identities of what was forgotten or deleted, which an export made in between may hold."""
    _lost_ids: int = 0

    def gather(self, path: Path) -> None:
        """The file is only read, whatever its format."""
        with files.connected(path) as sql:
            for name, value in sql.execute(_COUNTERS):
                self._counters[name] = max(self._counters.get(name, 0), value)
            self._import_marks.update(sql.execute("SELECT space_id, digest FROM import_marks WHERE message_id IS NULL"))
            if sql.table_exists("main", "identities"):
                self._memory_marks.update(
                    sql.execute("SELECT space_id, digest FROM memory_marks WHERE memory_id IS NULL")
                )
                self._gone.update(
                    sql.execute(f"SELECT space_id, uid, redacted FROM identities WHERE {TABLES['identities'].where}")
                )
            if sql.table_exists("main", "erasures"):
                for token, plan, *due in sql.execute(
                    "SELECT token, plan, due_here, due_there FROM erasures ORDER BY id"
                ):
                    self.erasures.setdefault(token, Erasure(ErasurePlan.read(plan), token))
                    self.due.update((token, at) for at, is_due in zip(PLACES, due, strict=True) if is_due)

    def allow_for_lost_ids(self) -> None:
        self._lost_ids = _UNKNOWN_IDS

    def hand_to(self, store: Store) -> None:
        """Ids are never reused, or an erasure could mistake one thing for another in a later backup."""
        db, ledger = store.db, Ledger(store.db)
        for name, more in (("last_id", self._lost_ids), ("erasures", 1)):
            db.rows("UPDATE meta SET value = max(value, ?) + ? WHERE key = ?", self._counters.get(name, 0), more, name)
        db.rows("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'spaces'", self._counters.get("spaces", 0))
        for into, marks in (
            ("import_marks (space_id, digest, conversation_id) SELECT id, ?2, -1", self._import_marks),
            ("memory_marks (space_id, digest, added) SELECT id, ?2, 0", self._memory_marks),
            ("identities (space_id, uid, redacted, item_id) SELECT id, ?2, ?3, 0", self._gone),
        ):
            for mark in marks:
                db.rows(f"INSERT OR IGNORE INTO {into} FROM spaces WHERE id = ?1", *mark)
        for erasure in self.erasures.values():
            ledger.add(erasure)
        for at in PLACES:
            ledger.settle(at, [one for one in ledger.due(at) if (one.token, at) not in self.due])


def holds_anything(path: Path) -> bool:
    with files.connected(path) as sql:
        # The file has not been upgraded, so it may lack the later tables.
        later = [f"SELECT EXISTS (SELECT 1 FROM {table})" for table in AGENDA_TABLES if sql.table_exists(None, table)]
        return any(sql.execute(query).get for query in (erasing.HOLDS_ANYTHING, *later))


def pack_settings(path: Path, chosen: Mapping[str, Any]) -> None:
    with files.connected(path) as sql:
        sql.execute("INSERT OR REPLACE INTO meta VALUES ('settings', ?)", (json.dumps(chosen),))


def packed_settings(path: Path) -> dict[str, Any] | None:
    """None unless this is a backup that was saved for another computer."""
    with files.connected(path) as sql:
        packed = sql.execute("SELECT value FROM meta WHERE key = 'settings'").get
    return None if packed is None else dict(json.loads(packed))


def is_packed(path: Path) -> bool:
    return files.is_sound(path) and packed_settings(path) is not None


def last_copied(store: Store) -> datetime | None:
    """When the latest backup in the second place was made. It is kept here, as that place may be out of reach."""
    at = store.db.value("SELECT value FROM meta WHERE key = 'last_copied'")
    return datetime.fromisoformat(at) if at else None


def note_copied(store: Store, made_at: datetime | None) -> None:
    with store.transaction():
        store.db.rows("INSERT OR REPLACE INTO meta VALUES ('last_copied', ?)", made_at.isoformat() if made_at else "")


def unpack(store: Store) -> None:
    """Nothing that a process had in hand when the copy was made is in hand now, even if that process still runs."""
    store.db.rows("DELETE FROM meta WHERE key = 'settings'")
    store.db.rows("UPDATE jobs SET owner = NULL, attempts = attempts - 1 WHERE owner IS NOT NULL")
    for reply in store.messages.being_written():
        store.messages.finish_reply(reply.id, "interrupted")


def set_aside(path: Path, aside: Path) -> None:
    """Give a damaged file and its log a second name. The first stays, so that a crash cannot leave an empty folder."""
    aside.parent.mkdir(mode=0o700, exist_ok=True)
    for suffix in ("", "-wal"):
        source, target = Path(f"{path}{suffix}"), Path(f"{aside}{suffix}")
        with suppress(FileNotFoundError):
            try:
                os.link(source, target)
            except OSError:
                # Not every disk has links.
                shutil.copy(source, target)


def put_in_place(draft: Path, path: Path, *, sound: bool) -> None:
    """The old file's log must never be applied to the new one. It is emptied first, so a crash loses none of it."""
    if sound:
        with files.connected(path) as sql:
            sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    for suffix in files.SIDE_FILES:
        filesystem.delete(Path(f"{path}{suffix}"))
    files.rename(draft, path)
