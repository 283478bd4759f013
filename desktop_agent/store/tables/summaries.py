"""The rolling summary that stands in for a conversation's older turns."""

from desktop_agent.records import Summary
from desktop_agent.store.connection import Database

_SELECT = "SELECT conversation_id, through, text, corrected FROM summaries"


class SummaryTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get(self, conversation: int) -> Summary | None:
        return next(
            (Summary(*row) for row in self._db.rows(f"{_SELECT} WHERE conversation_id = ?", conversation)), None
        )

    def in_space(self, space_id: int) -> list[Summary]:
        rows = self._db.rows(f"{_SELECT} JOIN conversations c ON c.id = conversation_id WHERE space_id = ?", space_id)
        return [Summary(*row) for row in rows]

    def put(self, summary: Summary) -> None:
        self._db.write(
            "INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)",
            *(summary.conversation, summary.through, summary.text, summary.corrected),
        )

    def reduce_to_own(self, conversation: int) -> None:
        """The model's lines can be written again. The user's own cannot, so they stay."""
        summary = self.get(conversation)
        if summary and (own := summary.corrected):
            self.put(Summary(conversation, 0, own, own))
        else:
            self.delete(conversation)

    def delete(self, conversation: int) -> None:
        self._db.write("DELETE FROM summaries WHERE conversation_id = ?", conversation)
