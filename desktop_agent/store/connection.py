"""The connection to one memory file.

Threads share it and take turns; other processes are kept in step by SQLite. Nothing is written to a file until it
is known to be ours, sound, and no newer than this program.
"""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import apsw
import sqlite_vec

from desktop_agent.errors import RefusedStoreError, StoreError
from desktop_agent.store import schema

BUSY_SECONDS = 20.0
SCRUB_SECONDS = 5.0
CHECKED_ON_OPEN_BYTES = 32 * 2**20
"""Reading a larger file through would delay each start. Its damage is found as it is used, and by `doctor`."""


class Database:
    def __init__(self, path: Path | None, *, shared: bool = True) -> None:
        """Open a file, or with no path a database in RAM. A file that is not `shared` stays a single file."""
        self.path = path
        self._lock = threading.RLock()
        if path:
            _create(path)
        had_log = bool(path and Path(f"{path}-wal").exists())
        with self._plain_errors():
            self._sql = apsw.Connection(str(path or ":memory:"))
        try:
            with self._plain_errors():
                # Closing would otherwise fold a log that we found into a file that we are refusing.
                self._sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, int(had_log))
                self._configure()
                self._vet()
                self._sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0)
                if path and shared:
                    _keep_private(path)
                    self._use_log()
                self._migrate()
        except BaseException:
            self._sql.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._sql.close()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._lock, self._plain_errors():
            return self._sql.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, *values)), None)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction is part of the outer one. Never call a model inside."""
        with self._lock, self._plain_errors():
            if self._sql.in_transaction:
                yield
                return
            self._sql.execute("BEGIN IMMEDIATE")
            try:
                self._refuse_newer()
                yield
                self._sql.execute("COMMIT")
            finally:
                if self._sql.in_transaction:
                    self._sql.execute("ROLLBACK")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Several readings of one moment, which keep no writer waiting."""
        with self._lock:
            self.rows("BEGIN")
            try:
                yield
            finally:
                self.rows("ROLLBACK")

    def next_id(self) -> int:
        return int(self.value("UPDATE meta SET value = value + 1 WHERE key = 'last_id' RETURNING value"))

    def outside_version(self) -> int:
        """A number that changes when another connection writes."""
        return int(self.value("PRAGMA data_version"))

    def note_erasure(self) -> None:
        """Call inside the transaction that erases text: copies of it remain in the log, and in prompts."""
        self.rows("UPDATE meta SET value = value + 1 WHERE key = 'erasures'")

    def erasures(self) -> int:
        """A number that changes whenever any program erases text."""
        return int(self.value("SELECT value FROM meta WHERE key = 'erasures'"))

    def scrub(self, wait: bool = True) -> bool:
        """Empty the log if it holds erased text. False if another program's read is in the way."""
        with self._lock:
            if (erasures := self.erasures()) == self.value("SELECT value FROM meta WHERE key = 'scrubbed'"):
                return True
            self._sql.set_busy_timeout(int(SCRUB_SECONDS * 1000) if wait else 0)
            try:
                busy = self.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._sql.set_busy_timeout(int(BUSY_SECONDS * 1000))
            if not busy:
                self.rows("UPDATE meta SET value = ? WHERE key = 'scrubbed'", erasures)
            return not busy

    def _configure(self) -> None:
        self._sql.set_busy_timeout(int(BUSY_SECONDS * 1000))
        self._sql.enable_load_extension(True)
        self._sql.load_extension(sqlite_vec.loadable_path())
        self._sql.enable_load_extension(False)
        for pragma in ("secure_delete = ON", "temp_store = MEMORY", "foreign_keys = ON", "synchronous = FULL"):
            self.rows(f"PRAGMA {pragma}")

    def _vet(self) -> None:
        # One statement, so that another process's first migration cannot land between the readings.
        ((application, version, objects),) = self.rows(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_application_id, pragma_user_version"
        )
        # SQLite takes a file of one byte for an empty one.
        stray = self.path and self.path.stat().st_size == 1
        if application != schema.APPLICATION_ID and (application or version or objects or stray):
            raise self._foreign()
        self._refuse_newer()
        small = self.path and self.path.stat().st_size <= CHECKED_ON_OPEN_BYTES
        if small and self.value("PRAGMA quick_check(1)") != "ok":
            raise self._damaged()

    def _version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def _refuse_newer(self) -> None:
        if (version := self._version()) > len(schema.MIGRATIONS):
            raise RefusedStoreError(
                f"{self.path} was saved by a newer version of Desktop Agent (format {version}; this version reads up"
                f" to {len(schema.MIGRATIONS)}). It has not been changed. Update Desktop Agent to open it."
            )

    def _use_log(self) -> None:
        # SQLite does not wait for a lock here, and two programs may be starting together.
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._sql.execute("PRAGMA journal_mode = WAL").fetchall()
                return
            except apsw.BusyError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.02)

    def _migrate(self) -> None:
        steps: Sequence[str] = schema.MIGRATIONS
        if self._version() == len(steps):
            return
        with self.transaction():
            for step in steps[self._version() :]:
                self.rows(step)
            self.rows(f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = {len(steps)}")

    def _foreign(self) -> StoreError:
        return RefusedStoreError(
            f"{self.path} is not a Desktop Agent memory file, or its beginning is damaged. It has not been changed."
            " Move it out of that folder, or choose another data folder."
        )

    def _damaged(self) -> StoreError:
        return RefusedStoreError(
            f"{self.path} is damaged. It has not been changed. Move it somewhere safe, with any memory.db-wal file"
            " beside it; then copy the latest file from the backups folder into its place, under the same name."
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        """Explain the failures that come from the surroundings. The rest are bugs, and stay as they are."""
        try:
            yield
        except apsw.NotADBError as error:
            raise self._foreign() from error
        except apsw.CorruptError as error:
            raise self._damaged() from error
        except apsw.FullError as error:
            raise StoreError(
                "The disk is full, so the last change was not saved. What was saved before is safe."
                " Free some space and try again."
            ) from error
        except apsw.BusyError as error:
            raise StoreError(f"Another program is keeping {self.path} busy. Nothing was lost. Try again.") from error
        except (apsw.ReadOnlyError, apsw.CantOpenError, apsw.PermissionsError, apsw.IOError) as error:
            raise StoreError(
                f"{self.path} cannot be used ({error}). What was saved before is safe."
                " Check that its disk is connected, has free space, and can be written to."
            ) from error
        except apsw.ConnectionClosedError as error:
            raise StoreError("This assistant has been closed. Open it again to use it.") from error


def _create(path: Path) -> None:
    """Make the file ourselves, so that it is never readable by others. SQLite's side files copy its mode."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(f"The folder {path.parent} cannot be made: {cause}. Choose another data folder.") from error
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        pass
    except OSError as error:
        raise StoreError(f"{path} cannot be made: {error.strerror}. Choose another data folder.") from error


def _keep_private(path: Path) -> None:
    """A file copied back from a backup may have come with a looser mode."""
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        try:
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)
        except OSError:
            # It is absent, or on a file system that has no modes. `doctor` reports the latter.
            continue
