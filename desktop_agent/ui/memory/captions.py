"""Decide what a memory's card says and offers. Nothing here draws."""

from dataclasses import dataclass
from datetime import date

from desktop_agent.records import Hit, Memory
from desktop_agent.ui.memory import wording
from desktop_agent.ui.memory.offers import Offer
from desktop_agent.ui.widgets.phrases import day, excerpt, moment

_UNLABELLED = ("fact", "preference", "message")
_MOST_QUOTES = 5


@dataclass(frozen=True)
class Card:
    id: int
    text: str
    caption: str
    offers: tuple[Offer, ...] = ()
    label: str = ""
    quotes: tuple[str, ...] = ()
    is_past: bool = False
    is_stale: bool = False


def card_for(item: Memory | Hit, now: date, *, quoted: bool = True) -> Card:
    when, label = day(item.said_at, now), "" if item.kind in _UNLABELLED else wording.KINDS[item.kind]
    if item.kind == "document":
        where = (
            wording.place(item.file, item.part, item.page) if isinstance(item, Hit) and item.file else f"Added {when}"
        )
        return Card(item.id, item.text, where, ("details",), label)
    if isinstance(item, Hit):
        if item.kind != "message":
            return Card(item.id, item.text, f"Noted {when}", _offers(item, pinned=False), label, is_stale=item.stale)
        speaker = item.name or ("You" if item.role == "user" else "The assistant")
        return Card(item.id, item.text, f"{excerpt(speaker, 40)} said this {when}")
    if item.status == "suggested":
        cited = tuple(dict.fromkeys(source.quote for source in item.sources))[:_MOST_QUOTES]
        return Card(item.id, item.text, "Shall I remember this?", ("accept", "decline", "details"), "Suggestion", cited)
    # A summary or a lesson repeats the request that it came from.
    quotes = (item.quote,) if quoted and item.quote and item.kind not in ("episode", "lesson") else ()
    if item.status == "past":
        ended = f"Ended {day(item.ended_at, now)}" if item.ended_at else "Ended"
        label = f"Past {label.lower() or 'memory'}"
        return Card(item.id, item.text, ended, ("restore", "forget", "details"), label, quotes, is_past=True)
    if item.expires_at:
        label = f"Note, kept until {moment(item.expires_at, now)}"
    verb = "Learned" if not item.by_user or item.kind == "lesson" else "Updated" if item.quote else "Added"
    offers = _offers(item, pinned=item.pinned)
    return Card(item.id, item.text, f"{verb} {when}", offers, label, quotes, is_stale=item.stale)


def _offers(item: Memory | Hit, *, pinned: bool) -> tuple[Offer, ...]:
    always: tuple[Offer, ...] = ("unpin" if pinned else "pin", "edit", "forget", "details")
    return ("confirm", "retire", *always) if item.stale else always
