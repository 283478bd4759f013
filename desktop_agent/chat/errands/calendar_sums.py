"""Tell the time and the date, and count the days to a date."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from dateutil.relativedelta import relativedelta

from desktop_agent.agenda import wording
from desktop_agent.chat.citations import as_text
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.language.when import due_times, instant, is_short
from desktop_agent.language.when_grammar import read_when
from desktop_agent.language.words import fold, series

_LOOKS_BACK = re.compile(r"\b(?:since|ago|was)\b", re.IGNORECASE)
_WORKING_DAYS = re.compile(r"\b(?:work(?:ing)?|business|week) ?days\b", re.IGNORECASE)
_IN_HOURS = re.compile(r"\bmany (?:more )?(?:hours|minutes|seconds)\b", re.IGNORECASE)
_TO_OR_FROM = re.compile(r"\b(?:left|remain\w*|more|until|till?|to|before|away|since|ago)\b", re.IGNORECASE)
_A_WEEK, _TWO_MONTHS = 7, 62


def _counted(**counts: int) -> str:
    parts = [f"{count:,} {unit[:-1] if count == 1 else unit}" for unit, count in counts.items() if count]
    return series(parts)


def clock(errand: Errand, sentence: str, now: datetime) -> str | None:
    said = " ".join(errand.when)
    is_now = said.lower() in ("", "now", "right now", "today")
    if errand.name:
        # In "what is 3pm in Tokyo?", it is not clear whose 3pm that is.
        return _elsewhere(" ".join(errand.name), now) if is_now or not read_when(said, now) else None
    if is_now:
        return f"It is **{now:%H:%M}** on {wording.day(now)}."
    if not (when := read_when(said, now, looks_back=bool(_LOOKS_BACK.search(sentence)))) or when.last or when.repeats:
        return None
    at = instant(due_times(when, now)[0], now)
    timed = when.instant or when.clocks or (when.offset and is_short(when.offset))
    return f"That is **{wording.moment(at) if timed else wording.day(at)}**."


def _elsewhere(place: str, now: datetime) -> str:
    # A short name such as EST is a fixed offset, which is an hour out all summer.
    zones = [one for one in sorted(available_timezones()) if not one.isupper() or one in ("UTC", "GMT")]
    wanted = fold(place).replace(" ", "_")
    if not (zone := next((one for one in zones if one.lower().rpartition("/")[2] == wanted), None)):
        return (
            f"I don't know the time zone of {as_text(place)}. Try its capital or a large city near it, such as Tokyo."
        )
    there = now.astimezone(ZoneInfo(zone))
    return f"In {zone.rpartition('/')[2].replace('_', ' ')} it is **{there:%H:%M}** on {wording.day(there)}."


def count_days(errand: Errand, sentence: str, now: datetime) -> str | None:
    said, start, today = " ".join(errand.when), " ".join(errand.old), now.date()
    looks_back = bool(_LOOKS_BACK.search(sentence))
    # A number alone is a year here, and 2028 is not 20:28.
    if re.fullmatch(r"(?i)(?:[a-z]+ )?(?:19|20)\d\d", said) and (year := read_when(said, now)) and not year.day:
        said = f"1 January {said[-4:]}" if _TO_OR_FROM.search(sentence) and "left" not in sentence else ""
    if not (when := read_when(said, now, looks_back=looks_back)) or when.repeats or _WORKING_DAYS.search(sentence):
        return None
    if looks_back and when.clocks and not when.day:
        moments = (datetime.combine(today - timedelta(days=n), at) for n in (0, 1) for at in when.clocks[0].readings())
        due = max(one for one in moments if one <= now.replace(tzinfo=None))
    elif _IN_HOURS.search(sentence) and when.day and not (when.clocks or when.part):
        due = datetime.combine(when.day, time.min)
    else:
        due = due_times(when, now)[0]
    at = instant(due, now)
    if start.lower() not in ("", "now"):
        ends = _two_days(start, said, now)
        return _between(*ends, today) if ends else None
    if when.clocks or _IN_HOURS.search(sentence):
        gap = abs(at - now.astimezone(UTC).replace(second=0, microsecond=0))
        days = 0 if _IN_HOURS.search(sentence) else gap.days
        hours, minutes = divmod((gap - timedelta(days=days)) // timedelta(minutes=1), 60)
        length = _counted(days=days, hours=hours, minutes=minutes) or "no time"
        return f"It is **{length}** {'until' if at > now else 'since'} {wording.moment(at)}."
    # "How many days are in March?" counts neither to it nor from it.
    if when.last and ((looks_back and when.day == today) or not _TO_OR_FROM.search(sentence)):
        return None
    # Of a stretch that has begun, such as "this year", it is the end that is counted to.
    return _between(today, when.last if when.last and when.day == today else at.date(), today)


def _two_days(start: str, end: str, now: datetime) -> tuple[date, date] | None:
    """A date with no year is the one that makes a span of under a year, and failing that the nearest."""

    def day(words: str, seen_from: date, looks_back: bool = False) -> date | None:
        when = read_when(words, datetime.combine(seen_from, now.timetz()), looks_back=looks_back)
        return when.day if when else None

    def in_any_year(one: date, other: date | None) -> date:
        return other if other and (other.month, other.day) == (one.month, one.day) else one

    if not ((first := day(start, now.date())) and (last := day(end, now.date()))):
        return None
    # "From Monday to Friday", said on a Wednesday, ends on the Friday after that Monday.
    if last < first and (after := day(end, first)) and after - last == timedelta(weeks=1):
        return first, after
    first = min(first, in_any_year(first, day(start, now.date(), True)), key=lambda one: abs(one - now.date()))
    last = in_any_year(last, day(end, first))
    return in_any_year(first, day(start, last, True)), last


def _between(first: date, last: date, today: date) -> str:
    days, span = abs((last - first) // timedelta(days=1)), relativedelta(max(first, last), min(first, last))
    if not days:
        return f"That is {'today' if last == today else 'the same day'}, {wording.day(last)}."
    if first == today:
        text = f"It is **{_counted(days=days)}** {'until' if last > today else 'since'} {wording.day(last)}."
    else:
        text = f"It is **{_counted(days=days)}** from {wording.day(first)} to {wording.day(last)}."
    weeks = f" That is {_counted(weeks=days // _A_WEEK, days=days % _A_WEEK)}"
    months = f", or {_counted(years=span.years, months=span.months, days=span.days)}" * (days > _TWO_MONTHS)
    return text + f"{weeks}{months}." * (days >= _A_WEEK)
