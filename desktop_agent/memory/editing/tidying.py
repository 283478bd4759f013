"""Read again the messages that an earlier release learned from, and propose what would be kept today.

Nothing here writes to a memory: `MemoryEditor.tidy` does, with the proposals that the user left ticked.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import dates
from desktop_agent.language.reading import Reading, read
from desktop_agent.language.words import content_words, words
from desktop_agent.memory.editing.proposals import Action, Proposal, Statement, TidyPreview
from desktop_agent.memory.learning.claims import Claim, claims_in, tidy
from desktop_agent.memory.learning.grounding import added_words
from desktop_agent.memory.learning.learner import Learner
from desktop_agent.memory.learning.reconcile import Add, Comparison, reconcile
from desktop_agent.memory.learning.reflection import Reflector
from desktop_agent.memory.learning.retraction import was_undone
from desktop_agent.memory.learning.rewording import Reworder
from desktop_agent.memory.learning.storing import KINDS
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.records import Memory, Message, Progress, Source
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.tables.memories import NewMemory
from desktop_agent.store.tables.spaces import Space

_STEP = "Reading your older memories again"
_LOOK_BACK, _MOST_SOURCES = 2, 3
_NEXT, _BY_MEANING, _BY_WORDS, _POOL = 2, 3, 2, 100
"""How many later messages are read for a change: those that follow, and the most alike."""
_REASONS: dict[Action, str] = {
    "reword": "It can be put more clearly.",
    "split": "It holds several facts.",
    "replace": "You have since said otherwise.",
    "retire": "It does not seem to be a lasting fact about your life.",
}


@dataclass
class Tidier:
    _store: Store
    _model: ChatModel
    _encoders: Encoders
    _learner: Learner
    _reflector: Reflector

    def untidied(self, space: Space) -> list[int]:
        """The ids of the memories that an earlier release learned, and that have not been looked over since."""
        return self._store.memories.untidied(space.id)

    def tidy_preview(
        self, space: Space, on_progress: Callable[[Progress], None] | None = None, stop: threading.Event | None = None
    ) -> TidyPreview:
        """Takes some seconds for each memory. After `stop`, the result is for those that were read by then."""
        store, stop = self._store, stop or threading.Event()
        guard, waiting = ErasureGuard(store.db), self.untidied(space)
        review = _Review(store, self._encoders, self._learner, Reworder(self._model, self._encoders), stop)
        proposals, done = [], list[int]()
        for memory in store.memories.several(waiting)[::-1]:
            if on_progress:
                on_progress(Progress(_STEP, len(done), len(waiting)))
            if stop.is_set():
                break
            try:
                proposal = self._for_episode(memory) if memory.kind == "episode" else review.of(memory)
            except StoppedError:
                break
            proposals += [proposal] if proposal else []
            done.append(memory.id)
        return TidyPreview(proposals, done, len(waiting) - len(done), space.id, guard)

    def _for_episode(self, memory: Memory) -> Proposal | None:
        """The earlier ones were written by the chat model. Today's only quote."""
        if not (conversation := next((one.conversation for one in memory.sources if one.conversation), None)):
            return None
        if not (text := self._reflector.account_of(conversation)):
            return Proposal(memory, "retire", "Nothing in its conversation calls for a summary.")
        draft = NewMemory("episode", text, memory.said_at, event_date=memory.event_date)
        reason = "It can keep to what was really said."
        return None if text == memory.text else Proposal(memory, "reword", reason, (Statement(draft, None, ""),))


class _Review:
    """Of facts. Each message is read once, however many memories it bears on."""

    def __init__(
        self, store: Store, encoders: Encoders, learner: Learner, reworder: Reworder, stop: threading.Event
    ) -> None:
        self._store = store
        self._encoders = encoders
        self._learner = learner
        self._reworder = reworder
        self._stop = stop
        self._readings: dict[Message, tuple[Reading, list[Message]]] = {}
        self._claims: dict[Message, list[Claim]] = {}
        self._proposed: set[str] = set()
        """Two scraps of one sentence must not both be reworded into the whole of it."""

    def of(self, memory: Memory) -> Proposal | None:
        hushed = False
        for source in memory.sources[:_MOST_SOURCES]:
            if not (message := self._message_of(source)):
                return None
            if self._was_ordered(message, source.quote):
                return self._proposal(memory, message, [])
            taught = [one for one in self._taught_by(message) if _overlap(message, one.quote, source.quote)]
            if any(one.cue for one in taught):
                return None
            if lasting := [one for one in taught if one.attribute != "note"]:
                return self._proposal(memory, message, lasting)
            hushed = self._reading(message)[0].off_record
        reason = "You asked for it not to be remembered." if hushed else _REASONS["retire"]
        return Proposal(memory, "retire", reason, sure=_is_harmless(memory, []))

    def _proposal(self, memory: Memory, message: Message, claims: Sequence[Claim]) -> Proposal | None:
        """With no claims, its words are to stay."""
        own = [self._statement(one, message, memory) for one in claims]
        own = [replace(one, draft=replace(one.draft, said_at=memory.said_at)) for one in own]
        action: Action
        if len(own) > 1:
            pieces = (replace(memory, text=one.draft.text, attribute=one.draft.attribute) for one in own)
            action, found = (
                "split",
                [self._change_to(piece, message) or one for piece, one in zip(pieces, own, strict=True)],
            )
        elif newer := self._change_to(replace(memory, text=own[0].draft.text) if own else memory, message):
            action, found = "replace", [newer]
        # A correction may have been worded with the fact that it corrected, which its message does not show.
        elif own and claims[0].form != "leaning" and self._is_new_wording(own[0], memory):
            action, found = "reword", own
        else:
            return None
        self._proposed.update(one.draft.text for one in found)
        scraps = action != "replace" and any(one.form != "whole" and one.text == tidy(one.quote) for one in claims)
        sure = not scraps and _is_harmless(memory, found)
        return Proposal(memory, action, _REASONS[action], tuple(dict.fromkeys(found)), sure)

    def _is_new_wording(self, statement: Statement, memory: Memory) -> bool:
        text = statement.draft.text
        clearer = content_words(text) != content_words(memory.text) or len(words(text)) < len(words(memory.text))
        return clearer and not statement.held and text not in self._proposed

    def _change_to(self, memory: Memory, said_in: Message) -> Statement | None:
        """The latest thing that the user has said which outdates it, whether or not that was learned."""
        following = self._following(said_in)
        for message in self._later(memory, following):
            reading, earlier = self._reading(message)
            ordered = [part for order in reading.orders if order.tool == "remember" for part in order.about]
            claims = claims_in(reading, [*reading.facts, *ordered], earlier)
            # "I meant 9" could correct any number, and is about the last one.
            claims = [one for one in claims if one.form != "leaning" or message.id in following]
            judged = self._encoders.compare([(memory.text, one.statement) for one in claims])
            for claim, how in zip(claims, judged, strict=True):
                decision = reconcile(claim, [Comparison(memory, how.repeats, how)])
                if isinstance(decision, Add) and decision.rivals and not was_undone(self._store, message, claim.quote):
                    return self._in_place_of(memory, claim, message)
        return None

    def _in_place_of(self, memory: Memory, claim: Claim, message: Message) -> Statement:
        quoted = self._store.memories.quotes_of([message.id])[message.id]
        learned = self._store.memories.several(one for one, quote in quoted if _overlap(message, quote, claim.quote))
        if held := next((one for one in learned if one.space_id == memory.space_id and one.id != memory.id), None):
            return Statement(NewMemory(held.kind, held.text, held.said_at), message.id, claim.quote, held.id)
        if claim.form == "leaning":
            return self._statement(self._reworder.in_place_of(claim, memory.text, self._stop), message, memory)
        return self._statement(self._reworder.standing_alone(claim, self._stop), message, memory)

    def _statement(self, claim: Claim, message: Message, old: Memory) -> Statement:
        store, said_at = self._store, message.said_at
        text, topic = dates.anchored(claim.text, said_at), claim.attribute
        draft = NewMemory(
            *(KINDS.get(topic, "fact"), text, said_at, claim.subject, topic),
            essential=essential(text, topic),
            event_date=dates.event_date(claim.text, said_at),
        )
        alike = store.memories.several(store.index.memories_like(old.space_id, content_words(text), _BY_WORDS + 1))
        same = (
            one.id for one in alike if one.id != old.id and one.status == "current" and words(one.text) == words(text)
        )
        return Statement(draft, message.id, claim.quote, next(same, None))

    def _following(self, message: Message) -> list[int]:
        said = self._store.messages.in_conversation(message.conversation)
        return [one.id for one in said if one.role == "user" and one.id > message.id][:_NEXT]

    def _later(self, memory: Memory, following: Sequence[int]) -> list[Message]:
        """The user's messages that may have changed it, latest first."""
        store, embedder = self._store, self._store.index.embedder()
        (vector,) = self._encoders.embed([memory.text], embedder)
        sources = {one.message for one in memory.sources if one.message}

        def later(ids: list[int], most: int) -> list[int]:
            """Of passages."""
            found = {one.id: one.hit for one in store.lookup.passages("message", ids, vector, embedder)}
            hits = (found[one] for one in ids if one in found)
            return [one.id for one in hits if one.role == "user" and one.said_at > memory.said_at][:most]

        near = later(store.lookup.by_vector(memory.space_id, "message", vector, _POOL), _BY_MEANING)
        near += later(store.lookup.by_keyword(memory.space_id, "message", content_words(memory.text), _POOL), _BY_WORDS)
        found = store.messages.several({*following, *near} - sources)
        found = [one for one in found if one.said_at >= memory.said_at and not one.undated and self._is_users(one)]
        return sorted(found, key=lambda one: (one.said_at, one.id), reverse=True)

    def _message_of(self, source: Source) -> Message | None:
        """None if it is gone or has been cut, so that there is no telling what the user meant."""
        message = self._store.messages.get(source.message) if source.message else None
        return message if message and source.quote in message.text and self._is_users(message) else None

    def _is_users(self, message: Message) -> bool:
        shared = message.name and len(self._store.messages.speakers(message.conversation)) > 1
        return (
            message.role == "user" and not shared and not self._store.conversations.is_off_record(message.conversation)
        )

    def _was_ordered(self, message: Message, quote: str) -> bool:
        orders = self._reading(message)[0].orders
        return any(one.tool == "remember" and _overlap(message, one.sentence, quote) for one in orders)

    def _reading(self, message: Message) -> tuple[Reading, list[Message]]:
        if message not in self._readings:
            earlier = self._store.messages.before(message, _LOOK_BACK)
            self._readings[message] = read(self._encoders, message, earlier), earlier
        return self._readings[message]

    def _taught_by(self, message: Message) -> list[Claim]:
        if message not in self._claims:
            claims = self._learner.claims(message, *self._reading(message), self._stop)
            self._claims[message] = [one for one in claims if not was_undone(self._store, message, one.quote)]
        return self._claims[message]


def _overlap(message: Message, one: str, other: str) -> bool:
    first, second = message.text.find(one), message.text.find(other)
    return min(first, second) >= 0 and first < second + len(other) and second < first + len(one)


def _is_harmless(memory: Memory, statements: Sequence[Statement]) -> bool:
    kept = " ".join(one.draft.text for one in statements)
    topics = {memory.attribute, *(one.draft.attribute for one in statements)}
    of_health = "health" in topics or essential(memory.text, memory.attribute) == Essential.SAFETY
    return not of_health or not added_words(memory.text, kept)
