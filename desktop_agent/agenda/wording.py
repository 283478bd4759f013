"""A reminder's time and its repeats, spelled out."""

from datetime import date, datetime

from desktop_agent.agenda import repeats
from desktop_agent.language import dates
from desktop_agent.language.words import series
from desktop_agent.records import Reminder

_UNITS = {
    "MINUTELY": "minute",
    "HOURLY": "hour",
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}
_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_A_MONDAY = date(2001, 1, 1)
_DAYS = {code: dates.weekday(_A_MONDAY.replace(day=1 + place)) for place, code in enumerate(_CODES)}
_PLACES = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last", "-2": "second last"}


def day(when: date) -> str:
    return f"{dates.weekday(when)} {dates.spelled(when)}"


def moment(due: datetime) -> str:
    """Such as "Friday 19 June 2026 at 09:00"."""
    return f"{day(due)} at {due:%H:%M}"


def schedule(reminder: Reminder) -> str:
    if not reminder.due:
        return "no time yet"
    return f"{repetition(reminder)}, next on {moment(reminder.due)}" if reminder.repeats else moment(reminder.due)


def repetition(reminder: Reminder) -> str:
    """Such as "every Thursday". Empty if it does not repeat."""
    if not reminder.repeats:
        return ""
    parts = repeats.parts_of(reminder.repeats)
    unit, every = _UNITS[parts["FREQ"]], int(parts.get("INTERVAL", 1))
    period = {1: f"every {unit}", 2: f"every other {unit}"}.get(every, f"every {every} {unit}s")
    on = _days(parts)
    if on and every == 1 and unit in ("day", "week"):
        period = f"every {on}"
    elif on:
        period = f"{period} on {on}{'s' if on in ('weekday', 'weekend day') else ''}"
    until = parts.get("UNTIL")
    return f"{period} until {dates.spelled(date.fromisoformat(until[:8]))}" if until else period


def _days(parts: dict[str, str]) -> str:
    place = parts.get("BYSETPOS", "")
    if numbers := [int(one) for one in parts.get("BYMONTHDAY", "").split(",") if one]:
        return series([_day_of_month(one) for one in (numbers[-1:] if place == "-1" else numbers)])
    codes = [one for one in parts.get("BYDAY", "").split(",") if one]
    if set(codes) == set(_CODES):
        return ""
    named = "weekday" if set(codes) == set(_CODES[:5]) else series([_weekday(code) for code in codes])
    return f"the {_PLACES[place]} {named}" if named and place in _PLACES else named


def _weekday(code: str) -> str:
    place, name = code[:-2].lstrip("+"), _DAYS[code[-2:]]
    return f"the {_PLACES[place]} {name}" if place in _PLACES else name


def _day_of_month(number: int) -> str:
    if number < 0:
        return f"the {_PLACES[str(number)]} day" if str(number) in _PLACES else f"day {-number} from the end"
    ending = "th" if 10 < number < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"the {number}{ending}"
