"""Learn from one message: read it, word its facts, compare them with what is known, and store them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.inference.encoders.parts import Part
from desktop_agent.language import dates
from desktop_agent.language.reading import Reading, read
from desktop_agent.memory.learning import lessons
from desktop_agent.memory.learning.claims import Claim, claims_in
from desktop_agent.memory.learning.comparing import claims_behind, compare, said_later
from desktop_agent.memory.learning.disowning import disowned_by, is_disowned
from desktop_agent.memory.learning.reconcile import Add, Comparison, reconcile
from desktop_agent.memory.learning.retraction import undo, was_undone
from desktop_agent.memory.learning.rewording import Reworder
from desktop_agent.memory.learning.storing import keep, keep_once, withhold
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import Job

_LOOK_BACK = 12


class Learner:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders, clock: Callable[[], datetime]) -> None:
        self._store = store
        self._encoders = encoders
        self._reworder = Reworder(model, encoders)
        self._clock = clock

    def read_only(self, job: Job, stop: threading.Event | None) -> bool:
        """For a message that was learned from before it could be marked as withheld. No memory changes."""
        if message := self._store.messages.get(job.message):
            reading = read(self._encoders, message, self._store.messages.before(message, 2))
            with job.guard.transaction():
                if self._store.jobs.finish(job):
                    withhold(self._store, message, reading)
        return False

    def learn(self, job: Job, stop: threading.Event | None) -> bool:
        """Do a claimed job, and say whether any memory changed."""
        store = self._store
        if not (message := store.messages.get(job.message)):
            return False
        earlier = store.messages.before(message, _LOOK_BACK)
        reading = read(self._encoders, message, earlier)
        if any(fact.form != "whole" for fact in reading.having("fact")):
            earlier = self._marked(earlier)
        off_record = store.conversations.is_off_record(message.conversation)
        claims = [] if off_record else self.claims(message, reading, earlier, stop)
        # The turn has stored what it was ordered to, unless the message was imported or never answered.
        ordered = [part for order in reading.orders if order.tool == "remember" for part in order.about]
        ordered = ordered and _besides_errands(ordered, reading, self._errands(reading))
        orders = claims_in(reading, ordered, earlier)
        unwanted = [one for one in (*claims, *orders) if is_disowned(store, self._encoders, one, message)]
        compared = [self._compared(claim, message, stop) for claim in claims if claim not in unwanted]
        explained = {old.id: text for one in compared for old, text in self._explained(*one, message, stop)}
        obeyed = [(one, compare(store, self._encoders, one, message)) for one in orders if one not in unwanted]
        disowned = disowned_by(store, self._encoders, reading, message)
        with job.guard.transaction():
            # A reply that is cited may have been written again meanwhile.
            cited = {one for claim in claims for one, _ in claim.cites}
            if len(store.messages.several(cited)) < len(cited):
                store.jobs.put_back(job)
                return False
            if not store.jobs.finish(job):
                return False
            withhold(store, message, reading)
            if unwanted:
                store.messages.withhold(message.id, "all")
            for storing, some in ((keep, compared), (keep_once, obeyed)):
                for claim, known in some:
                    if not was_undone(store, message, claim.quote):
                        storing(store, claim, known, message, self._clock())
            for memory, text in explained.items():
                store.memories.reword(memory, text)
        for old in disowned:
            undo(store, old, self._clock())
        return bool(claims or obeyed or disowned)

    def claims(
        self, message: Message, reading: Reading, earlier: Sequence[Message], stop: threading.Event | None
    ) -> list[Claim]:
        """What a message teaches unasked, worded to stand alone. Nothing is stored."""
        errands = self._errands(reading) if reading.facts or reading.reaction else {}
        facts = _besides_errands(reading.facts, reading, errands)
        claims = [self._reworder.standing_alone(claim, stop) for claim in claims_in(reading, facts, earlier)]
        about_errands = any(one.is_request or one.kind == "when" for one in errands.values())
        reaction = None if about_errands or reading.orders else reading.reaction
        return lessons.with_lessons(claims, reaction, reading, message, earlier, self._encoders)

    def _errands(self, reading: Reading) -> dict[str, Errand]:
        return dict(zip(reading.typed_sentences, self._encoders.errands(reading.typed_sentences), strict=True))

    def _marked(self, earlier: Sequence[Message]) -> list[Message]:
        """In an import, the message before may not have been read yet."""
        return [
            replace(one, withheld=one.withheld or read(self._encoders, one, earlier[:n]).withheld)
            if one.imported and one.role == "user" and n >= len(earlier) - 2
            else one
            for n, one in enumerate(earlier)
        ]

    def _compared(self, claim: Claim, message: Message, stop: threading.Event | None) -> tuple[Claim, list[Comparison]]:
        known = compare(self._store, self._encoders, claim, message)
        corrected = [old for old in _rivals(claim, known) if not said_later(self._store, old, message)]
        if claim.form == "leaning" and corrected:
            claim = self._reworder.in_place_of(claim, corrected[0].text, stop)
        return claim, known

    def _explained(
        self, claim: Claim, known: Sequence[Comparison], message: Message, stop: threading.Event | None
    ) -> list[tuple[Memory, str]]:
        """Imports are learned newest first, so "I meant 9" is stored before the fact that explains it is met."""
        return [
            (old, dates.anchored(self._reworder.in_place_of(one, claim.text, stop).text, old.said_at))
            for old in _rivals(claim, known)
            if said_later(self._store, old, message)
            for one in claims_behind(self._store, self._encoders, old)
            if one.form == "leaning"
        ]


def _besides_errands(facts: Sequence[Part], reading: Reading, errands: Mapping[str, Errand]) -> list[Part]:
    """A reminder is no memory, and would be a false one once it had been moved."""
    asked = [sentence for sentence, errand in errands.items() if not errand.may_be_news]
    return [fact for fact in facts if not any(reading.words(fact) in one for one in asked)]


def _rivals(claim: Claim, known: Sequence[Comparison]) -> Sequence[Memory]:
    decision = reconcile(claim, [one for one in known if one.old.status == "current"])
    return decision.rivals if isinstance(decision, Add) else ()
