"""What each message taught, and the writes that take it back."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.tables.memories import THEME

_MERGED = "(SELECT action FROM history WHERE memory_id = old.id ORDER BY id DESC LIMIT 1) IS 'merged'"


@dataclass(frozen=True)
class Doubt:
    """An earlier memory that a new one may contradict, and the open question about the two."""

    question: int
    memory: int
    text: str


@dataclass(frozen=True)
class Learned:
    """A current memory that was first learned from a message."""

    message: int
    memory: int
    kind: str
    text: str
    replaced: str | None
    """The text of whatever it took the place of."""
    doubts: tuple[Doubt, ...] = ()


class Teaching:
    def __init__(self, db: Database) -> None:
        self._db = db

    def in_conversation(self, conversation: int) -> list[Learned]:
        """A memory that the user has since edited or confirmed is their own, and is left out."""
        rows = self._db.rows(
            "SELECT g.id, m.id, m.kind, m.text, (SELECT group_concat(text, ' ' ORDER BY said_at DESC)"
            f" FROM memories old WHERE replaced_by = m.id AND old.space_id = m.space_id AND NOT {_MERGED})"
            " FROM conversations c JOIN messages g ON g.conversation_id = c.id"
            " CROSS JOIN sources s ON s.message_id = g.id CROSS JOIN memories m ON m.id = s.memory_id"
            " WHERE c.id = ? AND m.space_id = c.space_id AND m.status = 'current' AND NOT m.by_user"
            " AND m.kind != 'episode' AND m.attribute != ?"
            " AND s.id = (SELECT min(id) FROM sources WHERE memory_id = m.id) ORDER BY m.id",
            *(conversation, THEME),
        )
        doubts = defaultdict(list)
        for memory, *doubt in self._db.rows(
            "SELECT m.id, q.id, old.id, old.text FROM questions q JOIN memories old ON old.id = older_id"
            f" JOIN memories m ON m.id = newer_id WHERE m.id {IN_LIST} AND old.space_id = m.space_id"
            " AND old.status = 'current' ORDER BY q.id",
            listed(row[1] for row in rows),
        ):
            doubts[memory].append(Doubt(*doubt))
        return [
            Learned(message, memory, kind, text, replaced, tuple(doubts[memory]))
            for message, memory, kind, text, replaced in rows
        ]

    def quoting(self, messages: Iterable[int]) -> list[int]:
        """The memories that have a source among these messages, in whatever space they now are."""
        return self._db.column(f"SELECT DISTINCT memory_id FROM sources WHERE message_id {IN_LIST}", listed(messages))

    def closed_by(self, memory: int, *, merged: bool) -> list[int]:
        """The past memories that this one replaced, or else those that were merged into it. Oldest first."""
        return self._db.column(
            f"SELECT id FROM memories old WHERE replaced_by = ?1 AND status = 'past' AND ({_MERGED}) = ?2"
            " AND space_id = (SELECT space_id FROM memories WHERE id = ?1) ORDER BY said_at, id",
            *(memory, merged),
        )

    def hand_over(self, memory: int, successor: int) -> None:
        """Let what replaced a memory replace those that it had replaced, from the time that it did so."""
        self._db.rows(
            "UPDATE memories SET replaced_by = ?2, ended_at = (SELECT ended_at FROM memories WHERE id = ?1)"
            " WHERE replaced_by = ?1 AND id != ?2",
            *(memory, successor),
        )

    def follow_with(self, memory: int, successor: int) -> None:
        self._db.rows("UPDATE memories SET replaced_by = ? WHERE id = ?", successor, memory)

    def reinstate(self, memory: int, now: datetime) -> None:
        """Make a memory current as it was before: unlike one that the user restores, learning may replace it."""
        self._db.rows(
            "UPDATE memories SET status = 'current', ended_at = NULL, replaced_by = NULL WHERE id = ?", memory
        )
        self._db.rows(
            "INSERT INTO history (memory_id, at, action, text) SELECT id, ?, 'reinstated', text FROM memories"
            " WHERE id = ?",
            *(now.timestamp(), memory),
        )

    def drop_sources(self, memory: int, messages: Iterable[int]) -> None:
        """A learned memory is then as recent as the last time that it is still known to have been said."""
        self._db.rows(f"DELETE FROM sources WHERE memory_id = ? AND message_id {IN_LIST}", memory, listed(messages))
        self._db.rows(
            "UPDATE memories SET said_at = latest.said_at, utc_offset = latest.utc_offset FROM (SELECT said_at,"
            " utc_offset FROM sources JOIN messages g ON g.id = message_id WHERE memory_id = ?1"
            " ORDER BY said_at DESC LIMIT 1) AS latest WHERE id = ?1 AND NOT by_user",
            memory,
        )

    def mark_undone(self, message: int, start: int, length: int) -> None:
        self._db.rows("INSERT OR IGNORE INTO undone VALUES (?, ?, ?)", message, start, length)

    def undone_in(self, message: int) -> list[tuple[int, int]]:
        """The start and length of each span of a message that is not to be learned from again."""
        return self._db.rows("SELECT start, length FROM undone WHERE message_id = ?", message)
