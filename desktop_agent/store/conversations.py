"""Conversations: their titles and order."""

from datetime import datetime
from typing import Any

from desktop_agent.records import Conversation
from desktop_agent.store.columns import to_time
from desktop_agent.store.connection import Database

_SELECT = "SELECT id, space_id, title, updated_at FROM conversations"


def _conversation(row: Any) -> Conversation:
    return Conversation(row[0], row[1], row[2], to_time(row[3]))


class Conversations:
    def __init__(self, db: Database) -> None:
        self._db = db

    def create(self, space_id: int, title: str, at: datetime) -> int:
        with self._db.transaction():
            conversation = self._db.next_id()
            self._db.rows(
                "INSERT INTO conversations (id, space_id, title, updated_at) VALUES (?, ?, ?, ?)",
                *(conversation, space_id, title, at.timestamp()),
            )
        return conversation

    def get(self, conversation: int) -> Conversation | None:
        return next(map(_conversation, self._db.rows(f"{_SELECT} WHERE id = ?", conversation)), None)

    def latest_first(self, space_id: int) -> list[Conversation]:
        rows = self._db.rows(f"{_SELECT} WHERE space_id = ? ORDER BY updated_at DESC, id DESC", space_id)
        return [_conversation(row) for row in rows]

    def rename(self, conversation: int, title: str, *, by_user: bool) -> None:
        with self._db.transaction():
            self._db.rows(
                "UPDATE conversations SET title = ?, title_by_user = ? WHERE id = ?", title, by_user, conversation
            )

    def suggest_title(self, conversation: int, title: str) -> None:
        """Unless the user has chosen one."""
        self._db.rows("UPDATE conversations SET title = ? WHERE id = ? AND NOT title_by_user", title, conversation)

    def delete(self, conversation: int) -> None:
        """Its episode goes with it. Other memories learned from it stay, with their quotes."""
        with self._db.transaction():
            self._db.rows("DELETE FROM conversations WHERE id = ?", conversation)
            self._db.note_erasure()
