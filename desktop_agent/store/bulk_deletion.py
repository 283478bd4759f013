"""Delete much indexed text at once.

FTS5's secure deletion edits the index word by word, at about 25 ms a message. Past a point it is far quicker to
delete in the ordinary way and then write the index afresh, which leaves no more behind.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from desktop_agent.store.connection import Database

LEAST_ITEMS = 40
_PASSAGES_REWRITTEN_PER_DELETION = 500
_SECURE = "INSERT INTO passage_words (passage_words, rank) VALUES ('secure-delete', ?)"


def pays_off(db: Database, items: int, *, most_rewritten: float = math.inf) -> bool:
    if items < LEAST_ITEMS:
        return False
    return bool(
        db.value("SELECT count(*) FROM passages") <= min(most_rewritten, items * _PASSAGES_REWRITTEN_PER_DELETION)
    )


@contextmanager
def deleting(db: Database, items: int) -> Iterator[None]:
    """A transaction in which about so many messages and memories are deleted. An inner one is part of the outer."""
    with db.transaction():
        if not (db.value("SELECT v FROM passage_words_config WHERE k = 'secure-delete'") and pays_off(db, items)):
            yield
            return
        db.rows(_SECURE, 0)
        yield
        # 'optimize' would not do: it sometimes keeps the markers of deletion, which spell out each word.
        db.rows("INSERT INTO passage_words (passage_words) VALUES ('rebuild')")
        db.rows(_SECURE, 1)
