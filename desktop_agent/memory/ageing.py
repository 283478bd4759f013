"""Judge whether a memory is too old to be taken on trust. Nothing here reads or writes."""

import re
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from desktop_agent.memory.profile import essential
from desktop_agent.records import Hit, Memory

_Item = TypeVar("_Item", Hit, Memory)

_SHELF_LIFE = [
    (re.compile(pattern, re.IGNORECASE), days)
    for pattern, days in (
        (r"\b(?:this|next) week(?:end)?\b|\bright now\b", 14),
        (r"\b(?:this|next) month\b", 60),
        (r"\b(?:currently|at the moment|for now|temporarily|pregnant)\b", 120),
        (r"\b(?:years? old|(?:this|next) year)", 365),
    )
]
"""In days, by the words for time that it has."""
_PLAN_DAYS, _AGE_DAYS = 120, 365
_UNCONFIRMED_DAYS = 730
_YEARLY = re.compile(r"birthday|anniversary", re.IGNORECASE)
_A_YEAR = re.compile(r"\d{4}")
_OVER_AND_DONE = re.compile(r"\b(?:was|were|born|grew up|used to|birthday|anniversary)\b", re.IGNORECASE)
"""The tagger gives a topic, but no tense."""


def is_stale(item: Hit | Memory, now: datetime) -> bool:
    if item.kind not in ("fact", "preference"):
        return False
    if item.event_date and (item.attribute == "age" or _YEARLY.search(item.text)):
        return False
    if item.event_date:
        # A plan goes stale when its day has passed. What had already happened when it was said stays true.
        return item.said_at.date() <= item.event_date < now.date()
    age = (now - item.said_at).days
    if shelf_life := next((days for pattern, days in _SHELF_LIFE if pattern.search(item.text)), None):
        return age > shelf_life
    if item.attribute == "plan":
        return age > _PLAN_DAYS
    if _OVER_AND_DONE.search(item.text):
        return False
    if item.attribute == "age":
        return age > _AGE_DAYS and not _A_YEAR.search(item.text)
    return age > _UNCONFIRMED_DAYS and not essential(item.text, item.attribute)


def aged(item: _Item, now: datetime) -> _Item:
    return replace(item, stale=is_stale(item, now) and getattr(item, "status", "current") == "current")
