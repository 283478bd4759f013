"""The part of the assistant that holds reminders and lists, and reads the agenda from them and from learned plans."""

from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from functools import partial

from desktop_agent.agenda import repeats
from desktop_agent.agenda.habits import habits
from desktop_agent.agenda.lists import Lists
from desktop_agent.agenda.old_notes import OldNotes
from desktop_agent.agenda.reminders import Reminders
from desktop_agent.agenda.ringing import Bell
from desktop_agent.agenda.schedule import Schedule
from desktop_agent.agenda.steps import Steps
from desktop_agent.changes import Changes
from desktop_agent.errors import InvalidInputError
from desktop_agent.local_time import on_the_clock
from desktop_agent.records import AgendaEntry
from desktop_agent.store import Store

MOST_DAYS = 400
_SPAN = f"An agenda covers from 1 to {MOST_DAYS} days, from a date between the years 1900 and 2999."


class Planner:
    def __init__(self, store: Store, clock: Callable[[], datetime], changes: Changes) -> None:
        self._store = store
        self.now = clock
        steps = Steps(store, changes)
        self.reminders = Reminders(store, steps, clock)
        self.lists = Lists(store, steps, clock)
        self.bell = Bell(store, clock, changes)
        self.old_notes = OldNotes(store, self.reminders, clock, changes)
        self.plans = partial(plans, store)
        self.undo, self.can_undo, self.undo_states = steps.undo, steps.can_undo, steps.states
        self.touched = steps.touched

    def ahead(self, space_id: int, first: date | None = None, days: int = 7) -> list[AgendaEntry]:
        first = first or self.now().date()
        if type(first) is not date or first.year not in repeats.YEARS or days not in range(1, MOST_DAYS + 1):
            raise InvalidInputError(_SPAN)
        return self.days(space_id, first, first + timedelta(days=days - 1))

    def days(self, space_id: int, first: date, last: date) -> list[AgendaEntry]:
        """What is on, from the first day to the last. Within a day, plans and habits come before reminders."""
        if not (0 <= (last - first).days < MOST_DAYS and first.year in repeats.YEARS and last.year in repeats.YEARS):
            raise InvalidInputError(_SPAN)
        now = self.now()
        start, end = (on_the_clock(datetime.combine(day, time.min), now) for day in (first, last + timedelta(days=1)))
        timed = [
            entry
            for row in self._store.agenda.reminders(space_id)
            for entry in _entries(Schedule(row, now), start, end)
        ]
        told = dict.fromkeys([*self.plans(space_id, first, last), *habits(self._store, space_id, first, last)])
        return sorted(
            [*told, *timed],
            key=lambda entry: (entry.day, entry.at is not None, entry.at or now),
        )


def plans(store: Store, space_id: int, first: date, last: date) -> list[AgendaEntry]:
    """What had already happened when it was said was never a plan."""
    return [
        AgendaEntry(memory.event_date, memory.text, memory=memory)
        for memory in store.agenda.dated_memories(space_id, first, last)
        if memory.event_date and memory.event_date >= memory.said_at.date()
    ]


def _entries(schedule: Schedule, start: datetime, end: datetime) -> Iterator[AgendaEntry]:
    """One that repeats by the hour or the minute is listed once a day, at its next time."""
    reminder, frequent, shown = schedule.reminder(), repeats.is_frequent(schedule.row.rule), None
    for at in schedule.between(max(start, schedule.now) if frequent else start, end):
        if not frequent or at.date() != shown:
            shown = at.date()
            yield AgendaEntry(shown, reminder.text, at, reminder)
