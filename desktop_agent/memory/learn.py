"""Learn from one message: find what it claims, and fit that in with what is known."""

import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory import dates, secrets
from desktop_agent.memory.claims import claims_in
from desktop_agent.memory.grounding import Claim
from desktop_agent.memory.profile import Essential, essential
from desktop_agent.memory.reconcile import Confirm, reconcile
from desktop_agent.memory.words import content_words, sentences
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.jobs import Job
from desktop_agent.store.memories import Draft

_COMPARED = 30
_KINDS = {"taste": "preference", "instruction": "preference", "decision": "decision"}


class Learner:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders, clock: Callable[[], datetime]) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._clock = clock

    def learn(self, job: Job, stop: threading.Event | None) -> bool:
        """Do a claimed job, and say whether any memory changed."""
        store = self._store
        if not (message := store.messages.get(job.message)):
            return False
        claims = claims_in(message.text, self._question_before(message), self._model, self._encoders, stop)
        with store.transaction():
            # Some of it may have been forgotten while the model was reading it.
            if store.messages.get(message.id) != message:
                store.jobs.put_back(job)
                return False
            if not store.jobs.finish(job):
                return False
            speaker = message.name if message.name and len(store.messages.speakers(message.conversation)) > 1 else None
            for claim in claims:
                self._keep(claim, message, speaker)
        return bool(claims)

    def _question_before(self, message: Message) -> str:
        """The question that the last reply ended on, if it did."""
        replies = [one for one in self._store.messages.before(message, 1) if one.role == "assistant"]
        last = sentences(replies[0].text[-300:])[-1:] if replies else []
        return secrets.mask(last[0]) if last and last[0].endswith("?") else ""

    def _keep(self, claim: Claim, message: Message, speaker: str | None) -> None:
        """`speaker` is set where several people speak, so that "I" may not be the user."""
        memories, now = self._store.memories, self._clock()
        day = dates.event_date(claim.text, message.said_at)
        claim = replace(claim, text=dates.anchored(claim.text, message.said_at))
        rank = essential(claim.text, claim.subject, claim.attribute)
        if speaker:
            claim, rank = (
                replace(claim, text=f"{speaker}: {claim.text}", subject=f"{speaker}: {claim.subject}"),
                Essential.NO,
            )
        alike = memories.several(
            self._store.index.memories_like(message.space_id, content_words(claim.text), _COMPARED)
        )
        known = {old.id: old for old in alike + memories.in_slot(message.space_id, claim.subject, claim.attribute)}
        decision = reconcile(claim, [old for old in known.values() if old.status == "current"])
        if isinstance(decision, Confirm):
            memories.add_source(decision.twin.id, message.id, claim.quote, message.said_at)
            return
        kind = _KINDS.get(claim.attribute, "fact")
        draft = Draft(kind, claim.text, message.said_at, claim.subject, claim.attribute, rank, day)
        new = memories.add(message.space_id, draft, now)
        memories.add_source(new, message.id, claim.quote, message.said_at)
        if later := [old for old in decision.rivals if self._said_later(old, message)]:
            memories.close(new, later[0].said_at, later[0].id, now)
            return
        for old in decision.rivals:
            memories.close(old.id, message.said_at, new, now)

    def _said_later(self, old: Memory, message: Message) -> bool:
        """An import can arrive years late, so its time decides. Among live messages order does: clocks can be wrong."""
        sources = self._store.messages.several(source.message for source in old.sources if source.message)
        if message.imported or any(source.imported for source in sources):
            return old.said_at > message.said_at
        return any(source.id > message.id for source in sources)
