"""Offer another program's memories, each only once, whatever the user then does with it."""

from functools import cached_property

from desktop_agent.language import secrets
from desktop_agent.memory.profile import essential
from desktop_agent.records import MemoryStatus
from desktop_agent.store.tables.memories import NewMemory
from desktop_agent.text import MOST_MEMORY, storable
from desktop_agent.transfer import times
from desktop_agent.transfer.import_run import Run, digest
from desktop_agent.transfer.parsed import Cause, Suggestion

TOO_LONG = Cause(
    f"memory longer than the limit of {MOST_MEMORY:,} characters.",
    f"memories longer than the limit of {MOST_MEMORY:,} characters.",
)
MOST_SUGGESTIONS = 5_000
_TOO_MANY = Cause(
    f"memory beyond the limit of {MOST_SUGGESTIONS:,} at a time. Import the file again for it.",
    f"memories beyond the limit of {MOST_SUGGESTIONS:,} at a time. Import the file again for them.",
)
_SECRET = Cause("memory that holds a password or another secret.", "memories that hold a password or another secret.")


def mark_of(text: str) -> bytes:
    return digest(" ".join(text.casefold().split()).rstrip("."))


def held_by_mark(run: Run, *statuses: MemoryStatus) -> dict[bytes, int]:
    return {mark_of(one.text): one.id for one in run.store.memories.in_space(run.space_id, statuses)}


def note_known(run: Run, memory: int, *marks: bytes) -> None:
    """It is marked like one that was imported, so that it stays out if the memory is later changed or forgotten."""
    run.counts["known"] += 1
    for mark in marks if memory and not run.trial and run.store.memories.get(memory) else ():
        run.store.imports.mark_memory(run.space_id, mark, None, memory, added=False)


class Suggester:
    def __init__(self, run: Run) -> None:
        self._run = run

    @cached_property
    def _held(self) -> dict[bytes, int]:
        return held_by_mark(self._run, "current", "past", "suggested")

    def offer(self, suggestion: Suggestion) -> None:
        run, text = self._run, storable(suggestion.text).strip()
        if not text:
            return
        if (mark := mark_of(text)) in self._held or run.store.imports.marked_memory(run.space_id, mark) is not None:
            note_known(run, self._held.get(mark, 0), mark)
        elif len(text) > MOST_MEMORY:
            run.skipped.count(TOO_LONG)
        elif run.counts["suggestions"] >= MOST_SUGGESTIONS:
            run.skipped.count(_TOO_MANY)
        elif secrets.has_secret(text):
            run.skipped.count(_SECRET)
        else:
            self._held[mark] = 0
            run.counts["suggestions"] += 1
            if not run.trial:
                self._add(text, suggestion, mark)

    def _add(self, text: str, suggestion: Suggestion, mark: bytes) -> None:
        run = self._run
        draft = NewMemory(
            *("fact", text, times.local(suggestion.time or run.now)),
            essential=essential(text),
            status="suggested",
            origin=suggestion.origin,
            guessed_kind=True,
        )
        memory = run.store.memories.add(run.space_id, draft, run.now)
        run.store.imports.mark_memory(run.space_id, mark, run.record(), memory, added=True)
