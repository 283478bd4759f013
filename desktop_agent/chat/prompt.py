"""A conversation's prompt, as the tokens that were really evaluated.

It only grows at its end, so each turn reads only its own tokens. It is cut back in one large step when it fills
the context, and thrown away when it holds something that has been forgotten. It is never written to disk.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from desktop_agent.chat import wording
from desktop_agent.inference.chat_model import ChatModel, Loaded
from desktop_agent.records import Hit, Message

Said = tuple[tuple[int, str], ...]
"""The ids and texts of some messages."""


def said(messages: Sequence[Message]) -> Said:
    return tuple((message.id, message.text) for message in messages)


def joined(messages: Sequence[Message], role: str) -> str:
    return "\n\n".join(message.text for message in messages if message.role == role)


def exchanges(messages: Sequence[Message]) -> list[list[Message]]:
    """Group messages into what the user said and what was replied, since models expect the two to alternate."""
    grouped: list[list[Message]] = []
    for message in messages:
        if message.role == "user" and (not grouped or grouped[-1][-1].role == "assistant"):
            grouped.append([])
        if grouped:
            grouped[-1].append(message)
    return grouped


def readable(exchange: Sequence[Message], loaded: Loaded) -> Sequence[Message]:
    """An exchange without its unanswered messages, if they are long: that may be why they got no reply."""
    unanswered = exchange[: sum(message.role == "user" for message in exchange) - 1]
    too_long = sum(len(message.text) for message in unanswered) > loaded.context_tokens // 4
    return exchange[len(unanswered) :] if too_long else exchange


def aside_tokens(model: ChatModel, loaded: Loaded, asides: Sequence[wording.Aside]) -> list[int]:
    tokens: list[int] = []
    for asked, answered in asides:
        tokens += model.tokenize(asked) + loaded.before_reply + model.tokenize(answered) + loaded.before_next
    return tokens


@dataclass(frozen=True)
class Turn:
    said: Said
    tokens: list[int]
    """From the user's first word to the end of the reply."""
    told: Sequence[Hit] = ()
    withdrawn: Sequence[Hit] = ()
    day: date | None = None


@dataclass
class Prompt:
    loaded: Loaded
    profile: list[Hit]
    day: date
    head: list[int]
    turns: list[Turn] = field(default_factory=list)

    @classmethod
    def begin(cls, model: ChatModel, loaded: Loaded, profile: list[Hit], today: date) -> "Prompt":
        head = loaded.opening + model.tokenize(wording.system(today)) + loaded.before_first
        return cls(
            loaded,
            profile,
            today,
            head + aside_tokens(model, loaded, [*wording.reminders(profile), wording.MOVING_ON] if profile else []),
        )

    def tokens(self) -> list[int]:
        """Everything before the next message's first word."""
        return self.head + [token for turn in self.turns for token in (*turn.tokens, *self.loaded.before_next)]

    def in_view(self) -> set[int]:
        return {message for turn in self.turns for message, _ in turn.said}

    def standing(self) -> dict[int, Hit]:
        """What the model has been told and not since been told to disregard."""
        standing = {hit.id: hit for hit in self.profile}
        for turn in self.turns:
            for hit in turn.withdrawn:
                standing.pop(hit.id, None)
            standing |= {hit.id: hit for hit in turn.told}
        return standing

    def last_day(self) -> date:
        return next((turn.day for turn in reversed(self.turns) if turn.day), self.day)

    def plain_turn(self, model: ChatModel, exchange: Sequence[Message]) -> Turn:
        """An exchange whose tokens we do not have, without whatever was recalled for it then."""
        asked, replied = (model.tokenize(joined(exchange, role)) for role in ("user", "assistant"))
        return Turn(said(exchange), asked + self.loaded.before_reply + replied)

    def catch_up(self, model: ChatModel, history: Sequence[Sequence[Message]]) -> bool:
        """Follow the stored conversation, keeping the turns that still match it. False if none do."""
        history = [readable(exchange, self.loaded) for exchange in history]
        starts = [exchange[0].id for exchange in history]
        if not self.turns or self.turns[0].said[0][0] not in starts:
            return False
        history = history[starts.index(self.turns[0].said[0][0]) :]
        kept = 0
        while kept < min(len(history), len(self.turns)) and self.turns[kept].said == said(history[kept]):
            kept += 1
        self.turns[kept:] = [self.plain_turn(model, exchange) for exchange in history[kept:]]
        return bool(self.turns)

    def fill(self, model: ChatModel, history: Sequence[Sequence[Message]], room: int) -> None:
        """Take in the latest exchanges, up to a length in tokens."""
        room -= len(self.head)
        for exchange in reversed(history):
            turn = self.plain_turn(model, readable(exchange, self.loaded))
            if (room := room - len(turn.tokens) - len(self.loaded.before_next)) < 0:
                return
            self.turns.insert(0, turn)
