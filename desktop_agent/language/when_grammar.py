"""Read English words for a date, a time or a way of repeating.

Each rule takes the words that it understands out of the text. If any but joining words are left, the text is not
understood, so that the user is asked and nothing is guessed.
"""

import difflib
import re
from collections.abc import Callable
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from desktop_agent.language.dates import MONTH, WEEKDAYS
from desktop_agent.language.holidays import HOLIDAYS
from desktop_agent.language.numerals import in_digits
from desktop_agent.language.when import PARTS_OF_DAY, When
from desktop_agent.language.when_reader import STEPS, UNIT, WEEKDAY, Reader, day_codes, length_of, weekday_number


def _nearest_weekday(match: re.Match[str]) -> str:
    return next(iter(difflib.get_close_matches(match[0], WEEKDAYS, 1, 0.8)), match[0])


_SPELLINGS = {
    r"(?<= )['’](?=[2-6]\d\b)|(?<=\d[-/][a-z]{3})[-/](?=[2-6]\d\b(?!:))": " 20",
    r"\b([a-z]{3})[-/](\d\d?)[-/](?=[2-6]\d\b(?!:))": r"\1 \2 20",
    r"(?<=\d)t(?=\d\d:)|(?<=\d[a-z]{3})(?=20\d\d\b)": " ",
    r"['’]s?|(?<=[a-z])\.(?!\d)|[.!?]+$": "",
    r"[,@()]|(?<=[a-z)] )-|(?<=[a-z])[-/.]|[-/](?=[a-z])| - ": " ",
    r"(?:(?<=\d)|(?<=[ap]m)|(?<=noon)) ?ish\b": "",
    r"(?<![a-z])([ap]) ?m\b": r" \1m",
    r"(?<!in )(?<!for )(?<!every )\b(\d\d:?\d\d) ?(?:h|hrs?|hours)\b(?! from| a[fg]| bef| later)": r"\1",
    r"(?<=at )(\d\d?) ?h\b": r"\1",
    r"(?<=\d )more |\b(?:like|about|around) (?=\d+ [a-z]{3}|an? )": "",
    r"\banother(?= \d)": "",
    r"\banother\b": "a",
    r"\bwithin\b": "in",
    r"\b(?:this|same) (time|day) next (week|month|year)\b": r"in 1 \2 same \1",
    r"\bsame day\b": "",
    r"^((?:this|next) year) (.+ \d\d?(?:th)?|\D*\d\d?(?:th)? [a-z ]+)$": r"\2 \1",
    r"(?<=\d)([ap])\b": r" \1m",
    r"\bo ?clock\b": "oclock",
    r"\b(?:tomm?orr?ows?|tmrw?|tmw|tomoz|2moro|2morrow)\b": "tomorrow",
    r"\b(?:to|2)ni(?:ght|te)s?\b": "today night",
    r"\b(?:todays|2day)\b": "today",
    r"\bnite\b": "night",
    r"\bnxt\b": "next",
    r"\bfebuary\b": "february",
    r"\b[a-z]{3,}(?:day|dya|ady)\b": _nearest_weekday,
    r"\b(?:on or (?=before|after|around|about)|no later than|as of|on the dot|or so\b)": "",
    r"\bmid ?morning\b": "10 am",
    r"\bmid ?(?=afternoon)": "",
    r"\bhence\b": "from now",
    r"\bday after next$": "day after tomorrow",
    r"\bfollowing (?=[a-z]{3,6}day\b)": "next ",
    r"\bthis (morning|afternoon|evening)": r"today \1",
    r"\bafter lunch\b(?! at)": "2 pm",
    r"\b(?:midday|lunch ?time|lunch)\b": "noon",
    r"\b1th thing(?: in the morning)?": "8 am",
    r"\b(?:eod|cob|close of business|end of (?:the )?(?:work(?:ing)? )?day)\b": "5 pm",
    r"\bend of (?:the )?(?=today|tomorrow|(?:this |next )?[a-z]{3,6}day)": "dayend ",
    r"\beveryday\b": "every day",
    r"\beach\b": "every",
    r"\b(?:till?|thru|through)\b": "until",
    r"\b(?:this )?(?:up ?)?coming\b": "coming",
    r"\b(in|for) (\d\d?) ?(?:h|hrs?|hours?) ?(\d\d)(?: ?(?:m|mins?))?$": r"\1 \2 hours \3 minutes",
    r"(?<=\d) ?(?:m|mins?)\b": " minutes",
    r"(?<=\d) ?(?:h|hrs?)\b": " hours",
    r"(?<=\d) ?(?:s|secs?)\b": " seconds",
    r"(?<=\d) ?d\b": " days",
    r"(?<=\d) ?w(?:ks?)?\b": " weeks",
    r"(?<=\d) ?(?:mos?|mths?)\b": " months",
    r"(?<=\d) ?yrs?\b": " years",
    r"\bhalf a year\b": "6 months",
    r"\b(?:the )?next (?=hour$)": "1 ",
    r"(?<=\d)(?=(?:second|minute|hour|day|week|month)s?\b)": " ",
    r"\b(?:a )?couple(?: of)?\b": "2",
    r"\b(?:a )?few\b": "3",
    r"\bhalf (?:an )?hour\b": "30 minutes",
    r"\b3 quarters of an hour\b": "45 minutes",
    r"\b(?:a )?quarter of an hour\b|(?:(?<=hour and )|(?<=hours and ))a quarter\b": "15 minutes",
    r"\ban? (?=(?:minute|hour|day|week|fortnight|month|year)\b)": "1 ",
    r"(\d+) (?:and a half (hours?)|(hours?) and a half)": r"\1 hours 30 minutes",
    r"(\d+) (?:and a half years?|years? and a half)": r"\1 years 6 months",
    r"(\d+) (?:and a half weeks|weeks? and a half)": r"\1 weeks 3 days",
    r"\b(\d+)th day\b(?= of (?:the|this|next) month)": r"\1th",
    r"(?<=\d) minutes(?= (?:past|to|until) (?:\d|noon|midnight))": "",
    r"(?:(?<=past )|(?<=to ))noon\b": "12 oclock pm",
    r"(?:(?<=past )|(?<=to ))midnight\b": "12 oclock am",
    r"(?<=\d) (?:oh|o) (?=\d\b)": ":0",
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs)?\b": lambda match: WEEKDAYS[weekday_number(match[1])],
    r"\s+": " ",
    r"\blate (?=(?:this|next) (?:week|month|year)\b)": "end of ",
    r"(?<=day )(?:the )?(1[3-9]|[23]\d)$": r"\1th",
    # Nobody says an hour so.
    r"\b(the|on) (\d\d?)\b(?= at | in the |$)": r"\1 \2th",
    r"\b(?:twice|\d times) (?:1 day|daily|every day)(?=.* and \d)": "every day",
}
_JOINING_WORDS = """
- about after and approx around at before beginning by coming during early exactly for from in just late later next now
oclock of on over roughly sharp sometime start starting the this time to until
"""
_JOINING = frozenset(_JOINING_WORDS.split())
_EVERY = {"hourly": "hour", "daily": "day", "nightly": "night", "weekly": "week", "fortnightly": "fortnight"}
_EVERY |= {"monthly": "month", "quarterly": "quarter", "yearly": "year", "annually": "year", "annual": "year"}

_PART = f"(?:{'|'.join(PARTS_OF_DAY)})"
_WEEKDAY_LIST = rf"{WEEKDAY}s?(?: (?:and |& )?{WEEKDAY}s?)*"
_LENGTH = rf"(?:\d+(?:\.\d+)? {UNIT}s?(?: (?:and )?\d+ {UNIT}s?)*)"
_DAY = r"(?P<day>\d\d?)(?:th)?"
_YEAR = r"(?: (?:of |in )?(?P<year>(?:19|20) ?\d\d(?! [ap]m)|(?<=of )\d\d|(?:this|next|last) year))?"
_WHICH = r"(?:(?P<which>this|next|last|coming) )?"
_HALF = r"(?: oclock)?(?: (?P<half>[ap]m))?"
_NO_CLOCK = r"(?![:.]\d| [ap]m| oclock)"


_Rule = tuple[str, Callable[[Reader, re.Match[str]], None]]
_EDGE = r"(?:(?P<edge>end|last day|start|beginning|1th day|1th week|middle|mid|rest|remainder) (?:of )?)?"


def _setting(name: str, value: Callable[[re.Match[str]], object]) -> Callable[[Reader, re.Match[str]], None]:
    return lambda reader, match: setattr(reader, name, value(match))


def _until(reader: Reader, match: re.Match[str]) -> None:
    end = read_when(match[1], reader.now)
    if not (end and end.day):
        raise ValueError(match[0])
    reader.ends = end.last or end.day


def _unclear(_: Reader, match: re.Match[str]) -> None:
    raise ValueError(match[0])


def _holiday(name: str) -> _Rule:
    return f"(?:{name}){_YEAR}", lambda reader, match: reader.yearly(HOLIDAYS[name], match["year"])


def _near(name: str, days: int) -> _Rule:
    return name, lambda reader, _: reader.on(reader.today + timedelta(days=days))


_REPEATS: list[_Rule] = [
    (rf"(?P<count>\d\d?) (?P<weekday>{WEEKDAY})s from (?:now|today)", Reader.count_weekdays),
    (
        rf"(?:every )?(?P<place>[1-4]th|last) (?P<weekday>{WEEKDAY}) (?:of |in |(?=(?:this|next) month))"
        rf"(?:(?:the|every|(?P<which>this|next)) month|{MONTH}{_YEAR})",
        Reader.weekday_of_month,
    ),
    (r"(?:last day|end) of every month", lambda reader, _: reader.every("month", BYMONTHDAY="-1")),
    (r"every (\d\d?)th of the month", lambda reader, match: reader.every("month", BYMONTHDAY=match[1])),
    (rf"(?:every )?({WEEKDAY}) (?:to|until) ({WEEKDAY})", Reader.run_of_weekdays),
    (
        r"every (?:week ?day|work(?:ing)? ?day)|weekdays",
        lambda reader, _: reader.every("week", BYDAY=day_codes(range(5))),
    ),
    (r"every weekend|weekends", lambda reader, _: reader.every("week", BYDAY=day_codes((5, 6)))),
    (rf"every (?:(?P<count>other|\d+)(?:th)? )?(?P<unit>{UNIT}|{_PART})s?", Reader.every_unit),
    (rf"every (?:other )?{_WEEKDAY_LIST}|(?={WEEKDAY}(?:s| {_PART}s)){_WEEKDAY_LIST}", Reader.every_weekday),
    (rf"once (?:1|per) ({UNIT})", lambda reader, match: reader.every(match[1])),
    ("|".join(_EVERY), lambda reader, match: reader.every(_EVERY[match[0]])),
    (rf"every(?= (?:\d+(?:th)? (?:of )?)?{MONTH})", lambda reader, _: reader.every("year")),
]
# Only a series has an end. Otherwise "for 2 days" and "until Friday" are times like any other.
_ENDS: list[_Rule] = [
    (rf"for (?:the next )?{_LENGTH}", _setting("lasts", lambda match: length_of(match[0]))),
    (r"until (.+?)(?= at | starting | from |$)", _until),
    (
        rf"(?:starting|beginning|from)(?= (?:from |in |on )?(?:the )?(?:this|next|coming|week|{MONTH}))",
        _setting("only_begins", lambda _: True),
    ),
]
_DAYS: list[_Rule] = [
    *map(_holiday, HOLIDAYS),
    _near("day after tomorrow", 2),
    _near("day before yesterday", -2),
    (r"(?:(?P<count>\d\d?)|next) (?:business|work|working) ?days?(?! bef| ago)", Reader.working_days),
    (rf"in {_LENGTH}|{_LENGTH} from now", _setting("ahead", lambda match: length_of(match[0]))),
    (rf"{_LENGTH} ago", _setting("ahead", lambda match: -length_of(match[0]))),
    (
        rf"(?:next|coming) {_LENGTH}",
        lambda reader, match: reader.on(reader.today, reader.today + length_of(match[0])),
    ),
    (
        rf"(?:(?:back|forward) (?:by )?)?{_LENGTH}"
        r"(?: (?:before(?:hand)?|earl(?:y|ier)|sooner|in advance|prior|ahead|back|forward)"
        r"(?: (?:it|that)(?: \w+s)?)?)?",
        Reader.by_length,
    ),
    (r"day before|the(?= (?:night|evening) before)", _setting("offset", lambda _: relativedelta(days=-1))),
    (r"day after|next day|following day", _setting("offset", lambda _: relativedelta(days=1))),
    (
        r"(?:(?<=day )|(?<=tomorrow ))(?:week|after next)(?! after)",
        _setting("offset", lambda _: relativedelta(weeks=1)),
    ),
    (
        rf"(?P<weekday>{WEEKDAY}) (?P<way>before|after)(?= (?:the )?(?:\||\d+th|(?:\d+ )?{MONTH}))",
        Reader.weekday_beside,
    ),
    (rf"{_WHICH}(?P<weekday>{WEEKDAY}) (?P<number>\d\d?)$", Reader.weekday_and_number),
    (rf"{_WHICH}(?P<weekday>{WEEKDAY})", Reader.named_weekday),
    (r"(?P<year>\d{4})[-/. ](?P<month>\d\d?)[-/. ](?P<day>\d\d?)t?", Reader.calendar),
    (r"(?P<year>20\d\d)(?P<month>\d\d)(?P<day>\d\d)", Reader.calendar),
    (rf"(?P<year>(?:19|20)\d\d) {MONTH} {_DAY}", Reader.calendar),
    (r"(?P<one>\d\d?)(?:/|[-.](?=\d\d?[-.]\d))(?P<other>\d\d?)(?:[-/.](?P<year>\d{4}|\d\d))?", Reader.numeric),
    (rf"(?<![:.])(?<!at ){_DAY} ?(?:day )?(?:of )?{MONTH}(?! \d\d?th){_YEAR}", Reader.calendar),
    (rf"{MONTH} ?(?:the )?{_DAY}\b{_NO_CLOCK}(?<! 19(?= \d\d$)){_YEAR}", Reader.calendar),
    (r"week (?:of|beginning|starting)(?= (?:the )?(?:\||\d+th))", _setting("lasts", lambda _: relativedelta(weeks=1))),
    (rf"{_EDGE}(?:month of )?{MONTH}{_YEAR}", Reader.whole_month),
    (r"(?P<day>\d\d?)th of the month", Reader.day_of_month),
    (
        rf"{_EDGE}(?:(?:the )?(?P<which>{'|'.join(STEPS)}) )?(?P<unit>weekend|week|month|year)s?"
        r"(?P<after> after next)?",
        Reader.named_stretch,
    ),
    (r"(?P<day>\d\d?)th", Reader.day_of_month),
    _near("tomorrow", 1),
    _near("yesterday", -1),
    _near("today|(?:rest of )?(?:the|this) day|^day$", 0),
]
_CLOCKS: list[_Rule] = [
    # Neither is a time of day: "from 10 to 11" is not 10:50, and "in 5" is not 17:00.
    (r"from \d+ (?:to|until) \d+|(?:5 (?:to|until) (?:[6-9]|1[0-2])|10 (?:to|until) 1[12]) [ap]m|in \d+", _unclear),
    (
        rf"(?:a )?(?P<minutes>half|quarter|5|10|15|20|25|[12]?\d(?= past)) "
        rf"(?:(?P<way>past|after|to|until) |(?<=half ))(?P<hour>\d\d?){_HALF}",
        Reader.spoken,
    ),
    (rf"(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?::(?P<second>\d\d))?{_HALF}", Reader.digital),
    ("(?:12 )?noon", lambda reader, _: reader.clock("12", half="pm")),
    ("(?:12 )?midnight", Reader.midnight),
    ("dayend", _setting("day_end", lambda _: True)),
    (
        r"(?:this|same) time",
        lambda reader, _: reader.clock(f"{reader.now:%H}", reader.now.minute, f"{reader.now:%p}".lower()),
    ),
    (rf"(?P<hour>\d\d?)(?: ?(?P<minute>\d\d))?{_HALF}", Reader.digital),
    (rf"({_PART})s?", lambda reader, match: reader.in_part(match[1])),
    ("[ap]m", _setting("part", lambda match: "morning" if match[0] == "am" else "afternoon")),
]


def _spelled_plainly(text: str) -> str:
    text = in_digits(text.lower())
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)  # type: ignore[call-overload]
    return text.strip()


def _taken(rules: list[_Rule], reader: Reader, text: str) -> str:
    for pattern, rule in rules:
        whole = re.compile(rf"\b(?:{pattern})\b")
        for match in whole.finditer(text):
            rule(reader, match)
        text = whole.sub(lambda match: "|" if match[0] else "", text)
    return text


def read_when(text: str, now: datetime, *, looks_back: bool = False) -> When | None:
    """None unless all of it is understood. A date with no year is the next such, or with `looks_back` the last."""
    reader = Reader(now, looks_back)
    try:
        rest = _taken(_REPEATS, reader, _spelled_plainly(text))
        rest = _taken([*(_ENDS if reader.rule else []), *_DAYS, *_CLOCKS], reader, rest)
        when = reader.when()
    except (ValueError, OverflowError):
        return None
    # "At 8 and 6" is two times, and "110 at 6" is not.
    if len(when.clocks) > 1 + len(re.findall(r"\band\b|,", text, re.IGNORECASE)):
        return None
    return when if when != When() and set(rest.replace("|", " ").split()) <= _JOINING else None


def when_within(text: str, now: datetime) -> When | None:
    """The longest run of a text's words that names a day or a clock time, and is more than a bare number."""
    words = text.split()
    for size in range(min(len(words), 8), 0, -1):
        for start in range(len(words) - size + 1):
            run = " ".join(words[start : start + size])
            is_bare = re.fullmatch(r"(?:on )?(?:the )?\d+", in_digits(run.lower()))
            if not is_bare and (when := read_when(run, now)) and (when.day or when.clocks):
                return when
    return None
