"""Work out when a reminder is due. Nothing here reads or writes.

A reminder holds readings of a clock, not instants, so "every day at 8" is 8:00 on both sides of a change to daylight
saving, and wherever the user has travelled to. One with a zone, such as "in 20 minutes", reads that zone's clock.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import takewhile
from zoneinfo import ZoneInfo

from desktop_agent.agenda import repeats
from desktop_agent.errors import InvalidInputError
from desktop_agent.local_time import as_seen, on_the_clock
from desktop_agent.records import Reminder
from desktop_agent.store.tables.agenda import ReminderRow

USUAL_HOUR = time(9)
_WIDEST_SHIFT = timedelta(hours=3)
_TICKS_KEPT = timedelta(days=31)


@dataclass(frozen=True)
class Schedule:
    """A reminder's times, as they stand at `now`. Each is aware, and reads as the user's clock will."""

    row: ReminderRow
    now: datetime

    def reminder(self, *, done: bool = False) -> Reminder:
        row, due = self.row, self.due()
        snoozed = bool(due and due > self.now and due == self.snoozed())
        rang_at = self._at(row.rang_at)
        return Reminder(row.id, row.text, due, row.rule or None, row.space_id, row.message_id, rang_at, done, snoozed)

    def due(self) -> datetime | None:
        """Its next time or, if none is left, the one that has passed."""
        snoozed, coming = self.snoozed(), self.coming()
        if snoozed and (snoozed > self.now or not coming):
            return snoozed
        return coming or self.latest()

    def snoozed(self) -> datetime | None:
        return self._at(self.row.snoozed_until)

    def coming(self) -> datetime | None:
        return next((at for reading, at in self._times(self.now) if at >= self.now and self._unrung(reading)), None)

    def latest(self) -> datetime | None:
        """The last of its times that has come, unless that has been ticked off."""
        passed = self._passed
        return passed[1] if passed and passed[0].isoformat() not in self._skipped else None

    def between(self, start: datetime, end: datetime) -> Iterator[datetime]:
        if not self.row.rule:
            return (at for at in [self.due()] if at and start <= at < end)
        return (at for _, at in takewhile(lambda one: one[1] < end, self._times(start)) if at >= start)

    def is_over(self) -> bool:
        """Whether it is an event whose last day has gone, or a series with nothing left to tick off."""
        if not (self.row.starts and (self.row.is_event or self.row.rule)):
            return False
        due = self.due()
        return not due or bool(self.row.is_event and due.date() < self.now.date())

    def to_ring(self) -> datetime | None:
        """The time that it should have rung for by now, and has not. Of several, that is the last."""
        passed, snoozed = self._passed, self.snoozed()
        if snoozed and snoozed > self.now:
            return None
        waiting = []
        if passed and self._unrung(passed[0]) and passed[0].isoformat() not in self._skipped:
            waiting.append(passed[1])
        if snoozed and (self.row.rang_at or 0) < snoozed.timestamp():
            waiting.append(snoozed)
        return max(waiting, default=None)

    def rung(self) -> ReminderRow:
        return replace(self.silenced(), rang_at=self.now.timestamp())

    def silenced(self) -> ReminderRow:
        """So that it does not ring for any time that has passed."""
        passed = self._passed
        return replace(self.row, rung_through=passed[0].isoformat()) if passed and self._unrung(passed[0]) else self.row

    def snooze(self, by: timedelta) -> ReminderRow:
        """Snoozing one that has yet to ring puts it off, and never brings it forward."""
        until, due = self.now + by, self.due()
        if due and until < due and not self.latest() and not self.row.rang_at:
            until = due + by
        return replace(self.silenced(), snoozed_until=until.replace(microsecond=0).timestamp())

    def ticked(self, occurrence: datetime | None) -> ReminderRow:
        """A series without one of its times. Unless told which, it never drops a later day's while one is open."""
        latest, coming, snoozed = self.latest(), self.coming(), self.snoozed()
        if snoozed and occurrence == snoozed <= self.now:
            occurrence = latest or occurrence
        if not occurrence:
            in_hand = repeats.is_frequent(self.row.rule) or (snoozed and latest and snoozed > latest)
            soon = coming and coming.date() == self.now.date() and not in_hand
            nearer = soon and coming and latest and coming - self.now < self.now - latest
            occurrence = coming if nearer or not latest else latest
        readings = (reading for reading, at in self._times(occurrence or self.now) if occurrence and at >= occurrence)
        oldest = (self._reading(self.now) - _TICKS_KEPT).isoformat()
        passed = self._passed
        skipped = {one for one in self._skipped if one >= oldest or (passed and one == passed[0].isoformat())}
        if (reading := next(readings, None)) and self._instant(reading) == occurrence:
            skipped.add(reading.isoformat())
        later = occurrence and occurrence > self.now and latest
        return replace(
            self.row, skipped=" ".join(sorted(skipped)), snoozed_until=self.row.snoozed_until if later else None
        )

    @cached_property
    def _passed(self) -> tuple[datetime, datetime] | None:
        """The last of its readings that has come, ticked off or not, and the instant of that."""
        last = self._reading(self.now) + _WIDEST_SHIFT
        readings = takewhile(lambda one: one <= last, self._readings(self.now))
        recent = deque(readings, maxlen=2 * _WIDEST_SHIFT // timedelta(minutes=1) + 2)
        return next(((one, at) for one in reversed(recent) if (at := self._instant(one)) <= self.now), None)

    def _times(self, since: datetime) -> Iterator[tuple[datetime, datetime]]:
        """Each open reading and its instant, from a little before `since`."""
        first, skipped = self._reading(since) - _WIDEST_SHIFT, self._skipped
        wanted = (one for one in self._readings(since) if one >= first and one.isoformat() not in skipped)
        return ((one, self._instant(one)) for one in wanted)

    def _readings(self, since: datetime) -> Iterator[datetime]:
        """They start at the one that last rang, if that is early enough, so that an old series is no slower."""
        row = self.row
        if not row.starts:
            return iter(())
        start = datetime.fromisoformat(row.starts)
        if not row.rule:
            return iter([start])
        if row.rung_through and (rung := datetime.fromisoformat(row.rung_through)) <= self._reading(since):
            start = rung
        return repeats.times(row.rule, start)

    def _unrung(self, reading: datetime) -> bool:
        return reading.isoformat() > (self.row.rung_through or "")

    @cached_property
    def _skipped(self) -> set[str]:
        return set(self.row.skipped.split())

    def _instant(self, reading: datetime) -> datetime:
        if not self.row.zone:
            return on_the_clock(reading, self.now)
        return as_seen(reading.replace(tzinfo=ZoneInfo(self.row.zone)), self.now)

    def _reading(self, moment: datetime) -> datetime:
        seen = moment.astimezone(ZoneInfo(self.row.zone)) if self.row.zone else as_seen(moment, self.now)
        return seen.replace(tzinfo=None, fold=0)

    def _at(self, seconds: float | None) -> datetime | None:
        return None if seconds is None else as_seen(datetime.fromtimestamp(seconds, UTC), self.now)


def typed_time(text: str) -> datetime:
    """An ISO 8601 time, or a day, which gets the usual hour."""
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text.strip()), USUAL_HOUR)
    with suppress(ValueError):
        return datetime.fromisoformat(text.strip())
    raise InvalidInputError(f"“{text[:80]}” is not a date and time. Write it like 2026-06-19 14:30.")


def timed(row: ReminderRow, when: datetime | None, rule: str | None, now: datetime, zone: str = "") -> ReminderRow:
    """With a new time and rule. A naive `when` is on the clock of `zone`, or else on the user's."""
    fresh = replace(row, starts=None, zone="", rule="", rung_through=None, rang_at=None, snoozed_until=None)
    if when is None:
        if rule:
            raise InvalidInputError("A reminder that repeats needs a time to start from.")
        return replace(fresh, skipped="")
    if not isinstance(when, datetime) or when.year not in repeats.YEARS:
        raise InvalidInputError(f"A reminder needs a date and time from 1900 to 2999, not {when}.")
    if when.utcoffset() is not None:
        # By the clock of UTC, a daily one would shift by an hour twice a year.
        daily = rule and not repeats.is_frequent(rule)
        when, zone = (as_seen(when, now), "") if daily else (when.astimezone(UTC), "UTC")
    start = when.replace(tzinfo=None, microsecond=0, fold=0)
    if not rule:
        return replace(fresh, starts=start.isoformat(), zone=zone, skipped="")
    rule, start = repeats.settled(rule, start, ZoneInfo(zone) if zone else now.tzinfo)
    series = Schedule(replace(fresh, starts=start.isoformat(), zone=zone, rule=rule), now)
    if not (first := next((reading for reading, at in series._times(now) if at >= now), None)):
        raise InvalidInputError("All of that reminder's times have already passed.")
    return replace(series.row, starts=first.isoformat())
