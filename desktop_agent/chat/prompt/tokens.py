"""A conversation's prompt, as the tokens that were really evaluated.

It only grows at its end, so each turn reads only its own tokens. It is cut back in one large step when it fills
the context, and thrown away when it holds something that has been forgotten.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from desktop_agent.chat import pastes
from desktop_agent.chat.exchanges import joined
from desktop_agent.chat.prompt import wording
from desktop_agent.inference.chat.model import ChatModel, Loaded
from desktop_agent.records import Hit, Message, Summary

Said = tuple[tuple[int, str], ...]
"""The ids and texts of some messages."""
Key = tuple[int, str]
_GLIMPSE = 500
"""Characters of a long message that stand for it once there is no room for it all."""


def said(messages: Sequence[Message]) -> Said:
    return tuple((message.id, message.text) for message in messages)


def key(hit: Hit) -> Key:
    """What tells hits apart. One long text can be given in several parts."""
    return hit.id, hit.text.strip()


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
class PromptTurn:
    said: Said
    tokens: list[int]
    """From the user's first word to the end of the reply."""
    told: Sequence[Hit] = ()
    withdrawn: Sequence[Hit] = ()
    day: date | None = None
    abridged: frozenset[int] = frozenset()
    """Those of its messages that the model reads only in part."""


@dataclass(frozen=True)
class Preamble:
    """What comes before the turns."""

    space_id: int
    instructions: str
    day: date
    profile: list[Hit]
    summary: Summary | None
    so_far: str
    """The summary's lines that still hold."""


@dataclass
class Prompt:
    loaded: Loaded
    preamble: Preamble
    head: list[int]
    turns: list[PromptTurn] = field(default_factory=list)

    @classmethod
    def begin(cls, model: ChatModel, loaded: Loaded, preamble: Preamble) -> "Prompt":
        """Each part is held to a share of the context, so that no setting or summary can fill it."""
        most = loaded.context_tokens // 5
        system = model.tokenize(wording.system(preamble.day, preamble.instructions))
        head = loaded.opening + system[: 2 * most] + loaded.before_first
        if preamble.profile:
            head += aside_tokens(model, loaded, [*wording.reminders(preamble.profile), wording.MOVING_ON])
        elif not preamble.so_far:
            head += aside_tokens(model, loaded, [wording.GREETING])
        if preamble.so_far:
            asked, answered = (model.tokenize(part) for part in (wording.SO_FAR, preamble.so_far))
            head += asked + loaded.before_reply + answered[:most] + loaded.before_next
        return cls(loaded, preamble, head)

    def tokens(self) -> list[int]:
        """Everything before the next message's first word."""
        return self.head + [token for turn in self.turns for token in (*turn.tokens, *self.loaded.before_next)]

    def expecting(self, model: ChatModel) -> list[int]:
        """The tokens, and how the next turn opens if it recalls anything. A wrong guess is dropped at no cost."""
        guess = model.tokenize(wording.BEFORE) + self.loaded.before_reply if self.loaded.rewinds else []
        return (self.tokens() + guess)[: self.loaded.context_tokens]

    def in_view(self) -> set[int]:
        """The messages that the model reads whole."""
        return {message for turn in self.turns for message, _ in turn.said if message not in turn.abridged}

    def standing(self) -> dict[Key, Hit]:
        """What the model has been told and not since been told to disregard."""
        standing = {key(hit): hit for hit in self.preamble.profile}
        for turn in self.turns:
            for hit in turn.withdrawn:
                standing.pop(key(hit), None)
            standing |= {key(hit): hit for hit in turn.told}
        return standing

    def last_day(self) -> date:
        return next((turn.day for turn in reversed(self.turns) if turn.day), self.preamble.day)

    def plain_turn(self, model: ChatModel, exchange: Sequence[Message], room: int) -> PromptTurn:
        """An exchange whose tokens we do not have, without whatever was recalled for it then."""
        texts = [joined(exchange, role) for role in ("user", "assistant")]
        asked, replied = (pastes.tokens_within(model, text, room) for text in texts)
        if asked is not None and replied is not None and len(asked) + len(replied) <= room:
            return PromptTurn(said(exchange), asked + self.loaded.before_reply + replied)
        asked, replied = (model.tokenize(pastes.ends(text, _GLIMPSE)) for text in texts)
        cut = {role for role, text in zip(("user", "assistant"), texts, strict=True) if len(text) > _GLIMPSE}
        abridged = frozenset(message.id for message in exchange if message.role in cut)
        return PromptTurn(said(exchange), asked + self.loaded.before_reply + replied, abridged=abridged)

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
        room = self.loaded.context_tokens // 2
        self.turns[kept:] = [self.plain_turn(model, exchange, room) for exchange in history[kept:]]
        return bool(self.turns)

    def fill(self, model: ChatModel, history: Sequence[Sequence[Message]], room: int) -> None:
        """Take in the latest exchanges that the summary does not stand for, up to a length in tokens."""
        room -= len(self.head)
        through = self.preamble.summary.through if self.preamble.summary else 0
        between = len(self.loaded.before_next) + len(self.loaded.before_reply)
        for exchange in reversed(history):
            if exchange[0].id <= through:
                return
            turn = self.plain_turn(model, readable(exchange, self.loaded), room - between)
            if (room := room - len(turn.tokens) - len(self.loaded.before_next)) < 0:
                return
            self.turns.insert(0, turn)
