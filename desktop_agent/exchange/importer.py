"""Add a transcript to a space, leaving out whatever an earlier import already brought."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import islice

from desktop_agent.exchange.transcript import Line, Transcript
from desktop_agent.memory.titles import title_from
from desktop_agent.records import ImportReport
from desktop_agent.store import Store
from desktop_agent.store.jobs import LEARN, REFLECT

BATCH = 500
"""Messages to a transaction, so that other writers get their turn. An interrupted import can simply be repeated."""


def _instant(time: datetime | None) -> str | None:
    """A time with no offset must give the same mark in whatever zone it is imported."""
    return (time.astimezone(UTC) if time.tzinfo else time).isoformat() if time else None


def _local(time: datetime | None) -> datetime | None:
    return time and (time if time.tzinfo else time.astimezone())


def _digests(conversation: str, lines: Sequence[Line]) -> Iterator[bytes]:
    """A mark for each line that stays the same when the file is saved again or extended, and holds no text."""
    seen: Counter[str] = Counter()
    digest = b""
    for line in lines:
        # With neither a time nor an id, only its place tells one "Thanks!" from another file's.
        place = "" if line.time or line.id else digest.hex()
        key = json.dumps([conversation, line.role, line.id, _instant(line.time), place, line.text])
        seen[key] += 1
        yield (digest := hashlib.blake2b(f"{seen[key]}{key}".encode(), digest_size=16).digest())


class _Import:
    def __init__(self, store: Store, space_id: int, now: datetime) -> None:
        self._store = store
        self._space_id = space_id
        self._now = now
        self._id: int | None = None
        self.conversations = 0
        self.messages = 0

    def _marks(self, key: str, lines: Sequence[Line]) -> list[bytes]:
        """Two files can each have a "c1" that opens with "Hi". One that goes its own way is a new conversation."""
        imports = self._store.imports
        while True:
            marks = list(_digests(key, lines))
            stored = imports.conversation_of(self._space_id, marks[0])
            if not stored or lines[0].time or lines[0].id:
                return marks
            new = next((i for i, mark in enumerate(marks) if not imports.conversation_of(self._space_id, mark)), None)
            if new is None or imports.count_marks(stored) <= new:
                return marks
            key += marks[new].hex()

    def add(self, key: str, lines: Sequence[Line]) -> None:
        store = self._store
        conversation, asked = None, None
        first_time = _local(next((line.time for line in lines if line.time), None))
        said_at = first_time or self._now
        marked = zip(lines, self._marks(key, lines), strict=True)
        while batch := list(islice(marked, BATCH)):
            with store.transaction():
                message = None
                for line, digest in batch:
                    said_at = _local(line.time) or said_at
                    if earlier := store.imports.conversation_of(self._space_id, digest):
                        conversation, asked = earlier if store.conversations.get(earlier) else conversation, None
                        continue
                    if not (conversation and store.conversations.get(conversation)):
                        conversation, asked = (
                            store.conversations.create(self._space_id, title_from(line.text), said_at),
                            None,
                        )
                        self.conversations += 1
                    self._id = self._id or store.imports.begin(self._space_id, self._now)
                    message = store.messages.add(
                        *(conversation, line.role, line.text, said_at),
                        name=line.name,
                        source_id=line.id,
                        import_id=self._id,
                        undated=not first_time,
                        reply_to=asked if line.role == "assistant" else None,
                    )
                    store.imports.mark(digest, message)
                    self.messages += 1
                    asked = message.id if line.role == "user" else None
                    if asked:
                        store.jobs.add(LEARN, asked, bulk=True)
                if message:
                    store.jobs.add_for_conversation(REFLECT, message, self._now)


def add_transcript(store: Store, space_id: int, transcript: Transcript, now: datetime) -> ImportReport:
    run = _Import(store, space_id, now)
    for key, lines in transcript.conversations.items():
        run.add(key, lines)
    return ImportReport(run.conversations, run.messages, transcript.skipped)
