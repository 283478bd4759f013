"""Choose what a message is given beside the profile. An unrelated message is given nothing."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from desktop_agent.inference.encoders import Encoders, similarity
from desktop_agent.memory import search
from desktop_agent.memory.profile import profile
from desktop_agent.memory.search import Query
from desktop_agent.memory.words import FIRST_PERSON, content_words, is_question, sentences, stems
from desktop_agent.records import Hit, Memory
from desktop_agent.store import Store

BUDGET = 900
"""In characters."""
MOST_MEMORIES = 5
MOST_MESSAGES = 2
MOST_IN_OVERVIEW = 12

_MEMORY_GATE = 0.29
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
        self._overview_vectors: list[bytes] = []

    def __call__(self, space_id: int, text: str, in_view: Collection[int] = ()) -> Recalled:
        """Messages `in_view` are already in the prompt, and so is whatever was learned from them."""
        if not text.strip() or not self._store.index.has_passages(space_id, besides=in_view):
            return Recalled([])
        query = search.prepare(self._store, self._encoders, text)
        if self._wants_overview(query):
            latest = self._store.memories.in_space(space_id, ["current"], MOST_IN_OVERVIEW)
            essentials = profile(self._store, space_id)
            others = _within_budget([as_hit(memory, 1.0) for memory in reversed(latest) if memory not in essentials])
            return Recalled([as_hit(memory, 1.0) for memory in essentials] + others, overview=True)
        hits = self._memories(space_id, query, in_view) + self._messages(space_id, query, in_view)
        return Recalled(_within_budget(hits))

    def _wants_overview(self, query: Query) -> bool:
        """ "What do you know about me?" resembles no memory in particular. "…about my dog?" is not such a request."""
        if not FIRST_PERSON.search(query.text) or stems(query.text) - _OVERVIEW_WORDS:
            return False
        self._overview_vectors = self._overview_vectors or self._encoders.embed(_OVERVIEW_REQUESTS)
        return max(similarity(query.vector, vector) for vector in self._overview_vectors) >= _OVERVIEW_GATE

    def _memories(self, space_id: int, query: Query, in_view: Collection[int]) -> list[Hit]:
        found = search.candidates(self._store, space_id, query, memories=True)
        hits = [one.hit for one in found if not one.past and one.hit.score >= _MEMORY_GATE]
        hits = [hit for hit in hits if hit.score >= hits[0].score - _BEHIND_BEST]
        seen = {
            memory.id for memory in self._store.memories.several(hit.id for hit in hits) if said_in(memory, in_view)
        }
        return [hit for hit in hits if hit.id not in seen][:MOST_MEMORIES]

    def _messages(self, space_id: int, query: Query, in_view: Collection[int]) -> list[Hit]:
        found = search.candidates(self._store, space_id, query, memories=False, pool=search.POOL + len(in_view))
        hits = [
            one.hit
            for one in found
            if one.hit.role == "user" and one.hit.id not in in_view and one.similarity >= _MESSAGE_SIMILARITY
        ]
        quotes = self._store.memories.quotes_of(hit.id for hit in hits)
        told = {text: replace(hit, text=text) for hit in reversed(hits) if (text := _told(hit.text, quotes[hit.id]))}
        best = sorted(told.values(), key=lambda hit: -hit.score)[: 3 * MOST_MESSAGES]
        chances = search.answer_chances(self._encoders, query, best)
        fair = [hit for hit, chance in zip(best, chances, strict=True) if chance >= _MESSAGE_CHANCE]
        return [search.masked(hit) for hit in fair if stems(hit.text) - stems(query.text)][:MOST_MESSAGES]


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
