"""Resolve the day that a sentence speaks of, from the local time at which it was said. English only."""

import calendar
import re
import string
from collections.abc import Callable
from datetime import date, datetime, timedelta

from desktop_agent.language import tense

_WEEKDAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
WEEKDAYS = tuple(name.lower() for name in _WEEKDAY_NAMES)
_MONTH_NAMES = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
MONTHS = tuple(name[:3].lower() for name in _MONTH_NAMES)
# Unlike str.lower, this never changes a text's length.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NEAR = {
    "the day before yesterday": -2,
    "the day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
}
MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_COUNT = rf"\d{{1,3}}|an?|{'|'.join(COUNTS)}"
_UNIT = "day|week|fortnight|month|year"
_SPAN = rf"(?P<about>(?:about|around|roughly) )?(?P<count>{_COUNT}) (?P<unit>{_UNIT})s?"
_BEGINS_EARLIER = re.compile(
    rf"(?:\d[.,/–-]|\b(?:{'|'.join(TENS)}|half|over|under|than|nearly|almost|least"
    rf"|(?:{_COUNT}) (?:or|to|(?:{_UNIT})s?(?: and)?))[ -])$"
)
_GOES_ON = re.compile(rf" (?:or so|or two|and a half|and (?:{_COUNT}) (?:{_UNIT})s?)\b(?! later)")
_WEEKS_BEFORE = re.compile(rf"(\S+) (?:{_COUNT}) (?:week|fortnight)s? (?:from |on )?$")
_RATE_OR_LENGTH = re.compile(r".*\d|for|in|once|twice|times|days|hours")
_PART_OF_DAY = re.compile(r" (morning|afternoon|evening|night)\b")
_PREPOSITION = re.compile(r"\b(?:from|since|until|by|for|before|after|of|is|was) $")
_RECURS = re.compile(r"\b(?:every|each|weekly|daily)\b")


def _tense(match: re.Match[str]) -> tense.Tense | None:
    return tense.of(match.string[: match.start()], match.string[match.start() :])


def shift(today: date, count: int, unit: str) -> date:
    if days := {"day": 1, "week": 7, "fortnight": 14}.get(unit):
        return today + timedelta(days=count * days)
    year, month = divmod(today.year * 12 + today.month - 1 + count * (12 if unit == "year" else 1), 12)
    return date(year, month + 1, min(today.day, calendar.monthrange(year, month + 1)[1]))


def _span(match: re.Match[str], today: date) -> date:
    word = match["count"]
    count = int(word) if word.isdigit() else COUNTS.index(word) if word in COUNTS else 1
    return shift(today, -count if match[0].endswith("ago") else count, match["unit"])


def _calendar(match: re.Match[str], today: date) -> date:
    month, day = MONTHS.index(match["month"][:3]) + 1, int(match["day"])
    if match["year"]:
        return date(int(match["year"]), month, day)
    if _tense(match) == "past":
        return date(today.year - ((month, day) > (today.month, today.day)), month, day)
    return date(today.year + ((month, day) < (today.month, today.day)), month, day)


def _weekday(match: re.Match[str], today: date) -> date:
    ahead = (WEEKDAYS.index(match["weekday"]) - today.weekday()) % 7
    if match["which"] == "last" or (match["which"] != "next" and _tense(match) == "past"):
        return today + timedelta(days=ahead - 7)
    return today + timedelta(days=ahead or (0 if match["which"] == "this" else 7))


_RULES: list[tuple[str, Callable[[re.Match[str], date], date]]] = [
    (r"\d{4}-\d\d-\d\d", lambda match, _: date.fromisoformat(match[0])),
    (rf"{_DAY} (?:of )?{MONTH}{_YEAR}", _calendar),
    (rf"{MONTH} (?:the )?{_DAY}{_YEAR}", _calendar),
    ("|".join(_NEAR), lambda match, today: today + timedelta(days=_NEAR[match[0]])),
    (rf"(?:in )?{_SPAN} from now", _span),
    (rf"{_SPAN} ago", _span),
    (rf"in {_SPAN}(?:['’]?s? time)?", _span),
    (rf"(?P<which>on|this|next|last|by|until) (?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
    (rf"(?P<which>)(?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
]


def _words_before(match: re.Match[str]) -> str:
    return match.string[max(0, match.start() - 30) : match.start()]


def _is_a_piece(match: re.Match[str]) -> bool:
    """Of a longer expression, such as "half a year ago" or "the Friday after next"."""
    if "unit" not in match.groupdict():
        goes_on = match[0].endswith(WEEKDAYS) and match.string.startswith((" after next", " before last"), match.end())
        return goes_on or (match[0] in _NEAR and _words_before(match).endswith(" ago "))
    begins_earlier = not match[0].startswith("in ") and _BEGINS_EARLIER.search(_words_before(match))
    return bool(begins_earlier or _GOES_ON.match(match.string, match.end()))


def _is_a_date(match: re.Match[str], text: str) -> bool:
    """ "USA Today" is a name, "five coffees in a day" a rate, and "my day off is Friday" no one day."""
    if match[0] in _NEAR:
        return not (text[match.start()].isupper() and re.search(r"\w $", text[: match.start()]))
    if match[0].startswith("in ") and not match[0].endswith("from now"):
        return _tense(match) == "ahead"
    return not match.groupdict().get("weekday") or match["which"] in ("next", "last") or bool(_tense(match))


def _find(text: str, said_at: datetime) -> tuple[re.Match[str], date] | None:
    lower = text.translate(_LOWER)
    if _RECURS.search(lower):
        return None
    for pattern, resolve in _RULES:
        if (match := re.search(rf"\b(?:{pattern})\b", lower)) and _is_a_date(match, text):
            try:
                return None if _is_a_piece(match) else (match, resolve(match, said_at.date()))
            except (ValueError, OverflowError):
                continue
    return None


def event_date(text: str, said_at: datetime) -> date | None:
    """None if it names no one day. "Next week", "two years ago" and "on Mondays" do not."""
    if not (found := _find(text, said_at)) or _roughly(*found) or found[0].groupdict().get("about"):
        return None
    return None if _is_counted_from(found[0]) else found[1]


def _is_counted_from(match: re.Match[str]) -> bool:
    """ "A week from today" is not today, but "twice a week from today" starts then."""
    weeks = _WEEKS_BEFORE.search(_words_before(match))
    return bool(weeks and "month" not in match.groupdict() and not _RATE_OR_LENGTH.fullmatch(weeks[1]))


def _roughly(match: re.Match[str], day: date) -> str:
    """A span of months or years is no more exact than its unit."""
    unit = match.groupdict().get("unit") or ""
    return {"year": str(day.year), "month": f"{_MONTH_NAMES[day.month - 1]} {day.year}"}.get(unit, "")


def spelled(day: date) -> str:
    return f"{day.day} {_MONTH_NAMES[day.month - 1]} {day.year}"


def weekday(day: date) -> str:
    return _WEEKDAY_NAMES[day.weekday()]


def anchored(text: str, said_at: datetime) -> str:
    """The text with a word such as "tomorrow" turned into its date, so that it stays true."""
    if not (found := _find(text, said_at)) or re.search(r"\d{4}", found[0][0]) or "month" in found[0].groupdict():
        return text
    match, day = found
    before, after = text[: match.start()], text[match.end() :]
    when, lead = (rough, "in") if (rough := _roughly(match, day)) else (spelled(day), "on")
    lead = match[0].split()[0] if match[0].startswith(("by ", "until ")) else lead
    if match.groupdict().get("about"):
        when = f"about {when}"
    # After a weekday it may belong to the next word, as in "Monday night shifts".
    if (part := _PART_OF_DAY.match(after)) and (match[0] in _NEAR or not after[part.end() :].startswith(" ")):
        when, after = f"the {part[1]} of {when}", after[part.end() :]
    if after.startswith(("'", "’")) or _PREPOSITION.search(before) or before.endswith(f" {lead} "):
        return f"{before}{when}{after}"
    return f"{before}{lead if before else lead.capitalize()} {when}{after}"
