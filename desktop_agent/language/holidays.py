"""The days that people name in place of a date. Those that differ between English-speaking countries are left out."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta


def _fixed(month: int, day: int) -> Callable[[int], date]:
    return lambda year: date(year, month, day)


def _from_easter(days: int) -> Callable[[int], date]:
    return lambda year: easter(year) + timedelta(days=days)


HOLIDAYS: dict[str, Callable[[int], date]] = {
    "(?:christmas|xmas) eve": _fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "new years? eve|nye": _fixed(12, 31),
    "new years?(?: day)?": _fixed(1, 1),
    "(?:(?:st|saint) )?valentines?(?: day)?": _fixed(2, 14),
    "(?:st|saint) patricks?(?: day)?": _fixed(3, 17),
    "april fools?(?: day)?": _fixed(4, 1),
    "earth day": _fixed(4, 22),
    "halloween": _fixed(10, 31),
    "bonfire night": _fixed(11, 5),
    "pancake day|shrove tuesday": _from_easter(-47),
    "good friday": _from_easter(-2),
    "easter monday": _from_easter(1),
    "easter(?: sunday| day)?": _from_easter(0),
    "memorial day": lambda year: date(year, 5, 31) + relativedelta(weekday=MO(-1)),
    "labor day": lambda year: date(year, 9, 1) + relativedelta(weekday=MO(1)),
    "thanksgiving(?: day)?": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)),
    "black friday": lambda year: date(year, 11, 1) + relativedelta(weekday=TH(4)) + timedelta(days=1),
}
"""A pattern for each name, and its date in any year. A longer name comes before one that it contains."""
