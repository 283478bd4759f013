"""Questions that resemble no memory in particular: "What do you know about me?" and "Where were we?"."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import timedelta

from desktop_agent.language.dates import WEEKDAYS
from desktop_agent.language.periods import period
from desktop_agent.language.words import FIRST_PERSON, fold, stems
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
OVERVIEW_REQUESTS = (
    "What do you know about me?",
    "What do you remember about me?",
    "Tell me about myself.",
    "What have I told you so far?",
    "Who am I?",
    "List everything you know about me.",
    "Do you remember me?",
    "What have you learned about me?",
)
_OVERVIEW_WORDS = stems(" ".join(OVERVIEW_REQUESTS) + " anything things stuff facts details else already info hi hey")
_RECAP = re.compile(
    r"\bwhere (?:were we|was i|are we(?: at| up to)|did we (?:get to|stop|end)"
    r"|(?:did )?(?:we|i) (?:leave|left) (?:off|it))"
    r"|\bwhat (?:(?:did|were|was|have|had) )?(?:we|i)(?:['’]ve| were| was| have)? (?:been |last |just )?"
    r"(?:discuss|talk|chat|work|cover|decid|agree|ask|spe?[ao]k|go over|doing|up to)"
    r"|\b(?:catch me up|recap|pick up where|(?:our|the) (?:last|previous|latest) (?:chat|conversation|talk|session))"
)
_RECAP_WORDS = stems(
    "discuss discussed discussing talk chat chatted chatting work cover decide agree ask speak spoke go leave left stop"
    " end catch recap pick continue carry last previous latest conversation session time remind remember tell give"
    " summarise summarize summary ok okay right hi hey hello back good morning afternoon evening night yesterday today"
    " quick earlier recently lately day things anything happened let " + " ".join(WEEKDAYS)
)
_ANOTHER_CHAT = re.compile(r"\b(?:last|previous|other) (?:time|chat|conversation|talk|session)")
_WHY = "Chosen by its time"
_SPAN = timedelta(days=14)
"""Of decisions and notes before the last conversation, when no time is named."""


def may_want_overview(text: str) -> bool:
    """ "…about my dog?" is not such a request."""
    return bool(FIRST_PERSON.search(text)) and not stems(text) - _OVERVIEW_WORDS


def overview(store: Store, space_id: int) -> list[Hit]:
    """The profile, and the latest of what else is known about the user."""
    essentials = profile(store, space_id)
    known = [one for kind in ABOUT_THE_USER for one in store.memories.of_kind(space_id, kind, MOST_IN_OVERVIEW)]
    latest = sorted((one for one in known if one not in essentials), key=lambda one: -one.id)[:MOST_IN_OVERVIEW]
    first, rest = ([as_hit(one, 1.0, "You asked what is known") for one in some] for some in (essentials, latest))
    return first + within(rest, BUDGET)


def wants_recap(query: Query) -> bool:
    """ "What did we decide about the roof?" has a subject, and is an ordinary search."""
    rest = fold(query.text).replace(query.period.words, "") if query.period and query.period.words else query.text
    # "Where was I in 2019?" is about a life, and not about a chat.
    of_a_life = query.period and not re.search(r"\b(?:we|our|ask|recap|catch)", rest.lower())
    return bool(_RECAP.search(fold(query.text))) and not stems(rest) - _RECAP_WORDS and not of_a_life


def means_this_conversation(query: Query, earlier: Sequence[str]) -> bool:
    """Once something has been said, "Where were we?" is about that, unless it names another day or chat."""
    elsewhere = (query.period and not query.period.holds(query.now.date())) or _ANOTHER_CHAT.search(query.text.lower())
    return not elsewhere and any(len(stems(text[:300]) - _RECAP_WORDS) > 1 for text in earlier)


def recap(store: Store, query: Query, conversation: int | None, in_view: Collection[int]) -> list[Hit]:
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
    told = [hit for one in openings for hit in _account(store, one)][: MOST_CONVERSATIONS if asked else 2]
    kept = [one for kind in ("decision", "note") for one in store.memories.of_kind(query.space_id, kind, 200)]
    since = max([one.said_at for one in openings] + [one.said_at for one in kept], default=query.now) - _SPAN
    timely = [one for one in kept if (asked.holds(one.said_at.date()) if asked else one.said_at >= since)]
    latest = [as_hit(one, 1.0, _WHY) for one in sorted(timely, key=lambda one: one.said_at, reverse=True)[:4]]
    return within([*told[:1], *latest, *told[1:]], BUDGET + 300)


def _account(store: Store, opening: Message) -> list[Hit]:
    """A conversation's episode or, until it has one, the first thing of substance that the user asked or said."""
    if episodes := store.memories.episodes_of(opening.conversation):
        return [as_hit(one, 1.0, _WHY) for one in episodes if one.status == "current"]
    said = [one for one in store.messages.in_conversation(opening.conversation) if one.role == "user"]
    said = [one for one in said if one.id >= opening.id and one.withheld != "all"][:20]
    taught = spoken_for(store, [one.id for one in said])
    for one in said:
        # Words that became a memory are left to it: it may since have been edited or replaced.
        if len(stems(text := one.text[:240]) - _RECAP_WORDS) > 1 and not taught[one.id]:
            hit = Hit(one.id, "message", text, 1.0, one.source_id, one.said_at, "user", one.name, one.conversation)
            return [replace(hit, why=(Reason(_WHY, 1.0),))]
    return []
