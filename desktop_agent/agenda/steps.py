"""The one way that reminders and lists are changed, so that each change can be taken back.

A step belongs to the message that ordered it, or to None if it was made some other way. Steps are held only in RAM,
and each lapses when anything is erased, so that undoing never brings back forgotten words.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from desktop_agent.changes import Changes
from desktop_agent.errors import NotFoundError
from desktop_agent.records import Change
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.tables.agenda import AgendaRow, ItemRow, ListRow, ReminderRow

MOST_STEPS = 200


@dataclass
class Step:
    _store: Store
    guard: ErasureGuard
    before: dict[int, AgendaRow | None] = field(default_factory=dict)
    after: dict[int, AgendaRow | None] = field(default_factory=dict)
    undone: bool = False

    def put(self, row: AgendaRow) -> None:
        if (old := self._store.agenda.get(type(row), row.id)) != row:
            self._store.agenda.put(row)
            self.before.setdefault(row.id, old)
            self.after[row.id] = row

    def delete(self, row: AgendaRow) -> None:
        self._store.agenda.erase([row.id])
        self.before.setdefault(row.id, row)
        self.after[row.id] = None


class Steps:
    def __init__(self, store: Store, changes: Changes) -> None:
        self._store = store
        self._changes = changes
        self._taken: dict[tuple[int, int | None], Step] = {}

    @contextmanager
    def taking(self, space_id: int, message: int | None) -> Iterator[Step]:
        """One transaction. All that a message orders is one step."""
        with self._store.transaction():
            yield (step := Step(self._store, ErasureGuard(self._store.db)))
            if not step.after:
                return
            if message is not None and (earlier := self._open(space_id, message)):
                step.before, step.after = step.before | earlier.before, earlier.after | step.after
            kept = [(key, one) for key, one in self._taken.items() if not one.guard.tripped()][-MOST_STEPS:]
        self._taken = dict(kept) | {(space_id, message): step}
        self._changes.announce(Change("agenda"))

    def touched(self, space_id: int, message: int | None) -> list[int]:
        step = self._open(space_id, message)
        return list(step.after) if step else []

    def states(self, space_id: int) -> dict[int | None, bool]:
        """Whether each message's step can still be undone, or else has been. The others are left out."""
        return {
            message: not step.undone
            for (space, message), step in self._taken.items()
            if space == space_id and (step.undone or self.can_undo(space_id, message))
        }

    def can_undo(self, space_id: int, message: int | None) -> bool:
        step = self._open(space_id, message)
        return bool(step and all(self._stands(step, row_id) for row_id in step.after))

    def undo(self, space_id: int, message: int | None) -> list[int]:
        """Returns the ids of the rows that the step had made, and that are now gone."""
        agenda = self._store.agenda
        with self._store.transaction():
            if not self.can_undo(space_id, message):
                raise NotFoundError("That can no longer be undone. You can change it in the Today view.")
            step = self._taken[space_id, message]
            for row in sorted(filter(None, step.before.values()), key=lambda row: isinstance(row, ItemRow)):
                agenda.put(row)
            made = [row for row_id, row in step.after.items() if row and not step.before[row_id]]
            agenda.erase(row.id for row in made if not isinstance(row, ListRow))
            # A list that has been added to since stays, with what was added.
            in_use = {item.list_id for item in agenda.items(space_id)}
            agenda.erase(gone := [row.id for row in made if row.id not in in_use])
        step.undone = True
        self._changes.announce(Change("agenda"))
        return gone

    def _open(self, space_id: int, message: int | None) -> Step | None:
        step = self._taken.get((space_id, message))
        return step if step and not step.undone and not step.guard.tripped() else None

    def _stands(self, step: Step, row_id: int) -> bool:
        """Whether the row is as the step left it, and has a list to go back to."""
        before, after = step.before[row_id], step.after[row_id]
        if isinstance(before, ItemRow) and not (
            step.before.get(before.list_id) or self._store.agenda.get(ListRow, before.list_id)
        ):
            return False
        row = before or after
        return not row or _as_chosen(self._store.agenda.get(type(row), row_id)) == _as_chosen(after)


def _as_chosen(row: AgendaRow | None) -> AgendaRow | None:
    """Without what changes by itself."""
    if isinstance(row, ReminderRow):
        return row.as_chosen()
    return replace(row, message_id=None) if isinstance(row, ItemRow) else row
