"""Gather and score what might match a query, on each shelf. Nothing here judges whether it is relevant."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, replace

from desktop_agent import unspaced
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.memory.recall import file_names, ranking
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import Candidate
from desktop_agent.store import Store
from desktop_agent.store.search.index import Shelf
from desktop_agent.store.search.lookup import Passage

POOL = 100
_WITH_NEIGHBOURS = 25
_IN_CONVERSATION = 30
_NAMED_FILES, _IN_A_NAMED_FILE = 5, 10
_FOR_THE_NAME = 3
"""The passages of a file that gain by its name. If all did, one long document would fill the results."""
_NAME = 1.8
_OTHER_SCALE = 0.85
"""The multilingual embedder finds everything more alike. This brings it to the English one's scale."""


def _pool(store: Store, query: Query, shelf: Shelf, size: int) -> set[int]:
    nearest = store.lookup.by_vector(query.space_id, shelf, query.vector, max(size, POOL * (shelf == "message")))
    return {*nearest, *store.lookup.by_keyword(query.space_id, shelf, query.keywords, size)}


class _Measured:
    """Passages of one shelf, each read and compared with the query once."""

    def __init__(
        self, store: Store, query: Query, shelf: Shelf, besides: Collection[int] = (), conversation: int | None = None
    ) -> None:
        self._conversation = conversation
        self._store, self._query, self._shelf, self._besides = store, query, shelf, besides
        self._by_words_alone = query.by_words_alone
        self._passages: dict[int, Passage] = {}
        self._by_word: dict[str, dict[int, float]] = {word: {} for word in query.keywords}

    def add(self, ids: Iterable[int]) -> list[Candidate]:
        """All that have been added so far."""
        lookup, query = self._store.lookup, self._query
        if new := set(ids) - self._passages.keys():
            read = lookup.passages(self._shelf, new, query.vector, query.embedder, self._conversation)
            self._passages |= {one.id: one for one in read if one.hit.id not in self._besides}
            for word, scores in self._by_word.items():
                scores |= lookup.keyword_scores(word, new)
        totals = {one: sum(scores.get(one, 0) for scores in self._by_word.values()) for one in self._passages}
        best = max(totals.values(), default=0) or 1
        return [self._found(passage, totals[passage.id] / best) for passage in self._passages.values()]

    def _found(self, passage: Passage, share: float) -> Candidate:
        matched = frozenset(word for word, scores in self._by_word.items() if passage.id in scores)
        if passage.similarity is None or self._by_words_alone:
            # With no vector to go by, it is taken to be about as near as its keywords suggest.
            similarity = 0.25 * share + 0.25 * len(matched) / max(len(self._by_word), 1)
        else:
            similarity = passage.similarity * (1 if self._query.english else _OTHER_SCALE)
        return Candidate(passage.id, passage.hit, similarity, share, matched)

    def weights(self) -> dict[str, float]:
        """How telling each keyword is among them."""
        return {word: sum(scores.values()) / len(scores) for word, scores in self._by_word.items() if scores}


def memories(store: Store, query: Query, size: int = POOL) -> list[Candidate]:
    found = _Measured(store, query, "memory").add(_pool(store, query, "memory", size))
    return ranking.one_each(ranking.memory(query, one) for one in found)


def documents(store: Store, query: Query, size: int = POOL) -> list[Candidate]:
    lookup, measured = store.lookup, _Measured(store, query, "document")
    names = lookup.file_names(query.space_id)
    alike = file_names.matches(names, query.text)
    named = query.documents or sorted(alike, key=lambda one: (-alike[one], -one))[:_NAMED_FILES]
    each = min(size, POOL) if query.documents else _IN_A_NAMED_FILE
    within = {passage: one for one in named for passage in lookup.best_in(one, query.keywords, query.vector, each)}
    found = measured.add([*within, *(() if query.documents else _pool(store, query, "document", size))])
    weights, gained = measured.weights(), Counter[int]()

    def with_name(one: Candidate) -> Candidate:
        if (document := within.get(one.passage, 0)) not in alike or gained[document] == _FOR_THE_NAME:
            return one
        gained[document] += 1
        one = replace(one, label=file_names.title(names[document]))
        return one.plus({"Its file's name matches": _NAME * alike[document]})

    return ranking.best_first(map(with_name, ranking.best_first(ranking.document(one, weights) for one in found)))


def messages(
    store: Store,
    query: Query,
    size: int = POOL,
    conversation: int | None = None,
    besides: Collection[int] = (),
    also: Iterable[int] = (),
) -> list[Candidate]:
    """Every passage in the running, best first. Those of the open `conversation` have a pool of their own.

    The messages `besides` are left out before scoring: the one being answered would match itself best of all.
    The passages `also` are in the running however far they are.
    """
    lookup, ids = store.lookup, _pool(store, query, "message", size).union(also)
    if query.period:
        ids.update(lookup.said_between(query.space_id, *query.period.seconds(query.now), POOL))
    if conversation:
        ids.update(lookup.nearest_in(conversation, query.vector, _IN_CONVERSATION + len(besides)))
        ids.update(
            lookup.by_keyword(query.space_id, "message", query.keywords, _IN_CONVERSATION + len(besides), conversation)
        )
    measured = _Measured(store, query, "message", besides, conversation)
    leading = sorted(measured.add(ids), key=lambda one: -one.similarity - 0.35 * one.keyword)[:_WITH_NEIGHBOURS]
    beside = {one for near in lookup.neighbours(one.hit.id for one in leading).values() for one in astuple(near) if one}
    found, weights = measured.add(lookup.of_messages(beside, 3)), measured.weights()
    similarities = sorted((one.similarity for one in found), reverse=True)
    floor = similarities[POOL] if len(found) > POOL else 0.15
    scored = ranking.messages(query, found, lookup.neighbours({one.hit.id for one in found}), weights, floor)
    past = _stating_the_past(store, found)
    return ranking.best_first(ranking.outdated(query, one) if one.passage in past else one for one in scored)


def _stating_the_past(store: Store, found: Sequence[Candidate]) -> set[int]:
    """The passages whose facts have all been replaced or retired."""
    quotes = store.memories.quotes_of({one.hit.id for one in found})
    taught = store.memories.several({memory for quoted in quotes.values() for memory, _ in quoted})
    past = {memory.id for memory in taught if memory.status == "past"}
    return {
        one.passage
        for one in found
        if (told := {memory for memory, quote in quotes[one.hit.id] if quote[:60] in one.hit.text}) and told <= past
    }


def reranked(encoders: Encoders, query: Query, found: Iterable[Candidate]) -> list[Candidate]:
    """With the cross-encoder's view of each added, best first."""
    found = list(found)
    # It reads only English, and takes any two texts in Chinese for a question and its answer.
    if query.foreign or unspaced.prevails(query.text):
        return ranking.best_first(found)
    texts = [": ".join(filter(None, (one.hit.name or one.label, one.hit.text))) for one in found]
    odds = encoders.rerank(query.text, texts)
    return ranking.best_first(ranking.answered(query, *pair) for pair in zip(found, odds, strict=True))
