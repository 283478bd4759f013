"""Turn numbers that are written in English words into digits."""

import re
from decimal import Decimal

from desktop_agent.language.dates import COUNTS, TENS

_TEENS = ("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_PLACES = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"),
    *("twelfth", *(f"{teen}th" for teen in _TEENS), "twentieth"),
)
_ORDINALS = {word: n for n, word in enumerate(_PLACES, 1)} | {"thirtieth": 30}
_VALUES = {word: n for n, word in enumerate((*COUNTS, *_TEENS))} | {word: 10 * n for n, word in enumerate(TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}

_SMALL = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(COUNTS[1:10])}))?|{'|'.join((*COUNTS, *_TEENS))})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_CARDINAL = re.compile(
    rf"\b(?:(?:a |{_SMALL} )?{_SCALE}(?:(?: and)?(?: {_SMALL})? {_SCALE})*(?:(?: and)? {_SMALL})?|{_SMALL})"
)
SERIES = re.compile(rf"\b(?:{_SMALL}(?:(?:, ?|[ -]){_SMALL}){{1,7}}|\d\d?(?:, ?\d\d?\b){{2,7}})", re.IGNORECASE)
"""Small numbers, said one after another."""
_SCALED = re.compile(rf"(\d+(?:\.\d+)?) ({_SCALE})")
# "A 30 second timer" has no ordinal in it.
_ORDINAL = re.compile(rf"\b(?:(twenty|thirty)[ -])?(?!(?<=\d )second)({'|'.join(_ORDINALS)})\b")


def _cardinal(match: re.Match[str]) -> str:
    total = group = 0
    for word in re.findall(r"\w+", match[0]):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in _SCALES:
            total, group = total + (group or 1) * _SCALES[word], 0
        else:
            group += _VALUES.get(word, 0)
    return str(total + group)


def in_digits(text: str) -> str:
    """Of a text in lower case. "Six thirty" is two numbers, and every ordinal ends in "th", as in "21th"."""
    text = _SCALED.sub(lambda match: f"{(Decimal(match[1]) * _SCALES[match[2]]).normalize():f}", text)
    text = _ORDINAL.sub(lambda match: f"{_VALUES.get(match[1], 0) + _ORDINALS[match[2]]}th", text)
    text = re.sub(r"(?<=\d)(?:st|nd|rd)\b", "th", _CARDINAL.sub(_cardinal, text))
    return re.sub(r"(?<=\d) point((?: \d+)+)", lambda match: f".{match[1].replace(' ', '')}", text)
