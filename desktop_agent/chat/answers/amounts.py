"""Add up the amounts of a list. The checking model only points them out. Nothing here reads or writes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from desktop_agent.language.words import NUMBER, content_words, stem

_AMOUNT = re.compile(
    rf"(?P<less>-|minus |less )?(?P<sign>[^\w\s(]?|\b[A-Z]{{1,3}})(?P<number>{NUMBER})(?P<unit> ?[^\W\d]*)"
)


def total(items: Sequence[str]) -> str | None:
    """None unless each item has one amount, and all are in one unit. One with no unit is taken to share it."""
    found = [list(_AMOUNT.finditer(item)) for item in items]
    # "2 tickets at £30" may be £30 or £60.
    if len(items) < 2 or any(len(some) != 1 for some in found):
        return None
    amounts = [some[0] for some in found]
    signs = {amount["sign"] for amount in amounts} - {""}
    units = {stem(amount["unit"].strip()): amount["unit"] for amount in amounts if content_words(amount["unit"])}
    # After "£20", the next word is no unit.
    if len(signs) > 1 or (not signs and len(units) > 1):
        return None
    # No zeros are dropped, so "420.000" adds up rightly whether its point marks thousands or not.
    value = sum(Decimal(amount["number"].replace(",", "")) * (-1 if amount["less"] else 1) for amount in amounts)
    return f"{signs.pop()}{value:,}" if signs else f"{value:,}{''.join(units.values())}"
