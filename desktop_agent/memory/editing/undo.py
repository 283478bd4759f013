"""The changes that the user can take back.

They are held only in RAM, and all are dropped when anything is erased or another space is opened. So undoing
never brings back forgotten words, or touches a space that is out of sight.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

from desktop_agent.errors import NotFoundError
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.history.revisions import Revision, Revisions

Verb = Literal["add", "edit", "pin", "unpin", "retire", "restore", "move", "settle", "tidy"]
MOST_STEPS = 50


@dataclass(frozen=True)
class Step:
    verb: Verb
    count: int
    """Of memories or, for `settle`, of questions."""


@dataclass(frozen=True)
class Replayed:
    step: Step
    left: int
    """The memories that were left alone, because they had changed again since."""


class _Validity:
    """Steps hold in one space of one store, until anything is erased."""

    def __init__(self, store: Store, space_id: int) -> None:
        self._place = store, space_id
        self._guard = ErasureGuard(store.db)

    def holds(self, store: Store, space_id: int) -> bool:
        return self._place == (store, space_id) and not self._guard.tripped()


class Steps:
    def __init__(self) -> None:
        self._done: deque[tuple[Step, Revision]] = deque(maxlen=MOST_STEPS)
        self._undone: deque[tuple[Step, Revision]] = deque()
        self._valid_for: _Validity | None = None

    def drop_if_outdated(self, store: Store, space_id: int) -> None:
        if not (self._valid_for and self._valid_for.holds(store, space_id)):
            self._valid_for = _Validity(store, space_id)
            self._done.clear()
            self._undone.clear()

    def latest(self, store: Store, space_id: int) -> tuple[Step | None, Step | None]:
        self.drop_if_outdated(store, space_id)
        undo, redo = (next((step for step, _ in reversed(steps.copy())), None) for steps in (self._done, self._undone))
        return undo, redo

    @contextmanager
    def taking(self, store: Store, space_id: int, step: Step, memories: Sequence[int]) -> Iterator[None]:
        """One transaction, which becomes a step if it changes anything."""
        with store.transaction():
            self.drop_if_outdated(store, space_id)
            with Revisions(store.db, store.index).recording(memories) as revision:
                yield
            if step.verb == "move":
                self._rebuild_prompts(store, space_id)
            state = self._valid_for
        if revision:
            self._done.append((step, revision))
            self._undone.clear()
            self._recheck(state, store, space_id)

    def replay(self, store: Store, space_id: int, *, backwards: bool) -> Replayed:
        source, target = (self._done, self._undone) if backwards else (self._undone, self._done)
        with store.transaction():
            self.drop_if_outdated(store, space_id)
            if not source:
                raise NotFoundError(f"There is nothing to {'undo' if backwards else 'redo'}.")
            step, revision = source[-1]
            start, end = (revision.after, revision.before) if backwards else (revision.before, revision.after)
            left = Revisions(store.db, store.index).replay(start, end)
            if revision.adds_or_moves:
                self._rebuild_prompts(store, space_id)
            state = self._valid_for
        with suppress(IndexError):
            target.append(source.pop())
        self._recheck(state, store, space_id)
        return Replayed(step, left)

    def _recheck(self, state: _Validity | None, store: Store, space_id: int) -> None:
        """Another thread may have erased something between the commit and the noting of its step."""
        self._valid_for = state
        self.drop_if_outdated(store, space_id)

    def _rebuild_prompts(self, store: Store, space_id: int) -> None:
        """A memory has left a space, and any program's cached prompts may hold it. No words were forgotten."""
        store.db.note_erasure()
        self._valid_for = _Validity(store, space_id)
