"""The user's changes to memories. Each change is one transaction, and one step to undo."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from desktop_agent.changes import Changes
from desktop_agent.errors import InvalidInputError, NotFoundError, OutdatedPreviewError
from desktop_agent.memory import notes
from desktop_agent.memory.editing import edits, proposals
from desktop_agent.memory.editing.browser import MemoryBrowser
from desktop_agent.memory.editing.proposals import Proposal, TidyPreview
from desktop_agent.memory.editing.undo import Replayed, Step, Steps, Verb
from desktop_agent.records import Change, Memory
from desktop_agent.store import Store
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import MOST_MEMORY, checked, checked_ids, checked_name

TYPED_KINDS = ("fact", "preference", "decision", "lesson")


def _origin(name: str) -> str:
    return "" if name == "" else checked_name(name, "A program's name")


@dataclass
class MemoryEditor:
    _store: Store
    _browser: MemoryBrowser
    _clock: Callable[[], datetime]
    _changes: Changes

    def __post_init__(self) -> None:
        self._steps = Steps()

    def remember(self, space: Space, text: str, kind: str | None = None, origin: str = "") -> Memory:
        """Store a memory as typed: never masked, merged, or made to replace another. `origin` names its program."""
        if kind is not None and kind not in TYPED_KINDS:
            raise InvalidInputError(f"A memory's kind is one of {', '.join(TYPED_KINDS)}, not {kind!r}.")
        text = checked(text, "A memory", MOST_MEMORY)
        with self._step(space, "add", 1):
            memory = edits.remember(self._store, space.id, text, self._clock(), kind, _origin(origin))
        return self._browser.get(space, memory)

    def edit(self, space: Space, memory_id: int, text: str) -> Memory:
        text = checked(text, "A memory", MOST_MEMORY)
        with self._changing(space, "edit", [memory_id]) as (memory,):
            edits.edit(self._store, memory, text, self._clock())
        return self._browser.get(space, memory_id)

    def retire(self, space: Space, memory_id: int) -> Memory:
        """Mark a memory as no longer true. Unlike forgetting, this keeps it, and `restore` brings it back."""
        self.retire_all(space, [memory_id])
        return self._browser.get(space, memory_id)

    def retire_all(self, space: Space, memory_ids: Iterable[int]) -> None:
        with self._changing(space, "retire", memory_ids) as memories:
            for memory in memories:
                if memory.status != "past":
                    self._store.memories.retire(memory.id, self._clock())

    def restore(self, space: Space, memory_id: int) -> Memory:
        """Say that a memory is true now: bring back a past one, accept a suggestion, or confirm a stale one."""
        self.restore_all(space, [memory_id])
        return self._browser.get(space, memory_id)

    def restore_all(self, space: Space, memory_ids: Iterable[int]) -> None:
        """If another memory had replaced one of these, the user is asked about the two."""
        store, now = self._store, self._clock()
        with self._changing(space, "restore", memory_ids) as memories:
            for memory in memories:
                until = None
                if memory.kind == "note":
                    until = max(now + notes.LIFETIME, memory.expires_at or now)
                    if (rival := notes.read(store, space.id, memory.attribute)) and rival.id != memory.id:
                        store.memories.close(rival.id, now, memory.id, now)
                elif successor := store.memories.successor(memory.id):
                    store.questions.add(memory.id, successor)
                store.memories.restore(memory.id, now, until)

    def pin(self, space: Space, memory_id: int, pinned: bool = True) -> Memory:
        """Keep a memory in the profile, as far as there is room."""
        self.pin_all(space, [memory_id], pinned)
        return self._browser.get(space, memory_id)

    def pin_all(self, space: Space, memory_ids: Iterable[int], pinned: bool = True) -> None:
        with self._changing(space, "pin" if pinned else "unpin", memory_ids) as memories:
            for memory in memories:
                self._store.memories.pin(memory.id, pinned)

    def move(self, source: Space, /, memory_ids: Iterable[int], space: str) -> None:
        """Move memories to another space that exists. The conversations that they came from stay here."""
        space_id, now = self._other_space(source, space), self._clock()
        with self._changing(source, "move", memory_ids) as memories:
            for memory in memories:
                if memory.kind == "episode" or memory.status == "suggested":
                    what = "a conversation's summary" if memory.kind == "episode" else "only a suggestion"
                    raise InvalidInputError(f"Memory {memory.id} is {what}, so it stays here. Nothing was moved.")
                is_note = memory.kind == "note" and memory.status == "current"
                rival = notes.read(self._store, space_id, memory.attribute) if is_note else None
                self._store.memories.move(memory, space_id, now)
                if rival:
                    # A note's key holds one value in a space, so the earlier of the two becomes past.
                    earlier, later = sorted((rival, memory), key=lambda note: note.said_at)
                    self._store.memories.close(earlier.id, now, later.id, now)
        self._after_leaving()

    def settle(self, space: Space, question_id: int, keep: int | None = None) -> None:
        """Answer a question: the memory to `keep` stays and the other is retired. With None, both are true."""
        self.settle_all(space, {question_id: keep})

    def settle_all(self, space: Space, answers: Mapping[int, int | None]) -> None:
        """`settle` each question, with the memory to keep."""
        with self._store.transaction():
            pairs = {one.id: (one.older.id, one.newer.id) for one in self._browser.questions(space)}
            for question, keep in answers.items():
                if not (pair := pairs.get(question)):
                    raise NotFoundError(f"There is no open question {question} in this space.")
                if keep is not None and keep not in pair:
                    raise InvalidInputError(f"That question is about memories {pair[0]} and {pair[1]}, not {keep}.")
            asked_about = [one for question in answers for one in pairs[question]]
            with self._steps.taking(self._store, space.id, Step("settle", len(answers)), asked_about):
                retired: set[int] = set()
                for question, keep in answers.items():
                    older, newer = pairs[question]
                    # An earlier answer may have made this one moot.
                    if keep is not None and retired.isdisjoint((older, newer)):
                        retired.add(other := newer if keep == older else older)
                        self._store.memories.retire(other, self._clock(), replaced_by=keep)
                    self._store.questions.delete(question)
        self._changes.announce(Change("memories"))

    def tidy(self, space: Space, preview: TidyPreview, ticked: Iterable[Proposal] | None = None) -> int:
        """Carry out those of a preview's proposals, or else the sure ones, as one step. Returns how many.

        A memory that has changed since the preview is left alone. None that it covered is offered for tidying again.
        """
        if not isinstance(preview, TidyPreview):
            raise InvalidInputError(f"tidy takes the result of tidy_preview, not {type(preview).__name__}.")
        ticked, offered = preview.sure if ticked is None else list(ticked), set(preview.proposals)
        if not all(isinstance(one, Proposal) and one in offered for one in ticked):
            raise InvalidInputError("Only the preview's own proposals can be ticked. Nothing was changed.")
        store, now = self._store, self._clock()
        with store.transaction():
            if preview.space_id != space.id or preview.guard.tripped():
                raise OutdatedPreviewError("Your memories have changed since that preview, so nothing was tidied.")
            waiting = set(store.memories.untidied(space.id))
            same = {one.id: one.said_at for one in store.memories.several(waiting.intersection(preview.read))}
            chosen = [one for one in dict.fromkeys(ticked) if same.get(one.memory.id) == one.memory.said_at]
            if chosen:
                with self._steps.taking(store, space.id, Step("tidy", len(chosen)), [one.memory.id for one in chosen]):
                    for proposal in chosen:
                        proposals.carry_out(store, proposal, now)
                    store.memories.mark_tidied(one.memory.id for one in chosen)
            store.memories.mark_tidied(same)
        self._changes.announce(Change("memories"), Change("backlog"))
        return len(chosen)

    def undoable(self, space: Space) -> tuple[Step | None, Step | None]:
        """What `undo` would take back, and what `redo` would do again."""
        return self._steps.latest(self._store, space.id)

    def undo(self, space: Space) -> Replayed:
        """Put back what the last change altered, dates and all. Erasing anything, or leaving the space, ends this."""
        return self._replay(space, backwards=True)

    def redo(self, space: Space) -> Replayed:
        return self._replay(space, backwards=False)

    def notice(self, space: Space, change: Change) -> None:
        """Let go of the steps as soon as anything is erased, or `space` is no longer the one they were taken in."""
        if change.topic in ("memories", "spaces"):
            self._steps.drop_if_outdated(self._store, space.id)

    def write_note(self, space: Space, key: str, value: str, hours: float = 24, origin: str = "") -> Memory:
        """Keep something for a while, in place of any note with that key."""
        if not isinstance(hours, (int, float)) or not 0 < hours <= 24 * 366:
            raise InvalidInputError(f"A note lasts for more than 0 hours and at most a year, not {hours!r} hours.")
        key, value, now = checked_name(key, "A note's key"), checked(value, "A note", MOST_MEMORY), self._clock()
        note = notes.draft(key, f"{key}: {value}", now, now + timedelta(hours=hours), by_user=True)
        with self._step(space, "add", 1):
            memory = notes.write(self._store, space.id, replace(note, origin=_origin(origin)), now)
        return self._browser.get(space, memory)

    @contextmanager
    def _step(self, space: Space, verb: Verb, count: int, memory_ids: Sequence[int] = ()) -> Iterator[None]:
        with self._steps.taking(self._store, space.id, Step(verb, count), memory_ids):
            yield
        self._changes.announce(Change("memories"), Change("backlog"))

    @contextmanager
    def _changing(self, space: Space, verb: Verb, memory_ids: Iterable[int]) -> Iterator[list[Memory]]:
        """All of them are changed, or none."""
        ids = checked_ids(memory_ids, "memory")
        with self._step(space, verb, len(ids), ids):
            memories = self._browser.several(space, ids)
            if passage := next((memory for memory in memories if memory.kind == "document"), None):
                raise InvalidInputError(
                    f"Memory {passage.id} is a passage of a document, and cannot be changed on its own."
                    " Change the file and add it again, or remove the document."
                )
            yield memories

    def _replay(self, space: Space, *, backwards: bool) -> Replayed:
        replayed = self._steps.replay(self._store, space.id, backwards=backwards)
        self._changes.announce(Change("memories"), Change("backlog"))
        self._after_leaving()
        return replayed

    def _after_leaving(self) -> None:
        """Moving a memory away, or taking back its adding, counts as an erasure from this space."""
        self._store.db.scrub(wait=False)
        self._changes.announce(Change("messages"))

    def _other_space(self, space: Space, name: str) -> int:
        if not (space_id := self._store.spaces.named(name := checked_name(name, "A space's name"))):
            known = ", ".join(self._store.spaces.names().values())
            raise NotFoundError(f"There is no space called {name}, so nothing was moved. The spaces are: {known}.")
        if space_id == space.id:
            raise InvalidInputError(f"{space.name} is the space that is open. Choose another one to move to.")
        return space_id
