"""The documents that were attached to a message, and that its reply is about."""

from collections import defaultdict
from collections.abc import Iterable

from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.tables.documents import Document, DocumentTable


class AttachmentTable:
    def __init__(self, db: Database, documents: DocumentTable) -> None:
        self._db = db
        self._documents = documents

    def add(self, message: int, documents: Iterable[int]) -> None:
        """Whatever has been deleted meanwhile is passed over."""
        self._db.write(
            "INSERT OR IGNORE INTO attachments SELECT g.id, d.id FROM messages g, documents d"
            f" WHERE g.id = ? AND d.id {IN_LIST}",
            *(message, listed(documents)),
        )

    def documents(self, message: int) -> list[Document]:
        rows = self._db.rows(
            "SELECT space_id, id FROM attachments JOIN documents ON id = document_id WHERE message_id = ? ORDER BY id",
            message,
        )
        return [document for row in rows if (document := self._documents.get(*row))]

    def is_attached(self, document: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM attachments WHERE document_id = ?", document))

    def names_in(self, conversation: int) -> dict[int, list[str]]:
        """By the id of each message that has any."""
        names = defaultdict(list)
        for message, name in self._db.rows(
            "SELECT message_id, d.name FROM attachments CROSS JOIN messages g ON g.id = message_id"
            " JOIN documents d ON d.id = document_id WHERE conversation_id = ? AND d.writer IS NULL ORDER BY d.id",
            conversation,
        ):
            names[message].append(name)
        return dict(names)
