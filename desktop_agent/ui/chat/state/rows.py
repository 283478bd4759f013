"""Decide what a conversation shows, from its stored messages and the turns under way. Nothing here draws."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Action, Hit, Message, MessageStatus, Reminder, Role
from desktop_agent.store.history.learned import Learned
from desktop_agent.ui.chat.state.turns import PendingTurn, Phase

State = Phase | MessageStatus | Literal["unanswered", "cancelled", "failed"]
Key = tuple[Literal["message", "reply to", "outgoing"], int]
"""A reply is known by the message it answers, so it keeps its place from the first wait to the last word."""
Request = Literal[
    "answer",
    "continue",
    "stop",
    "select",
    "inspect",
    "choose model",
    "edit",
    "helpful",
    "unhelpful",
    "comment",
    "undo",
    "change",
]

UNDER_WAY: tuple[State, ...] = get_args(Phase)


@dataclass(frozen=True)
class Arranged:
    """What a message did to reminders or lists."""

    undone: bool
    reminder: Reminder | None = None
    """The one that it set or changed, if there is just one."""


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
    can_continue: bool = False
    progress: tuple[int, int] | None = None
    """The part of a long text that is being read, and how many there are."""
    step: str = ""
    """What the first word is waiting for."""
    private: bool = False
    actions: tuple[Action, ...] = ()
    learned: tuple[Learned, ...] = ()
    sources: tuple[Hit, ...] = ()
    attached: tuple[str, ...] = ()
    arranged: Arranged | None = None


@dataclass(frozen=True)
class Footnotes:
    """What is said under a conversation's messages."""

    actions: Sequence[Action] = ()
    learned: Sequence[Learned] = ()
    sources: Mapping[int, Sequence[Hit]] = field(default_factory=dict)
    """By the id of a reply."""
    attached: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """The names of files, by the id of a message."""
    arranged: Mapping[int, Arranged] = field(default_factory=dict)
    """By the id of the user's message."""


def rows(
    messages: Sequence[Message],
    awaited: Mapping[int, PendingTurn],
    unanswered: Mapping[int, DesktopAgentError | None],
    *,
    goes_on: bool = False,
) -> list[Row]:
    """`goes_on` says that the conversation has later messages than these."""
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
            key: Key = ("reply to", message.id)
            shown.append(
                Row(
                    key,
                    "assistant",
                    turn.text,
                    turn.phase,
                    None,
                    stored,
                    message,
                    progress=turn.progress,
                    step=turn.step,
                )
            )
        elif reply or (message.role == "user" and not message.imported):
            shown.append(_settled(message, reply, unanswered, last=reply is messages[-1] and not goes_on))
    return shown


def with_footnotes(shown: Sequence[Row], notes: Footnotes, *, private: bool) -> list[Row]:
    """What was learned goes with the message, and what was done with the reply to it."""
    actions: dict[Key, list[Action]] = defaultdict(list)
    learned: dict[Key, list[Learned]] = defaultdict(list)
    for action in notes.actions:
        actions["reply to", action.message].append(action)
    for taught in notes.learned:
        learned["message", taught.message].append(taught)
    return [
        replace(
            one,
            private=private,
            actions=tuple(actions[one.key]),
            arranged=notes.arranged.get(one.question.id) if one.question else None,
            learned=tuple(learned[one.key]),
            attached=tuple(notes.attached.get(one.stored.id, ())) if one.stored else (),
            sources=tuple(notes.sources.get(one.stored.id, ())) if one.stored and one.state not in UNDER_WAY else (),
        )
        for one in shown
    ]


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
    unfinished = last and bool(reply.text) and reply.status in ("stopped", "cut_off", "interrupted")
    return Row(key, "assistant", reply.text, state, reply.name, reply, question, error, again, unfinished)
