"""Carry out the user's plain-word orders: remember and forget.

An order stores only what the user typed in the message being answered, and "forget" only asks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.reading import Order, Reading
from desktop_agent.language.words import content_words, stems
from desktop_agent.memory.forgetting.likeness import Sentence, Wording
from desktop_agent.memory.learning.claims import claims_in
from desktop_agent.memory.learning.comparing import compare
from desktop_agent.memory.learning.retraction import was_undone
from desktop_agent.memory.learning.storing import keep_once
from desktop_agent.memory.recall import candidates
from desktop_agent.memory.recall.query import prepare
from desktop_agent.records import Action, Memory, Message
from desktop_agent.store import Store

OFF_RECORD = "I won't remember this outside this chat."
OFF_RECORD_REST = "I won't remember the rest outside this chat."
OFF_RECORD_CHAT = "From now on I won't learn from this chat, or bring it up in another."
_STILL_IN_CHATS = " If you said it in a chat, I can still draw on your words until you delete that conversation."
_MOST_OFFERED = 5
_FORGET_GATE = 0.35


@dataclass(frozen=True)
class Result:
    action: Action | None = None
    report: str = ""
    """For the user: what was really done, in words that no model wrote."""


def _quoted(memories: list[Memory]) -> str:
    return " ".join(f"“{memory.text}”" for memory in memories)


class Orders:
    """Obeys the orders of one message."""

    def __init__(
        self,
        store: Store,
        encoders: Encoders,
        message: Message,
        reading: Reading,
        history: Sequence[Message],
        now: datetime,
        *,
        private: bool,
    ) -> None:
        self._store = store
        self._encoders = encoders
        self._message = message
        self._reading = reading
        self._history = history
        self._now = now
        self._private = private

    def obey(self, order: Order) -> Result:
        if self._private:
            return Result(report="This chat is private, so I can't change what I remember from here.")
        if was_undone(self._store, self._message, order.sentence):
            return Result(report="You took that back, so I haven't saved it again.")
        if order.tool == "remember":
            return self._keep(order)
        return self._forget(" ".join(map(self._reading.words, order.about)))

    def go_off_record(self) -> Result:
        """Say how far that reaches. What a whole chat has already taught is offered for forgetting."""
        if not self._reading.having("hushall"):
            return Result(report=OFF_RECORD_REST if self._reading.orders else OFF_RECORD)
        taught = [one.id for one in self._store.memories.learned_in(self._message.conversation)]
        if not taught:
            return Result(report=OFF_RECORD_CHAT)
        return Result(
            self._action("forget", taught), f"{OFF_RECORD_CHAT} What I have already learned here can be erased."
        )

    def _forget(self, description: str) -> Result:
        named = bool(content_words(description))
        found = self._described(description) if named else self._just_learned()
        if not found:
            return Result(report="I found no memory like that, so nothing was erased." + _STILL_IN_CHATS * named)
        these = "this memory" if len(found) == 1 else "these memories"
        return Result(self._action("forget", found), f"I found {these}. Nothing is erased until you confirm.")

    def _keep(self, order: Order) -> Result:
        store, message = self._store, self._message
        claims = claims_in(self._reading, order.about, self._history)
        compared = [(claim, compare(store, self._encoders, claim, message)) for claim in claims]
        with store.transaction():
            still_said = (stored := store.messages.get(message.id)) and stored.text == message.text
            ids = [keep_once(store, claim, known, message, self._now) for claim, known in compared if still_said]
        kept = [memory for memory in self._store.memories.several(ids) if memory.status == "current"]
        report = [f"I'll remember that: {_quoted(kept)}"] if kept else []
        if secrets.has_secret(order.sentence):
            report.append("I don't turn passwords, keys or card numbers into memories, so I left that out.")
        action = self._action("remember", [memory.id for memory in kept]) if kept else None
        return Result(action, report=" ".join(report) or "I didn't save that, because it has since been changed.")

    def _described(self, description: str) -> list[int]:
        query = prepare(self._store, self._encoders, self._message.space_id, description, self._now)
        found = [
            one
            for one in candidates.memories(self._store, query)
            if one.likeness >= _FORGET_GATE or stems(description) <= stems(one.hit.text)
        ]
        described = Wording(description)
        found = [one for one in found if not described.is_denied_by(Sentence(one.hit.text))]
        best = max((one.likeness for one in found), default=0)
        return [one.hit.id for one in found if one.likeness >= best - 0.15][:_MOST_OFFERED]

    def _just_learned(self) -> list[int]:
        """What "forget that" points at: whatever the user's last message taught."""
        said = [one.id for one in self._store.messages.before(self._message, 2) if one.role == "user"]
        taught = (memory for quotes in self._store.memories.quotes_of(said).values() for memory, _ in quotes)
        return [one.id for one in self._store.memories.several(taught) if one.space_id == self._message.space_id]

    def _action(self, tool: str, ids: list[int]) -> Action:
        return Action(self._message.id, tool, "", self._store.memories.several(ids))
