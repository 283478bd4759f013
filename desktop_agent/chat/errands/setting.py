"""What an errand is carried out in: one message of a conversation, and what the messages before it touched."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.agenda.planner import Planner
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.records import Message


@dataclass(frozen=True)
class Setting:
    planner: Planner
    encoders: Encoders
    message: Message
    history: Sequence[Message]
    now: datetime
    private: bool

    @property
    def space_id(self) -> int:
        return self.message.space_id

    @property
    def said_before(self) -> list[Message]:
        """By the user, the latest first."""
        return [one for one in reversed(self.history) if one.role == "user"]

    @property
    def last_reply(self) -> str:
        return self.history[-1].text if self.history and self.history[-1].role == "assistant" else ""

    @property
    def is_on_a_document(self) -> bool:
        """One of the last two replies quoted a document, so "the waiting list" or "the notice" may be its own."""
        return any(one.role == "assistant" and one.text.startswith("> ") for one in self.history[-4:])

    def is_news(self, sentence: str) -> bool:
        """Whether it tells something of the user's life, as "finished the book" does."""
        return self.encoders.classify([sentence])[0].is_news

    def touched_by(self, messages: Sequence[Message]) -> set[int]:
        """The ids of the reminders, lists and items that those changed, since the program started."""
        return {item for one in messages for item in self.planner.touched(self.space_id, one.id)}
