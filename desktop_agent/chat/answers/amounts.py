"""Add up the amounts of a list. The checking model only points them out. Nothing here reads or writes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from desktop_agent.chat.errands.units import are_one
from desktop_agent.language.words import NUMBER, content_words, stem

_AMOUNT = re.compile(
    rf"(?:[a-z]+ )*?(?P<less>-|minus |less )?(?P<sign>[^\w\s(]?|[A-Z]{{1,3}})(?P<number>{NUMBER})"
    r"(?P<suffix>[^\s\d]*)(?: (?P<word>[^\W\d]+)\D*)?"
)
_MAGNITUDES = ("hundred", "thousand", "grand", "lakh", "crore", "million", "billion")


def total(items: Sequence[str]) -> str | None:
    """None unless each item is one amount, and all are plainly in one unit. A bare number is taken to share it.

    So there is no total of "£20" and "50p", of "Fiat 500" and "Peugeot 208", or of "2 tickets at £30".
    """
    amounts = [amount for item in items if (amount := _AMOUNT.fullmatch(item))]
    if len(amounts) < max(2, len(items)):
        return None
    following = {(amount["sign"], amount["word"]) for amount in amounts}
    if any(word in _MAGNITUDES and (sign or len(following) > 1) for sign, word in following):
        return None
    # After "£20" or "5km", the next word is no unit.
    units = [
        (
            one["sign"],
            one["suffix"] or (f" {one['word']}" if not one["sign"] and content_words(one["word"] or "") else ""),
        )
        for one in amounts
    ]
    sign, unit = max(units, key=lambda pair: len("".join(pair)))
    if any(other != ("", "") and not (other[0] == sign and _alike(other[1], unit)) for other in units):
        return None
    # The bare number beside "2k" may well be 500.
    if unit.lower() in ("k", "m", "bn") and ("", "") in units:
        return None
    # No zeros are dropped, so "420.000" adds up rightly whether its point marks thousands or not.
    value = sum(Decimal(amount["number"].replace(",", "")) * (-1 if amount["less"] else 1) for amount in amounts)
    return f"{sign}{value:,}{unit}"


def _alike(unit: str, other: str) -> bool:
    return stem(unit.strip()) == stem(other.strip()) or are_one(unit, other)
