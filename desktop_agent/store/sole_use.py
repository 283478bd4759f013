"""Have a memory file to ourselves."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_agent.errors import StoreError
from desktop_agent.store import Store


@contextmanager
def sole_use(path: Path) -> Iterator[Store]:
    """Fails if another program has the file open, even idly. None can open it until this ends."""
    with Store(path) as store:
        store.db.rows("PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE")
        try:
            store.db.rows("BEGIN EXCLUSIVE; COMMIT")
        except StoreError as error:
            raise StoreError(
                "Another program is using your memory, such as a terminal chat or a coding assistant connected to it."
                " Nothing was changed. Close that program and try again."
            ) from error
        yield store
