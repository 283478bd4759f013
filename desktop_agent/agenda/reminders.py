"""Set and change reminders. One that is done or cancelled is deleted, so the file holds none that are out of sight.

A naive `when` is a time on the user's clock, wherever they are. An aware one is a fixed instant.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum

from desktop_agent.agenda import repeats as rules
from desktop_agent.agenda.schedule import Schedule, timed
from desktop_agent.agenda.steps import Steps
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.records import Reminder
from desktop_agent.store import Store
from desktop_agent.store.tables.agenda import ReminderRow
from desktop_agent.text import checked_id, checked_line

SNOOZE = timedelta(minutes=10)
_LONGEST_SNOOZE = timedelta(days=366)


class Keep(Enum):
    KEEP = "keep"


KEEP = Keep.KEEP


@dataclass
class Reminders:
    _store: Store
    _steps: Steps
    _clock: Callable[[], datetime]

    def pending(self, space_id: int) -> list[Reminder]:
        """Soonest first, and those with no time last."""
        now = self._clock()
        schedules = (Schedule(row, now) for row in self._store.agenda.reminders(space_id))
        found = [schedule.reminder() for schedule in schedules if not schedule.is_over()]
        return sorted(found, key=lambda one: (not one.due, one.due or now))

    def set(
        self, space_id: int, text: str, when: datetime | None, repeats: str | None = None, *, message: int | None = None
    ) -> Reminder:
        """With `repeats`, an iCalendar RRULE, `when` gives the hour and the earliest day. None is made twice."""
        now = self._clock()
        draft = ReminderRow(0, space_id, checked_line(text, "A reminder"), now.timestamp(), message)
        draft = _timed(draft, when, repeats, now)
        with self._steps.taking(space_id, message) as step:
            row = next((one for one in self._store.agenda.reminders(space_id) if are_twins(one, draft, now)), None)
            if not row:
                step.put(row := replace(draft, id=self._store.db.next_id()))
        return Schedule(row, now).reminder()

    def move(
        self,
        space_id: int,
        reminder_id: int,
        when: datetime | None,
        repeats: str | Keep | None = KEEP,
        *,
        text: str | None = None,
        message: int | None = None,
    ) -> Reminder:
        """A series moves as a whole. `text` rewords it in the same step."""

        def moved(schedule: Schedule) -> ReminderRow:
            row, rule = schedule.row, repeats
            if rule is KEEP:
                rule = rules.following(row.rule, when.replace(tzinfo=None, microsecond=0)) if row.rule and when else ""
            row = replace(row, text=row.text if text is None else checked_line(text, "A reminder"), skipped="")
            return _timed(row, when, rule, schedule.now)

        return self._change(space_id, reminder_id, message, moved)

    def reword(self, space_id: int, reminder_id: int, text: str, *, message: int | None = None) -> Reminder:
        text = checked_line(text, "A reminder")
        return self._change(space_id, reminder_id, message, lambda schedule: replace(schedule.row, text=text))

    def snooze(
        self, space_id: int, reminder_id: int, by: timedelta = SNOOZE, *, message: int | None = None
    ) -> Reminder:
        """It is silent until then, and then rings. A series goes on as it was."""
        if not timedelta() < by <= _LONGEST_SNOOZE:
            raise InvalidInputError("A reminder can be snoozed for anything from a minute to a year.")
        return self._change(space_id, reminder_id, message, lambda schedule: schedule.snooze(by))

    def complete(
        self, space_id: int, reminder_id: int, occurrence: datetime | None = None, *, message: int | None = None
    ) -> Reminder:
        """Of a series, only one time is ticked off: `occurrence`, or else the one in hand."""
        with self._steps.taking(space_id, message) as step:
            schedule = self._find(space_id, reminder_id)
            if schedule.row.rule and not (rest := Schedule(schedule.ticked(occurrence), schedule.now)).is_over():
                step.put(rest.row)
                return rest.reminder()
            step.delete(schedule.row)
        return schedule.reminder(done=True)

    def cancel(self, space_id: int, reminder_id: int, *, message: int | None = None) -> Reminder:
        with self._steps.taking(space_id, message) as step:
            schedule = self._find(space_id, reminder_id)
            step.delete(schedule.row)
        return schedule.reminder()

    def _change(
        self, space_id: int, reminder_id: int, message: int | None, change: Callable[[Schedule], ReminderRow]
    ) -> Reminder:
        with self._steps.taking(space_id, message) as step:
            schedule = self._find(space_id, reminder_id)
            step.put(row := change(schedule))
        return Schedule(row, schedule.now).reminder()

    def _find(self, space_id: int, reminder_id: int) -> Schedule:
        row = self._store.agenda.get(ReminderRow, checked_id(reminder_id, "reminder"))
        if not row or row.space_id != space_id:
            raise NotFoundError(f"There is no reminder {reminder_id} in this space. It may be done or cancelled.")
        return Schedule(row, self._clock())


def are_twins(one: ReminderRow, other: ReminderRow, now: datetime) -> bool:
    same = (one.text.casefold(), one.rule) == (other.text.casefold(), other.rule)
    return same and Schedule(one, now).due() == Schedule(other, now).due()


def _timed(row: ReminderRow, when: datetime | None, rule: str | None, now: datetime) -> ReminderRow:
    return timed(row, when, rules.in_every_month(rule, when) if rule and isinstance(when, datetime) else rule, now)
