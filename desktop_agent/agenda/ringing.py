"""Hand out the reminders that must ring, from every space, each only once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from desktop_agent.agenda.schedule import Schedule
from desktop_agent.changes import Changes
from desktop_agent.records import Change, Reminder
from desktop_agent.store import Store

_LATE = timedelta(minutes=2)
_KEPT_AFTER_RINGING = timedelta(days=1)


@dataclass(frozen=True)
class Ring:
    reminder: Reminder
    at: datetime
    """The time that it rings for."""
    missed: bool
    """That time came while the computer was asleep or the program was not running."""
    space: str
    """Its space's name, or "" if there is only one."""
    locked: bool = False
    """The memory is locked, so only the time is known, and the reminder is a stand-in."""

    @classmethod
    def while_locked(cls, at: datetime, now: datetime) -> Self:
        return cls(Reminder(0, "A reminder is due", at, None, 0), at, now - at > _LATE, "", locked=True)


@dataclass
class Bell:
    _store: Store
    _clock: Callable[[], datetime]
    _changes: Changes

    def take(self) -> list[Ring]:
        """Oldest first. They count as rung from here on, so the caller must show them."""
        if not any(one.to_ring() or _can_go(one) for one in self._schedules()):
            return []
        rings = []
        with self._store.transaction():
            spaces = self._store.spaces.names()
            for one in self._schedules():
                if at := one.to_ring():
                    self._store.agenda.put(one.rung())
                    space = spaces[one.row.space_id] if len(spaces) > 1 else ""
                    rings.append(Ring(one.reminder(), at, one.now - at > _LATE, space))
                elif _can_go(one):
                    self._store.agenda.erase([one.row.id])
        self._changes.announce(Change("agenda"))
        return sorted(rings, key=lambda ring: ring.at)

    def until_next(self) -> timedelta | None:
        """None if no reminder has a time still to come."""
        waits = (due - one.now for one in self._schedules() if (due := one.to_ring() or one.due()))
        return min((wait for wait in waits if wait > timedelta()), default=None)

    def unanswered(self, rings: Iterable[Ring]) -> list[Ring]:
        """Those whose reminder has not since been ticked off, snoozed, changed or erased."""
        schedules = {one.row.id: one for one in self._schedules()}
        return [
            ring
            for ring in rings
            if (one := schedules.get(ring.reminder.id))
            and one.row.text == ring.reminder.text
            and not one.reminder().snoozed
            and ring.at == max(filter(None, (one.latest(), one.snoozed())), default=None)
        ]

    def _schedules(self) -> list[Schedule]:
        now = self._clock()
        return [Schedule(row, now) for row in self._store.agenda.reminders(None)]


def _can_go(one: Schedule) -> bool:
    """An event that was missed is over by the time it rings, and its notification must not go with it."""
    return one.is_over() and (one.row.rang_at or 0) < (one.now - _KEPT_AFTER_RINGING).timestamp()
