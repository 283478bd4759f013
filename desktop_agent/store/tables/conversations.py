"""Conversations: their titles and order, and finding them by their words."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from desktop_agent.records import Conversation, Role
from desktop_agent.store.bulk_deletion import deleting
from desktop_agent.store.columns import to_time
from desktop_agent.store.connection import Database
from desktop_agent.store.search import terms

_SELECT = "SELECT id, space_id, title, updated_at FROM conversations"
_MOST_PASSAGES = 10_000
_MOST_OF_ONE_MESSAGE = 3
"""Otherwise one long paste would crowd out every other message."""


@dataclass(frozen=True)
class Said:
    """A passage of a message."""

    conversation: int
    title: str
    message: int
    role: Role
    start: int
    text: str
    said_at: datetime


def _said(row: Any) -> Said:
    conversation, title, message, role, start, text, at, offset = row
    return Said(conversation, title, message, role, start, text, to_time(at, offset))


def _conversation(row: Any) -> Conversation:
    return Conversation(row[0], row[1], row[2], to_time(row[3]))


class ConversationTable:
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

    def titled(self, space_id: int, wanted: Callable[[str], bool], limit: int) -> list[Conversation]:
        """The latest conversations whose title is wanted."""
        rows = self._db.rows(f"{_SELECT} WHERE space_id = ? ORDER BY updated_at DESC, id DESC", space_id)
        return [_conversation(row) for row in islice((row for row in rows if wanted(row[2])), limit)]

    def passages_with(self, space_id: int, beginnings: Iterable[str], limit: int) -> list[Said]:
        """The passages that have a word for each of these beginnings, from the messages that were stored last."""
        if not (query := " AND ".join(f"{one}*" for word in beginnings if (one := terms.query([word], "AND")))):
            return []
        rows = self._db.rows(
            "WITH found AS (SELECT message_id, start, length"
            "  FROM passage_words w CROSS JOIN passages p ON p.id = w.rowid"
            "  WHERE passage_words MATCH ? AND space_id = ? AND message_id IS NOT NULL ORDER BY w.rowid DESC LIMIT ?),"
            " ranked AS (SELECT *, row_number() OVER (PARTITION BY message_id ORDER BY start) AS place FROM found),"
            " kept AS (SELECT * FROM ranked WHERE place <= ? ORDER BY message_id DESC, start LIMIT ?)"
            " SELECT c.id, title, g.id, role, start, substr(text, start + 1, length), said_at, utc_offset FROM kept"
            " CROSS JOIN messages g ON g.id = message_id CROSS JOIN conversations c ON c.id = conversation_id"
            " ORDER BY g.id DESC, start",
            *(query, space_id, _MOST_PASSAGES, _MOST_OF_ONE_MESSAGE, limit),
        )
        return [_said(row) for row in rows]

    def is_off_record(self, conversation: int) -> bool:
        return bool(self._db.value("SELECT off_record FROM conversations WHERE id = ?", conversation))

    def take_off_record(self, conversation: int) -> None:
        """From now on it teaches nothing, and is recalled only within itself."""
        with self._db.transaction():
            self._db.rows("UPDATE conversations SET off_record = 1 WHERE id = ?", conversation)
            self._db.rows(
                "DELETE FROM jobs WHERE message_id IN (SELECT id FROM messages WHERE conversation_id = ?)", conversation
            )

    def rename(self, conversation: int, title: str, *, by_user: bool) -> None:
        self._db.write(
            "UPDATE conversations SET title = ?, title_by_user = ? WHERE id = ?", title, by_user, conversation
        )

    def suggest_title(self, conversation: int, title: str) -> None:
        """Unless the user has chosen one."""
        self._db.rows("UPDATE conversations SET title = ? WHERE id = ? AND NOT title_by_user", title, conversation)

    def delete(self, conversation: int) -> None:
        """Its episode goes with it. Other memories learned from it stay, with their quotes."""
        messages = self._db.value("SELECT count(*) FROM messages WHERE conversation_id = ?", conversation)
        with deleting(self._db, messages):
            self._db.rows("DELETE FROM conversations WHERE id = ?", conversation)
            self._db.note_erasure()
