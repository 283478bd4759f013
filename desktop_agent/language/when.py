"""What some words say about a time, and the moment at which a reminder for that time is due."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from desktop_agent.local_time import as_seen, on_the_clock

PARTS_OF_DAY = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}
WORK_ENDS = time(17)
_USUAL_HOUR = time(9)
_BEDTIME = 23
"""An hour from this on, with no "pm" and no day, is meant only if it is said in the evening."""
_DAY_BEGINS, _WAKING_BEGINS = 7, 3
"""An hour before these, with no "am", is likelier to be in the afternoon."""
_HALF_A_DAY = 12


@dataclass(frozen=True)
class Clock:
    at: time
    either_half: bool = False
    """As in "at 7"."""

    def readings(self, part: str = "") -> list[time]:
        early = self.at.replace(hour=self.at.hour % _HALF_A_DAY)
        late = early.replace(hour=early.hour + _HALF_A_DAY)
        if not self.either_half:
            return [self.at]
        if not part:
            return [early, late]
        return [early if part == "morning" or (part == "night" and early.hour < 4) else late]


@dataclass(frozen=True)
class When:
    """Whatever was not said is empty."""

    day: date | None = None
    last: date | None = None
    """The end of a stretch of days, such as "next week", or of a series."""
    clocks: tuple[Clock, ...] = ()
    part: str = ""
    """One of `PARTS_OF_DAY`."""
    instant: datetime | None = None
    """As in "in 20 minutes"."""
    offset: relativedelta | None = None
    """From some other time, as in "an hour before"."""
    repeats: str = ""
    """An iCalendar RRULE."""
    wrong_weekday: bool = False
    """A weekday was named as well as a date, and the date does not fall on it."""
    nearer: date | None = None
    """For "Friday the 18th", the next 18th, if the one that is a Friday is so far off that a slip is as likely."""
    day_end: bool = False
    """As in "end of Sunday". Its clock is the end of work, but midnight is as likely."""

    @property
    def is_unclear(self) -> bool:
        return bool(self.nearer or self.day_end)

    @property
    def only_offset(self) -> bool:
        return self == When(offset=self.offset) != When()

    @property
    def is_frequent(self) -> bool:
        return "HOURLY" in self.repeats or "MINUTELY" in self.repeats

    def fits(self, moment: datetime) -> bool:
        """Whether it describes that moment, as "Friday" and "at 3" both describe Friday at 15:00."""
        times = [at for clock in self.clocks for at in clock.readings(self.part)]
        on_the_day = not self.day or self.day <= moment.date() <= (self.last or self.day)
        in_the_part = not self.part or bool(times) or (moment.hour < _HALF_A_DAY) == (self.part == "morning")
        return on_the_day and in_the_part and (not times or moment.time().replace(second=0) in times)


def due_times(when: When, now: datetime, was: datetime | None = None, *, waking: bool = False) -> list[datetime]:
    """A time on the user's clock is naive, and an instant is aware. They may have passed.

    `was` is the time that is being changed or counted from, and supplies whatever `when` leaves out.
    """
    if when.instant:
        return [when.instant]
    if when.only_offset and when.offset:
        if was or not is_short(when.offset):
            return [(was or datetime.combine(now, _USUAL_HOUR)).replace(tzinfo=None) + when.offset]
        return [now.astimezone(UTC) + when.offset]
    reading, before = now.replace(tzinfo=None), was.replace(tzinfo=None) if was else None
    clocks = when.clocks or (_unsaid_clock(when, reading, before),)
    return [_on_a_day(clock, when, reading, before, waking) + (when.offset or timedelta()) for clock in clocks]


def instant(due: datetime, now: datetime) -> datetime:
    """One of `due_times`, as the user's clock will show it."""
    return as_seen(due, now) if due.tzinfo else on_the_clock(due, now)


def is_short(length: relativedelta) -> bool:
    return bool(length.hours or length.minutes or length.seconds)


def _unsaid_clock(when: When, now: datetime, was: datetime | None) -> Clock:
    if was and not (when.part and when.day):
        return Clock(was.time(), either_half=bool(when.part))
    usual = time(PARTS_OF_DAY[when.part]) if when.part else _USUAL_HOUR
    if when.day != now.date() or usual > now.time() or when.repeats:
        return Clock(usual)
    # "Today", said at noon, is not for nine o'clock.
    soon = (now + timedelta(minutes=90)).replace(minute=0, second=0, microsecond=0)
    return Clock(soon.time() if soon.date() == now.date() else time(23, 59))


def _on_a_day(clock: Clock, when: When, now: datetime, was: datetime | None, waking: bool) -> datetime:
    day = when.day or max((was or now).date(), now.date())
    readings = [datetime.combine(day, at) for at in clock.readings(when.part)]
    if when.day and when.part == "night" and readings[0].hour < 4:
        return readings[0] + timedelta(days=1)
    begins = _WAKING_BEGINS if waking else _DAY_BEGINS
    likelier = next((one for one in readings if one.hour >= begins), readings[0])
    if was and not waking:
        likelier = min(readings, key=lambda one: (one.hour < 5, abs(one - datetime.combine(day, was.time()))))
    if likelier > now or when.repeats:
        return likelier
    too_late = readings[-1].hour >= _BEDTIME and now.hour < PARTS_OF_DAY["evening"]
    if readings[-1] > now and (when.day or not (waking or too_late)):
        return readings[-1]
    return likelier if when.day else likelier + timedelta(days=1)
