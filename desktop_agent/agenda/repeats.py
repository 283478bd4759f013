"""Check a rule for repeating, and put it in the one form that is stored.

A stored rule is an iCalendar RRULE with no COUNT, whose UNTIL is a reading of the reminder's own clock. It can
therefore be followed from any of its times, and not only from the first.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import islice

from dateutil.rrule import rrulestr

from desktop_agent.errors import InvalidInputError

MOST_TIMES = 10_000
YEARS = range(1900, 3000)
UNTIL_FORMAT = "%Y%m%dT%H%M%S"
_ALWAYS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", "BYHOUR", "BYMINUTE"}
_IN_A_MONTH = {*_ALWAYS, "BYMONTH", "BYMONTHDAY", "BYSETPOS"}
# Other pairings can have no times at all, which dateutil takes minutes to find out.
_PARTS = {
    "MINUTELY": _ALWAYS - {"BYDAY"},
    "HOURLY": _ALWAYS,
    "DAILY": {*_ALWAYS, "BYMONTH"},
    "WEEKLY": {*_ALWAYS, "BYMONTH"},
    "MONTHLY": _IN_A_MONTH,
    "YEARLY": {*_IN_A_MONTH, "BYYEARDAY", "BYWEEKNO"},
}
_VALUE = re.compile(r"[-+0-9A-Z]+(?:,[-+0-9A-Z]+)*")
_SHORTEST_MONTH = 28


def parts_of(rule: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in rule.upper().strip().removeprefix("RRULE:").split(";") if part)
    return {name: value for name, _, value in pairs}


def is_frequent(rule: str) -> bool:
    return parts_of(rule).get("FREQ") in ("MINUTELY", "HOURLY")


def times(rule: str, start: datetime) -> Iterator[datetime]:
    series: Iterable[datetime] = rrulestr(rule, dtstart=start)
    return iter(series)


def settled(rule: str, start: datetime, zone: tzinfo | None = None) -> tuple[str, datetime]:
    """The rule as it is stored, and its first time from `start` on. An UNTIL in UTC is read in `zone`."""
    parts = parts_of(rule)
    try:
        if not parts.keys() <= _PARTS[parts["FREQ"]] or int(parts.get("INTERVAL", 1)) < 1:
            raise ValueError(rule)
        if not all(_VALUE.fullmatch(value) for value in parts.values()):
            raise ValueError(rule)
        count, until = parts.pop("COUNT", None), parts.pop("UNTIL", None)
        # Every other Thursday begins on the coming one, whichever week that is in.
        first = next(times(_joined(parts | {"INTERVAL": "1"}), start))
        series = times(_joined(parts), first)
        last = _reading(until, zone) if until else None
        if count:
            if not 0 < int(count) <= MOST_TIMES:
                raise ValueError(rule)
            *_, last = islice(series, int(count))
    except (KeyError, ValueError, TypeError, IndexError, OverflowError, StopIteration) as error:
        raise InvalidInputError(
            f"“{rule[:80]}” is not a way of repeating that can be followed. One that can is FREQ=WEEKLY;BYDAY=TH."
        ) from error
    if last:
        parts["UNTIL"] = last.strftime(UNTIL_FORMAT)
    return _joined(parts), first


def in_every_month(rule: str, start: datetime) -> str:
    """iCalendar leaves out a month that has no 31st, but a bill is still due in it, on its last day."""
    parts = parts_of(rule)
    named = {name for name in parts if name.startswith("BY")}
    day = parts.get("BYMONTHDAY", str(start.day))
    leap_day = parts.get("FREQ") == "YEARLY" and not named and (start.month, start.day) == (2, 29)
    if leap_day:
        return _joined(parts | {"BYMONTH": "2", "BYMONTHDAY": "-1"})
    if parts.get("FREQ") == "MONTHLY" and named <= {"BYMONTHDAY"} and day in ("29", "30", "31"):
        days = ",".join(map(str, range(_SHORTEST_MONTH, int(day) + 1)))
        return _joined(parts | {"BYMONTHDAY": days, "BYSETPOS": "-1"})
    return rule


def following(rule: str, start: datetime) -> str:
    """The stored rule of a reminder that is moved to `start`. Every Thursday, moved to a Friday, is every Friday."""
    parts = parts_of(rule)
    until = parts.pop("UNTIL", None)
    if next(times(_joined(parts), start), None) != start:
        parts = {name: value for name, value in parts.items() if not name.startswith("BY")}
    if until:
        parts["UNTIL"] = until if is_frequent(rule) else until[:8]
    return _joined(parts)


def in_utc(rule: str, zone: tzinfo) -> str:
    """As a calendar file has it, when the start names a zone."""
    parts = parts_of(rule)
    if "UNTIL" in parts:
        parts["UNTIL"] = (
            _reading(parts["UNTIL"], None).replace(tzinfo=zone).astimezone(UTC).strftime(UNTIL_FORMAT) + "Z"
        )
    return _joined(parts)


def _reading(until: str, zone: tzinfo | None) -> datetime:
    moment = datetime.fromisoformat(until)
    if "T" not in until:
        return datetime.combine(moment.date(), time.min) + timedelta(days=1, seconds=-1)
    return (moment.astimezone(zone) if moment.tzinfo and zone else moment).replace(tzinfo=None)


def _joined(parts: dict[str, str]) -> str:
    return ";".join(f"{name}={value}" for name, value in parts.items())
