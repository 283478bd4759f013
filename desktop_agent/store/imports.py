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
