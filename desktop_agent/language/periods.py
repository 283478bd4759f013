"""The stretch of time that a question asks about. English only."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from desktop_agent.language.dates import COUNTS, MONTH, MONTHS, WEEKDAYS, event_date, shift
from desktop_agent.local_time import local_now

_DAYS_AFTER, _DAYS_BEFORE = 14, 4
"""People tell of a thing for longer afterwards than beforehand."""
_NEARBY = 0.8
_OTHER_YEAR = 0.75
_ROUGHLY = {"day": 1, "week": 3, "month": 12, "year": 120}
_VAGUE_COUNTS = {"a": 1, "an": 1, "couple of": 2, "couple": 2, "few": 3, "several": 4}
_COUNT = rf"(?:a )?(?P<count>\d{{1,3}}|{'|'.join([*COUNTS, *sorted(_VAGUE_COUNTS, key=len, reverse=True)])})"
_UNIT = r"(?P<unit>day|week|month|year)s?"
_DAY = r"(?:st|nd|rd|th)?"


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    any_year: bool = False
    """No year was given, so this is only the latest time that fits."""
    words: str = ""
    """How it was put, in lower case."""

    def holds(self, day: date) -> bool:
        return self.first <= day <= self.last

    def closeness(self, day: date) -> float:
        """1 inside it, and falling to 0 on either side."""
        if self.holds(day):
            return 1.0
        off = (day - self.last).days / _DAYS_AFTER if day > self.last else (self.first - day).days / _DAYS_BEFORE
        if off < 1 or not self.any_year or not (years := round((day - self.first).days / 365.25)):
            return _NEARBY * max(0.0, 1 - off)
        try:
            return _OTHER_YEAR * Period(shift(self.first, years, "year"), shift(self.last, years, "year")).closeness(
                day
            )
        except ValueError:
            return 0.0

    def seconds(self, now: datetime) -> tuple[float, float]:
        """Its start and its end, in the time zone of `now`."""
        zone = now.tzinfo or local_now().tzinfo
        start, end = datetime.combine(self.first, time.min, zone), datetime.combine(self.last, time.max, zone)
        return start.timestamp(), end.timestamp()


def _from(first: date, unit: str, any_year: bool = False) -> Period:
    return Period(first, shift(first, 1, unit) - timedelta(days=1), any_year)


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _VAGUE_COUNTS.get(word) or COUNTS.index(word)


def _calendar(match: re.Match[str], today: date) -> Period | None:
    day, year, month = match["day"] or match["late_day"], match["year"], MONTHS.index(match["month"][:3]) + 1
    # "May I march?" names no month.
    if not (day or year or match["lead"]):
        return None
    latest = today.year - ((month, int(day or 1)) > (today.month, today.day)) + (match["lead"] == "next")
    latest -= match["lead"] == "last" and month == today.month
    return _from(date(int(year or latest), month, int(day or 1)), "day" if day else "month", not year)


def _named(match: re.Match[str], today: date) -> Period:
    unit, step = match["unit"], {"last": -1, "previous": -1, "this": 0, "next": 1}[match["which"]]
    monday = today - timedelta(days=today.weekday())
    if unit == "weekend":
        saturday = monday + timedelta(days=5 + 7 * step)
        return Period(saturday, saturday + timedelta(days=1))
    start = {"week": monday, "month": today.replace(day=1), "year": date(today.year, 1, 1)}[unit]
    return _from(shift(start, step, unit), unit)


def _ago(match: re.Match[str], today: date) -> Period:
    day, slack = shift(today, -_count(match["count"]), match["unit"]), timedelta(days=_ROUGHLY[match["unit"]])
    return Period(day - slack, min(today, day + slack)) if match["unit"] != "day" else Period(day, day)


def _lately(match: re.Match[str], today: date) -> Period:
    return Period(shift(today, -_count(match["count"] or "a"), match["unit"]), today)


def _weekday(match: re.Match[str], today: date) -> Period:
    return _from(today - timedelta(days=(today.weekday() - WEEKDAYS.index(match["weekday"])) % 7 or 7), "day")


_RULES: list[tuple[str, Callable[[re.Match[str], date], Period | None]]] = [
    (
        rf"(?:(?P<lead>in|of|during|since|last|this|next|early|late|mid)[ -])?(?:(?P<day>\d\d?){_DAY} (?:of )?)?{MONTH}"
        rf"(?: (?P<late_day>\d\d?){_DAY}\b)?(?:,? ?(?P<year>[12]\d{{3}}))?",
        _calendar,
    ),
    (rf"{_COUNT} {_UNIT} ago", _ago),
    (rf"(?:the last|past) (?:{_COUNT} )?{_UNIT}(?! of)", _lately),
    (r"(?P<which>last|previous|this|next) (?P<unit>weekend|week|month|year)", _named),
    (rf"last (?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
    (r"(?:in|during|of) (?P<year>(?:19|20)\d\d)", lambda match, _: _from(date(int(match["year"]), 1, 1), "year")),
]


def period(text: str, now: datetime) -> Period | None:
    for pattern, resolve in _RULES:
        for match in re.finditer(rf"\b(?:{pattern})\b", text.lower()):
            try:
                found = resolve(match, now.date())
            except (ValueError, OverflowError):
                continue
            if found:
                return Period(found.first, found.last, found.any_year, match[0])
    return Period(day, day) if (day := event_date(text, now)) else None
