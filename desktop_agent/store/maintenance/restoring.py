"""What a file needs to take another's place, or to travel to another computer."""

import json
import os
import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import apsw

from desktop_agent import filesystem, paths
from desktop_agent.store import Store, files
from desktop_agent.store.backup import labels, places
from desktop_agent.store.backup.labels import Label, Lineage
from desktop_agent.store.backup.places import PLACES, Place
from desktop_agent.store.history.erasure_ledger import WAIVED, Erasure, Ledger
from desktop_agent.store.transfer.identities import ITEM_TABLES, gone

DRAFT_NAME = "restoring.partial"
_UNKNOWN_IDS = 1_000_000
"""More than a damaged file can have given out since its last backup."""
_COUNTERS = (
    "SELECT key, value FROM meta WHERE key IN ('last_id', 'erasures', 'backup_number')"
    " UNION ALL SELECT name, seq FROM sqlite_sequence WHERE name = 'spaces'"
)
_MARKS = {
    "import_marks": ("digest", "message_id IS NULL", "digest, conversation_id) SELECT id, ?2, -1"),
    "memory_marks": ("digest", "memory_id IS NULL", "digest, added) SELECT id, ?2, 0"),
    "kept_out": ("digest", "forgotten", "digest, forgotten) SELECT id, ?2, 1"),
    "identities": ("t.uid, redacted", "{gone}", "uid, redacted, item_id) SELECT id, ?2, ?3, 0"),
}
"""What keeps an import or a watched folder from bringing back something erased: the columns to read, the rows, and
how to write them."""
_NOTE_NUMBER = "INSERT INTO meta VALUES ('backup_number', ?1) ON CONFLICT DO UPDATE SET value = max(value, ?1)"


@dataclass
class Legacy:
    """What a restored file, the heir, takes over from the files that came after it."""

    heir: Lineage
    is_new_here: bool
    """No file in the data folder is a copy of the heir's memory, as when it comes to a new computer."""
    erasures: dict[str, Erasure] = field(default_factory=dict)
    """By token, oldest first. Those of other memories are kept for the backups of those."""
    due: defaultdict[str, set[Place]] = field(default_factory=lambda: defaultdict(set))
    _counters: defaultdict[str, int] = field(default_factory=lambda: defaultdict(int))
    _marks: defaultdict[str, set[tuple[Any, ...]]] = field(default_factory=lambda: defaultdict(set))

    @classmethod
    def of(cls, heir: Path, data_dir: Path, *, live_is_sound: bool) -> Self:
        """From the memory file or, if that is lost, from its backups. They are only read, whatever their format."""
        label = labels.read(heir)
        assert label
        live = labels.read(paths.database(data_dir)) if live_is_sound else None
        here = [*places.backups(paths.backups(data_dir)).values(), *([live] if live else [])]
        legacy = cls(label.lineage, not any(label.lineage.includes(one.lineage) for one in here))
        legacy._counters["backup_number"] = places.last_number(data_dir)
        for path in [paths.database(data_dir)] if live_is_sound else reversed(places.all_backups(data_dir)):
            if (live_is_sound or files.is_sound(path)) and (label := labels.read(path)):
                with files.connected(path) as sql:
                    legacy._gather(sql, label.lineage)
        legacy._counters["last_id"] += 0 if live_is_sound else _UNKNOWN_IDS
        return legacy

    def _gather(self, sql: apsw.Connection, lineage: Lineage) -> None:
        for name, value in sql.execute(_COUNTERS):
            self._counters[name] = max(self._counters[name], value)
        identified = "uid" in sql.execute("SELECT name FROM pragma_table_info('spaces')").get
        kin = self.heir.includes(lineage)
        outlived = gone(table for table in ITEM_TABLES if sql.table_exists("main", table))
        space = "(SELECT uid FROM spaces WHERE id = space_id)" if identified else "CAST(space_id AS TEXT)"
        for table, (columns, rows, _) in _MARKS.items():
            if kin and sql.table_exists("main", table):
                query = f"SELECT {space}, {columns} FROM {table} t WHERE {rows.format(gone=outlived)}"
                self._marks[table].update(sql.execute(query))
        if identified or (kin and sql.table_exists("main", "erasures")):
            memory = "memory" if identified else "NULL"
            for plan, token, made_in, *due in sql.execute(
                f"SELECT plan, token, {memory}, due_here, due_there FROM erasures ORDER BY id"
            ):
                if made_in != WAIVED:
                    self.erasures.setdefault(token, Erasure.read(plan, token, made_in or self.heir.memory))
                    self.due[token].update(at for at, is_due in zip(PLACES, due, strict=True) if is_due)

    def hand_to(self, store: Store) -> None:
        """Ids are never reused, because another program may still know an item or a space by one."""
        db, ledger = store.db, Ledger(store.db)
        for name, more in (("last_id", 0), ("erasures", 1)):
            db.rows("UPDATE meta SET value = max(value, ?) + ? WHERE key = ?", self._counters[name], more, name)
        db.rows("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'spaces'", self._counters["spaces"])
        db.rows(_NOTE_NUMBER, self._counters["backup_number"])
        for table, marks in self._marks.items():
            for mark in marks:
                db.rows(
                    f"INSERT OR IGNORE INTO {table} (space_id, {_MARKS[table][2]} FROM spaces WHERE uid = ?1", *mark
                )
        # What was erased on another computer was not chosen on this one, and must not strike what this one has kept.
        ledger.waive(
            one for one, made_in in ledger.tokens().items() if made_in != self.heir.memory or not self.is_new_here
        )
        for at in PLACES:
            ledger.settle(at, ledger.due(at))
        for erasure in self.erasures.values():
            ledger.add(erasure, self.due[erasure.token])


def holds_anything(path: Path) -> bool:
    with files.connected(path) as sql:
        return bool(labels.count_items(sql) or sql.execute("SELECT count(*) FROM drafts").get)


def packed_settings(path: Path) -> dict[str, Any] | None:
    """None unless this is a backup that was saved for another computer."""
    with files.connected(path) as sql:
        packed = sql.execute("SELECT value FROM meta WHERE key = 'settings'").get
    return None if packed is None else dict(json.loads(packed))


def last_copied(store: Store) -> datetime | None:
    """When the latest backup in the second place was made. It is kept here, as that place may be out of reach."""
    at = store.db.value("SELECT value FROM meta WHERE key = 'last_copied'")
    return datetime.fromisoformat(at) if at else None


def note_copied(store: Store, backup: Label | None) -> None:
    with store.transaction():
        store.db.rows(
            "INSERT OR REPLACE INTO meta VALUES ('last_copied', ?)", backup.made_at.isoformat() if backup else ""
        )
        store.db.rows(_NOTE_NUMBER, backup.number if backup else 0)


def unpack(store: Store) -> None:
    """Nothing that a process had in hand when the copy was made is in hand now, even if that process still runs."""
    store.db.rows("DELETE FROM meta WHERE key IN ('settings', 'backup', 'cleaning_key', 'cache_key')")
    store.db.rows("INSERT OR REPLACE INTO meta VALUES ('branch', hex(randomblob(8)))")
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
