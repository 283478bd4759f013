"""The digests of the sentences that were forgotten from each document. They go when it does."""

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

    def of(self, document: int) -> set[bytes]:
        return set(self._db.column("SELECT digest FROM forgotten_sentences WHERE document_id = ?", document))
