"""Does the record bear out what the model wrote? Code checks its particulars, and the checker its meaning."""

import re
from collections.abc import Sequence

from desktop_agent.memory.dates import COUNTS, MONTHS, WEEKDAYS
from desktop_agent.memory.words import NUMBER, fold, names, plain_number, stem, stems, words

_QUOTED = re.compile(r"[\"“«]([^\"“”«»]+)[\"”»]")


def _numbers(text: str) -> set[str]:
    return {plain_number(number) for number in re.findall(NUMBER, text)}


def unsupported(claim: str, record: str) -> set[str]:
    """The names, numbers, days and quotations of a claim that are nowhere in the record."""
    known, said = stems(record), words(record)
    counted = {str(COUNTS.index(word)) for word in said if word in COUNTS}
    # People write "weds" and "sept".
    calendar = {word[:3] for word in said} & {*MONTHS, *(day[:3] for day in WEEKDAYS)}
    named = names(claim) | {stem(word) for word in words(claim) if word.removesuffix("s") in WEEKDAYS}
    return {
        *(name for name in named if name not in known and name[:3] not in calendar),
        *(_numbers(claim) - _numbers(record) - counted),
        *(quote for quote in _QUOTED.findall(claim) if " ".join(words(quote)) not in " ".join(said)),
    }


def by_overlap(claim: str, besides: str, texts: Sequence[str]) -> list[int]:
    """The places of the texts that hold words of the claim which are not in `besides`, those with most first."""
    own = (stems(claim) - stems(besides)) | (_numbers(claim) - _numbers(besides))
    held = [own & (stems(text) | _numbers(text)) for text in texts]
    # A word that few of them hold says more about where the claim came from.
    weights = [sum(1 / sum(word in other for other in held) for word in some) for some in held]
    return sorted((n for n, weight in enumerate(weights) if weight), key=lambda n: -weights[n])


def mentions(text: str, thing: str) -> bool:
    """Whether all the words of a thing are in the text, in whatever form."""
    return bool(stems(thing)) and stems(thing) <= stems(fold(text))
