"""Choose what a message is given beside the profile. An unrelated message is given nothing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, Meaning
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.indexing import BATCH, embed
from desktop_agent.memory.recall import candidates, constraints, excerpts, overviews, relevance, search, style_feedback
from desktop_agent.memory.recall.evidence import Matches, Scope, gather
from desktop_agent.memory.recall.query import LENGTH, Query, ends, prepare, with_context
from desktop_agent.memory.recall.ranking import Candidate, as_hit, within
from desktop_agent.records import Hit, Memory
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import LEARN

MEMORY_BUDGET = 900
BUDGET = 1600
"""In characters, so that it needs no chat model: about 400 tokens, passages included."""
MOST_MEMORIES = 6
MOST_FOR_ADVICE = 10
_MAY_TURN_ON_TASTE = 0.2
_A_LIFE = "My name, my job, where I live, and my family"


@dataclass(frozen=True)
class Situation:
    """Where a message was sent."""

    in_view: Collection[int] = ()
    """The messages that are already in the prompt, with whatever was learned from them."""
    conversation: int | None = None
    earlier: Sequence[str] = ()
    """What the user said before it."""
    unsent: Collection[int] = ()
    """The message itself, and any that follow it."""
    private: Store | None = None
    """Where the conversation is kept, if not in the memory file."""


@dataclass(frozen=True)
class RecallResult:
    hits: list[Hit]
    roundup: Literal["overview", "recap"] | None = None
    """The message asks what is known, or what was said, so these are the answer rather than background to it."""
    limits: dict[Hit, float] = field(default_factory=dict)
    """What an answer may have to respect, with the log-odds in favour of each. `hits` has those that are clear."""
    meaning: Meaning = field(default_factory=Meaning)
    request: str = ""
    """The message, after any that it follows on from."""


_NEW_CONVERSATION = Situation()


class Recall:
    def __init__(self, store: Store, encoders: Encoders) -> None:
        self._store = store
        self._encoders = encoders

    def __call__(
        self, space_id: int, text: str, now: datetime, situation: Situation = _NEW_CONVERSATION
    ) -> RecallResult:
        store = self._store
        store.memories.lapse(now)
        if not text.strip():
            return RecallResult([])
        whole = with_context(self._encoders, text, situation.earlier)
        meaning, in_context = self._encoders.classify([ends(text, LENGTH), ends(whole, LENGTH)])
        advice = max(meaning, in_context, key=lambda one: one.chance("advice"))
        wants_advice = constraints.may_apply(self._encoders, text[:LENGTH], advice)
        if not wants_advice and not store.lookup.has_passages(space_id, besides=situation.in_view):
            return RecallResult([], meaning=meaning)
        query = prepare(store, self._encoders, space_id, text, now)
        attached = [one.id for one in store.attachments.documents(min(situation.unsent, default=0))]
        if not attached and (roundup := self._roundup(query, situation)):
            hits = [aged(search.masked(store, hit), now) for hit in roundup.hits]
            return replace(roundup, hits=hits, meaning=meaning)
        if whole != text:
            query = replace(prepare(store, self._encoders, space_id, whole, now), period=query.period)
        foreign = not query.english and in_context.language != ENGLISH_NAME
        # A general question that only says "I" is checked against limits, but calls for no tastes.
        how_to = wants_advice and "how_to" in query.cues and bool(advice.areas)
        by_taste = advice.chance("advice") >= _MAY_TURN_ON_TASTE or how_to
        query = replace(query, documents=attached, foreign=foreign, wants_advice=by_taste)
        scope = Scope([store, *filter(None, [situation.private])], situation.conversation, situation.unsent)
        limits = constraints.possible(self._encoders, scope, query, advice) if wants_advice else {}
        bounds = [limit for limit, lean in limits.items() if lean > 0][: constraints.MOST]
        memories = within(
            self._memories(query, in_context, situation.in_view, self._as_learned(space_id, bounds)), MEMORY_BUDGET
        )
        said = {hit.id for hit in bounds}
        hits = within(memories + [hit for hit in self._passages(query, text, situation) if hit.id not in said], BUDGET)
        return RecallResult([aged(hit, now) for hit in hits], None, limits, meaning, whole)

    def of(self, store: Store) -> "Recall":
        """The same over another store, such as that of the private chats."""
        return Recall(store, self._encoders)

    def _roundup(self, query: Query, situation: Situation) -> RecallResult | None:
        if "overview" in query.cues:
            known = overviews.overview(self._store, query.space_id)
            return RecallResult(known + self._not_yet_learned(query, situation), "overview")
        if "recap" not in query.cues or overviews.means_this_conversation(self._encoders, query, situation.earlier):
            return None
        hits = overviews.recap(self._store, self._encoders, query, situation.conversation, situation.in_view)
        return RecallResult(hits, "recap" if hits or not situation.earlier else None)

    def _not_yet_learned(self, query: Query, situation: Situation) -> list[Hit]:
        """Learning waits for idle time, and meanwhile the user has still told us these."""
        about = prepare(self._store, self._encoders, query.space_id, _A_LIFE, query.now)
        matches = Matches(self._encoders, Scope([self._store], besides=situation.unsent), query.space_id)
        said = gather(self._encoders, matches, [about], MOST_MEMORIES)
        waiting = self._store.jobs.unfinished_among(LEARN, [hit.id for hit in said])
        judged = zip(said, self._encoders.classify([hit.text for hit in said]), strict=True)
        return [hit for hit, meaning in judged if hit.id in waiting and meaning.tells >= 0.5]

    def _as_learned(self, space_id: int, said: Sequence[Hit]) -> list[Hit]:
        """Each message as the memory of its limit, if it taught one."""
        quotes, found = self._store.memories.quotes_of(hit.id for hit in said), []
        for hit in said:
            taught = self._store.memories.several(memory for memory, _ in quotes[hit.id])
            taught = [one for one in taught if one.space_id == space_id]
            judged = zip(taught, self._encoders.classify([one.text for one in taught]), strict=True)
            stating = [one for one, meaning in judged if one.status == "current" and meaning.limit >= 0.5]
            found += [replace(as_hit(one, hit.score), why=hit.why) for one in stating] or [hit]
        return found

    def _passages(self, query: Query, message: str, situation: Situation) -> list[Hit]:
        store, encoders = self._store, self._encoders
        if len(situation.earlier) > 1 and situation.conversation:
            # With no idle time, turns leave the context before they have been indexed.
            embed(store, encoders, store.index.unembedded_in(situation.conversation, 2 * BATCH, situation.in_view))
        said = excerpts.of_messages(store, encoders, query, situation.in_view, situation.conversation)
        return sorted(
            excerpts.of_documents(store, encoders, query, message[: 2 * LENGTH]) + said, key=lambda hit: -hit.score
        )

    def _memories(self, query: Query, meaning: Meaning, in_view: Collection[int], bounds: Sequence[Hit]) -> list[Hit]:
        store = self._store
        found = [one for one in candidates.memories(store, query, 50) if relevance.memory_passes(query, meaning, one)]
        # An episode resembles any message on its subject, and must not crowd out the facts.
        best = max((one.likeness for one in found if one.hit.kind != "episode"), default=0)
        hits = self._as_they_stand(query, [one for one in found if one.likeness >= relevance.least_beside(query, best)])
        hits.sort(key=lambda hit: hit.kind == "episode")
        chosen: dict[int, Hit] = {}
        feedback = style_feedback.feedback(store, self._encoders, query)
        for hit in [*feedback, *hits[: MOST_MEMORIES // 2], *bounds, *hits]:
            chosen.setdefault(hit.id, next((one for one in hits if one.id == hit.id), hit))
        fresh = {memory.id: memory for memory in store.memories.several(chosen) if not said_in(memory, in_view)}
        taught_in = {source.conversation for one in fresh.values() if one.kind != "episode" for source in one.sources}
        episodes = [
            one.id
            for one in fresh.values()
            if one.kind == "episode" and not any(s.conversation in taught_in for s in one.sources)
        ]
        best_episode = next((one for one in chosen if one in episodes), None)
        kept = [hit for hit in chosen.values() if hit.id in fresh or (hit.kind == "message" and hit.id not in in_view)]
        kept = [hit for hit in kept if hit.kind != "episode" or hit.id == best_episode]
        return kept[: MOST_FOR_ADVICE if query.wants_advice else MOST_MEMORIES]

    def _as_they_stand(self, query: Query, found: Sequence[Candidate]) -> list[Hit]:
        """A past memory brings what replaced it, and comes itself only if the past was asked about."""
        hits = []
        for one in found:
            if not one.hit.past or ("past" in query.cues and one.hit.kind in style_feedback.ABOUT_THE_USER):
                hits.append(one.hit)
            newer = search.current_version(self._store, one.hit.id) if one.hit.past else None
            if newer and (memory := self._store.memories.get(newer)) and memory.status == "current":
                hits.append(as_hit(memory, one.hit.score, "Replaced a memory that matches"))
        return hits


def said_in(memory: Memory, messages: Collection[int]) -> bool:
    """Whether those messages already say what the memory does."""
    return not memory.by_user and any(source.message in messages for source in memory.sources)
