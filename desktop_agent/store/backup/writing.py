"""Write backups: SQLite files with the memory's key, if it has one. Each restores alone.

Whoever makes, cleans, deletes or restores an automatic one must hold the data folder's `turn`.
"""

import json
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import apsw

from desktop_agent import paths
from desktop_agent.errors import BusyStoreError
from desktop_agent.keys import Key
from desktop_agent.store import files
from desktop_agent.store.backup import labels, places, records
from desktop_agent.store.backup.labels import Label, Occasion

TURN_SECONDS = 20.0


@contextmanager
def turn(data_dir: Path, *, wait: bool = True) -> Iterator[None]:
    """One thread of one program at a time. The lock is SQLite's, which a killed program gives up on any system."""
    path = data_dir / places.LOCK_NAME
    with files.plain_os_errors(f"Nothing can be written in {data_dir}"), suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    with files.plain_errors(path), closing(apsw.Connection(str(path))) as lock:
        lock.set_busy_timeout(int(TURN_SECONDS * 1000) if wait else 0)
        try:
            lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
        except apsw.BusyError as error:
            raise BusyStoreError("A backup is being made or cleaned just now. Try again in a moment.") from error
        yield


def write(source: Path, now: datetime, occasion: Occasion = "", stop: threading.Event | None = None) -> Path:
    """Back up a memory file into the folder beside it."""
    folder = paths.backups(source.parent)
    # The release that is being left could not make the indexes again, so its backup keeps them.
    copied = files.copied if occasion == "before-upgrade" else records.copied
    with _writing_in(folder):
        folder.mkdir(mode=0o700, exist_ok=True)
        with copied(source, draft := folder / places.DRAFT_NAME, files.key_of(source), stop):
            # Unsent messages are for sending next, not for coming back with next month's restore, unless it is undone.
            _label(draft, source.parent, now, occasion, unsent=occasion == "before-restore")
            files.publish(draft, path := _free_name(folder, now, occasion))
    return path


def save(source: Path, path: Path, now: datetime, chosen: Mapping[str, Any]) -> None:
    """Write a backup that the user keeps, with these settings in it."""
    with records.copied(source, draft := path.with_name(f".{path.name}.desktop-agent.partial"), files.key_of(source)):
        _label(draft, source.parent, now, "", unsent=True, chosen=chosen)
        files.publish(draft, path)


def copy(backup: Path, label: Label, folder: Path, key: Key | None, stop: threading.Event | None = None) -> None:
    with _writing_in(folder), files.copied(backup, draft := folder / places.DRAFT_NAME, key, stop):
        labels.give_cleaning_key(draft)
        files.publish(draft, _free_name(folder, label.made_at, label.occasion))


def _writing_in(folder: Path) -> AbstractContextManager[None]:
    return files.plain_os_errors(f"No backup could be written in {folder}")


def _free_name(folder: Path, made_at: datetime, occasion: Occasion) -> Path:
    return places.free_name(folder, "-".join(filter(None, ("memory", f"{made_at:{labels.STAMP}}", occasion))))


def _label(
    draft: Path,
    data_dir: Path,
    now: datetime,
    occasion: Occasion,
    *,
    unsent: bool,
    chosen: Mapping[str, Any] | None = None,
) -> None:
    with files.connected(draft) as sql, sql:
        # The memory file keeps the number of the last backup that went where it may now be out of reach.
        noted = sql.execute("SELECT value FROM meta WHERE key = 'backup_number'").get or 0
        labels.write(sql, max(noted, places.last_number(data_dir)) + 1, now, occasion)
        sql.execute("DELETE FROM meta WHERE key IN ('settings', 'cache_key')")
        if chosen is not None:
            sql.execute("INSERT INTO meta VALUES ('settings', ?)", (json.dumps(chosen),))
        if not unsent and sql.table_exists("main", "drafts"):
            sql.execute("DELETE FROM drafts")
