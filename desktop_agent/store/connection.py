"""The connection to one memory file.

Threads share it and take turns; other processes are kept in step by SQLite. Nothing is written to a file until it
is known to be ours, sound, and no newer than this program.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import apsw

from desktop_agent.errors import StoreError
from desktop_agent.keys import Key, Keyring
from desktop_agent.store import files, former_keys, migrations
from desktop_agent.store.backup import places, writing

BUSY_SECONDS = 20.0
SCRUB_SECONDS = 5.0
LOCKED_CACHE_BYTES = 256 * 2**20
"""A page of a locked file is decrypted each time that it is read, so what every search reads is kept."""


class Database:
    def __init__(self, path: Path | None, *, shared: bool, clock: Callable[[], datetime]) -> None:
        """Open a file, or with no path a database in RAM. One that is not `shared` is a copy, and gets no log."""
        self.path = path
        self.key: Key | None = None
        self._shared = shared
        self._lock = threading.RLock()
        self._keys = Keyring()
        self._connections = 0
        try:
            if path and shared:
                _create(path)
            self._connect()
        except BaseException:
            self._keys.close()
            raise
        try:
            with files.plain_errors(self.path):
                if path and shared and 0 < files.version(self._sql) < len(migrations.MIGRATIONS):
                    _back_up(path, clock())
                self._migrate()
                self._keys.add(*former_keys.read(self.rows))
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._sql.close()
            self._keys.close()

    @contextmanager
    def let_go(self) -> Iterator[None]:
        """Close the file so that another can take its place, then open whichever is there. Other threads wait."""
        with self._lock:
            self._sql.close()
            try:
                yield
            finally:
                self._connect()

    def rows(self, sql: str, *values: Any) -> list[Any]:
        with self._lock, files.plain_errors(self.path):
            return self._sql.execute(sql, values).fetchall()

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, *values)), None)

    def write(self, sql: str, *values: Any) -> list[Any]:
        """One statement, as a transaction."""
        with self.transaction():
            return self.rows(sql, *values)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. An inner transaction is part of the outer one. Never call a model inside."""
        with self._lock, files.plain_errors(self.path):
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

    def drop_cache(self) -> None:
        self.rows("PRAGMA shrink_memory")

    def next_id(self) -> int:
        return int(self.value("UPDATE meta SET value = value + 1 WHERE key = 'last_id' RETURNING value"))

    def outside_version(self) -> int:
        """A number that changes when another connection writes."""
        # Each connection counts from the start.
        return int(self.value("PRAGMA data_version")) + (self._connections << 32)

    def revision(self) -> tuple[int, int]:
        """It changes when any connection writes, this one included."""
        return self.outside_version(), self.value("SELECT total_changes()")

    def note_erasure(self) -> None:
        """Call inside the transaction that erases text: copies of it remain in the log, and in prompts."""
        self.rows("UPDATE meta SET value = value + 1 WHERE key = 'erasures'")
        self.drop_cache_key()

    def drop_cache_key(self) -> None:
        self.write("DELETE FROM meta WHERE key = 'cache_key'")

    def cache_key(self, *, make: bool = False) -> bytes:
        """For what is cached outside the file. No backup has it, and an erasure destroys it. Empty if there is none."""
        if make:
            self.write("INSERT OR IGNORE INTO meta VALUES ('cache_key', ?)", os.urandom(32))
        return self.value("SELECT value FROM meta WHERE key = 'cache_key'") or b""

    def erasure_count(self) -> int:
        """A number that changes whenever any program erases text. Outside the store, use an `ErasureGuard`."""
        return int(self.value("SELECT value FROM meta WHERE key = 'erasures'"))

    def is_scrubbed(self) -> bool:
        return bool(self.erasure_count() == self.value("SELECT value FROM meta WHERE key = 'scrubbed'"))

    def scrub(self, wait: bool = True) -> bool:
        """Empty the log if it holds erased text. False if another program's read is in the way."""
        with self._lock:
            if self.is_scrubbed():
                return True
            erasures = self.erasure_count()
            self._sql.set_busy_timeout(int(SCRUB_SECONDS * 1000) if wait else 0)
            try:
                busy = self.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._sql.set_busy_timeout(int(BUSY_SECONDS * 1000))
            if not busy:
                self.rows("UPDATE meta SET value = ? WHERE key = 'scrubbed'", erasures)
            return not busy

    def _connect(self) -> None:
        with files.plain_errors(path := self.path):
            if not path:
                self._sql = apsw.Connection(":memory:")
                files.configure(self._sql, BUSY_SECONDS)
                return
            # Closing would otherwise fold a log that we found into a file that we are refusing.
            had_log = Path(f"{path}-wal").exists()
            self._sql = files.connect(path, BUSY_SECONDS if self._shared else files.WAIT_SECONDS, keep_log=had_log)
            try:
                files.vet(self._sql, path)
                self._sql.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0)
                self.key = files.key_of(path)
                self._keys.add(self.key)
                self._connections += 1
                if self._shared:
                    _keep_private(path)
                    self._use_log()
                    if self.key:
                        self._sql.pragma("cache_size", -LOCKED_CACHE_BYTES // 1024)
            except BaseException:
                self._sql.close()
                raise

    def _refuse_newer(self) -> None:
        files.refuse_newer(self._sql, self.path)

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
        steps: Sequence[str] = migrations.MIGRATIONS
        if files.version(self._sql) == len(steps):
            return
        with self.transaction():
            for step in steps[files.version(self._sql) :]:
                self.rows(step)
            self.rows(f"PRAGMA application_id = {migrations.APPLICATION_ID}; PRAGMA user_version = {len(steps)}")


def _create(path: Path) -> None:
    """Make the file ourselves, so that it is never readable by others. SQLite's side files copy its mode."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error.strerror
        raise StoreError(f"The folder {path.parent} cannot be made: {cause}. Choose another data folder.") from error
    if not os.path.lexists(path) and places.has_had_a_memory(path.parent):
        raise files.missing(path)
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        # SQLite would take a file that has been cut down to nothing for a new one.
        if path.is_file() and not path.stat().st_size and places.has_had_a_memory(path.parent):
            raise files.damaged(path) from None
    except OSError as error:
        raise StoreError(f"{path} cannot be made: {error.strerror}. Choose another data folder.") from error


def _back_up(path: Path, now: datetime) -> None:
    with writing.turn(path.parent):
        writing.write(path, now, "before-upgrade")


def _keep_private(path: Path) -> None:
    """A file copied back from a backup may have come with a looser mode."""
    for file in (path, Path(f"{path}-wal"), Path(f"{path}-shm")):
        try:
            if file.stat().st_mode & 0o077:
                file.chmod(0o600)
        except OSError:
            # It is absent, or on a file system that has no modes. `doctor` reports the latter.
            continue
