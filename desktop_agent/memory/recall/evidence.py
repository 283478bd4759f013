"""Gather what may answer a question about the user's life: their own words, and the memories that they typed.

There is no gate here. Whether any of it does answer the question is decided once it has been read.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from desktop_agent.inference.encoders.client import Encoders, similarity
from desktop_agent.inference.encoders.meaning import QUESTIONS, Meaning
from desktop_agent.language import dates
from desktop_agent.language.words import sentences, stems
from desktop_agent.memory.recall import candidates, search, verbatim
from desktop_agent.memory.recall.query import Query
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import Hit
from desktop_agent.store import Store

_POOL = 50
_UNINDEXED = 200
_LONGEST = 300
"""In characters. Of a longer message, the sentences nearest to the question are read."""
_KEYWORD, _TIMELY, _TELLS, _TAUGHT = 0.12, 0.2, 0.12, 0.03
_FEW_UNREAD, _MANY_UNREAD, _LATEST_READ = 100, 2000, 2000
_DOUBT = 0.8
"""The more notes there are, the likelier that one passes for an answer by chance. This scales their logarithm."""


@dataclass(frozen=True)
class Scope:
    """Where to look."""

    stores: Sequence[Store]
    """The memory file and, in a private chat, the store that holds that chat."""
    conversation: int | None = None
    besides: Collection[int] = ()


class Matches:
    """Messages and memories, each with how strongly it matches a query. A learned memory counts for its message."""

    def __init__(self, encoders: Encoders, scope: Scope, space_id: int) -> None:
        self._encoders = encoders
        self._scope = scope
        self._judged: dict[int, tuple[Hit, Meaning] | None] = {}
        self.hits: dict[int, Hit] = {}
        self.taught: set[int] = set()
        unread = scope.stores[0].lookup.unread_imports(space_id, _MANY_UNREAD)
        self.doubt = _DOUBT * math.log(max(1, unread / _FEW_UNREAD))
        """The log-odds against a message of a large import that learning has not yet been through."""
        self.doubted: set[int] = set()
        self._held_in: dict[int, Store] = {}
        self._unindexed = [
            (store, *one) for store in scope.stores for one in _unindexed(store, encoders, scope, space_id)
        ]

    def of(self, query: Query) -> dict[int, float]:
        strengths: dict[int, float] = {}
        for store, hit, strength in self._found(query):
            if hit.id in self._scope.besides or (hit.role == "assistant" and not _is_imported(store, hit)):
                continue
            if query.period:
                days = [day for day in (dates.event_date(hit.text, hit.said_at), hit.said_at.date()) if day]
                strength += _TIMELY * max(map(query.period.closeness, days))
            if hit.id not in self.hits or strength > self.hits[hit.id].score:
                self.hits[hit.id], self._held_in[hit.id] = replace(hit, score=strength), store
            strengths[hit.id] = max(strength, strengths.get(hit.id, 0))
        return strengths

    def _found(self, query: Query) -> Iterator[tuple[Store, Hit, float]]:
        scope, main = self._scope, self._scope.stores[0]
        for store in scope.stores:
            buried = store.lookup.nearest_read(query.space_id, query.vector, _POOL, _LATEST_READ) if self.doubt else []
            passages = candidates.messages(store, query, _POOL, scope.conversation, scope.besides, buried)
            if self.doubt:
                self.doubted.update(main.lookup.unread_among({one.hit.id for one in passages}))
            # A doubted message that has every keyword must not make light of the others' keywords.
            best = max((one.keyword for one in passages if one.hit.id not in self.doubted), default=0) or 1
            for one in passages:
                if store is main or one.hit.conversation == scope.conversation:
                    yield store, one.hit, one.similarity + _KEYWORD * min(1, one.keyword / best)
        for store, hit, vector in self._unindexed:
            yield store, hit, similarity(vector, query.vector) + _KEYWORD * bool(stems(hit.text) & stems(query.text))
        found = {one.hit.id: one for one in candidates.memories(main, query, _POOL // 2) if one.hit.kind != "episode"}
        for memory in main.memories.several(found):
            strength = found[memory.id].similarity + _KEYWORD * found[memory.id].keyword
            # What replaced a memory need not resemble the question at all.
            newer = search.current_version(main, memory.id) if memory.status == "past" else None
            for version in (memory, *main.memories.several([newer] if newer else [])):
                hit = verbatim.stated_in(main, version) or as_hit(version)
                self.taught.add(hit.id)
                yield main, hit, strength

    def standing(self, ids: Sequence[int]) -> list[tuple[Hit, Meaning]]:
        """Those whose words still stand, each with what the classifier makes of them."""
        new = [one for one in ids if one not in self._judged]
        hits = [
            hit
            for store in self._scope.stores
            for hit in verbatim.standing(
                store, [self.hits[one] for one in new if self._held_in[one] is store], self._scope.conversation
            )
        ]
        judged = zip(hits, self._encoders.classify([hit.text for hit in hits]), strict=True)
        self._judged |= dict.fromkeys(new) | {hit.id: (hit, meaning) for hit, meaning in judged}
        return [pair for one in ids if (pair := self._judged[one])]

    def leading(self, scores: dict[int, float], most: int) -> list[int]:
        """The best of all, and the best of those that taught something. The doubted come besides, and bury none."""
        ranked = sorted(scores, key=lambda one: -scores[one])
        trusted = [one for one in ranked if one not in self.doubted]
        taught, doubted = ([one for one in ranked if one in group] for group in (self.taught, self.doubted))
        return list(dict.fromkeys([*trusted[:most], *taught[: most // 2], *doubted[:most]]))


def _is_imported(store: Store, hit: Hit) -> bool:
    """This program's own replies are no evidence: one that was wrong would go on being repeated."""
    return any(one.imported for one in store.messages.several([hit.id]))


def _unindexed(store: Store, encoders: Encoders, scope: Scope, space_id: int) -> list[tuple[Hit, bytes]]:
    """What was said too lately to have a vector. These are not stored, since a private chat writes nothing."""
    pending = dict(store.index.unembedded_in(scope.conversation or 0, _UNINDEXED, scope.besides))
    if store is scope.stores[0]:
        pending |= dict(store.index.unembedded("message", _UNINDEXED, imported=False))
    embedder = scope.stores[0].index.embedder()
    hits = [one.hit for one in store.lookup.passages("message", pending, b"", "", scope.conversation)]
    here = {one.id for one in store.messages.several(hit.id for hit in hits) if one.space_id == space_id}
    hits = [hit for hit in hits if hit.id in here and hit.role == "user"]
    return list(zip(hits, encoders.embed([hit.text for hit in hits], embedder), strict=True))


def gather(
    encoders: Encoders, matches: Matches, queries: Sequence[Query], most: int, *, several: bool = False
) -> list[Hit]:
    """Best first. The first of the `queries` is the question, and the others are other ways of putting it.

    A list or a sum wants `several`, and so also what learning took to be outdated, which may be an earlier instalment.
    """
    question = queries[0]
    scores: dict[int, float] = defaultdict(float)
    for query in queries:
        for item, strength in matches.of(query).items():
            scores[item] += strength / len(queries)
    notes = {}
    for hit, meaning in matches.standing(matches.leading(scores, 3 * most // 2)):
        if _other_day(hit, question) or (hit.past and not (several or "past" in question.cues)):
            continue
        taught = hit.id in matches.taught
        # An earlier asking of the question would match best of all, and tell nothing.
        if taught or meaning.tells >= 0.5 or meaning.chance(*QUESTIONS, "followup", "documents") < 0.5:
            notes[hit] = scores[hit.id] + (_TELLS + _TAUGHT if taught else _TELLS * meaning.tells)
    # The same words on another day may be another payment.
    distinct = {(hit.text, hit.said_at.date()): hit for hit in sorted(notes, key=notes.__getitem__)}
    ranked = sorted(distinct.values(), key=lambda hit: -notes[hit])
    assured = [one for one in ranked if one.id in matches.taught][: most // 2]
    doubted = [one for one in ranked if one.id in matches.doubted]
    chosen = [*assured, *(one for one in ranked if one not in assured and one not in doubted)][:most]
    chosen += doubted[: max(most // 2, most - len(chosen))]
    return _shortened(encoders, queries, [one for one in ranked if one in chosen])


def _other_day(hit: Hit, question: Query) -> bool:
    """Asked about days to come, a plan for any other day is beside the point, however alike it sounds."""
    period = question.period
    if not period or period.last < question.now.date():
        return False
    day = hit.event_date or dates.event_date(hit.text, hit.said_at)
    return bool(day and not period.holds(day))


def nearness(encoders: Encoders, queries: Sequence[Query], texts: Sequence[str]) -> list[float]:
    """Of texts that have no vector of their own, such as single sentences."""
    wanted = stems(queries[0].text)
    return [
        sum(similarity(vector, query.vector) for query in queries) / len(queries)
        + _KEYWORD * min(2, len(wanted & stems(text))) / 2
        for text, vector in zip(texts, encoders.embed(texts, queries[0].embedder), strict=True)
    ]


def _shortened(encoders: Encoders, queries: Sequence[Query], notes: Sequence[Hit]) -> list[Hit]:
    def shortened(text: str) -> str:
        parts = sentences(text)
        scores = nearness(encoders, queries, parts)
        tells = [meaning.tells for meaning in encoders.classify(parts)]
        kept: list[int] = []
        for n in sorted(range(len(parts)), key=lambda n: -scores[n] - _TELLS * tells[n]):
            if not kept or sum(len(parts[one]) for one in (*kept, n)) <= _LONGEST:
                kept.append(n)
        return "".join(f"{' ' if n - 1 in kept else ' … '}{parts[n]}" for n in sorted(kept)).removeprefix(" …").strip()

    return [replace(hit, text=shortened(hit.text)) if len(hit.text) > _LONGEST else hit for hit in notes]
