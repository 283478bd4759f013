"""Arabic and Hebrew are printed from right to left, but numbers and Latin words within them are not."""

import re
import unicodedata

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_CLASSES = {"L": "L", "R": "R", "AL": "R", "NSM": "M", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}
_NUMBER = r"%*9+(?:,9+)*%*"
_LATIN_RUN = re.compile(rf"(?:%*9+(?:,9+)*)?L(?:[^R]*L)?M*(?:[ ,]?{_NUMBER})?|{_NUMBER}|.")
_ARABIC_RUN = re.compile(r"M*R(?:[^L]*R)?")
_MIRRORED = str.maketrans("()[]{}", ")(][}{")
_BRACKET = re.compile(r"[][(){}]")


def has_right_to_left(text: str) -> bool:
    return bool(_RIGHT_TO_LEFT.search(text))


def is_right_to_left(text: str) -> bool:
    if not has_right_to_left(text):
        return False
    classes = _classes(text)
    return classes.count("R") >= classes.count("L")


def as_read(printed: str) -> str:
    """A line in the order that it is read and typed, given its letters from left to right."""
    if not has_right_to_left(printed):
        return printed
    if is_right_to_left(printed):
        return _reversed(printed)
    for run in _ARABIC_RUN.finditer(_classes(printed)):
        printed = printed[: run.start()] + _reversed(printed[run.start() : run.end()]) + printed[run.end() :]
    return printed


def _classes(text: str) -> str:
    return "".join(_CLASSES.get(unicodedata.bidirectional(letter), " ") for letter in text)


def _reversed(printed: str) -> str:
    runs = [printed[run.start() : run.end()] for run in _LATIN_RUN.finditer(_classes(printed))]
    text = "".join(reversed(runs))
    # Some programs record a bracket's shape, and others its meaning.
    brackets = _BRACKET.findall(text)
    return text.translate(_MIRRORED) if brackets and brackets[0] in ")]}" and brackets[-1] in "([{" else text
