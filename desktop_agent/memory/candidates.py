"""Gather and score what might match a query, on each shelf. Nothing here judges whether it is relevant."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple

from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory import ranking
from desktop_agent.memory.query import Query
from desktop_agent.memory.ranking import Found
from desktop_agent.store import Store
from desktop_agent.store.index import Shelf

POOL = 100
_WITH_NEIGHBOURS = 25
_IN_CONVERSATION = 30
_OTHER_SCALE = 0.85
"""The multilingual embedder finds everything more alike. This brings it to the English one's scale."""


def _pool(store: Store, query: Query, shelf: Shelf, size: int) -> set[int]:
    nearest = store.lookup.by_vector(query.space_id, shelf, query.vector, size)
    return {*nearest, *store.lookup.by_keyword(query.space_id, shelf, query.keywords, size)}


def _measure(store: Store, query: Query, shelf: Shelf, ids: Collection[int]) -> tuple[list[Found], dict[str, float]]:
    """The passages, and how telling each keyword is among them."""
    if not ids:
        return [], {}
    by_word = {word: store.lookup.keyword_scores(word, ids) for word in query.keywords}
    totals = {passage: sum(scores.get(passage, 0) for scores in by_word.values()) for passage in ids}
    best, found = max(totals.values()) or 1, []
    for passage in store.lookup.passages(shelf, ids, query.vector, query.embedder):
        share = totals[passage.id] / best
        matched = frozenset(word for word, scores in by_word.items() if passage.id in scores)
        if passage.similarity is None:
            # Until it has a vector, it is taken to be about as near as its keywords suggest.
            similarity = 0.25 * share + 0.25 * len(matched) / len(by_word or " ")
        else:
            similarity = passage.similarity * (1 if query.english else _OTHER_SCALE)
        found.append(Found(passage.id, passage.hit, similarity, share, matched))
    return found, {word: sum(scores.values()) / len(scores) for word, scores in by_word.items() if scores}


def memories(store: Store, query: Query, size: int = POOL) -> list[Found]:
    found, _ = _measure(store, query, "memory", _pool(store, query, "memory", size))
    return ranking.one_each(ranking.memory(query, one) for one in found)


def documents(store: Store, query: Query, size: int = POOL) -> list[Found]:
    found, weights = _measure(store, query, "document", _pool(store, query, "document", size))
    return ranking.best_first(ranking.document(one, weights) for one in found)


def messages(store: Store, query: Query, size: int = POOL, conversation: int | None = None) -> list[Found]:
    """Every passage in the running, best first. Those of the open `conversation` have a pool of their own."""
    lookup, ids = store.lookup, _pool(store, query, "message", size)
    if query.period:
        ids.update(lookup.said_between(query.space_id, *query.period.seconds(query.now), POOL))
    if conversation:
        ids.update(lookup.nearest_in(conversation, query.vector, _IN_CONVERSATION))
        ids.update(lookup.by_keyword(query.space_id, "message", query.keywords, _IN_CONVERSATION, conversation))
    found, _ = _measure(store, query, "message", ids)
    leading = sorted(found, key=lambda one: -one.similarity - 0.35 * one.keyword)[:_WITH_NEIGHBOURS]
    beside = {one for near in lookup.neighbours(one.hit.id for one in leading).values() for one in astuple(near) if one}
    found, weights = _measure(store, query, "message", {*ids, *lookup.of_messages(beside, 3)})
    similarities = sorted((one.similarity for one in found), reverse=True)
    floor = similarities[POOL] if len(found) > POOL else 0.15
    scored = ranking.messages(query, found, lookup.neighbours({one.hit.id for one in found}), weights, floor)
    past = _stating_the_past(store, found)
    return ranking.best_first(ranking.outdated(query, one) if one.passage in past else one for one in scored)


def _stating_the_past(store: Store, found: Sequence[Found]) -> set[int]:
    """The passages whose facts have all been replaced or retired."""
    quotes = store.memories.quotes_of({one.hit.id for one in found})
    taught = store.memories.several({memory for quoted in quotes.values() for memory, _ in quoted})
    past = {memory.id for memory in taught if memory.status == "past"}
    return {
        one.passage
        for one in found
        if (told := {memory for memory, quote in quotes[one.hit.id] if quote[:60] in one.hit.text}) and told <= past
    }


def reranked(encoders: Encoders, query: Query, found: Iterable[Found]) -> list[Found]:
    """With the cross-encoder's view of each added, best first."""
    found = list(found)
    texts = [f"{one.hit.name}: {one.hit.text}" if one.hit.name else one.hit.text for one in found]
    odds = encoders.rerank(query.text, texts)
    return ranking.best_first(ranking.answered(query, *pair) for pair in zip(found, odds, strict=True))
