"""Questions that resemble no memory in particular: "What do you know about me?" and "Where were we?"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import Cue
from desktop_agent.language.periods import period
from desktop_agent.language.words import stems
from desktop_agent.memory.profile import profile
from desktop_agent.memory.recall.excerpts import spoken_for
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import as_hit, within
from desktop_agent.memory.recall.style_feedback import ABOUT_THE_USER
from desktop_agent.records import Hit, Message, Reason
from desktop_agent.store import Store

MOST_IN_OVERVIEW = 12
MOST_CONVERSATIONS = 3
BUDGET = 900
_ROUNDUPS: frozenset[Cue] = frozenset({"overview", "recap"})
_OPENING, _MOST_IN_A_GREETING = 240, 2
_WHY = "Chosen by its time"
_SPAN = timedelta(days=14)
"""Of decisions and notes before the last conversation, when no time is named."""


def overview(store: Store, space_id: int) -> list[Hit]:
    """The profile, and the latest of what else is known about the user."""
    essentials = profile(store, space_id)
    known = [one for kind in ABOUT_THE_USER for one in store.memories.of_kind(space_id, kind, MOST_IN_OVERVIEW)]
    latest = sorted((one for one in known if one not in essentials), key=lambda one: -one.id)[:MOST_IN_OVERVIEW]
    first, rest = ([as_hit(one, 1.0, "You asked what is known") for one in some] for some in (essentials, latest))
    return first + within(rest, BUDGET)


def means_this_conversation(encoders: Encoders, query: Query, earlier: Sequence[str]) -> bool:
    """Once something has been said, "Where were we?" is about that, unless it names another day or chat."""
    elsewhere = (query.period and not query.period.holds(query.now.date())) or "elsewhere" in query.cues
    return not elsewhere and any(_is_of_substance(encoders, text) for text in earlier)


def _is_of_substance(encoders: Encoders, text: str) -> bool:
    """Neither a greeting nor an earlier request for a roundup."""
    if len(stems(text := text[:_OPENING])) < 2 or encoders.cues([text])[0] & _ROUNDUPS:
        return False
    (meaning,) = encoders.classify([text])
    return meaning.kind != "chat" or meaning.tells >= 0.5 or len(stems(text)) > _MOST_IN_A_GREETING


def recap(
    store: Store, encoders: Encoders, query: Query, conversation: int | None, in_view: Collection[int]
) -> list[Hit]:
    """The conversations, decisions and notes of the time asked about or, if it has none, the latest before it."""
    # The question is about the past, so "on Monday" is the one that has been.
    asked = period(re.sub(r"(?i)\bon (?=\w+day)", "last ", query.text), query.now)
    start, stop = asked.seconds(query.now) if asked else (0.0, query.now.timestamp())
    openings: list[Message] = []
    for bounds in ((start, stop), (0.0, stop), (0.0, query.now.timestamp())):
        found = store.lookup.openings(query.space_id, *bounds, 4 * MOST_CONVERSATIONS)
        openings = openings or [
            one
            for one in sorted(store.messages.several(found), key=lambda one: found.index(one.id))
            if one.conversation != conversation and one.id not in in_view
        ]
    told = [hit for one in openings for hit in _account(store, encoders, one)][: MOST_CONVERSATIONS if asked else 2]
    kept = [one for kind in ("decision", "note") for one in store.memories.of_kind(query.space_id, kind, 200)]
    since = max([one.said_at for one in openings] + [one.said_at for one in kept], default=query.now) - _SPAN
    timely = [one for one in kept if (asked.holds(one.said_at.date()) if asked else one.said_at >= since)]
    latest = [as_hit(one, 1.0, _WHY) for one in sorted(timely, key=lambda one: one.said_at, reverse=True)[:4]]
    return within([*told[:1], *latest, *told[1:]], BUDGET + 300)


def _account(store: Store, encoders: Encoders, opening: Message) -> list[Hit]:
    """A conversation's episode or, until it has one, the first thing of substance that the user asked or said."""
    if episodes := store.memories.episodes_of(opening.conversation):
        return [as_hit(one, 1.0, _WHY) for one in episodes if one.status == "current"]
    said = [one for one in store.messages.in_conversation(opening.conversation) if one.role == "user"]
    said = [one for one in said if one.id >= opening.id and one.withheld != "all"][:20]
    taught = spoken_for(store, [one.id for one in said])
    for one in said:
        # Words that became a memory are left to it: it may since have been edited or replaced.
        if not taught[one.id] and _is_of_substance(encoders, text := one.text[:_OPENING]):
            hit = Hit(one.id, "message", text, 1.0, one.source_id, one.said_at, "user", one.name, one.conversation)
            return [replace(hit, why=(Reason(_WHY, 1.0),))]
    return []
