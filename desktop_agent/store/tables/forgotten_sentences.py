"""The digests of the sentences that were forgotten from each document. They go when it does."""

from collections import defaultdict
from collections.abc import Iterable

from desktop_agent.store.connection import Database


class ForgottenSentenceTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, passage: int, digests: Iterable[bytes]) -> None:
        """Call in the transaction that erases them, and before it does. Any other kind of memory is passed over."""
        for digest in digests:
            self._db.rows(
                "INSERT OR IGNORE INTO forgotten_sentences SELECT document_id, ? FROM memories"
                " WHERE id = ? AND document_id IS NOT NULL",
                *(digest, passage),
            )

    def in_space(self, space_id: int) -> dict[int, set[bytes]]:
        """By document."""
        found = defaultdict(set)
        for document, digest in self._db.rows(
            "SELECT id, f.digest FROM forgotten_sentences f JOIN documents ON id = document_id WHERE space_id = ?",
            space_id,
        ):
            found[document].add(digest)
        return found
