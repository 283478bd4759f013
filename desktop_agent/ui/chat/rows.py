"""Decide what a conversation shows, from its stored messages and the turns under way. Nothing here draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Action, Message, MessageStatus, Role
from desktop_agent.ui.chat.turns import Phase, Turn

State = Phase | MessageStatus | Literal["unanswered", "cancelled", "failed"]
Key = tuple[Literal["message", "reply to", "outgoing"], int]
"""A reply is known by the message it answers, so it keeps its place from the first wait to the last word."""

PAGE_MESSAGES = 24
PAGE_CHARACTERS = 8_000
REPLY_FOLD = 8_000
"""Longer than any reply of ours, so only imported ones start folded."""


@dataclass(frozen=True)
class Row:
    key: Key
    role: Role
    text: str
    state: State = "complete"
    name: str | None = None
    stored: Message | None = None
    question: Message | None = None
    """The message that this answers, or should."""
    error: DesktopAgentError | None = None
    can_regenerate: bool = False
    actions: tuple[Action, ...] = ()


def page_start(messages: Sequence[Message], end: int) -> int:
    """Where the page that ends here begins: as much as can be drawn at once, never parting a reply from its message."""
    start, characters = end, 0
    while start and end - start < PAGE_MESSAGES and characters < PAGE_CHARACTERS:
        start -= 1
        characters += min(len(messages[start].text), REPLY_FOLD)
    return start - 1 if start and messages[start].reply_to else start


def rows(
    messages: Sequence[Message], awaited: Mapping[int, Turn], unanswered: Mapping[int, DesktopAgentError | None]
) -> list[Row]:
    asked = {message.id for message in messages if message.role == "user"}
    replies = {message.reply_to: message for message in messages if message.reply_to in asked and not message.imported}
    shown = []
    for message in messages:
        if message.reply_to and replies.get(message.reply_to) is message:
            continue
        shown.append(Row(("message", message.id), message.role, message.text, name=message.name, stored=message))
        reply = replies.get(message.id)
        if turn := awaited.get(message.id):
            # Until its first word, the stored reply is the old one that this will replace.
            stored = reply if turn.text else None
            shown.append(Row(("reply to", message.id), "assistant", turn.text, turn.phase, None, stored, message))
        elif reply or (message.role == "user" and not message.imported):
            shown.append(_settled(message, reply, unanswered, last=reply is messages[-1]))
    return shown


def with_actions(shown: Sequence[Row], actions: Sequence[Action]) -> list[Row]:
    """Each action goes with the reply to the message that it was for."""
    taken: dict[Key, tuple[Action, ...]] = {}
    for action in actions:
        key: Key = ("reply to", action.message)
        taken[key] = (*taken.get(key, ()), action)
    return [replace(one, actions=taken[one.key]) if one.key in taken else one for one in shown]


def _settled(
    question: Message, reply: Message | None, unanswered: Mapping[int, DesktopAgentError | None], *, last: bool
) -> Row:
    key: Key = ("reply to", question.id)
    error = unanswered.get(question.id)
    if not reply:
        state: State = "failed" if error else "cancelled" if question.id in unanswered else "unanswered"
        return Row(key, "assistant", "", state, question=question, error=error)
    state = "failed" if error else reply.status
    again = last and state in ("complete", "stopped", "cut_off")
    return Row(key, "assistant", reply.text, state, reply.name, reply, question, error, again)
