"""Give a file another key, or none. The new file is written beside the old one, read back, and then takes its name.

So a kill or a full disk leaves a whole file with one key or the other. Call these while holding the folder's `turn`.
"""

import os
import sys
import threading
from collections.abc import Iterable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import apsw

from desktop_agent import filesystem
from desktop_agent.errors import DamagedStoreError, StoreError
from desktop_agent.keys import Key, Keyring
from desktop_agent.store import files, former_keys, migrations
from desktop_agent.store.backup import labels, places
from desktop_agent.store.backup.places import Place
from desktop_agent.store.connection import Database
from desktop_agent.store.maintenance.exclusive_use import in_use

_PIECE_BYTES = 2**22


def convert_memory(db: Database, key: Key | None) -> None:
    """It fails if another program has the file open, since that one would go on writing to the old file."""
    path, former = db.path, [*former_keys.read(db.rows), db.key]
    assert path
    draft, replaced = leftovers(path)
    clear_leftovers(path)
    failure = f"Nothing could be changed in {path.parent}"
    with Keyring(key), db.let_go(), files.plain_os_errors(failure), files.plain_errors(path):
        try:
            with closing(files.connect(path, files.WAIT_SECONDS)) as sql, files.drafted(draft):
                try:
                    sql.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT").fetchall()
                except apsw.BusyError as error:
                    raise in_use() from error
                sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
                files.copy_into(sql, draft, key)
                with files.connected(draft) as copy:
                    former_keys.write(copy.execute, former, key)
                files.verify(draft)
                _swap(sql, draft, path, replaced)
        finally:
            clear_leftovers(path)


def leftovers(path: Path) -> tuple[Path, Path]:
    """The new memory file before it has its name, and the old one until it has been overwritten."""
    return path.with_name(f"{path.name}.converting"), path.with_name(f"{path.name}.replaced")


def clear_leftovers(path: Path) -> None:
    """What cannot be deleted now is tried again at the next start."""
    for leftover in leftovers(path):
        with suppress(OSError):
            files.shred(leftover)


def convert_copy(path: Path, key: Key | None, stop: threading.Event | None) -> None:
    """A backup, or a damaged file. A kill may leave the copy twice, once under a name that ends in a number."""
    # A newer release's backup must not be packed away as a damaged one.
    with suppress(DamagedStoreError), files.connected(path) as sql:
        files.refuse_newer(sql, path)
    draft, status = path.with_name(places.DRAFT_NAME), path.stat()
    twin = places.free_name(path.parent, path.stem, path.suffix)
    if not path.match(labels.SET_ASIDE) and files.is_sound(path, thorough=True):
        with files.copied(path, draft, key, stop):
            files.publish(draft, twin)
    else:
        with files.drafted(draft, key):
            _box(path, draft)
            files.rename(draft, twin)
    # The backups of earlier releases may have no other date.
    with suppress(OSError):
        os.utime(twin, ns=(status.st_atime_ns, status.st_mtime_ns))
    # Not every disk has links, so the old file is kept for overwriting by a name that marks it as waste.
    for side in files.SIDE_FILES:
        filesystem.shred(Path(f"{path}{side}"))
    files.rename(path, draft)
    files.rename(twin, path)
    files.shred(draft)


def last_done(db: Database, at: Place) -> str:
    """What `note_done` was last told of that place."""
    return str(db.value("SELECT value FROM meta WHERE key = ?", f"converted_{at}") or "")


def note_done(db: Database, at: Place, mark: str) -> bool:
    """False if that was noted already."""
    if changed := last_done(db, at) != mark:
        db.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", f"converted_{at}", mark)
    return changed


def drop_former_keys(db: Database) -> None:
    """They count as erased text, so that the log is emptied of them too."""
    with db.transaction():
        former_keys.drop(db.rows)
        db.note_erasure()
    db.scrub(wait=False)


def _swap(sql: apsw.Connection, draft: Path, path: Path, replaced: Path) -> None:
    """The old file stays ours alone until it has lost its name. Windows refuses to rename it if anyone has it open."""
    # Closing would otherwise delete the new file's log.
    sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
    if sys.platform == "win32":
        sql.close()
    with suppress(OSError):
        os.link(path, replaced)
    for side in files.SIDE_FILES:
        filesystem.delete(Path(f"{path}{side}"))
    files.rename(draft, path)


def _box(path: Path, draft: Path) -> None:
    """SQLite cannot copy a damaged file, so its bytes go into a table. The box counts as a damaged file of ours."""
    with files.connected(draft) as sql, files.copying(sql, draft, None):
        with sql:
            sql.execute(f"PRAGMA application_id = {migrations.APPLICATION_ID}; CREATE TABLE pieces (name, bytes)")
            sql.executemany("INSERT INTO pieces VALUES (?, ?)", _pieces(path))
        if sql.execute("PRAGMA quick_check(1)").get != "ok":
            raise StoreError(f"The copy in {draft.parent} did not read back correctly. Check the disk.")


def _pieces(path: Path) -> Iterable[tuple[str, bytes]]:
    if _is_box(path):
        with files.connected(path) as sql:
            yield from sql.execute("SELECT name, bytes FROM pieces ORDER BY rowid")
        return
    for part in (path, *(Path(f"{path}{side}") for side in files.SIDE_FILES)):
        with suppress(FileNotFoundError), part.open("rb") as file:
            yield from ((part.name, piece) for piece in iter(partial(file.read, _PIECE_BYTES), b""))


def _is_box(path: Path) -> bool:
    with suppress(DamagedStoreError), files.connected(path) as sql:
        return sql.table_exists("main", "pieces") and sql.execute("PRAGMA quick_check(1)").get == "ok"
    return False
