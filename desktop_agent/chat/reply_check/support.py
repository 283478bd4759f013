"""Does the record bear out what the model wrote? Code checks its particulars, and the checker its meaning."""

import re
from collections import Counter
from collections.abc import Sequence

from desktop_agent.language.dates import COUNTS, MONTH, WEEKDAYS
from desktop_agent.language.words import names, numbers_in_figures, stem, stems, whole_names, words

NOT_TOLD = "You haven't told me that."
"""What is said in place of something that the record does not bear out."""
QUOTED = re.compile(r"(?<!\w)[\"“«](\s?[^\s\"“”«»][^\"“”«»]*)(?:[\"”»]|$)")
"""A reply is judged sentence by sentence, so a quotation may not have been closed yet."""


def numbers(text: str) -> set[str]:
    """In figures or in words. "One" is more often a pronoun."""
    counted = {str(COUNTS.index(word)) for word in words(text) if word in COUNTS[2:]}
    return counted | numbers_in_figures(text)


def unsupported(claim: str, record: str) -> set[str]:
    """The names, numbers, days and quotations of a claim that are nowhere in the record."""
    known, said = stems(record), words(record)
    days = {word for word in words(claim) if word.removesuffix("s") in WEEKDAYS}
    calendar = days | {word for word in words(claim) if re.fullmatch(MONTH, word) and stem(word) in names(claim)}
    return {
        # "Dundee University" is the "Dundee" that the user wrote.
        *(word for name in whole_names(claim) if name.isdisjoint({*known, *map(stem, calendar)}) for word in name),
        # People write "weds" and "sept".
        *(day for day in calendar if not any(len(word) > 2 and day.startswith(word.rstrip("s")) for word in said)),
        *(numbers(claim) - numbers(record) - ({"1"} if "one" in said else set())),
        *(quote for quote in QUOTED.findall(claim) if " ".join(words(quote)) not in " ".join(said)),
    }


def strange_units(claim: str, record: str) -> set[str]:
    """A dose of "75" must not become "75 mg"."""
    units = stems(" ".join(re.findall(r"\d ?([^\W\d]+)", claim)))
    return {unit for unit in units - stems(record) if unit not in record.lower()}


def by_overlap(claim: str, texts: Sequence[str]) -> list[int]:
    """The places of the texts that hold words of the claim, those with most first."""
    own = stems(claim) | numbers(claim)
    held = [own & (stems(text) | numbers(text)) for text in texts]
    # A word that few of them hold says more about where the claim came from.
    uses = Counter(word for some in held for word in some)
    weights = [sum(1 / uses[word] for word in some) for some in held]
    return sorted((n for n, weight in enumerate(weights) if weight), key=lambda n: -weights[n])


def mentions(text: str, thing: str) -> bool:
    """Whether all the words of a thing are in the text, in whatever form."""
    return bool(stems(thing)) and stems(thing) <= stems(text)
