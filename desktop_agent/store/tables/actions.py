"""The record of what each message's orders did. It points at memories, and does not copy them."""

from collections.abc import Iterable, Sequence

from desktop_agent.records import Action
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.tables.memories import MemoryTable


class ActionTable:
    def __init__(self, db: Database, memories: MemoryTable) -> None:
        self._db = db
        self._memories = memories

    def record(self, message: int, actions: Sequence[Action]) -> None:
        """In place of those of an earlier try at answering it."""
        if not actions and not self._db.value("SELECT 1 FROM actions WHERE message_id = ?", message):
            return
        with self._db.transaction():
            self._db.rows("DELETE FROM actions WHERE message_id = ?", message)
            for action in actions:
                row = self._db.value(
                    "INSERT INTO actions (message_id, tool, query) SELECT id, ?, ? FROM messages WHERE id = ?"
                    " RETURNING id",
                    *(action.tool, action.query, message),
                )
                self._db.rows(
                    f"INSERT INTO action_memories SELECT ?1, id FROM memories WHERE ?1 AND id {IN_LIST}",
                    *(row, listed(memory.id for memory in action.memories)),
                )

    def in_conversation(self, conversation: int) -> list[Action]:
        return [
            Action(message, tool, query, self._memories.several(self._touched(action)))
            for action, message, tool, query in self._db.rows(
                "SELECT a.id, message_id, tool, query FROM actions a JOIN messages g ON g.id = message_id"
                " WHERE conversation_id = ? ORDER BY a.id",
                conversation,
            )
        ]

    def messages_touching(self, memory: int) -> list[int]:
        return self._db.column(
            "SELECT message_id FROM actions JOIN action_memories ON action_id = id WHERE memory_id = ?", memory
        )

    def blank_queries(self, messages: Iterable[int]) -> None:
        self._db.rows(f"UPDATE actions SET query = '' WHERE message_id {IN_LIST}", listed(messages))

    def _touched(self, action: int) -> list[int]:
        """A memory that has moved to another space is left out."""
        return self._db.column(
            "SELECT m.id FROM actions a JOIN action_memories ON action_id = a.id JOIN memories m ON m.id = memory_id"
            " JOIN messages g ON g.id = message_id JOIN conversations c ON c.id = g.conversation_id"
            " WHERE a.id = ? AND m.space_id = c.space_id",
            action,
        )
