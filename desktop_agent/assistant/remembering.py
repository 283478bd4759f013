"""Listing and changing memories."""

from dataclasses import replace
from datetime import timedelta

from desktop_agent.assistant.core import Core
from desktop_agent.chat.tools import KINDS as TYPED_KINDS
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.memory import editing, notes
from desktop_agent.records import (
    Change,
    Memory,
    MemoryStatus,
    Question,
)
from desktop_agent.text import MOST_MEMORY, checked, checked_name


def _origin(name: str) -> str:
    return "" if name == "" else checked_name(name, "A program's name")


class Remembering(Core):
    def memories(self, past: bool = False) -> list[Memory]:
        """Oldest first."""
        statuses: list[MemoryStatus] = ["current", "past"] if past else ["current"]
        return self._current(lambda: self._store.memories.in_space(self._space_id, statuses))

    def suggestions(self) -> list[Memory]:
        """Memories that wait for the user: `restore` accepts one, and `retire` turns it down."""
        return self._store.memories.in_space(self._space_id, ["suggested"])

    def learned_in(self, conversation: int) -> list[Memory]:
        """The memories, of any status, that have a source in this conversation."""
        return self._current(lambda: self._store.memories.learned_in(self._conversation(conversation)))

    def remember(self, text: str, kind: str | None = None, origin: str = "") -> Memory:
        """Store a memory as typed: never masked, merged, or made to replace another. `origin` names its program."""
        if kind is not None and kind not in TYPED_KINDS:
            raise InvalidInputError(f"A memory's kind is one of {', '.join(TYPED_KINDS)}, not {kind!r}.")
        text = checked(text, "A memory", MOST_MEMORY)
        return self._changed(editing.remember(self._store, self._space_id, text, self._clock(), kind, _origin(origin)))

    def edit(self, memory_id: int, text: str) -> Memory:
        text = checked(text, "A memory", MOST_MEMORY)
        with self._store.transaction():
            editing.edit(self._store, self._memory(memory_id), text, self._clock())
        return self._changed(memory_id)

    def retire(self, memory_id: int) -> Memory:
        """Mark a memory as no longer true. Unlike forgetting, this keeps it, and `restore` undoes it."""
        with self._store.transaction():
            if (memory := self._memory(memory_id)).status != "past":
                self._store.memories.retire(memory.id, self._clock())
        return self._changed(memory_id)

    def restore(self, memory_id: int) -> Memory:
        """Say that a memory is true now: bring back a past one, accept a suggestion, or confirm a stale one."""
        with self._store.transaction():
            editing.restore(self._store, self._memory(memory_id), self._clock())
        return self._changed(memory_id)

    def pin(self, memory_id: int, pinned: bool = True) -> Memory:
        """Keep a memory in the profile, as far as there is room."""
        self._store.memories.pin(self._memory(memory_id).id, pinned)
        return self._changed(memory_id)

    def questions(self) -> list[Question]:
        return self._store.questions.open(self._space_id)

    def settle(self, question_id: int, keep: int | None = None) -> None:
        """Answer a question: the memory to `keep` stays and the other is retired. With None, both are true."""
        with self._store.transaction():
            if not (question := next((one for one in self.questions() if one.id == question_id), None)):
                raise NotFoundError(f"There is no open question {question_id} in this space.")
            pair = {question.older.id: question.newer.id, question.newer.id: question.older.id}
            if keep is not None and keep not in pair:
                raise InvalidInputError(f"That question is about memories {' and '.join(map(str, pair))}, not {keep}.")
            if keep is not None:
                self._store.memories.retire(pair[keep], self._clock())
            self._store.questions.delete(question.id)
        self._announce(Change("memories"))

    def write_note(self, key: str, value: str, hours: float = 24, origin: str = "") -> Memory:
        """Keep something for a while, in place of any note with that key."""
        if not isinstance(hours, (int, float)) or not 0 < hours <= 24 * 366:
            raise InvalidInputError(f"A note lasts for more than 0 hours and at most a year, not {hours!r} hours.")
        key, value, now = checked_name(key, "A note's key"), checked(value, "A note", MOST_MEMORY), self._clock()
        note = notes.draft(key, f"{key}: {value}", now, now + timedelta(hours=hours), by_user=True)
        return self._changed(notes.write(self._store, self._space_id, replace(note, origin=_origin(origin)), now))

    def read_note(self, key: str) -> Memory | None:
        """None if there is no such note, or it has lapsed."""
        self._store.memories.lapse(self._clock())
        return notes.read(self._store, self._space_id, checked_name(key, "A note's key"))
