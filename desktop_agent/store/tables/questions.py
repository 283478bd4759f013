"""Pairs of memories that may contradict each other. A question stands only while both are current."""

from desktop_agent.records import Question
from desktop_agent.store.connection import Database
from desktop_agent.store.tables.memories import MemoryTable


class QuestionTable:
    def __init__(self, db: Database, memories: MemoryTable) -> None:
        self._db = db
        self._memories = memories

    def add(self, older: int, newer: int) -> None:
        self._db.rows("INSERT OR IGNORE INTO questions (older_id, newer_id) VALUES (?, ?)", older, newer)

    def open(self, space_id: int) -> list[Question]:
        rows = self._db.rows(
            "SELECT q.id, a.id, b.id FROM questions q CROSS JOIN memories a ON a.id = older_id"
            " CROSS JOIN memories b ON b.id = newer_id"
            " WHERE a.space_id = ?1 AND b.space_id = ?1 AND a.status = 'current' AND b.status = 'current'"
            " ORDER BY q.id",
            space_id,
        )
        held = {memory.id: memory for memory in self._memories.several(one for row in rows for one in row[1:])}
        return [Question(question, held[a], held[b]) for question, a, b in rows if a in held and b in held]

    def delete(self, question: int) -> None:
        self._db.rows("DELETE FROM questions WHERE id = ?", question)
