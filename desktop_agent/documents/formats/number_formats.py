"""Show a spreadsheet's value as its number format does. A date is always spelled out, so that nobody can misread it."""

import math
import re
from collections.abc import Sequence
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
            return _number(Decimal(value if isinstance(value, int) else f"{value:.15g}"), form)
        case datetime() if value.time() != time() and "h" in form.lower():
            return f"{spelled(value)} {shown(value.time(), form)}"
        case date():
            letters = re.sub(r'\[.*?\]|".*?"', "", form.lower())
            return spelled(value).partition(" ")[2] if "y" in letters and "d" not in letters else spelled(value)
        case time():
            since = timedelta(0, value.second, value.microsecond, minutes=value.minute, hours=value.hour)
            return _duration(since, form).zfill(5)
        case timedelta():
            return _duration(value, form)
    return str(value)


def _duration(value: timedelta, form: str) -> str:
    places = len(found[1]) if (found := re.search(r"s\.(0+)", form, re.IGNORECASE)) else 0
    minutes, seconds = divmod(round(Decimal(str(abs(value.total_seconds()))), places), 60)
    sign, last = "-" * (value.days < 0), f":{seconds:0{2 + bool(places) + places}f}"
    if re.fullmatch(r"\[?m+\]?:s+[.0]*", form.partition(";")[0], re.IGNORECASE):
        return f"{sign}{minutes}{last}"
    return f"{sign}{minutes // 60}:{minutes % 60:02}" + (last if seconds else "")


def shown_serial(value: float, form: str) -> str:
    """For a number that may be a date, counted in days."""
    return shown(from_excel(value, timedelta=is_timedelta_format(form)) if is_date_format(form) else value, form)


def _number(value: Decimal, form: str) -> Cell:
    """A negative number has its minus, where the format has brackets or only a colour, but not beside "DR" or "▼"."""
    usual, *others = (list(_TOKEN.finditer(section)) for section in form.split(";"))
    own = others[:1] if value < 0 else others[1:2] if value == 0 else []
    tokens = next(
        (one for one in own if any((token["digits"] or "").strip("?") for token in one) or _is_worded(one)), usual
    )
    if any(token["sign"] == "%" for token in tokens):
        value = value.scaleb(2)
    slots = [token["digits"] for token in tokens if token["digits"]]
    # A format that scales by thousands, or picks its unit by size, would hide what the number is.
    is_replaced = _is_worded(tokens) and (value >= 0 or tokens is not usual)
    if not (slots or is_replaced) or "".join(slots[:1]).endswith(",") or re.search(r"\[[<>=]", form):
        return Cell(f"{value:f}", f"{value:f}")
    if not slots:
        return Cell(_written(tokens, []), f"{value:f}")
    if len(slots) == 1:
        pieces = [_digits(abs(value), slots[0])]
    else:
        # Such as a telephone number, whose digits fill the slots from the right.
        rest, pieces = f"{abs(value):.0f}".zfill("".join(slots).count("0")), []
        for slot in slots[:0:-1]:
            rest, pieces = rest[: -len(slot)], [rest[-len(slot) :], *pieces]
        pieces.insert(0, rest)
    text = _written(tokens, pieces)
    if value < 0 and set(_written(tokens, [])) <= {*_written(usual, []), *"()-− "}:
        text = "-" + (text if tokens is usual else re.sub(r"[()−]|(?<!E)-", "", text).strip())
    return Cell(text, f"{value:f}" if len(slots) == 1 else "")


def _written(tokens: Sequence[re.Match[str]], digits: Sequence[str]) -> str:
    filling = iter(digits)
    return "".join(
        next(filling, "") if one["digits"] else one[one.lastgroup] if one.lastgroup else "" for one in tokens
    ).strip()


def _is_worded(tokens: Sequence[re.Match[str]]) -> bool:
    return any(map(str.isalpha, "".join(token["quoted"] or "" for token in tokens)))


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
