"""Have a memory file to ourselves, and copy it whole meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_agent.errors import BusyStoreError, StoreError
from desktop_agent.store import Store, files
from desktop_agent.store.maintenance import integrity


def in_use() -> BusyStoreError:
    return BusyStoreError(
        "Another program is using your memory, such as a terminal chat or a coding assistant connected to it."
        " Nothing was changed. Close that program and try again."
    )


@contextmanager
def sole_use(path: Path) -> Iterator[Store]:
    """Fails if another program has the file open, even idly. None can open it until this ends."""
    with Store(path) as store:
        store.db.rows("PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE")
        try:
            store.db.rows("BEGIN EXCLUSIVE; COMMIT")
        except BusyStoreError as error:
            raise in_use() from error
        yield store


def copy_whole(store: Store, path: Path) -> None:
    """Write a new file, and check it against the original table by table."""
    with files.drafted(draft := path.with_name(f"{path.name}.partial")):
        store.db.rows("VACUUM INTO ?", str(draft))
        files.publish(draft, path)
    with Store(path, shared=False) as copy:
        if _sizes(copy) != _sizes(store) or not set(integrity.problems(copy)) <= set(integrity.problems(store)):
            raise StoreError("The copy did not match the original. Check the disk.")


def _sizes(store: Store) -> dict[str, int]:
    tables = store.db.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage")
    return {table: store.db.value(f'SELECT count(*) FROM "{table}"') for table in tables}
