"""Decide what the agenda shows, and under which heading. Nothing here draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from desktop_agent.agenda import wording
from desktop_agent.assistant import Assistant
from desktop_agent.records import AgendaEntry, Reminder

OVERDUE, TODAY = "Overdue", "Today"
_NEAR_DAYS, _PLAN_DAYS = 2, 60


@dataclass(frozen=True)
class Line:
    heading: str
    text: str
    detail: str
    late: bool = False
    reminder: Reminder | None = None
    at: datetime | None = None
    """Which of the reminder's times this is."""
    memory: int | None = None


def read(assistant: Assistant) -> list[Line]:
    now = assistant.planner.now()
    later = (now.date() + timedelta(days=days) for days in (_NEAR_DAYS, _PLAN_DAYS))
    plans = assistant.planner.plans(assistant.space_id, *later)
    return lines(assistant.reminders(), assistant.agenda(now.date(), _NEAR_DAYS), plans, now)


def lines(
    pending: Sequence[Reminder], near: Sequence[AgendaEntry], plans: Sequence[AgendaEntry], now: datetime
) -> list[Line]:
    """Today and tomorrow have habits and each time of a series. Any other reminder is listed at its next time."""
    listed = {entry.reminder.id for entry in near if entry.reminder}
    rest = [AgendaEntry(one.due.date(), one.text, one.due, one) for one in pending if one.due and one.id not in listed]
    dated = sorted([*plans, *near, *rest], key=lambda entry: (entry.day, entry.at is not None, entry.at or now))
    timeless = [Line("No time yet", one.text, "", reminder=one) for one in pending if not one.due]
    return [*(_line(entry, now) for entry in dated), *timeless]


def _line(entry: AgendaEntry, now: datetime) -> Line:
    ahead = (entry.day - now.date()).days
    heading = OVERDUE if ahead < 0 else {0: TODAY, 1: "Tomorrow"}.get(ahead, "Later")
    when = [] if ahead in (0, 1) else [_day(entry.day, now.date())]
    if not (entry.reminder and entry.at):
        detail = " · ".join([*when, "a plan you mentioned"])
        return Line(
            heading, entry.text, detail[0].upper() + detail[1:], memory=entry.memory.id if entry.memory else None
        )
    reminder = entry.reminder
    snoozed = ""
    if reminder.snoozed and reminder.due and entry.at <= reminder.due:
        snoozed = "snoozed" if entry.at == reminder.due else f"snoozed until {reminder.due:%H:%M}"
    parts = (", ".join([*when, f"{entry.at:%H:%M}"]), wording.repetition(reminder), snoozed)
    late = entry.at <= now and not snoozed
    return Line(heading, entry.text, " · ".join(filter(None, parts)), late, reminder, entry.at)


def _day(day: date, today: date) -> str:
    return wording.day(day).removesuffix(f" {today.year}")
