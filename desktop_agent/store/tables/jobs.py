"""The queue of background work.

A job is claimed by one process at a time, and leaves the queue in the transaction that stores its result. An
attempt is counted when it starts, so a job that takes the whole program down with it is set aside like any other.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.records import Message
from desktop_agent.store import process_owners
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.erasure_guard import ErasureGuard

LEARN = "learn"
"""Learn from one message."""
READ = "read"
"""Find out whether an older message is withheld, without learning from it again."""
REFLECT = "reflect"
"""Look back over a conversation that has gone quiet."""
COMPACT = "compact"
"""Fold the older turns of a long conversation into its summary."""
MOST_ATTEMPTS = 3
_DIED = "The program ended while it was working on this."


@dataclass(frozen=True)
class Job:
    guard: ErasureGuard
    """Made when the job was claimed. Its result is stored in this guard's transaction."""
    id: int
    kind: str
    message: int
    owner: str


class JobTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, kind: str, message: int, *, bulk: bool = False) -> None:
        """Bulk work waits for the rest."""
        self._insert(kind, message, 2 * bulk, self._newest_first(message) if bulk else 0.0)

    def add_for_conversation(self, kind: str, message: Message, due: datetime) -> None:
        """Queue work on a whole conversation, in place of any that was queued at an earlier message of it."""
        with self._db.transaction():
            self._db.rows(
                "DELETE FROM jobs WHERE kind = ? AND message_id IN (SELECT id FROM messages WHERE conversation_id = ?)",
                *(kind, message.conversation),
            )
            at = self._newest_first(message.id) if message.imported else due.timestamp()
            self._insert(kind, message.id, 2 * message.imported + 1, at)

    def _newest_first(self, message: int) -> float:
        """A time long past, and the more so the later that message's conversation began."""
        began = self._db.value(
            "SELECT said_at FROM messages WHERE conversation_id = (SELECT conversation_id FROM messages WHERE id = ?)"
            " ORDER BY coalesce(reply_to, id), id LIMIT 1",
            message,
        )
        return -max(float(began or 0), 0.0)

    def _insert(self, kind: str, message: int, priority: int, due: float) -> None:
        self._db.write(
            "INSERT OR IGNORE INTO jobs (kind, message_id, priority, due) VALUES (?, ?, ?, ?)",
            *(kind, message, priority, due),
        )

    def available(self, *, bulk: bool = True, by: datetime | None = None, only: str | None = None) -> bool:
        """`by` leaves out the jobs that are not due by then, and `only` those of any other kind."""
        self._free_abandoned()
        return self._next(bulk, by, only) is not None

    def next_due(self, only: str | None = None) -> float | None:
        due: float | None = self._db.value(
            "SELECT min(due) FROM jobs WHERE owner IS NULL AND attempts < ? AND kind = coalesce(?, kind)",
            MOST_ATTEMPTS,
            only,
        )
        return due

    def unfinished_among(self, kind: str, messages: Iterable[int]) -> list[int]:
        return self._db.column(
            f"SELECT message_id FROM jobs WHERE kind = ? AND message_id {IN_LIST}", kind, listed(messages)
        )

    def claim(self, *, bulk: bool = True, by: datetime | None = None, only: str | None = None) -> Job | None:
        with self._db.transaction():
            self._free_abandoned()
            rows = self._db.rows(
                "UPDATE jobs SET owner = ?, attempts = attempts + 1 WHERE id = ? RETURNING id, kind, message_id, owner",
                *(process_owners.this_process(), self._next(bulk, by, only)),
            )
        return Job(ErasureGuard(self._db), *rows[0]) if rows else None

    def finish(self, job: Job) -> bool:
        """Call inside the transaction that stores the result. False if the job is no longer ours to finish."""
        return bool(self._db.rows("DELETE FROM jobs WHERE id = ? AND owner = ? RETURNING id", job.id, job.owner))

    def put_back(self, job: Job) -> None:
        """Return a job that was interrupted through no fault of its own."""
        self._db.rows(
            "UPDATE jobs SET owner = NULL, attempts = attempts - 1 WHERE id = ? AND owner = ?", job.id, job.owner
        )

    def fail(self, job: Job, reason: str) -> None:
        self._db.rows("UPDATE jobs SET owner = NULL, failure = ? WHERE id = ? AND owner = ?", reason, job.id, job.owner)

    def count_waiting(self, kind: str) -> int:
        self._free_abandoned()
        return int(
            self._db.value(
                "SELECT count(*) FROM jobs WHERE kind = ? AND (attempts < ? OR owner IS NOT NULL)", kind, MOST_ATTEMPTS
            )
        )

    def set_aside(self) -> list[str]:
        """Why each job that used up its attempts last failed."""
        return self._db.column("SELECT failure FROM jobs WHERE attempts >= ? AND owner IS NULL", MOST_ATTEMPTS)

    def retry_set_aside(self) -> None:
        self._db.rows("UPDATE jobs SET attempts = 0 WHERE attempts >= ? AND owner IS NULL", MOST_ATTEMPTS)

    def _next(self, bulk: bool, by: datetime | None, only: str | None) -> int | None:
        job: int | None = self._db.value(
            "SELECT id FROM jobs WHERE owner IS NULL AND attempts < ? AND priority <= ? AND due <= ?"
            " AND kind = coalesce(?, kind) ORDER BY priority, due, id LIMIT 1",
            *(MOST_ATTEMPTS, 3 if bulk else 1, by.timestamp() if by else math.inf, only),
        )
        return job

    def _free_abandoned(self) -> None:
        for owner in self._db.column("SELECT DISTINCT owner FROM jobs WHERE owner IS NOT NULL"):
            if not process_owners.is_running(owner):
                self._db.rows("UPDATE jobs SET owner = NULL, failure = ? WHERE owner = ?", _DIED, owner)
