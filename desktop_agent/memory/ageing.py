"""Judge whether a memory is too old to be taken on trust. Nothing here reads or writes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from desktop_agent.language import shelf_life
from desktop_agent.memory.profile import essential
from desktop_agent.records import Hit, Memory

_Item = TypeVar("_Item", Hit, Memory)

_DAYS: dict[shelf_life.ShelfLife | None, int] = {"week": 14, "month": 60, "months": 120, "year": 365}
_PLAN_DAYS, _AGE_DAYS = 120, 365
_UNCONFIRMED_DAYS = 730
_A_YEAR = re.compile(r"\d{4}")


def are_stale(items: Sequence[Hit | Memory], now: datetime) -> list[bool]:
    """Every memory in a list comes here, so the tagger is asked only about those whose dates leave it open."""
    texts = [item.text for item in items if _is_old_enough(item, now)]
    holds = dict(zip(texts, shelf_life.of_each(texts), strict=True))
    return [_is_old_enough(item, now) and _has_run_out(item, holds[item.text], now) for item in items]


def _is_old_enough(item: Hit | Memory, now: datetime) -> bool:
    if item.kind not in ("fact", "preference"):
        return False
    if item.event_date:
        # A plan goes stale when its day has passed. What had already happened when it was said stays true.
        return item.attribute != "age" and item.said_at.date() <= item.event_date < now.date()
    return (now - item.said_at).days > min(_DAYS.values())


def _has_run_out(item: Hit | Memory, holds: shelf_life.ShelfLife | None, now: datetime) -> bool:
    if item.event_date:
        return holds != "yearly"
    age = (now - item.said_at).days
    if holds in _DAYS:
        return age > _DAYS[holds]
    if item.attribute == "plan":
        return age > _PLAN_DAYS
    if holds in ("yearly", "settled"):
        return False
    if item.attribute == "age":
        return age > _AGE_DAYS and not _A_YEAR.search(item.text)
    return age > _UNCONFIRMED_DAYS and not essential(item.text, item.attribute)


def all_aged(items: Sequence[_Item], now: datetime) -> list[_Item]:
    judged = zip(items, are_stale(items, now), strict=True)
    return [replace(item, stale=stale and getattr(item, "status", "current") == "current") for item, stale in judged]


def aged(item: _Item, now: datetime) -> _Item:
    return all_aged([item], now)[0]
