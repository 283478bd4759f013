"""What was typed but not sent. A draft with no conversation is the start of a new one."""

from desktop_agent.store.connection import Database


class DraftTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def in_space(self, space_id: int) -> dict[int | None, str]:
        return dict(self._db.rows("SELECT conversation_id, text FROM drafts WHERE space_id = ?", space_id))

    def put(self, space_id: int, conversation: int | None, text: str) -> None:
        """A blank draft is not kept, nor is one whose conversation or space is not in this file."""
        with self._db.transaction():
            self._db.rows("DELETE FROM drafts WHERE space_id = ? AND conversation_id IS ?", space_id, conversation)
            if text.strip():
                self._db.rows(
                    "INSERT INTO drafts (space_id, conversation_id, text) SELECT id, ?2, ?3 FROM spaces WHERE id = ?1"
                    " AND (?2 IS NULL OR EXISTS (SELECT 1 FROM conversations WHERE id = ?2 AND space_id = ?1))",
                    *(space_id, conversation, text),
                )
