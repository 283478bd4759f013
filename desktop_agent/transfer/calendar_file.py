"""Read an iCalendar file's events and to-dos as reminders, and write the agenda as such a file.

The library is slow to import, so this module is imported only when it is needed.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Component, Event, Todo, vRecur

from desktop_agent.agenda import repeats
from desktop_agent.agenda.planner import plans
from desktop_agent.agenda.reminders import are_twins
from desktop_agent.agenda.schedule import USUAL_HOUR, Schedule, timed
from desktop_agent.errors import InvalidInputError
from desktop_agent.local_time import as_seen
from desktop_agent.records import ImportReport
from desktop_agent.store import Store
from desktop_agent.store.tables.agenda import ReminderRow
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.text import MOST_LINE, storable
from desktop_agent.transfer.import_run import Run, digest
from desktop_agent.transfer.parsed import Cause
from desktop_agent.transfer.saving import SEAL
from desktop_agent.transfer.sources import SourceFile

Entry = Any
"""An event or to-do from a file, whose properties may be of any type."""

SOURCE = "a calendar"
MOST_CHARACTERS = 20_000_000
MOST_REMINDERS = 5000
_OURS = "@desktop-agent"
_WAITS = "X-DESKTOP-AGENT-WAITS"
"""Marks an event that was a reminder, and so waits to be ticked off."""
_OVER = Cause("entry that is over, done or cancelled.", "entries that are over, done or cancelled.")


def read(run: Run, source: SourceFile) -> ImportReport:
    """All or nothing. An entry that has changed in the calendar since it was imported changes its reminder."""
    run.source = SOURCE
    entries = _entries(source)
    run.watch.begin("Reading the calendar", len(entries))
    moved = defaultdict(list)
    for entry in entries:
        if "RECURRENCE-ID" in entry:
            moved[str(entry.get("UID"))].append(entry["RECURRENCE-ID"])
    found = []
    for entry in entries:
        run.watch.advance(1)
        try:
            rows = list(_rows(run, entry, moved[str(entry.get("UID"))]))
        except InvalidInputError as error:
            run.skipped.note(f"“{_title(entry)[:60]}”: {error}")
        except (ValueError, TypeError, AttributeError, OverflowError):
            run.skipped.note(f"“{_title(entry)[:60]}”: its date or its repeats cannot be read.")
        else:
            run.skipped.count(_OVER, not rows)
            found += rows
    if len(found) > MOST_REMINDERS:
        raise InvalidInputError(f"{source.name} has more than {MOST_REMINDERS:,} entries still to come. Split it up.")
    with run.store.transaction():
        _add(run, found)
    return run.report()


def _entries(source: SourceFile) -> list[Entry]:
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
    return [one for calendar in calendars for one in calendar.subcomponents if one.name in ("VEVENT", "VTODO")]


def _title(entry: Entry) -> str:
    title, place = (" ".join(str(entry.get(name, "")).split()) for name in ("SUMMARY", "LOCATION"))
    return f"{title or 'Untitled'}{f' ({place})' if place else ''}"[:MOST_LINE]


def _rows(run: Run, entry: Entry, moved: Sequence[Any]) -> Iterator[tuple[str, ReminderRow]]:
    """What is still to come of it, each part under a name that is the same in every export of that calendar."""
    if str(entry.get("STATUS", "")).upper() in ("CANCELLED", "COMPLETED") or "COMPLETED" in entry:
        return
    is_event = entry.name == "VEVENT"
    blank = ReminderRow(0, run.space_id, _title(entry), run.now.timestamp(), is_event=is_event and _WAITS not in entry)
    name = str(entry.get("UID", blank.text))
    start = entry["DTSTART"] if is_event and "DTSTART" in entry else entry.get("DUE", entry.get("DTSTART"))
    if start is None:
        if is_event:
            raise InvalidInputError("it has no date.")
        yield name, blank
        return
    if "RECURRENCE-ID" in entry:
        name, moved = f"{name} {entry['RECURRENCE-ID'].dt}", ()
    zone = getattr(getattr(start.dt, "tzinfo", None), "key", "")
    reading = _reading(start.dt, zone, run.now)
    rows = {name: timed(blank, reading, None, run.now, zone)}
    if "RRULE" in entry:
        rule, first = repeats.settled(
            entry["RRULE"].to_ical().decode(), reading, ZoneInfo(zone) if zone else run.now.tzinfo
        )
        left_out = (_reading(one, zone, run.now, reading) for one in (*_dates(entry, "EXDATE"), *(m.dt for m in moved)))
        skipped = " ".join(sorted({one.isoformat() for one in left_out if one.year in repeats.YEARS}))
        rows[name] = replace(rows[name], starts=first.isoformat(), rule=rule, skipped=skipped)
    for extra in _dates(entry, "RDATE"):
        rows[f"{name} {extra}"] = timed(blank, _reading(extra, zone, run.now, reading), None, run.now, zone)
    for key, row in rows.items():
        schedule = Schedule(row, run.now)
        if schedule.coming() or not (row.is_event or row.rule):
            yield key, schedule.silenced()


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


def _add(run: Run, found: Sequence[tuple[str, ReminderRow]]) -> None:
    agenda, identities = run.store.agenda, Identities(run.store.db)
    held = defaultdict(list)
    for row in agenda.reminders(run.space_id):
        held[row.text.casefold()].append(row)
    for name, row in found:
        uid = digest(f"{run.space_id} {name}").hex()
        version = digest(f"{uid} {row.text} {row.starts} {row.zone} {row.rule} {row.skipped}").hex()
        ours = identities.find("reminders", name.removesuffix(_OURS)) if name.endswith(_OURS) else None
        twins = held[row.text.casefold()]
        earlier = identities.find("reminders", uid)
        old = agenda.get(ReminderRow, earlier.item) if earlier and earlier.item else None
        if (
            (ours and ours.space_id == run.space_id)
            or identities.find("reminders", version)
            or any(are_twins(row, one, run.now) for one in twins if one != old)
        ):
            run.counts["known"] += 1
            continue
        run.counts["reminders"] += 1
        twins.append(row)
        if run.trial:
            continue
        if old:
            agenda.put(row := replace(row, id=old.id, made_at=old.made_at))
        else:
            agenda.put(row := replace(row, id=run.store.db.next_id()))
            identities.adopt(row.id, uid, run.record())
        identities.alias(row.id, version)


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
        entry.add("UID", uids[item] + _OURS)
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
