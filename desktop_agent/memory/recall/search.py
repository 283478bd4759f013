"""Rank everything against a query, however weakly it matches."""

from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.words import is_question, sentences
from desktop_agent.memory.recall import candidates, ranking
from desktop_agent.memory.recall.query import Query, prepare
from desktop_agent.memory.recall.ranking import Candidate
from desktop_agent.records import Hit
from desktop_agent.store import Store

RERANKED = 24
_SECRET_REACH = 4000
"""How far from a passage the start of a key may be."""
_SHORT_ANSWER = 120
_JUST_BEHIND = 0.01


def masked(store: Store, hit: Hit) -> Hit:
    if hit.kind != "message" or not (message := store.messages.get(hit.id)):
        return hit
    start = max(0, message.text.find(hit.text[:40]) - _SECRET_REACH)
    around = message.text[start : start + 2 * _SECRET_REACH]
    if message.role == "user" and len(message.text) <= _SHORT_ANSWER:
        # It may be nothing but the secret that the reply before it asked for.
        around = "\n".join([*(one.text[-_SHORT_ANSWER:] for one in store.messages.before(message, 1)), around])
    pieces = [hit.text] if hit.text in around else sentences(hit.text)
    return replace(hit, text=" ".join(secrets.mask(piece, around) for piece in pieces))


def current_version(store: Store, memory: int) -> int | None:
    """The end of the chain of memories that replaced this one."""
    seen = {memory}
    while (successor := store.memories.successor(memory)) and successor not in seen:
        seen.add(memory := successor)
    return memory if len(seen) > 1 else None


def _in_deference(store: Store, query: Query, found: list[Candidate]) -> list[Candidate]:
    """A message goes behind the memory that it taught. Asked how things are, so does what that memory replaced."""
    scores = {one.hit.id: one.hit.score for one in found}
    quotes = store.memories.quotes_of(one.hit.id for one in found if one.hit.kind == "message")
    asks_the_present = is_question(query.text) and "past" not in query.cues
    placed = []
    for one in found:
        stated = [memory for memory, _ in quotes[one.hit.id]] if one.hit.kind == "message" else [one.hit.id]
        newer = [current_version(store, memory) for memory in stated] if one.hit.past and asks_the_present else []
        ahead = [scores[other] for other in (*stated, *newer) if other and other in scores and other != one.hit.id]
        excess = one.hit.score - min(ahead) + _JUST_BEHIND if ahead else 0
        placed.append(one.plus({"A memory says it better": -excess}) if excess > 0 else one)
    return ranking.best_first(placed)


def search(
    store: Store, encoders: Encoders, space_id: int, text: str, limit: int, kinds: Collection[str], now: datetime
) -> list[Hit]:
    if not limit or not text.strip() or not store.lookup.has_passages(space_id):
        return []
    query, size = prepare(store, encoders, space_id, text, now), max(candidates.POOL, min(2 * limit, 10**6))
    found = candidates.messages(store, query, size) if "message" in kinds else []
    found += candidates.documents(store, query, size) if "document" in kinds else []
    if set(kinds) - {"message", "document"}:
        # The shelf holds several kinds, and a rare one must not be crowded out before it is picked.
        found += [one for one in candidates.memories(store, query, 4 * size) if one.hit.kind in kinds]
    found = ranking.one_each(found)
    found[:RERANKED] = candidates.reranked(encoders, query, found[:RERANKED])
    return [masked(store, one.hit) for one in _in_deference(store, query, found)[:limit]]
