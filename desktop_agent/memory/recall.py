"""Choose what a message is given beside the profile. An unrelated message is given nothing."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.inference.encoders import Encoders, similarity
from desktop_agent.memory import commands, search
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.profile import profile
from desktop_agent.memory.search import Query
from desktop_agent.memory.words import FIRST_PERSON, content_words, fold, is_question, sentences, stems, words
from desktop_agent.records import Hit, Memory
from desktop_agent.store import Store

BUDGET = 900
"""In characters."""
MOST_MEMORIES = 6
MOST_MESSAGES = 2
MOST_CONSTRAINTS = 3
MOST_IN_OVERVIEW = 12

_MEMORY_GATE = 0.29
_GATES = {"lesson": 0.38, "episode": 0.5}
_REQUEST_GATE = 0.45
_CONSTRAINT_GATE = 0.42
_CONSTRAINTS = (
    (
        ("Suggest a meal for dinner or lunch", "What should I cook?", "Give me a recipe", "Where should we eat?"),
        ("I don't eat certain foods", "I'm vegetarian or vegan", "I'm on a special diet"),
    ),
    (
        ("Plan a workout", "Suggest some exercises", "Make me a training plan"),
        ("I have an injury or chronic pain", "I have a bad knee or back"),
    ),
)
"""Kinds of request, each with the kinds of memory that limit any good answer to it."""
_ABOUT_THE_USER = ("fact", "preference", "decision")
_COURTESY = re.compile(r"^(?:(?:please|hi|hey|ok|now),? |(?:can|could|would|will) you )+")
_EXPLAIN = re.compile(
    r"explain|describe|tell me (?:about|how|why)|why\b|how (?:does|is|are|do (?!i\b|we\b|you\b))|what causes"
)
_ON_FORM = re.compile(
    r"\btoo \w+|\b(?:bullets?|short\w*|long\w*|brief\w*|concise|wordy|tone|formal|casual|tables?|lists?|steps?|jargon"
    r"|simple\w*|plain|detail\w*|examples?|emojis?|paragraphs?|format\w*|clear\w*)\b",
    re.IGNORECASE,
)
_BEHIND_BEST = 0.22
_MESSAGE_SIMILARITY = 0.3
_MESSAGE_CHANCE = 0.4
_OVERVIEW_GATE = 0.72
_OVERVIEW_REQUESTS = (
    "What do you know about me?",
    "What do you remember about me?",
    "Tell me about myself.",
    "What have I told you so far?",
    "Who am I?",
    "List everything you know about me.",
    "Do you remember me?",
    "What have you learned about me?",
)
_OVERVIEW_WORDS = stems(" ".join(_OVERVIEW_REQUESTS) + " anything things stuff facts details else already info hi hey")


def as_hit(memory: Memory, score: float = 0.0) -> Hit:
    return Hit(memory.id, memory.kind, memory.text, score, None, memory.said_at, event_date=memory.event_date)


@dataclass(frozen=True)
class Recalled:
    hits: list[Hit]
    overview: bool = False
    """The message asks what is known, so these are the answer rather than background to it."""


class Recall:
    def __init__(self, store: Store, encoders: Encoders) -> None:
        self._store = store
        self._encoders = encoders
        self._vectors: dict[tuple[str, ...], list[bytes]] = {}

    def __call__(self, space_id: int, text: str, in_view: Collection[int], now: datetime) -> Recalled:
        """Messages `in_view` are already in the prompt, and so is whatever was learned from them."""
        self._store.memories.lapse(now)
        if not text.strip() or not self._store.index.has_passages(space_id, besides=in_view):
            return Recalled([])
        query = search.prepare(self._store, self._encoders, text)
        if overview := self._wants_overview(query):
            hits = self.overview(space_id)
        else:
            hits = _within_budget(self._memories(space_id, query, in_view) + self._messages(space_id, query, in_view))
        return Recalled([aged(hit, now) for hit in hits], overview)

    def overview(self, space_id: int) -> list[Hit]:
        """The profile, and the latest of what else is known about the user."""
        essentials = profile(self._store, space_id)
        known = [
            one for kind in _ABOUT_THE_USER for one in self._store.memories.of_kind(space_id, kind, MOST_IN_OVERVIEW)
        ]
        latest = sorted((one for one in known if one not in essentials), key=lambda one: -one.id)[:MOST_IN_OVERVIEW]
        return [as_hit(one, 1.0) for one in essentials] + _within_budget([as_hit(one, 1.0) for one in latest])

    def _wants_overview(self, query: Query) -> bool:
        """ "What do you know about me?" resembles no memory in particular. "…about my dog?" is not such a request."""
        if not FIRST_PERSON.search(query.text) or stems(query.text) - _OVERVIEW_WORDS:
            return False
        return self._resembles(query, _OVERVIEW_REQUESTS) >= _OVERVIEW_GATE

    def _embedded(self, texts: tuple[str, ...]) -> list[bytes]:
        if texts not in self._vectors:
            self._vectors[texts] = self._encoders.embed(texts)
        return self._vectors[texts]

    def _resembles(self, query: Query, texts: tuple[str, ...]) -> float:
        return max(similarity(query.vector, vector) for vector in self._embedded(texts))

    def _constraints(self, space_id: int, query: Query) -> list[Hit]:
        """ "I don't eat red meat" bears on any meal, yet is hardly like "Plan Monday's dinner"."""
        hits = []
        for requests, constraints in _CONSTRAINTS:
            if self._resembles(query, requests) >= _REQUEST_GATE:
                for vector in self._embedded(constraints):
                    found = search.candidates(self._store, space_id, Query("", [], vector), memories=True, pool=10)
                    hits += [
                        one.hit
                        for one in found
                        if not one.past and one.hit.kind in _ABOUT_THE_USER and one.similarity >= _CONSTRAINT_GATE
                    ]
        best = {hit.id: replace(hit, score=_MEMORY_GATE) for hit in sorted(hits, key=lambda hit: -hit.score)}
        return list(best.values())[:MOST_CONSTRAINTS]

    def _memories(self, space_id: int, query: Query, in_view: Collection[int]) -> list[Hit]:
        found = search.candidates(self._store, space_id, query, memories=True)
        hits = [one.hit for one in found if not one.past and one.hit.score >= _GATES.get(one.hit.kind, _MEMORY_GATE)]
        # An episode resembles any message on its subject, and must not crowd out the facts.
        best = max((hit.score for hit in hits if hit.kind != "episode"), default=0)
        hits = [hit for hit in hits if hit.score >= best - _BEHIND_BEST]
        hits += [hit for hit in self._constraints(space_id, query) if all(hit.id != one.id for one in hits)]
        chosen = {
            hit.id: hit for hit in self._feedback(space_id, query) + sorted(hits, key=lambda hit: hit.kind == "episode")
        }
        fresh = {memory.id: memory for memory in self._store.memories.several(chosen) if not said_in(memory, in_view)}
        taught_in = {source.conversation for one in fresh.values() if one.kind != "episode" for source in one.sources}
        episodes = [
            one.id
            for one in fresh.values()
            if one.kind == "episode" and not any(s.conversation in taught_in for s in one.sources)
        ]
        best_episode = next((one for one in chosen if one in episodes), None)
        kept = [hit for hit in chosen.values() if hit.id in fresh and (hit.kind != "episode" or hit.id == best_episode)]
        return kept[:MOST_MEMORIES]

    def _feedback(self, space_id: int, query: Query) -> list[Hit]:
        """Feedback on the form of an answer applies to the next request of that form, whatever its subject."""
        lessons = [one for one in self._store.memories.of_kind(space_id, "lesson", 50) if one.attribute == "feedback"]
        alike = [
            one
            for one in lessons
            if _form(one.cue) and _form(one.cue) == _form(query.text) and _ON_FORM.search(one.text.replace(one.cue, ""))
        ]
        return [as_hit(one, _MEMORY_GATE) for one in alike[-2:]]

    def _messages(self, space_id: int, query: Query, in_view: Collection[int]) -> list[Hit]:
        found = search.candidates(self._store, space_id, query, memories=False, pool=search.POOL + len(in_view))
        hits = [
            one.hit
            for one in found
            if one.hit.role == "user" and one.hit.id not in in_view and one.similarity >= _MESSAGE_SIMILARITY
        ]
        # An order to forget something would bring it straight back.
        hits = [hit for hit in hits if not commands.parse(hit.text)]
        quotes = self._store.memories.quotes_of(hit.id for hit in hits)
        told = {text: replace(hit, text=text) for hit in reversed(hits) if (text := _told(hit.text, quotes[hit.id]))}
        best = sorted(told.values(), key=lambda hit: -hit.score)[: 3 * MOST_MESSAGES]
        chances = search.answer_chances(self._encoders, query, best)
        fair = [hit for hit, chance in zip(best, chances, strict=True) if chance >= _MESSAGE_CHANCE]
        return [search.masked(self._store, hit) for hit in fair if stems(hit.text) - stems(query.text)][:MOST_MESSAGES]


def _form(request: str) -> str:
    """The kind of request that it is: "explain" for "Can you explain tides?" and for "Why is the sea salty?"."""
    opening = _COURTESY.sub("", fold(request).strip())
    if _EXPLAIN.match(opening):
        return "explain"
    return (
        "how to" if re.match(r"how (?:do|can|should) (?:i|we|you)|how to", opening) else next(iter(words(opening)), "")
    )


def said_in(memory: Memory, messages: Collection[int]) -> bool:
    """Whether those messages already say what the memory does."""
    return not memory.by_user and any(source.message in messages for source in memory.sources)


def _told(passage: str, quotes: list[tuple[int, str]]) -> str:
    """What an old message tells that no memory does.

    Words that became a memory are left to it: it may since have been edited or replaced. Questions tell nothing.
    """
    kept = [
        sentence
        for sentence in sentences(passage)
        if not is_question(sentence) and not any(quote in sentence or sentence in quote for _, quote in quotes)
    ]
    text = passage if kept == sentences(passage) else " ".join(kept)
    return text if len(content_words(text)) > 1 or not text.isascii() else ""


def _within_budget(hits: list[Hit]) -> list[Hit]:
    kept, room = [], BUDGET
    for hit in hits:
        if len(hit.text) <= room:
            kept.append(hit)
            room -= len(hit.text)
    return kept
