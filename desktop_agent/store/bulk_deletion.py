"""Delete much indexed text at once.

FTS5's secure deletion edits the index word by word, at about 25 ms a message. Past a point it is far quicker to
delete in the ordinary way and then write the index afresh, which leaves no more behind.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from desktop_agent.store.connection import Database

LEAST_ITEMS = 40
_PASSAGES_REWRITTEN_PER_DELETION = 500
_SECURE = "INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', ?)"


@contextmanager
def deleting(db: Database, items: int) -> Iterator[None]:
    """A transaction in which about so many messages and memories are deleted."""
    with db.transaction():
        if items < LEAST_ITEMS or items * _PASSAGES_REWRITTEN_PER_DELETION < db.value("SELECT count(*) FROM passages"):
            yield
            return
        db.rows(_SECURE, 0)
        yield
        db.rows("INSERT INTO passage_words (passage_words) VALUES ('optimize')")
        db.rows(_SECURE, 1)
