"""The days that people name in place of a date. Those that differ between English-speaking countries are left out."""

from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, TH, relativedelta


def _fixed(month: int, day: int) -> Callable[[int], date]:
    return lambda year: date(year, month, day)


def _from_easter(days: int) -> Callable[[int], date]:
    return lambda year: easter(year) + timedelta(days=days)


def _nth(month: int, weekday: object, days_after: int = 0) -> Callable[[int], date]:
    return lambda year: date(year, month, 1) + relativedelta(weekday=weekday) + timedelta(days=days_after)


HOLIDAYS: dict[str, Callable[[int], date]] = {
    "(?:christmas|xmas) eve": _fixed(12, 24),
    "(?:christmas|xmas)(?: day)?": _fixed(12, 25),
    "boxing day": _fixed(12, 26),
    "new years? eve|nye": _fixed(12, 31),
    "new years?(?: day)?": _fixed(1, 1),
    "(?:(?:st|saint) )?valentines?(?: day)?": _fixed(2, 14),
    "(?:st|saint) (?:patrick|paddy)s?(?: day)?": _fixed(3, 17),
    "april fools?(?: day)?": _fixed(4, 1),
    "earth day": _fixed(4, 22),
    "(?:international )?womens? day": _fixed(3, 8),
    "anzac day": _fixed(4, 25),
    "may day|(?:international )?workers? day": _fixed(5, 1),
    "juneteenth": _fixed(6, 19),
    "canada day": _fixed(7, 1),
    "(?:veterans?|remembrance|armistice) day": _fixed(11, 11),
    "halloween": _fixed(10, 31),
    "bonfire night": _fixed(11, 5),
    "pancake day|shrove tuesday": _from_easter(-47),
    "ash wednesday": _from_easter(-46),
    "palm sunday": _from_easter(-7),
    "maundy thursday": _from_easter(-3),
    "good friday": _from_easter(-2),
    "easter monday": _from_easter(1),
    "easter(?: sunday| day)?": _from_easter(0),
    "memorial day": lambda year: date(year, 5, 31) + relativedelta(weekday=MO(-1)),
    "labor day": _nth(9, MO(1)),
    "thanksgiving(?: day)?": _nth(11, TH(4)),
    "black friday": _nth(11, TH(4), 1),
    "cyber monday": _nth(11, TH(4), 4),
    "(?:mlk|martin luther king)(?: jr)?(?: day)?": _nth(1, MO(3)),
    "presidents? day": _nth(2, MO(3)),
    "columbus day|indigenous peoples? day": _nth(10, MO(2)),
}
"""A pattern for each name, and its date in any year. A longer name comes before one that it contains."""
