"""The record of what has been imported, which lets a second import add nothing, and lets one be undone."""

from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.records import BLANK, Message
from desktop_agent.store.columns import IN_LIST, listed, to_time
from desktop_agent.store.connection import Database

_COPIED = "SELECT item_id FROM identities WHERE import_id = ?1"
_MESSAGES = f"messages WHERE import_id = ?1 OR id IN ({_COPIED})"
_MEMORIES = (
    f"memories WHERE id IN ({_COPIED}) OR id IN (SELECT memory_id FROM memory_marks k"
    " JOIN memories m ON m.id = memory_id AND m.space_id = k.space_id WHERE import_id = ?1 AND added)"
)


@dataclass(frozen=True)
class PastImport:
    """An import, and how much of what it brought is still here."""

    id: int
    name: str
    """The file's. Empty for a pasted list, and for an import made by the first version."""
    source: str
    imported_at: datetime
    conversations: int
    messages: int
    memories: int
    """Those that it suggested or added, not those learned from its messages."""
    changed: int
    reminders: int
    list_items: int
    reminders_changed: int


class ImportTable:
    def __init__(self, db: Database, reminder_changes: Callable[[int], Sized]) -> None:
        self._db = db
        self._reminder_changes = reminder_changes

    def begin(self, space_id: int, at: datetime, name: str, source: str) -> int:
        return int(
            self._db.value(
                "INSERT INTO imports (space_id, imported_at, name, source) VALUES (?, ?, ?, ?) RETURNING id",
                *(space_id, at.timestamp(), name, source),
            )
        )

    def in_space(self, space_id: int) -> list[PastImport]:
        """Latest first, without those of which nothing is left."""
        found = []
        for one, name, source, at in self._db.rows(
            "SELECT id, name, source, imported_at FROM imports WHERE space_id = ? ORDER BY imported_at DESC, id DESC",
            space_id,
        ):
            (counts,) = self._db.rows(
                f"SELECT count(DISTINCT conversation_id), count(*), (SELECT count(*) FROM {_MEMORIES}),"
                f" (SELECT count(*) FROM import_changes WHERE import_id = ?1),"
                f" (SELECT count(*) FROM reminders WHERE id IN ({_COPIED})),"
                f" (SELECT count(*) FROM list_items WHERE id IN ({_COPIED})) FROM {_MESSAGES}",
                one,
            )
            counts = (*counts, len(self._reminder_changes(one)))
            if any(counts):
                found.append(PastImport(one, name, source, to_time(at), *counts))
        return found

    def space_of(self, import_id: int) -> int:
        return int(self._db.value("SELECT space_id FROM imports WHERE id = ?", import_id))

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

    def question(self, conversation: int, digest: bytes, even_if_answered: bool) -> int | None:
        """The message of that conversation that has this mark, unless it has a reply."""
        message: int | None = self._db.value(
            "SELECT message_id FROM import_marks WHERE (space_id, digest, conversation_id)"
            " = ((SELECT space_id FROM conversations WHERE id = ?1), ?2, ?1) AND (?3 OR NOT EXISTS (SELECT 1"
            " FROM messages WHERE conversation_id = ?1 AND coalesce(reply_to, id) = message_id AND id != message_id))",
            *(conversation, digest, even_if_answered),
        )
        return message

    def count_marks(self, conversation: int) -> int:
        return int(self._db.value("SELECT count(*) FROM import_marks WHERE conversation_id = ?", conversation))

    def keep_marks_of(self, memory: int) -> None:
        """Before a memory is forgotten, see that its messages in deleted conversations cannot be imported again.

        Once it has been moved, nothing says which space they were in.
        """
        self._db.rows(
            "INSERT OR IGNORE INTO import_marks SELECT s.id, import_mark, NULL, -1 FROM sources"
            " JOIN memories m ON m.id = memory_id JOIN spaces s"
            " ON s.id = m.space_id OR EXISTS (SELECT 1 FROM history WHERE memory_id = ?1 AND action = 'moved')"
            " WHERE m.id = ?1 AND message_id IS NULL AND import_mark IS NOT NULL",
            memory,
        )

    def outliving_marks(self, space_id: int) -> set[bytes]:
        """The marks of messages that had words forgotten, and whose conversation is gone."""
        return set(
            self._db.column(
                "SELECT digest FROM import_marks INDEXED BY import_marks_by_message WHERE message_id IS NULL"
                " AND space_id = ? AND conversation_id NOT IN (SELECT id FROM conversations)",
                space_id,
            )
        )

    def marked_memory(self, space_id: int, digest: bytes) -> int | None:
        """The memory that this digest led to: 0 if it is gone, and None if the digest is new."""
        memory: int | None = self._db.value(
            "SELECT coalesce(memory_id, 0) FROM memory_marks WHERE space_id = ? AND digest = ?", space_id, digest
        )
        return memory

    def mark_memory(self, space_id: int, digest: bytes, import_id: int | None, memory: int, *, added: bool) -> None:
        self._db.rows(
            "INSERT OR IGNORE INTO memory_marks VALUES (?, ?, ?, ?, ?)", space_id, digest, import_id, memory, added
        )

    def messages_of(self, import_id: int) -> dict[int, list[int]]:
        """By conversation, in order, with any replies that were given to them here."""
        found: dict[int, list[int]] = {}
        # Without the plus, SQLite would read the whole conversation for each message.
        for conversation, message in self._db.rows(
            f"SELECT conversation_id, id FROM {_MESSAGES} UNION SELECT r.conversation_id, r.id"
            f" FROM (SELECT conversation_id, id FROM {_MESSAGES}) g JOIN messages r"
            " ON r.conversation_id = g.conversation_id AND coalesce(r.reply_to, r.id) = +g.id ORDER BY 2",
            import_id,
        ):
            found.setdefault(conversation, []).append(message)
        return found

    def memories_of(self, import_id: int) -> list[int]:
        """Those that it suggested or added, but for any that the user has edited or moved since."""
        return self._db.column(
            f"SELECT id FROM (SELECT id FROM {_MEMORIES}) m WHERE NOT EXISTS (SELECT 1 FROM history h"
            " WHERE memory_id = m.id AND action IN ('edited', 'moved')"
            " AND at > (SELECT imported_at FROM imports WHERE id = ?1))",
            import_id,
        )

    def documents_of(self, import_id: int) -> list[int]:
        return self._db.column(
            f"SELECT DISTINCT document_id FROM memories WHERE id IN ({_COPIED}) AND document_id IS NOT NULL", import_id
        )

    def agenda_of(self, import_id: int) -> list[int]:
        """Its reminders, list items and lists, but for a list that has been added to since."""
        return self._db.column(
            f"SELECT id FROM reminders WHERE id IN ({_COPIED}) UNION ALL SELECT id FROM list_items"
            f" WHERE id IN ({_COPIED}) UNION ALL SELECT id FROM lists WHERE id IN ({_COPIED})"
            f" AND id NOT IN (SELECT list_id FROM list_items WHERE id NOT IN ({_COPIED}))",
            import_id,
        )

    def release(self, items: Iterable[int]) -> None:
        """Call before deleting these, so that they can be imported again. What was turned down stays marked."""
        ids = listed(items)
        self._db.rows(
            f"DELETE FROM memory_marks WHERE memory_id {IN_LIST} AND memory_id NOT IN (SELECT id FROM memories"
            " WHERE id = memory_id AND status = 'past' AND NOT by_user)",
            ids,
        )
        self._db.rows(
            f"DELETE FROM identities WHERE item_id {IN_LIST}"
            " AND NOT EXISTS (SELECT 1 FROM messages WHERE id = item_id AND instr(text, ?))",
            *(ids, BLANK),
        )

    def settle_conversation(self, conversation: int) -> None:
        """After some of its messages have gone."""
        self._db.rows(
            "UPDATE conversations SET updated_at = (SELECT max(said_at) FROM messages WHERE conversation_id = ?1)"
            " WHERE id = ?1",
            conversation,
        )

    def delete(self, import_id: int, documents: Iterable[int]) -> None:
        self._db.rows(
            f"DELETE FROM documents WHERE id {IN_LIST}"
            " AND NOT EXISTS (SELECT 1 FROM memories WHERE document_id = documents.id)",
            listed(documents),
        )
        self._db.rows("DELETE FROM memory_marks WHERE import_id = ? AND NOT added AND memory_id IS NOT NULL", import_id)
        self._db.rows("UPDATE identities SET import_id = NULL WHERE import_id = ?", import_id)
        self._db.rows("DELETE FROM imports WHERE id = ?", import_id)
