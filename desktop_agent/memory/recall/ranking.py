"""Turn what is known of a candidate into a score, as a sum of parts that can be shown. Nothing here reads or writes.

A wanted fact often shares no word with the message, so memories rank by meaning. A wanted message usually does share
words, or follows one that does. docs/reference/figures.md says how the weights were found.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from desktop_agent.language.words import FIRST_PERSON, content_words, is_question, sentences
from desktop_agent.memory.recall.query import Query
from desktop_agent.records import Hit, Memory, Reason
from desktop_agent.store.search.lookup import Neighbours

MEANING, WORDS, TIME = "Similar meaning", "Shares words", "From the time asked about"
_MEMORY_SCALE = 3.5
"""Brings a memory level with a message that matches as well, which also has its surroundings to count."""
_MEMORY_KEYWORD = 0.07
_PAST = 0.8
_MENTIONS_TIME = re.compile(
    r"\b(?:yesterday|ago|last \w+|next \w+|tomorrow|tonight|today|recently|this (?:week|month|year|morning)|weekend"
    r"|since|years?|months?|weeks?|(?:19|20)\d\d)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Candidate:
    passage: int
    hit: Hit
    similarity: float
    keyword: float
    """Its share of the best keyword score, from 0 to 1."""
    matched: frozenset[str]
    """The query's keywords that it has."""
    answer: float | None = None
    """The cross-encoder's log-odds that it answers the query, if it was asked."""
    label: str = ""
    """The name of its file, as words, if the query shares one of them."""

    @property
    def likeness(self) -> float:
        return self.similarity + _MEMORY_KEYWORD * self.keyword

    def plus(self, parts: Mapping[str, float]) -> "Candidate":
        why = (*self.hit.why, *(Reason(label, points) for label, points in parts.items() if points))
        return replace(self, hit=replace(self.hit, why=why, score=sum(reason.points for reason in why)))


def as_hit(memory: Memory, score: float = 0.0, why: str = "") -> Hit:
    return Hit(
        *(memory.id, memory.kind, memory.text, score, None, memory.said_at),
        event_date=memory.event_date,
        past=memory.status == "past",
        attribute=memory.attribute,
        why=(Reason(why, score),) if why else (),
    )


def best_first(found: Iterable[Candidate]) -> list[Candidate]:
    return sorted(found, key=lambda one: (-one.hit.score, -one.hit.id, one.passage))


def one_each(found: Iterable[Candidate]) -> list[Candidate]:
    """The best passage of each memory or message, best first."""
    best: dict[int, Candidate] = {}
    for one in best_first(found):
        best.setdefault(one.hit.id, one)
    return list(best.values())


def _timely(query: Query, hit: Hit) -> float:
    days = [day for day in (hit.event_date, hit.said_at.date()) if day]
    return max(map(query.period.closeness, days)) if query.period else 0.0


def outdated(query: Query, one: Candidate) -> Candidate:
    """What is no longer true falls behind, unless that is what was asked for."""
    part = {"You asked about the past": _PAST / 2} if "past" in query.cues else {"No longer true": -_PAST}
    return replace(one, hit=replace(one.hit, past=True)).plus(part)


def memory(query: Query, one: Candidate) -> Candidate:
    scored = one.plus(
        {
            MEANING: _MEMORY_SCALE * one.similarity,
            WORDS: _MEMORY_SCALE * _MEMORY_KEYWORD * one.keyword,
            "Kept as a memory": 0.5,
            TIME: 0.6 * _timely(query, one.hit),
        }
    )
    return outdated(query, scored) if one.hit.past else scored


def _share(matched: Iterable[str], weights: Mapping[str, float]) -> float:
    return sum(weights[word] for word in matched) / (sum(weights.values()) or 1)


def document(one: Candidate, weights: Mapping[str, float]) -> Candidate:
    return one.plus({MEANING: 2 * one.similarity, WORDS: 0.6 * one.keyword + 0.6 * _share(one.matched, weights)})


def _told(text: str) -> float:
    """How much the speaker says of their own life, from 0 to 1."""
    own = [one for one in sentences(text) if FIRST_PERSON.search(one) and not is_question(one)]
    return math.log(min(40, sum(len(content_words(one)) for one in own)) / 2 + 1) / math.log(21)


def messages(
    query: Query,
    found: Sequence[Candidate],
    around: Mapping[int, Neighbours],
    weights: Mapping[str, float],
    floor: float,
) -> list[Candidate]:
    """`weights` says how telling each keyword is. `floor` is the similarity of a message that is beside the point."""
    match: dict[int | None, float] = defaultdict(float)
    asked: dict[int | None, float] = defaultdict(float)
    on_subject: dict[int | None, float] = defaultdict(float)
    said: dict[int | None, frozenset[str]] = defaultdict(frozenset)
    for one in found:
        hit, strength = one.hit, 2 * max(0, one.similarity - floor) + 0.5 * one.keyword
        if strength >= match[hit.id]:
            match[hit.id], said[hit.id] = strength, one.matched
        asked[hit.id] = max(asked[hit.id], strength * ("?" in hit.text))
        on_subject[hit.conversation] = max(on_subject[hit.conversation], strength)
    scored = []
    for one in found:
        hit, near = one.hit, around.get(one.hit.id, Neighbours(None, None, None, None))
        own = _share(one.matched, weights)
        nearby = _share(one.matched | said[near.before] | said[near.two_before] | said[near.after], weights) - own
        prompted = match[near.before] if hit.role == "assistant" else asked[near.before]
        parts = {
            MEANING: one.similarity,
            WORDS: 0.35 * one.keyword + 0.6 * own,
            "The turns around it match": 0.55 * nearby + 0.1 * (match[near.two_before] + match[near.two_after]),
            "Answers a matching question": 0.33 * prompted,
            "Its conversation is on the subject": 0.55 * on_subject[hit.conversation],
            "Said by the person asked about": 0.55 * (hit.name in query.speakers),
            TIME: 1.1 * _timely(query, hit),
            "Says when": 0.5 * ("when" in query.cues and bool(_MENTIONS_TIME.search(hit.text))),
            "Tells of the speaker's life": 0.27 * (hit.role == "user" and _told(hit.text)),
            "Opens its conversation": 0.2 * (hit.role == "user" and near.two_before is None),
        }
        scored.append(one.plus(parts))
    return scored


def answered(query: Query, one: Candidate, odds: float) -> Candidate:
    """Add the cross-encoder's view. It reads only English, and knows a preference's use worse than a passage's."""
    weight = (0.07 if one.hit.kind in ("message", "document") else 0.03) * (1 if query.english else 0.5)
    return replace(one, answer=odds).plus({"Reads like an answer": weight * max(0, odds + 11)})


def within(hits: Iterable[Hit], characters: int) -> list[Hit]:
    """In order, those that there is room for."""
    kept = []
    for hit in hits:
        if (length := len(hit.text) + len(hit.lead_in)) <= characters:
            kept.append(hit)
            characters -= length
    return kept
