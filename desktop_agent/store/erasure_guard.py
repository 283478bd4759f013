"""Keep forgotten words from coming back through work, or a cache, that read them before they were erased.

Whatever erases text calls `Database.note_erasure` in its transaction. The note is in the file, so a guard sees the
erasures of other programs too.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from desktop_agent.errors import StoppedError
from desktop_agent.store.connection import Database


class ErasureGuard:
    """Make one before reading. Store what comes of it in `transaction`, and drop what is cached once it has tripped."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._count = db.erasure_count()

    def tripped(self) -> bool:
        """Whether anything has been erased since this guard was made."""
        return self._db.erasure_count() != self._count

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Once the guard has tripped, this stops the work instead, which must then start again from what is stored."""
        with self._db.transaction():
            if self.tripped():
                raise StoppedError("Something was erased while this was being worked out, so nothing was stored.")
            yield
