"""A memory file as a whole: telling whether it is ours and sound, and copying it. Nothing here upgrades one."""

import os
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

import apsw

from desktop_agent import filesystem, keys, unspaced
from desktop_agent.errors import (
    BusyStoreError,
    DamagedStoreError,
    LockedError,
    MissingMemoryError,
    NotFoundError,
    RefusedStoreError,
    StoppedError,
    StoreError,
)
from desktop_agent.keys import Key
from desktop_agent.store import former_keys, migrations

CHECKED_ON_OPEN_BYTES = 32 * 2**20
"""Reading a larger file through would delay each start. Its damage is found as it is used, and by `doctor`."""
WAIT_SECONDS = 2.0
"""For a copy that another program holds. Whatever needed it is tried again later."""
SIDE_FILES = ("-wal", "-shm", "-journal")
PLAIN_START = b"SQLite format 3\0"

_CIPHER = "chacha20"
_RESTORE = "It has not been changed. Open the window, or run `desktop-agent restore`, to return to the latest backup."


def missing(path: Path) -> MissingMemoryError:
    return MissingMemoryError(
        f"Your memory file, {path}, is missing. Nothing has been made in its place. Put it back if you moved it."
        " Otherwise open the window, or run `desktop-agent restore`, to return to the latest backup."
    )


def damaged(path: Path | None) -> DamagedStoreError:
    return DamagedStoreError(f"{path} is damaged. {_RESTORE}")


def locked(path: Path) -> LockedError:
    return LockedError(f"{path} is locked. Give its passphrase, or its recovery code.")


@contextmanager
def plain_errors(path: Path | None) -> Iterator[None]:
    """Explain the failures that come from the surroundings. The rest are bugs, and stay as they are."""
    try:
        yield
    except apsw.NotADBError as error:
        raise _unrecognised(path) from error
    except apsw.CorruptError as error:
        raise damaged(path) from error
    except apsw.FullError as error:
        raise StoreError(
            "The disk is full, so the last change was not saved. What was saved before is safe."
            " Free some space and try again."
        ) from error
    except apsw.BusyError as error:
        raise BusyStoreError(f"Another program is keeping {path} busy. Nothing was lost. Try again.") from error
    except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.PermissionsError, apsw.IOError) as error:
        raise StoreError(
            f"{path} cannot be used ({error}). What was saved before is safe."
            " Check that its disk is connected, has free space, and can be written to."
        ) from error
    except apsw.ConstraintError as error:
        if getattr(error, "extendedresult", None) != apsw.SQLITE_CONSTRAINT_FOREIGNKEY:
            raise
        raise NotFoundError(
            "The space or conversation that this belongs to has been deleted, so nothing was saved."
            " Choose another, or start this program again."
        ) from error
    except apsw.ConnectionClosedError as error:
        raise StoreError("This assistant has been closed. Open it again to use it.") from error


@contextmanager
def plain_os_errors(failure: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"{failure}: {error.strerror or error}. What was saved before is safe.") from error


def start_of(path: Path) -> bytes:
    """Its first bytes, read through SQLite: opening it in any other way would drop this process's locks on it."""
    with plain_errors(path), closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as sql:
        whole, start = sql.read("main", 0, 0, keys.HEADER_BYTES)
    return start if whole else b""


def key_of(path: Path) -> Key | None:
    """None if the file is not locked. It is an error if its key is not in hand."""
    if not keys.is_header(start := start_of(path)):
        return None
    if not (key := keys.in_hand().get(start)):
        raise locked(path)
    return key


def connect(path: Path, wait_seconds: float, *, keep_log: bool = True) -> apsw.Connection:
    """With `keep_log`, closing does not fold the log into the file."""
    start = start_of(path)
    sql = _keyed(path, keep_log=keep_log)
    try:
        try:
            configure(sql, wait_seconds)
        finally:
            # Locking puts a new file in the place of the one that we may have been waiting for.
            if start and start != start_of(path):
                raise BusyStoreError(f"The lock of {path} was being changed just now. Nothing was lost. Try again.")
    except BaseException:
        sql.close()
        raise
    return sql


def configure(sql: apsw.Connection, wait_seconds: float) -> None:
    sql.set_busy_timeout(int(wait_seconds * 1000))
    sql.enable_load_extension(True)
    # Importing the package would import NumPy, only to name this file.
    package = find_spec("sqlite_vec")
    assert package and package.origin
    sql.load_extension(str(Path(package.origin).with_name("vec0")))
    sql.enable_load_extension(False)
    sql.create_scalar_function("indexable", lambda *texts: unspaced.indexable(str(texts[0])), 1)
    for pragma in ("secure_delete = ON", "temp_store = MEMORY", "foreign_keys = ON", "synchronous = FULL"):
        sql.execute(f"PRAGMA {pragma}").fetchall()
    # Without this, a Mac's drive may reorder a checkpoint's writes, and a power cut would damage the file.
    sql.execute("PRAGMA checkpoint_fullfsync = ON")


def version(sql: apsw.Connection) -> int:
    return int(sql.execute("PRAGMA user_version").get)


def refuse_newer(sql: apsw.Connection, path: Path | None) -> None:
    if (found := version(sql)) > len(migrations.MIGRATIONS):
        raise RefusedStoreError(
            f"{path} was saved by a newer version of Desktop Agent (format {found}; this version reads up"
            f" to {len(migrations.MIGRATIONS)}). It has not been changed. Update Desktop Agent to open it."
        )


def vet(sql: apsw.Connection, path: Path, *, thorough: bool = False) -> None:
    """Refuse a file that is foreign, newer or damaged. An empty one passes."""
    # One statement, so that another process's first migration cannot land between the readings.
    application, found, objects = sql.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).get
    # SQLite takes a file of one byte for an empty one.
    if (size := path.stat().st_size) == 1:
        raise _unrecognised(path)
    if application != migrations.APPLICATION_ID and (application or found or objects):
        raise RefusedStoreError(
            f"{path} is not a Desktop Agent memory file. It has not been changed."
            " Move it out of that folder, or choose another data folder."
        )
    refuse_newer(sql, path)
    if (thorough or size <= CHECKED_ON_OPEN_BYTES) and sql.execute("PRAGMA quick_check(1)").get != "ok":
        raise damaged(path)


@contextmanager
def connected(path: Path, reading: Path | None = None) -> Iterator[apsw.Connection]:
    """A connection of its own to a file that exists. A log that was found beside it is left as it is.

    The file for `reading` is attached as "source", and any damage is put down to it.
    """
    had_log = any(Path(f"{one}-wal").exists() for one in (path, reading or path))
    with plain_errors(reading or path), closing(connect(path, WAIT_SECONDS, keep_log=had_log)) as sql:
        if reading:
            sql.execute("ATTACH ? AS source KEY ?", (str(reading), _raw(key_of(reading))))
        yield sql


def begins_as_ours(path: Path) -> bool:
    """For a file that SQLite will not read. Opening any other in this way would drop this process's locks on it."""
    with plain_os_errors(f"{path} cannot be read"), path.open("rb") as file:
        start = file.read(72)
    return keys.is_header(start[: keys.HEADER_BYTES]) or int.from_bytes(start[68:], "big") == migrations.APPLICATION_ID


def is_sound(path: Path, *, thorough: bool = False) -> bool:
    """Whether this is a memory file that we can use. One that is only out of reach for now raises an error instead."""
    try:
        with connected(path) as sql:
            vet(sql, path, thorough=thorough)
            return version(sql) > 0
    except RefusedStoreError:
        return False


def refuse_if_open(path: Path) -> None:
    """Each open connection holds a shared lock on the file, which shows when we ask to have it to ourselves."""
    if not path.exists():
        return
    had_log = Path(f"{path}-wal").exists()
    with plain_errors(path):
        try:
            with suppress(apsw.NotADBError, apsw.CorruptError), closing(_keyed(path, keep_log=had_log)) as sql:
                sql.execute("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK").fetchall()
        except apsw.BusyError as error:
            raise BusyStoreError(
                "Another program has this memory open: perhaps Desktop Agent's window, its terminal chat, or a program"
                " connected to it. Nothing was changed. Close that program and try again."
            ) from error


@contextmanager
def drafted(draft: Path, key: Key | None = None) -> Iterator[None]:
    """An empty file that only its owner can read, locked if there is a key. It is deleted unless it is published."""
    remove(draft)
    os.close(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    try:
        if key:
            with plain_errors(draft), closing(apsw.Connection(str(draft))) as sql:
                _use(sql, key)
                # This writes the first page, and with it the header by which later connections find the key.
                sql.pragma("user_version", 0)
        yield
    finally:
        remove(draft)


@contextmanager
def copied(source: Path, draft: Path, key: Key | None, stop: threading.Event | None = None) -> Iterator[None]:
    """A draft that is a whole and consistent copy, with that key or none. Making it keeps no writer waiting."""
    with drafted(draft):
        with connected(source) as sql:
            copy_into(sql, draft, key, stop)
        if not key:
            with connected(draft) as sql:
                former_keys.drop(sql.execute)
        yield


def copy_into(sql: apsw.Connection, draft: Path, key: Key | None, stop: threading.Event | None = None) -> None:
    address = f"file:{quote(os.fsencode(draft), safe='')}?cipher={_CIPHER}&key={_raw(key)}"
    with copying(sql, draft, stop):
        try:
            sql.execute("VACUUM INTO ?", (address,))
        except apsw.CantOpenError:
            # SQLite's message would quote the key.
            raise StoreError(f"{draft} cannot be written. What was saved before is safe. Check its disk.") from None


@contextmanager
def copying(sql: apsw.Connection, draft: Path, stop: threading.Event | None) -> Iterator[None]:
    with stoppable(sql, stop):
        try:
            yield
        except (apsw.FullError, apsw.IOError) as error:
            raise StoreError(
                f"No copy could be written in {draft.parent}: the disk is full, or is failing."
                " What was saved before is safe. Free some space and try again."
            ) from error


@contextmanager
def stoppable(sql: apsw.Connection, stop: threading.Event | None) -> Iterator[None]:
    sql.set_progress_handler(stop.is_set if stop else None, 10_000)
    try:
        yield
    except apsw.InterruptError as error:
        raise StoppedError("The backup was stopped.") from error


def publish(draft: Path, path: Path) -> None:
    """A copy only gets its name once it is on the disk and has been read back."""
    verify(draft)
    rename(draft, path)


def verify(draft: Path) -> None:
    with draft.open("rb+") as file:
        filesystem.flush(file)
    if not is_sound(draft, thorough=True):
        raise StoreError(
            f"The copy in {draft.parent} did not read back correctly, so it was not kept."
            " Check the disk, and run `desktop-agent doctor`."
        )


def rename(draft: Path, path: Path) -> None:
    filesystem.replace(draft, path)
    # Windows cannot open a folder, and some network disks cannot flush one.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def remove(path: Path) -> None:
    """The side files go first: without their file, nothing would lead to them."""
    for suffix in (*SIDE_FILES, ""):
        filesystem.delete(Path(f"{path}{suffix}"))


def shred(path: Path) -> None:
    """As `remove`, for a file that holds in the clear what is now locked."""
    for suffix in (*SIDE_FILES, ""):
        filesystem.shred(Path(f"{path}{suffix}"))


def _keyed(path: Path, *, keep_log: bool) -> apsw.Connection:
    """No file is ever read with a wrong key, which SQLite would report as damage."""
    key = key_of(path)
    sql = apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_URI)
    sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(keep_log))
    if key:
        _use(sql, key)
    return sql


def _use(sql: apsw.Connection, key: Key) -> None:
    sql.pragma("cipher", _CIPHER)
    sql.pragma("key", _raw(key))


def _raw(key: Key | None) -> str:
    """The cipher takes this with no derivation of its own, and begins the file with the last 16 bytes."""
    return f"raw:{key.part('pages').hex()}{key.header.hex()}" if key else ""


def _unrecognised(path: Path | None) -> DamagedStoreError:
    return DamagedStoreError(f"{path} is not a Desktop Agent memory file, or its beginning is damaged. {_RESTORE}")
