"""Gather what the rules of `when_grammar.py` find in a text, and put it together as a `When`."""

import itertools
import locale
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from dateutil.relativedelta import relativedelta
from dateutil.relativedelta import weekday as nth_weekday

from desktop_agent.language.dates import MONTHS, WEEKDAYS
from desktop_agent.language.when import PARTS_OF_DAY, WORK_ENDS, Clock, When, due_times, is_short

_UNITS = {"second": "", "minute": "MINUTELY", "hour": "HOURLY", "day": "DAILY", "week": "WEEKLY"}
_UNITS |= {"fortnight": "WEEKLY", "month": "MONTHLY", "quarter": "MONTHLY", "year": "YEARLY"}
_LONGER = {"fortnight": (2, "week"), "quarter": (3, "month")}
STEPS = {"last": -1, "this": 0, "the": 0, "coming": 0, "next": 1, "following": 1}
UNIT = f"(?:{'|'.join(_UNITS)})"
WEEKDAY = f"(?:{'|'.join(WEEKDAYS)})"


def weekday_number(word: str) -> int:
    return next(n for n, name in enumerate(WEEKDAYS) if name.startswith(word[:3]))


def day_codes(days: Iterable[int]) -> str:
    return ",".join(WEEKDAYS[day % 7][:2].upper() for day in days)


def length_of(words: str) -> relativedelta:
    total = relativedelta()
    for count, unit in re.findall(rf"([\d.]+) ({UNIT})", words):
        times, unit = _LONGER.get(unit, (1, unit))
        total += relativedelta(**{f"{unit}s": float(count) * times})
    return total.normalized()


def _date(month: int, day: int, year: int) -> date:
    return date(year, month, day)


def _month_comes_first() -> bool:
    """In a date such as 5/12. It does in the United States, and for a computer that names no country."""
    return (locale.getlocale()[0] or "C").endswith(("US", "United States", "C"))


@dataclass
class Reader:
    """A rule raises ValueError if its words make no sense, or clash with those read before."""

    now: datetime
    looks_back: bool
    day: date | None = None
    last: date | None = None
    weekday: int | None = None
    which: str = ""
    clocks: list[Clock] = field(default_factory=list)
    part: str = ""
    ahead: relativedelta | None = None
    offset: relativedelta | None = None
    rule: dict[str, str] = field(default_factory=dict)
    lasts: relativedelta | None = None
    parts: list[str] = field(default_factory=list)
    ends: date | None = None
    nearer: date | None = None
    day_end: bool = False
    only_begins: bool = False
    """A series "starting next week" does not end with that week."""

    @property
    def today(self) -> date:
        return self.now.date()

    def every(self, unit: str, count: int = 1, **more: str) -> None:
        if unit in PARTS_OF_DAY:
            self.in_part(unit)
            unit = "day"
        count *= _LONGER.get(unit, (1,))[0]
        if not (_UNITS[unit] and count):
            raise ValueError(unit)
        if len(both := {self.rule.get("FREQ", _UNITS[unit]), _UNITS[unit]}) > 1 and both != {"DAILY", "WEEKLY"}:
            raise ValueError(unit)
        if any(self.rule.get(name, value) != value for name, value in more.items()):
            raise ValueError(more)
        self.rule = {"FREQ": _UNITS[unit]} | ({"INTERVAL": str(count)} if count > 1 else {}) | self.rule | more

    def in_part(self, part: str) -> None:
        self.part = part
        self.parts.append(part)

    def every_unit(self, match: re.Match[str]) -> None:
        self.every(match["unit"], 2 if match["count"] == "other" else int(match["count"] or 1))

    def every_weekday(self, match: re.Match[str]) -> None:
        days = map(weekday_number, re.findall(WEEKDAY, match[0]))
        self.every("week", 2 if "other" in match[0] else 1, BYDAY=day_codes(days))

    def run_of_weekdays(self, match: re.Match[str]) -> None:
        first, last = weekday_number(match[1]), weekday_number(match[2])
        self.every("week", BYDAY=day_codes(range(first, first + (last - first) % 7 + 1)))

    def weekday_of_month(self, match: re.Match[str]) -> None:
        place, day = -1 if match["place"] == "last" else int(match["place"][0]), weekday_number(match["weekday"])
        shift = relativedelta(day=31 if place < 0 else 1, weekday=nth_weekday(day, place))
        if match["which"]:
            self.on(self.today + relativedelta(months=STEPS[match["which"]]) + shift)
        elif match["month"]:
            month = MONTHS.index(match["month"][:3]) + 1
            self.yearly(lambda year: date(year, month, 1) + shift, match["year"])
        else:
            self.every("month", BYDAY=f"{place}{day_codes([day])}")

    def on(self, day: date, last: date | None = None) -> None:
        if self.day and self.day != day:
            raise ValueError(day)
        self.day, self.last = day, self.last or last

    def nearest(self, days: Iterable[date], reach: relativedelta | None = None) -> date:
        """The next of those days, or the latest when looking back. A stretch counts until its end."""
        if self.looks_back:
            return max(day for day in days if day <= self.today)
        return min(day for day in days if day + (reach or timedelta()) >= self.today)

    def dated(self, in_year: Callable[[int], date], year: str | None, reach: relativedelta | None = None) -> date:
        if year and year.endswith("year"):
            return in_year(self.today.year + STEPS[year.split()[0]])
        if year:
            number = int(year.replace(" ", ""))
            return in_year(number if number > 99 else number + (2000 if number < 70 else 1900))
        days = []
        for near in range(self.today.year - 4, self.today.year + 5):
            with suppress(ValueError):
                days.append(in_year(near))
        return self.nearest(days, reach)

    def yearly(self, in_year: Callable[[int], date], year: str | None) -> None:
        self.on(self.dated(in_year, year))

    def calendar(self, match: re.Match[str]) -> None:
        month = int(match["month"]) if match["month"].isdigit() else MONTHS.index(match["month"][:3]) + 1
        self.yearly(partial(_date, month, int(match["day"])), match["year"])

    def numeric(self, match: re.Match[str]) -> None:
        day, month = int(match["one"]), int(match["other"])
        if month > 12 or (day <= 12 and _month_comes_first()):
            day, month = month, day
        readings = [(month, day), (day, month)] if day <= 12 else [(month, day)]
        days = [self.dated(partial(_date, *reading), match["year"]) for reading in readings]
        self.on(next((one for one in days if one.weekday() == self.weekday), days[0]))

    def whole_month(self, match: re.Match[str]) -> None:
        month, to_its_end = MONTHS.index(match["month"][:3]) + 1, relativedelta(day=31)
        first = self.dated(partial(_date, month, 1), match["year"], to_its_end)
        self.stretch(first, first + to_its_end, match["edge"])

    def named_stretch(self, match: re.Match[str]) -> None:
        unit, step = match["unit"], 2 if match["after"] else STEPS[match["which"] or "this"]
        monday = self.today + timedelta(days=7 * step - self.today.weekday())
        if unit.startswith("week"):
            first = monday + timedelta(days=5 * (unit == "weekend"))
            # A week's work ends on its Friday.
            working = match["edge"] == "end" and unit == "week" and monday + timedelta(days=4) >= self.today
            self.stretch(first, monday + timedelta(days=4 if working else 6), match["edge"])
        elif unit == "month":
            first = self.today + relativedelta(months=step, day=1)
            self.stretch(first, first + relativedelta(day=31), match["edge"])
        else:
            self.stretch(date(self.today.year + step, 1, 1), date(self.today.year + step, 12, 31), match["edge"])

    def stretch(self, first: date, last: date, edge: str | None) -> None:
        if edge in ("end", "last day"):
            self.on(last)
        elif edge in ("middle", "mid"):
            self.on(first + (last - first) / 2)
        elif (edge and edge not in ("rest", "remainder")) or self.rule.get("FREQ") == "YEARLY":
            self.on(first)
        elif self.weekday is not None and (last - first).days < 7:
            self.on(last + timedelta(days=self.weekday - 6))
        else:
            self.on(self.today if first <= self.today <= last else first, last)

    def day_of_month(self, match: re.Match[str]) -> None:
        number = int(match["day"])
        if self.day and self.last:
            self.day, self.last = self.day.replace(day=number), None
            return
        months = (self.today + relativedelta(months=step, day=number) for step in range(-14, 15))
        days = [day for day in months if day.day == number]
        self.on(found := self.nearest(day for day in days if self.weekday in (None, day.weekday())))
        # Being one day out never fits the month after, since a month moves the weekdays on by none, two or three.
        if len(passed_over := [day for day in days if self.today <= day < found]) > 1:
            self.nearer = passed_over[0]

    def named_weekday(self, match: re.Match[str]) -> None:
        if self.weekday is not None:
            raise ValueError(match[0])
        self.weekday, self.which = weekday_number(match["weekday"]), match["which"] or ""

    def weekday_and_number(self, match: re.Match[str]) -> None:
        """ "Thursday 12" is the 12th if this Thursday or the next is, and otherwise noon."""
        self.named_weekday(match)
        coming = self._coming(weekday_number(match["weekday"]))
        days = [] if self.day or self.which else [coming + timedelta(weeks=weeks) for weeks in (0, 1)]
        if day := next((day for day in days if day.day == int(match["number"])), None):
            self.on(day)
        else:
            self.clock(match["number"])

    def count_weekdays(self, match: re.Match[str]) -> None:
        nth = nth_weekday(weekday_number(match["weekday"]), int(match["count"]))
        self.on(self.today + relativedelta(days=1, weekday=nth))

    def working_days(self, match: re.Match[str]) -> None:
        """Monday to Friday, since public holidays are not known."""
        days = (self.today + timedelta(days=ahead) for ahead in itertools.count(1))
        working = (day for day in days if day.weekday() < 5)
        self.on(next(itertools.islice(working, int(match["count"] or 1) - 1, None)))

    def weekday_beside(self, match: re.Match[str]) -> None:
        way = -1 if match["way"] == "before" else 1
        self.offset = relativedelta(days=way, weekday=nth_weekday(weekday_number(match["weekday"]), way))

    def clock(self, hour: str, minute: int = 0, half: str | None = None, second: int = 0) -> None:
        number = int(hour)
        if half and number <= 12:
            number = number % 12 + 12 * (half == "pm")
        at = datetime.combine(self.today, time(0 if number == 24 else number)) + timedelta(0, second, minutes=minute)
        if minute > 59:
            raise ValueError(minute)
        self.clocks.append(Clock(at.time(), not half and 0 < number <= 12 and not hour.startswith("0")))

    def digital(self, match: re.Match[str]) -> None:
        self.clock(match["hour"], int(match["minute"] or 0), match["half"], int(match.groupdict().get("second") or 0))

    def spoken(self, match: re.Match[str]) -> None:
        minutes = {"half": 30, "quarter": 15}.get(match["minutes"]) or int(match["minutes"])
        self.clock(match["hour"], -minutes if match["way"] in ("to", "until") else minutes, match["half"])

    def midnight(self, _: re.Match[str]) -> None:
        self.part = "night"
        self.clock("0")

    def by_length(self, match: re.Match[str]) -> None:
        earlier = re.search("before|earl|advance|prior|ahead|forward|sooner", match[0])
        self.offset = -length_of(match[0]) if earlier else length_of(match[0])

    def when(self) -> When:
        day, offset = self.day, self.offset
        if self.lasts and is_short(self.lasts):
            raise ValueError(self.lasts)
        self._part_the_day()
        if self.ends or self.only_begins:
            self.last = self.ends
        if self.ahead and is_short(self.ahead):
            self.last = self.today + self.lasts - timedelta(days=1) if self.lasts else self.last
            return When(instant=self.now.astimezone(UTC) + self.ahead, repeats=self._repeats())
        if self.ahead:
            day = (day or self.today) + self.ahead
            day += timedelta(days=0 if self.weekday is None else self.weekday - day.weekday())
        if self.weekday is not None and self.rule.get("FREQ") == "WEEKLY" and "BYDAY" not in self.rule:
            self.rule["BYDAY"] = day_codes([self.weekday])
        elif self.weekday is not None:
            # "Every Monday at 9 and Thursday at 5" is more than one rule can say.
            code = day_codes([self.weekday])
            if self.rule.get("FREQ") == "MONTHLY" or code not in self.rule.get("BYDAY", code):
                raise ValueError(self.weekday)
            day = day or self._coming(self.weekday)
        clashes = bool(day and not self.rule and self.weekday not in (None, day.weekday()))
        if day and offset and not is_short(offset):
            day, offset = day + offset, None
        if self.lasts:
            self.last = (day or self._first_whole_day()) + self.lasts - timedelta(days=1)
        when = When(day, self.last, tuple(self.clocks), self.part, None, offset, self._repeats(), clashes, self.nearer)
        if self.day_end and not (self.clocks or self.part):
            return replace(when, clocks=(Clock(WORK_ENDS),), day_end=True)
        if when.is_frequent and not (day or self.clocks):
            step = length_of(f"{self.rule.get('INTERVAL', 1)} {'hour' if 'HOURLY' in when.repeats else 'minute'}")
            return When(instant=self.now.astimezone(UTC) + step, repeats=when.repeats)
        return when

    def _part_the_day(self) -> None:
        """ "Morning and evening" is two times. Beside hours with no "am" or "pm", it is not clear which has which."""
        if "morning" not in self.parts or len(set(self.parts)) == 1:
            return
        if any(clock.either_half for clock in self.clocks):
            raise ValueError(self.parts)
        self.clocks = self.clocks or [Clock(time(PARTS_OF_DAY[part])) for part in dict.fromkeys(self.parts)]
        self.part = ""

    def _first_whole_day(self) -> date:
        """ "Daily for 7 days" rings seven times, even if today's time has passed."""
        today = When(clocks=tuple(self.clocks), part=self.part, repeats="FREQ=DAILY")
        passed = min(due_times(today, self.now)) <= self.now.replace(tzinfo=None)
        return self.today + timedelta(days=passed and self.rule.get("FREQ") in ("DAILY", "WEEKLY"))

    def _coming(self, weekday: int) -> date:
        """ "Next Friday" is in next week. On a Friday, only "this Friday" is today."""
        gap = weekday - self.today.weekday()
        if self.which == "last" or (self.looks_back and self.which != "next"):
            return self.today - timedelta(days=-gap % 7 or 7)
        return self.today + timedelta(days=gap + 7 if self.which == "next" else gap % 7 or 7 * (self.which != "this"))

    def _repeats(self) -> str:
        parts = self.rule | ({"UNTIL": f"{self.last:%Y%m%d}"} if self.last and self.rule else {})
        return ";".join(f"{name}={value}" for name, value in parts.items())
