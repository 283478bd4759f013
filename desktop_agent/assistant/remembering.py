"""Listing and changing memories. Each change is one transaction, and one step to undo."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from desktop_agent.assistant.core import Core
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.memory import notes
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.editing import edits
from desktop_agent.memory.editing.undo import Replayed, Step, Steps, Verb
from desktop_agent.records import (
    Change,
    Memory,
    MemoryStatus,
    Question,
)
from desktop_agent.text import MOST_MEMORY, checked, checked_id, checked_name

TYPED_KINDS = ("fact", "preference", "decision", "lesson")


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
        with self._step("add", 1):
            memory = edits.remember(self._store, self._space_id, text, self._clock(), kind, _origin(origin))
        return self._as_now(memory)

    def edit(self, memory_id: int, text: str) -> Memory:
        text = checked(text, "A memory", MOST_MEMORY)
        with self._changing("edit", [memory_id]) as (memory,):
            edits.edit(self._store, memory, text, self._clock())
        return self._as_now(memory_id)

    def retire(self, memory_id: int) -> Memory:
        """Mark a memory as no longer true. Unlike forgetting, this keeps it, and `restore` brings it back."""
        self.retire_all([memory_id])
        return self._as_now(memory_id)

    def retire_all(self, memory_ids: Iterable[int]) -> None:
        with self._changing("retire", memory_ids) as memories:
            for memory in memories:
                if memory.status != "past":
                    self._store.memories.retire(memory.id, self._clock())

    def restore(self, memory_id: int) -> Memory:
        """Say that a memory is true now: bring back a past one, accept a suggestion, or confirm a stale one."""
        self.restore_all([memory_id])
        return self._as_now(memory_id)

    def restore_all(self, memory_ids: Iterable[int]) -> None:
        with self._changing("restore", memory_ids) as memories:
            for memory in memories:
                edits.restore(self._store, memory, self._clock())

    def pin(self, memory_id: int, pinned: bool = True) -> Memory:
        """Keep a memory in the profile, as far as there is room."""
        self.pin_all([memory_id], pinned)
        return self._as_now(memory_id)

    def pin_all(self, memory_ids: Iterable[int], pinned: bool = True) -> None:
        with self._changing("pin" if pinned else "unpin", memory_ids) as memories:
            for memory in memories:
                self._store.memories.pin(memory.id, pinned)

    def move(self, memory_ids: Iterable[int], space: str) -> None:
        """Move memories to another space that exists. The conversations that they came from stay here."""
        space_id = self._other_space(space)
        with self._changing("move", memory_ids) as memories:
            for memory in memories:
                if memory.kind == "episode" or memory.status == "suggested":
                    what = "a conversation's summary" if memory.kind == "episode" else "only a suggestion"
                    raise InvalidInputError(f"Memory {memory.id} is {what}, so it stays here. Nothing was moved.")
                edits.move(self._store, memory, space_id, self._clock())
        self._after_leaving()

    def questions(self) -> list[Question]:
        return self._store.questions.open(self._space_id)

    def settle(self, question_id: int, keep: int | None = None) -> None:
        """Answer a question: the memory to `keep` stays and the other is retired. With None, both are true."""
        self.settle_all({question_id: keep})

    def settle_all(self, answers: Mapping[int, int | None]) -> None:
        """`settle` each question, with the memory to keep."""
        with self._store.transaction():
            standing = {question.id: (question.older.id, question.newer.id) for question in self.questions()}
            for question, keep in answers.items():
                if not (pair := standing.get(question)):
                    raise NotFoundError(f"There is no open question {question} in this space.")
                if keep is not None and keep not in pair:
                    raise InvalidInputError(f"That question is about memories {pair[0]} and {pair[1]}, not {keep}.")
            asked_about = [one for question in answers for one in standing[question]]
            with self._steps.taking(self._store, self._space_id, Step("settle", len(answers)), asked_about):
                edits.settle(self._store, {one: (standing[one], keep) for one, keep in answers.items()}, self._clock())
        self._announce(Change("memories"))

    def undoable(self) -> tuple[Step | None, Step | None]:
        """What `undo` would take back, and what `redo` would do again."""
        return self._steps.latest(self._store, self._space_id)

    def undo(self) -> Replayed:
        """Put back what the last change altered, dates and all. Erasing anything, or leaving the space, ends this."""
        return self._replay(backwards=True)

    def redo(self) -> Replayed:
        return self._replay(backwards=False)

    def write_note(self, key: str, value: str, hours: float = 24, origin: str = "") -> Memory:
        """Keep something for a while, in place of any note with that key."""
        if not isinstance(hours, (int, float)) or not 0 < hours <= 24 * 366:
            raise InvalidInputError(f"A note lasts for more than 0 hours and at most a year, not {hours!r} hours.")
        key, value, now = checked_name(key, "A note's key"), checked(value, "A note", MOST_MEMORY), self._clock()
        note = notes.draft(key, f"{key}: {value}", now, now + timedelta(hours=hours), by_user=True)
        with self._step("add", 1):
            memory = notes.write(self._store, self._space_id, replace(note, origin=_origin(origin)), now)
        return self._as_now(memory)

    def read_note(self, key: str) -> Memory | None:
        """None if there is no such note, or it has lapsed."""
        self._store.memories.lapse(self._clock())
        return notes.read(self._store, self._space_id, checked_name(key, "A note's key"))

    @cached_property
    def _steps(self) -> Steps:
        steps = Steps()

        def hear(change: Change) -> None:
            if change.topic in ("memories", "spaces"):
                steps.drop_if_outdated(self._store, self._space_id)

        self.subscribe(hear)
        return steps

    @contextmanager
    def _step(self, verb: Verb, count: int, memory_ids: Sequence[int] = ()) -> Iterator[None]:
        with self._steps.taking(self._store, self._space_id, Step(verb, count), memory_ids):
            yield
        self._announce(Change("memories"), Change("backlog"))

    @contextmanager
    def _changing(self, verb: Verb, memory_ids: Iterable[int]) -> Iterator[list[Memory]]:
        """All of them are changed, or none."""
        if isinstance(memory_ids, str) or not isinstance(memory_ids, Iterable):
            raise InvalidInputError(f"The memories must be given as a list of ids, not {type(memory_ids).__name__}.")
        ids = list({checked_id(one, "memory") for one in memory_ids})
        with self._step(verb, len(ids), ids):
            memories = [one for one in self._store.memories.several(ids) if one.space_id == self._space_id]
            if missing := set(ids) - {memory.id for memory in memories}:
                raise NotFoundError(f"There is no memory {min(missing)} in the space {self._space}.")
            if passage := next((memory for memory in memories if memory.kind == "document"), None):
                raise InvalidInputError(
                    f"Memory {passage.id} is a passage of a document, and cannot be changed on its own."
                    " Change the file and add it again, or remove the document."
                )
            yield memories

    def _replay(self, *, backwards: bool) -> Replayed:
        replayed = self._steps.replay(self._store, self._space_id, backwards=backwards)
        self._announce(Change("memories"), Change("backlog"))
        self._after_leaving()
        return replayed

    def _after_leaving(self) -> None:
        """Moving a memory away, or taking back its adding, counts as an erasure from this space."""
        self._store.db.scrub(wait=False)
        self._announce(Change("messages"))

    def _as_now(self, memory_id: int) -> Memory:
        return aged(self._memory(memory_id), self._clock())

    def _other_space(self, name: str) -> int:
        if not (space_id := self._store.spaces.named(name := checked_name(name, "A space's name"))):
            known = ", ".join(self._store.spaces.names().values())
            raise NotFoundError(f"There is no space called {name}, so nothing was moved. The spaces are: {known}.")
        if space_id == self._space_id:
            raise InvalidInputError(f"{self._space} is the space that is open. Choose another one to move to.")
        return space_id
