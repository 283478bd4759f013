"""Find and rank memories and messages by keyword and by meaning. Nothing here judges whether they are relevant."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory import dates, secrets
from desktop_agent.memory.indexing import embed_memories
from desktop_agent.memory.words import content_words, sentences, words
from desktop_agent.records import Hit
from desktop_agent.store import Store

QUERY_LENGTH = 1000
POOL = 50
RERANKED = 20

# A wanted fact often shares no word with the message, while a wanted message usually does.
_KEYWORD_WEIGHT = {True: 0.08, False: 0.35}
_RERANK_WEIGHT = 0.35
_PAST_PENALTY = 0.15
_SECRET_REACH = 4000
"""How far from a passage the start of a key may be."""
_TIME_BOOST = 0.15


@dataclass(frozen=True)
class Query:
    text: str
    keywords: list[str]
    vector: bytes


@dataclass(frozen=True)
class Found:
    hit: Hit
    past: bool
    similarity: float
    keyword: float
    """Its share of the best keyword score, from 0 to 1."""


def prepare(store: Store, encoders: Encoders, text: str) -> Query:
    if len(text) > QUERY_LENGTH:
        # What a long message wants is at its start or its end.
        text = f"{text[: QUERY_LENGTH // 2]} {text[-QUERY_LENGTH // 2 :]}"
    embed_memories(store, encoders)
    return Query(text, content_words(text) or words(text), encoders.embed([text])[0])


def candidates(store: Store, space_id: int, query: Query, *, memories: bool, pool: int = POOL) -> list[Found]:
    """The best passage of each memory, or else of each message, best first."""
    keyword = store.index.by_keyword(space_id, query.keywords, pool, memories=memories)
    nearest = store.index.by_vector(space_id, query.vector, pool, memories=memories)
    best = max(keyword.values(), default=0) or 1
    found = []
    for key, passage in store.index.passages({*keyword, *nearest}, query.vector, memories=memories).items():
        share = keyword.get(key, 0) / best
        # A message that is not embedded yet is taken to be about as near as its keywords suggest.
        similarity = 0.4 * share if passage.similarity is None else passage.similarity
        score = similarity + _KEYWORD_WEIGHT[memories] * share - _PAST_PENALTY * passage.past
        found.append(Found(replace(passage.hit, score=score), passage.past, similarity, share))
    best_of_each: dict[int, Found] = {}
    for one in sorted(found, key=lambda one: (-one.hit.score, -one.hit.id)):
        best_of_each.setdefault(one.hit.id, one)
    return list(best_of_each.values())


def answer_chances(encoders: Encoders, query: Query, hits: Iterable[Hit]) -> list[float]:
    """How well the cross-encoder thinks each answers the query, from 0 to 1; a half is a fair answer."""
    texts = [f"{hit.name}: {hit.text}" if hit.name else hit.text for hit in hits]
    return [1 / (1 + math.exp(-odds / 4)) for odds in encoders.rerank(query.text, texts)]


def masked(store: Store, hit: Hit) -> Hit:
    if hit.kind != "message" or not (message := store.messages.get(hit.id)):
        return hit
    start = max(0, message.text.find(hit.text[:40]) - _SECRET_REACH)
    around = message.text[start : start + 2 * _SECRET_REACH]
    pieces = [hit.text] if hit.text in around else sentences(hit.text)
    return replace(hit, text=" ".join(secrets.mask(piece, around) for piece in pieces))


def search(
    store: Store, encoders: Encoders, space_id: int, text: str, limit: int, kinds: Collection[str], now: datetime
) -> list[Hit]:
    if not limit or not text.strip() or not store.index.has_passages(space_id):
        return []
    query = prepare(store, encoders, text)
    period = dates.period(query.text, now)
    hits = []
    for memories in {kind != "message" for kind in kinds}:
        # Keywords count for less in a memory's score, which must not put it behind the message it came from.
        evening = _KEYWORD_WEIGHT[False] - _KEYWORD_WEIGHT[memories] if "message" in kinds else 0
        for found in candidates(store, space_id, query, memories=memories, pool=max(4 * POOL, min(2 * limit, 10**6))):
            if found.hit.kind in kinds:
                timely = period and period[0] <= (found.hit.event_date or found.hit.said_at.date()) <= period[1]
                score = found.hit.score + evening * found.keyword + (_TIME_BOOST if timely else 0)
                hits.append(replace(found.hit, score=score))
    hits.sort(key=lambda hit: -hit.score)
    for i, chance in enumerate(answer_chances(encoders, query, hits[:RERANKED])):
        hits[i] = replace(hits[i], score=hits[i].score + _RERANK_WEIGHT * 2 * chance)
    return [masked(store, hit) for hit in sorted(hits, key=lambda hit: -hit.score)[:limit]]
