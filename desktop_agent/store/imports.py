"""The record of what has been imported, which lets a second import of the same file add nothing."""

from datetime import datetime

from desktop_agent.records import Message
from desktop_agent.store.connection import Database


class Imports:
    def __init__(self, db: Database) -> None:
        self._db = db

    def begin(self, space_id: int, at: datetime) -> int:
        return int(
            self._db.value(
                "INSERT INTO imports (space_id, imported_at) VALUES (?, ?) RETURNING id", space_id, at.timestamp()
            )
        )

    def conversation_of(self, space_id: int, digest: bytes) -> int | None:
        """Where the message with this digest went, if it has been imported. That conversation may since be gone."""
        conversation: int | None = self._db.value(
            "SELECT conversation_id FROM import_marks WHERE space_id = ? AND digest = ?", space_id, digest
        )
        return conversation

    def mark(self, digest: bytes, message: Message) -> None:
        self._db.rows(
            "INSERT INTO import_marks VALUES (?, ?, ?, ?)", message.space_id, digest, message.id, message.conversation
        )

    def count_marks(self, conversation: int) -> int:
        return int(self._db.value("SELECT count(*) FROM import_marks WHERE conversation_id = ?", conversation))

    def keep_marks_of(self, memory: int) -> None:
        """Before a memory is forgotten, see that its messages in deleted conversations cannot be imported again."""
        self._db.rows(
            "INSERT OR IGNORE INTO import_marks SELECT space_id, import_mark, NULL, -1 FROM sources"
            " JOIN memories m ON m.id = memory_id WHERE m.id = ? AND message_id IS NULL AND import_mark IS NOT NULL",
            memory,
        )
