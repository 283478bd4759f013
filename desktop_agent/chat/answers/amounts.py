"""Add up the amounts of a list. The model only points them out. Nothing here reads or writes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from desktop_agent.memory.words import NUMBER, plain_number, stem

_AMOUNT = re.compile(rf"(?P<less>-|minus |less )?(?P<before>[^\s\d]{{0,3}})(?P<number>{NUMBER})(?P<after> ?[^\s\d(]*)")


def total(items: Sequence[str]) -> str | None:
    """None unless each item has an amount, and all are in one unit. One with no unit is taken to share it."""
    amounts = [amount for item in items if (amount := _AMOUNT.search(item))]
    if len(amounts) < max(2, len(items)):
        return None
    signs = {amount["before"] for amount in amounts} - {""}
    units = {stem(amount["after"].strip()): amount["after"] for amount in amounts if amount["after"].strip()}
    # After "£20", the next word is no unit.
    if len(signs) > 1 or (not signs and len(units) > 1):
        return None
    value = sum(Decimal(plain_number(amount["number"])) * (-1 if amount["less"] else 1) for amount in amounts)
    return f"{signs.pop()}{value:,}" if signs else f"{value:,}{''.join(units.values())}"
