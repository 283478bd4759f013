"""Read an iCalendar file's events and to-dos as reminders, and write the agenda as such a file.

The library is slow to import, so this module is imported only when it is needed.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Component, Event, Todo, vRecur

from desktop_agent.agenda import repeats
from desktop_agent.agenda.planner import plans
from desktop_agent.agenda.schedule import USUAL_HOUR, Schedule, timed
from desktop_agent.errors import InvalidInputError
from desktop_agent.local_time import as_seen
from desktop_agent.records import ImportReport
from desktop_agent.store import Store
from desktop_agent.store.tables.agenda import ReminderRow
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.text import MOST_LINE, storable
from desktop_agent.transfer.calendar_merge import OURS, Merge, Part
from desktop_agent.transfer.import_run import Run
from desktop_agent.transfer.parsed import Cause
from desktop_agent.transfer.saving import SEAL
from desktop_agent.transfer.sources import SourceFile

Entry = Any
"""An event or to-do from a file, whose properties may be of any type."""

SOURCE = "a calendar"
MOST_CHARACTERS = 20_000_000
MOST_REMINDERS = 5000
_WAITS = "X-DESKTOP-AGENT-WAITS"
"""Marks an event that was a reminder, and so waits to be ticked off."""
_OVER = Cause("entry that is over, done or cancelled.", "entries that are over, done or cancelled.")
_KINDS = ("VEVENT", "VTODO")
_UNREADABLE = (ValueError, TypeError, AttributeError, OverflowError)


def read(run: Run, source: SourceFile) -> ImportReport:
    """All or nothing. An entry that has changed in the calendar since it was imported changes its reminder."""
    run.source = SOURCE
    calendars = _calendars(source)
    entries: list[Entry] = [one for whole in calendars for one in whole.subcomponents if one.name in _KINDS]
    run.watch.begin("Reading the calendar", len(entries))
    moved, series = defaultdict(list), {}
    for entry in entries:
        if "RECURRENCE-ID" in entry:
            moved[_uid(entry)].append(entry["RECURRENCE-ID"])
        else:
            series[_uid(entry)] = entry
    parts: dict[str, Part] = {}
    unread = []
    for entry in entries:
        run.watch.advance(1)
        name, whole = _uid(entry), series.get(_uid(entry), entry)
        try:
            name += f" {entry['RECURRENCE-ID'].dt}" if "RECURRENCE-ID" in entry else ""
            found = dict(_parts(run, entry, moved[name], is_off=_is_off(entry) or _is_off(whole)))
        except (InvalidInputError, *_UNREADABLE) as error:
            cause = error if isinstance(error, InvalidInputError) else "its date or its repeats cannot be read."
            run.skipped.note(f"“{_title(entry)[:60]}”: {cause}")
            unread.append(name)
            continue
        run.skipped.count(_OVER, not any(part.is_to_come for part in found.values()))
        # Some programs give their entries no UID, or all the same one.
        name += f" {row.starts} {row.text}" if name in parts and (row := found[""].row) else ""
        parts |= {name + suffix: part for suffix, part in found.items()}
    if sum(part.is_to_come for part in parts.values()) > MOST_REMINDERS:
        raise InvalidInputError(f"{source.name} has more than {MOST_REMINDERS:,} entries still to come. Split it up.")
    with run.store.transaction():
        merge = Merge(run, _name_if_whole(calendars))
        merge.take(parts, unread)
        # A notice about one meeting comes without the series that it belongs to.
        for name in moved.keys() - series.keys():
            if (row := merge.reminder(name)) and row.rule and row.starts:
                with suppress(*_UNREADABLE):
                    times, first = [one.dt for one in moved[name]], datetime.fromisoformat(row.starts)
                    merge.skip(name, _readings(times, row.zone, run.now, first))
    if run.id:
        run.store.reminder_changes.keep(run.id, merge.changes)
    return run.report()


def _calendars(source: SourceFile) -> list[Calendar]:
    with source.text() as file:
        text = file.read(MOST_CHARACTERS + 1)
    if len(text) > MOST_CHARACTERS:
        raise InvalidInputError(f"{source.name} is longer than the limit of {MOST_CHARACTERS:,} characters.")
    try:
        calendars = Calendar.from_ical(storable(text).lstrip("\ufeff \t\r\n").encode(), multiple=True)
    except (ValueError, TypeError, AttributeError, KeyError, OSError, RecursionError):
        calendars = []
    if not calendars:
        raise InvalidInputError(f"{source.name} is a damaged calendar, so nothing was imported. Export it again.")
    for calendar in calendars:
        for entry in calendar.subcomponents if str(calendar.get("METHOD", "")).upper() == "CANCEL" else ():
            entry["STATUS"] = "CANCELLED"
    return calendars


def _name_if_whole(calendars: Sequence[Calendar]) -> str:
    """An invitation is not a whole calendar, and Outlook marks an export of only some dates as clipped."""
    first = calendars[0]
    is_clipped = "X-CLIPSTART" in first or "X-CLIPEND" in first
    is_whole = len(calendars) == 1 and str(first.get("METHOD", "PUBLISH")).upper() == "PUBLISH" and not is_clipped
    return str(first.get("X-WR-CALNAME", first.get("NAME", ""))) if is_whole else ""


def _uid(entry: Entry) -> str:
    """The same in every export of its calendar."""
    return str(entry.get("UID") or _title(entry))


def _is_off(entry: Entry) -> bool:
    return str(entry.get("STATUS", "")).upper() in ("CANCELLED", "COMPLETED") or "COMPLETED" in entry


def _title(entry: Entry) -> str:
    title, place = (" ".join(str(entry.get(name, "")).split()) for name in ("SUMMARY", "LOCATION"))
    return f"{title or 'Untitled'}{f' ({place})' if place else ''}"[:MOST_LINE]


def _parts(run: Run, entry: Entry, moved: Sequence[Any], *, is_off: bool) -> Iterator[tuple[str, Part]]:
    """Each with what its name adds to the entry's."""
    extras = {f" {extra}": extra for extra in _dates(entry, "RDATE")}
    if is_off:
        yield from ((suffix, Part(None)) for suffix in ("", *extras))
        return
    is_event = entry.name == "VEVENT"
    blank = ReminderRow(0, run.space_id, _title(entry), run.now.timestamp(), is_event=is_event and _WAITS not in entry)
    start = entry["DTSTART"] if is_event and "DTSTART" in entry else entry.get("DUE", entry.get("DTSTART"))
    if start is None:
        if is_event:
            raise InvalidInputError("it has no date.")
        yield "", Part(blank, is_to_come=True)
        return
    zone = getattr(getattr(start.dt, "tzinfo", None), "key", "")
    reading = _reading(start.dt, zone, run.now)
    rows = {"": timed(blank, reading, None, run.now, zone)}
    if "RRULE" in entry:
        rule, first = repeats.settled(
            entry["RRULE"].to_ical().decode(), reading, ZoneInfo(zone) if zone else run.now.tzinfo
        )
        left_out = _readings([*_dates(entry, "EXDATE"), *(one.dt for one in moved)], zone, run.now, reading)
        rows[""] = replace(rows[""], starts=first.isoformat(), rule=rule, skipped=" ".join(sorted(left_out)))
    for suffix, extra in extras.items():
        rows[suffix] = timed(blank, _reading(extra, zone, run.now, reading), None, run.now, zone)
    for suffix, row in rows.items():
        schedule = Schedule(row, run.now)
        is_to_come = bool(schedule.coming()) or not (row.is_event or row.rule)
        yield suffix, Part(schedule.silenced() if is_to_come else row, is_to_come)


def _dates(entry: Entry, name: str) -> list[date]:
    """Of a period, the start."""
    lines = entry.get(name, [])
    found = [one.dt for line in (lines if isinstance(lines, list) else [lines]) for one in line.dts]
    return [one[0] if isinstance(one, tuple) else one for one in found]


def _reading(when: date, zone: str, now: datetime, like: datetime | None = None) -> datetime:
    """On that zone's clock. A zone that only the file defines has no name here, so the user's clock stands in."""
    if not isinstance(when, datetime):
        return datetime.combine(when, like.time() if like else USUAL_HOUR)
    if when.tzinfo:
        when = when.astimezone(ZoneInfo(zone)) if zone else as_seen(when, now)
    return when.replace(tzinfo=None)


def _readings(times: Iterable[date], zone: str, now: datetime, like: datetime) -> set[str]:
    readings = (_reading(one, zone, now, like) for one in times)
    return {one.isoformat() for one in readings if one.year in repeats.YEARS}


def write(store: Store, space_id: int, now: datetime) -> Iterator[str]:
    """This space's pending reminders, and its plans for today and later, which are all-day events."""
    schedules = [Schedule(row, now) for row in store.agenda.reminders(space_id)]
    entries = {one.row.id: _entry(one) for one in schedules if not one.is_over()}
    for plan in plans(store, space_id, now.date(), date.max):
        if plan.memory:
            entries[plan.memory.id] = event = Event()
            event.add("SUMMARY", plan.text)
            event.add("DTSTART", plan.day)
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Desktop Agent//EN")
    calendar.add("X-SEAL", SEAL)
    uids = Identities(store.db).uids(entries)
    for item, entry in entries.items():
        entry.add("UID", uids[item] + OURS)
        entry.add("DTSTAMP", now.astimezone(UTC))
        calendar.add_component(entry)
    calendar.add_missing_timezones()
    yield calendar.to_ical().decode()


def _entry(schedule: Schedule) -> Component:
    """Most calendars ignore to-dos, so only a reminder with no time is written as one."""
    row = schedule.row
    zone = ZoneInfo(row.zone) if row.zone else None
    snoozed = None if row.rule else schedule.snoozed()
    start = (
        snoozed.astimezone(UTC) if snoozed else row.starts and datetime.fromisoformat(row.starts).replace(tzinfo=zone)
    )
    entry: Component = Event() if start else Todo()
    entry.add("SUMMARY", row.text)
    if not start:
        return entry
    entry.add("DTSTART", start)
    if row.rule:
        entry.add("RRULE", vRecur.from_ical(repeats.in_utc(row.rule, zone) if zone else row.rule))
    for reading in row.skipped.split():
        entry.add("EXDATE", datetime.fromisoformat(reading).replace(tzinfo=zone))
    if not row.is_event:
        entry.add(_WAITS, "TRUE")
    alarm = Alarm()
    alarm.add("ACTION", "DISPLAY")
    alarm.add("DESCRIPTION", row.text)
    alarm.add("TRIGGER", timedelta())
    entry.add_component(alarm)
    return entry
