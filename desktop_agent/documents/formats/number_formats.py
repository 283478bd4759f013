"""Show a spreadsheet's value as its number format does. A date is always spelled out, so that nobody can misread it."""

import math
import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import from_excel

from desktop_agent.documents.blocks import Cell
from desktop_agent.language.dates import spelled

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"|\\(?P<escaped>.)|\[\$(?P<currency>[^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].'
    r"|(?P<digits>General|@|(?:[#0?]+ +)?[#0?]+/[#?\d]+|\.?[#0?][#0?,.]*(?:E[-+]0+)?)|(?P<sign>.)",
    re.IGNORECASE,
)


def shown(value: object, form: str) -> str:
    match value:
        case bool():
            return str(value).upper()
        case int() | float() if math.isfinite(value):
            return _number(Decimal(f"{value:.15g}"), form)
        case datetime() if value.time() != time() and "h" in form.lower():
            return f"{spelled(value)} {shown(value.time(), form)}"
        case date():
            letters = re.sub(r'\[.*?\]|".*?"', "", form.lower())
            return spelled(value).partition(" ")[2] if "y" in letters and "d" not in letters else spelled(value)
        case time():
            return shown(timedelta(hours=value.hour, minutes=value.minute, seconds=value.second), form).zfill(5)
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(value)


def shown_serial(value: float, form: str) -> str:
    """For a number that may be a date, counted in days."""
    return shown(from_excel(value, timedelta=is_timedelta_format(form)) if is_date_format(form) else value, form)


def _number(value: Decimal, form: str) -> Cell:
    """A negative number always has its minus, where the format may have brackets or only a colour."""
    sections = form.split(";")
    tokens = list(_TOKEN.finditer(sections[0]))
    if any(token["sign"] == "%" for token in tokens):
        value = value.scaleb(2)
    slots = [token["digits"] for token in tokens if token["digits"]]
    # A format that scales by thousands, or picks its unit by size, would hide what the number is.
    if not slots or slots[0].endswith(",") or re.search(r"\[[<>=]", form):
        return Cell(f"{value:f}", f"{value:f}")
    if len(slots) == 1:
        pieces = [_digits(abs(value), slots[0])]
    else:
        # Such as a telephone number, whose digits fill the slots from the right.
        rest, pieces = f"{abs(value):.0f}".zfill("".join(slots).count("0")), []
        for slot in slots[:0:-1]:
            rest, pieces = rest[: -len(slot)], [rest[-len(slot) :], *pieces]
        pieces.insert(0, rest)
    filling = iter(pieces)
    text = "".join(next(filling) if one["digits"] else one[one.lastgroup] if one.lastgroup else "" for one in tokens)
    return Cell("-" * (value < 0) + text.strip(), f"{value:f}" if len(slots) == 1 else "")


def _digits(value: Decimal, slot: str) -> str:
    if slot.lower() in ("general", "@"):
        return f"{value:f}"
    if "/" in slot:
        below = slot.partition("/")[2]
        nearest = (
            Fraction(round(value * int(below)), int(below))
            if below.isdecimal() and int(below)
            else Fraction(value).limit_denominator(10 ** len(below) - 1)
        )
        units, part = divmod(nearest, 1)
        return " ".join(str(one) for one in (units, part) if one) or "0"
    mantissa, _, power = slot.upper().partition("E")
    whole, _, decimals = mantissa.partition(".")
    with localcontext(rounding=ROUND_HALF_UP):
        text = format(value, f"{',' * (',' in whole)}.{len(decimals)}{'E' if power else 'f'}")
    if power:
        return text
    before, _, after = text.partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")
