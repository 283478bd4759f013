"""Memories, the words they came from, and their history.

A memory that is moved keeps its links to messages of its old space, so that those words are not recalled there and
can still be forgotten. Whatever is shown must follow a link only within one space.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from desktop_agent.records import Memory, MemoryStatus
from desktop_agent.store.columns import IN_LIST, listed, time_columns, to_time
from desktop_agent.store.connection import Database
from desktop_agent.store.search.index import Index
from desktop_agent.store.tables.memory_rows import select

THEME = "theme"
"""The attribute of a memory that was distilled from several episodes."""
LEARNER = 2
"""The version of learning. A memory from before it can be tidied."""
SUCCESSOR = "memories n ON n.id = m.replaced_by AND n.space_id = m.space_id"
"""To join: what took the place of the memory `m`, unless one of the two has been moved."""
ADD_SOURCE = (
    "INSERT OR IGNORE INTO sources (memory_id, message_id, quote, import_mark)"
    " VALUES (?1, ?2, ?3, (SELECT digest FROM import_marks WHERE message_id = ?2))"
)
ENDING = (
    "(SELECT action FROM history WHERE memory_id = m.id AND action NOT IN ('edited', 'moved') ORDER BY id DESC LIMIT 1)"
)
"""How the past memory `m` came to an end."""


@dataclass(frozen=True)
class NewMemory:
    """A memory that is not stored yet."""

    kind: str
    text: str
    said_at: datetime
    subject: str = ""
    attribute: str = ""
    essential: int = 0
    event_date: date | None = None
    by_user: bool = False
    cue: str = ""
    expires_at: datetime | None = None
    conversation: int | None = None
    status: MemoryStatus = "current"
    origin: str = ""
    document: int | None = None
    page: int | None = None
    part: str | None = None
    cells: str | None = None
    guessed_kind: bool = False
    """Filing may then choose another."""


class MemoryTable:
    def __init__(self, db: Database, index: Index) -> None:
        self._db = db
        self._index = index

    def get(self, memory: int) -> Memory | None:
        return next(iter(self.several([memory])), None)

    def several(self, ids: Iterable[int]) -> list[Memory]:
        return select(self._db, f"id {IN_LIST}", listed(ids))

    def in_space(self, space_id: int, statuses: Iterable[MemoryStatus], limit: int = -1) -> list[Memory]:
        """Oldest first; with a limit, the latest ones. Passages of documents are left out."""
        return select(
            self._db,
            f"id IN (SELECT id FROM memories WHERE space_id = ? AND status {IN_LIST} AND document_id IS NULL"
            " ORDER BY id DESC LIMIT ?)",
            *(space_id, listed(statuses), limit),
        )

    def of_kind(self, space_id: int, kind: str, limit: int) -> list[Memory]:
        """The latest current ones, oldest first."""
        return select(
            self._db,
            "id IN (SELECT id FROM memories WHERE space_id = ? AND kind = ? AND status = 'current'"
            " ORDER BY id DESC LIMIT ?)",
            *(space_id, kind, limit),
        )

    def essential(self, space_id: int, pinned_rank: float) -> list[Memory]:
        """The current memories with a claim to the profile: strongest first, then newest."""
        return select(
            self._db,
            "space_id = ? AND (essential > 0 OR pinned) AND status = 'current'",
            *(space_id, pinned_rank),
            order="max(essential, pinned * ?) DESC, id DESC",
        )

    def in_slot(self, space_id: int, subject: str, attribute: str, limit: int = 50) -> list[Memory]:
        """The latest memories, of any status, that give this attribute."""
        return select(
            self._db,
            "id IN (SELECT id FROM memories WHERE space_id = ? AND subject = ? AND attribute = ?"
            " ORDER BY status = 'current' DESC, id DESC LIMIT ?)",
            *(space_id, subject, attribute, limit),
        )

    def episodes_of(self, conversation: int) -> list[Memory]:
        return select(self._db, "conversation_id = ?", conversation)

    def successor(self, memory: int) -> int | None:
        """The memory that replaced this one, unless the two were merged as saying the same."""
        successor: int | None = self._db.value(
            f"SELECT n.id FROM memories m JOIN {SUCCESSOR} WHERE m.id = ? AND {ENDING} IS NOT 'merged'", memory
        )
        return successor

    def settled_after(self, memory: int, message: int) -> bool:
        """Whether the user edited or retired a memory after that message was stored."""
        return bool(self._db.value("SELECT settled >= ? FROM memories WHERE id = ?", message, memory))

    def learned_in(self, conversation: int) -> list[Memory]:
        return select(
            self._db,
            "id IN (SELECT memory_id FROM sources JOIN messages g ON g.id = message_id WHERE conversation_id = ?1)"
            " AND +space_id = (SELECT space_id FROM conversations WHERE id = ?1)",
            conversation,
        )

    def quotes_of(self, messages: Iterable[int], *, stated: bool = True) -> dict[int, list[tuple[int, str]]]:
        """For each message, the memories that quote it, and their quotes. `stated` leaves out summaries."""
        quotes = defaultdict(list)
        for message, memory, quote in self._db.rows(
            "SELECT message_id, memory_id, quote FROM sources JOIN memories m ON m.id = memory_id"
            f" WHERE message_id {IN_LIST} AND NOT (? AND (kind = 'episode' OR attribute = ?))",
            *(listed(messages), stated, THEME),
        ):
            quotes[message].append((memory, quote))
        return quotes

    def wordings(self, memory: int) -> list[str]:
        """Every text that a memory has had."""
        return self._db.column("SELECT DISTINCT text FROM history WHERE memory_id = ? ORDER BY id", memory)

    def add(self, space_id: int, draft: NewMemory, now: datetime) -> int:
        with self._db.transaction():
            memory = self._db.next_id()
            self._db.rows(
                "INSERT INTO memories (id, space_id, status, kind, text, subject, attribute, essential, by_user, cue,"
                " conversation_id, expires_at, event_date, said_at, utc_offset, origin, document_id, page, part, cells,"
                f" filing, learner) VALUES ({', '.join('?' * 22)})",
                *(memory, space_id, draft.status, draft.kind, draft.text, draft.subject, draft.attribute),
                *(draft.essential, draft.by_user, draft.cue, draft.conversation),
                *(draft.expires_at and draft.expires_at.timestamp(), _day(draft.event_date)),
                *(*time_columns(draft.said_at), draft.origin, draft.document, draft.page, draft.part, draft.cells),
                *("done" if draft.attribute else "kind" if draft.guessed_kind else None, LEARNER),
            )
            self._index.put_memory(memory, space_id, draft.text, draft.cue)
            if not draft.document:
                self._log(memory, "typed" if draft.by_user else "learned", now)
        return memory

    def add_source(self, memory: int, message: int | None, quote: str, said_at: datetime) -> None:
        """A memory is as recent as the last time it was said."""
        with self._db.transaction():
            self._db.rows(ADD_SOURCE, memory, message, quote)
            self._db.rows(
                "UPDATE memories SET said_at = ?1, utc_offset = ?2 WHERE id = ?3 AND said_at < ?1",
                *(*time_columns(said_at), memory),
            )

    def rewrite(self, memory: int, draft: NewMemory) -> None:
        with self._db.transaction():
            space_id = self._db.value(
                "UPDATE memories SET text = ?, subject = ?, attribute = ?, essential = ?, by_user = ?, cue = ?,"
                " event_date = ?, said_at = ?, utc_offset = ?, filing = nullif(filing, 'done')"
                " WHERE id = ? RETURNING space_id",
                *(draft.text, draft.subject, draft.attribute, draft.essential, draft.by_user, draft.cue),
                *(_day(draft.event_date), *time_columns(draft.said_at), memory),
            )
            self._index.put_memory(memory, space_id, draft.text, draft.cue)
            self._settle(memory)
            self._log(memory, "edited", draft.said_at)

    def reword(self, memory: int, text: str) -> None:
        """Put a learned memory more clearly. One that the user has made their own is left alone."""
        with self._db.transaction():
            for space_id, cue in self._db.rows(
                "UPDATE memories SET text = ? WHERE id = ? AND NOT by_user RETURNING space_id, cue", text, memory
            ):
                self._index.put_memory(memory, space_id, text, cue)
                self._db.rows("UPDATE history SET text = ? WHERE memory_id = ? AND action = 'learned'", text, memory)

    def unfiled(self, limit: int, *, bulk: bool) -> list[Memory]:
        """The latest, in any space. Without `bulk`, only those that the user typed here."""
        return select(
            self._db,
            "id IN (SELECT id FROM memories INDEXED BY memories_unfiled WHERE filing IS NOT 'done'"
            f" AND kind IN ('fact', 'preference', 'decision') AND status != 'past' AND attribute != '{THEME}'"
            " AND (? OR (by_user AND origin = '' AND learner)) ORDER BY id DESC LIMIT ?)",
            *(bulk, limit),
        )

    def file(self, memory: Memory, kind: str, subject: str, attribute: str, essential: int) -> None:
        """Unless its text has changed since it was read. A kind that somebody chose stays."""
        self._db.write(
            "UPDATE memories SET kind = iif(filing = 'kind', ?, kind), subject = ?, attribute = ?, essential = ?,"
            " filing = 'done' WHERE id = ? AND text = ?",
            *(kind, subject, attribute, essential, memory.id, memory.text),
        )

    def untidied(self, space_id: int) -> list[int]:
        """What an earlier release learned, and the user has not made their own. Newest first."""
        return self._db.column(
            "SELECT id FROM memories m WHERE space_id = ? AND status = 'current' AND learner IS NULL AND NOT by_user"
            f" AND NOT pinned AND kind IN ('fact', 'preference', 'decision', 'episode') AND attribute != '{THEME}'"
            " AND EXISTS (SELECT 1 FROM sources WHERE memory_id = m.id AND message_id) ORDER BY id DESC",
            space_id,
        )

    def mark_tidied(self, ids: Iterable[int]) -> None:
        self._db.write(f"UPDATE memories SET learner = ? WHERE id {IN_LIST}", LEARNER, listed(ids))

    def tidy(self, memory: int, draft: NewMemory, now: datetime) -> None:
        """Put it more clearly. It keeps its dates and sources, and its history keeps the old wording."""
        with self._db.transaction():
            space_id = self._db.value(
                "UPDATE memories SET text = ?, event_date = ?, filing = NULL WHERE id = ? RETURNING space_id",
                *(draft.text, _day(draft.event_date), memory),
            )
            self._index.put_memory(memory, space_id, draft.text, "")
            self._log(memory, "tidied", now)

    def close(
        self, memory: int, ended_at: datetime, replaced_by: int | None, now: datetime, why: str = "replaced"
    ) -> None:
        """Make a memory past."""
        with self._db.transaction():
            self._db.rows(
                "UPDATE memories SET status = 'past', ended_at = ?, replaced_by = ? WHERE id = ?",
                *(ended_at.timestamp(), replaced_by, memory),
            )
            self._log(memory, why, now)

    def retire(self, memory: int, now: datetime, replaced_by: int | None = None) -> None:
        with self._db.transaction():
            self.close(memory, now, replaced_by, now, "retired")
            self._settle(memory)

    def restore(self, memory: int, now: datetime, expires_at: datetime | None) -> None:
        """Make a memory current on the user's word, as of now."""
        with self._db.transaction():
            self._db.rows(
                "UPDATE memories SET status = 'current', ended_at = NULL, replaced_by = NULL, by_user = 1,"
                " expires_at = ?, said_at = ?, utc_offset = ? WHERE id = ?",
                *(expires_at and expires_at.timestamp(), *time_columns(now), memory),
            )
            self._log(memory, "confirmed", now)

    def pin(self, memory: int, pinned: bool) -> None:
        self._db.write("UPDATE memories SET pinned = ? WHERE id = ?", pinned, memory)

    def move(self, memory: Memory, space_id: int, now: datetime) -> None:
        with self._db.transaction():
            self._db.rows("UPDATE memories SET space_id = ? WHERE id = ?", space_id, memory.id)
            self._index.put_memory(memory.id, space_id, memory.text, memory.cue)
            self._log(memory.id, "moved", now)

    def lapse(self, now: datetime) -> bool:
        """Make past the notes whose time is up, in every space. False if there were none."""
        due = self._db.rows(
            "SELECT id, expires_at FROM memories WHERE expires_at <= ? AND status = 'current'", now.timestamp()
        )
        for memory, expires_at in due:
            self.close(memory, to_time(expires_at), None, now, "lapsed")
        return bool(due)

    def next_expiry(self) -> float | None:
        at: float | None = self._db.value(
            "SELECT min(expires_at) FROM memories WHERE expires_at IS NOT NULL AND status = 'current'"
        )
        return at

    def _settle(self, memory: int) -> None:
        self._db.rows(
            "UPDATE memories SET settled = (SELECT value FROM meta WHERE key = 'last_id') WHERE id = ?", memory
        )

    def delete(self, memory: int) -> None:
        self._db.write("DELETE FROM memories WHERE id = ?", memory)

    def _log(self, memory: int, action: str, at: datetime) -> None:
        self._db.rows(
            "INSERT INTO history (memory_id, at, action, text) SELECT id, ?, ?, text FROM memories WHERE id = ?",
            *(at.timestamp(), action, memory),
        )


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None
