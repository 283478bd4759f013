"""Plain records passed between the layers.

Conversations, messages and memories draw their ids from one counter, so an id names one thing and is never reused.
"""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal

Role = Literal["user", "assistant"]
MemoryStatus = Literal["current", "past", "suggested"]
MessageStatus = Literal["complete", "writing", "stopped", "cut_off", "interrupted"]
"""A reply is `stopped` by the user, `cut_off` by its length limit, or `interrupted` by a crash."""
Withheld = Literal["unreal", "all"]
"""Why other conversations may not draw on a message: it holds make-believe or another's words, or is off the record."""

ENGLISH, MULTILINGUAL = EMBEDDERS = ("english", "multilingual")

MEMORY_KINDS = ("fact", "preference", "decision", "note", "episode", "lesson", "document")
KINDS = (*MEMORY_KINDS, "message")

BLANK = "[forgotten]"
"""What stands in a message in place of forgotten words."""


@dataclass(frozen=True)
class Conversation:
    id: int
    space_id: int
    title: str
    updated_at: datetime


@dataclass(frozen=True)
class Change:
    """Announced after a write, so that each view can decide whether to refresh."""

    topic: Literal[
        "conversations", "messages", "memories", "backlog", "documents", "agenda", "spaces", "settings", "backups"
    ]
    conversation: int | None = None
    """For messages: where. None means anywhere."""


@dataclass(frozen=True)
class Message:
    id: int
    conversation: int
    space_id: int
    role: Role
    text: str
    said_at: datetime
    """In the time zone it was said in."""
    status: MessageStatus = "complete"
    reply_to: int | None = None
    name: str | None = None
    source_id: str | None = None
    imported: bool = False
    undated: bool = False
    """Imported with no time, so `said_at` is only when that was."""
    helpful: bool | None = None
    """The user's thumb on a reply: up, down, or not given."""
    withheld: Withheld | None = None


@dataclass(frozen=True)
class Source:
    """The words a memory came from. The message and conversation are None once the conversation is deleted."""

    quote: str
    message: int | None
    conversation: int | None


@dataclass(frozen=True)
class Memory:
    id: int
    kind: str
    text: str
    status: MemoryStatus
    quote: str | None
    """The user's words it was first learned from; None if it was typed in."""
    event_date: date | None
    said_at: datetime
    space_id: int
    sources: tuple[Source, ...] = ()
    subject: str = ""
    attribute: str = ""
    by_user: bool = False
    """Typed in, edited or restored, so learning never overwrites it."""
    pinned: bool = False
    stale: bool = False
    """Still current, but old enough, for its kind, that it may no longer be true."""
    ended_at: datetime | None = None
    """When it stopped being true, if it is past."""
    expires_at: datetime | None = None
    """When a note lapses. A note's key is its `attribute`."""
    cue: str = ""
    """For a lesson, the problem or request that it applies to: a span of its text."""
    origin: str = ""
    """The other program that it came from, if any."""


@dataclass(frozen=True)
class Reason:
    """One part of a hit's score."""

    label: str
    """In plain words, such as "Similar meaning"."""
    points: float


@dataclass(frozen=True)
class Hit:
    """A memory or a passage of a message, found for some text."""

    id: int
    kind: str
    text: str
    score: float
    source_id: str | None
    said_at: datetime
    role: Role | None = None
    """Who wrote it, if it is a message."""
    name: str | None = None
    conversation: int | None = None
    """Where it was said, if it is a message."""
    event_date: date | None = None
    stale: bool = False
    past: bool = False
    """No longer true: a past memory, or the message that stated one."""
    file: str | None = None
    """The document's name, if it is a passage of one."""
    page: int | None = None
    lead_in: str = ""
    """When recalled: the request that a reply answered, or the opening of the long message that it is part of."""
    why: tuple[Reason, ...] = ()
    """What its score is the sum of. Empty once it has been stored."""
    part: str | None = None
    """Where in its document a passage is, other than by page: "sheet Bills", "slide 3" or "attachment menu.pdf"."""
    attribute: str = field(default="", compare=False)
    """A memory's topic, once it has been filed."""


@dataclass(frozen=True)
class Trial:
    """What a new conversation would be given for a message, and the nearest things that it would not."""

    profile: list[Hit]
    given: list[Hit]
    left_out: list[Hit]


@dataclass(frozen=True)
class Summary:
    """What the model reads in place of a conversation's older turns. Each line is a point."""

    conversation: int
    through: int
    """The last message of the user's that it stands for, with the reply to it."""
    text: str
    corrected: str = ""
    """The lines that the user wrote, which later summaries keep as they are."""


@dataclass(frozen=True)
class ContextUse:
    """How much of a conversation the model has in view."""

    tokens: int
    capacity: int
    first_in_view: int | None
    """The first message that it still reads word for word; None if that is all of them."""
    summary: Summary | None


@dataclass(frozen=True)
class Action:
    """What an order in a message did. After `forget`, its memories await the user's confirmation."""

    message: int
    tool: str
    query: str
    """What a model looked for. Only a file or export from an earlier version has any."""
    memories: list[Memory]


@dataclass(frozen=True)
class Question:
    """Two current memories that may contradict each other, for the user to settle."""

    id: int
    older: Memory
    newer: Memory


@dataclass(frozen=True)
class Reply:
    text: str
    conversation: int
    recalled: list[Hit]
    """What was recalled for this message, beside the profile."""
    prompt_tokens: int
    evaluated_tokens: int
    """Prompt tokens that were not served from the cache."""
    id: int
    status: MessageStatus
    actions: list[Action] = field(default_factory=list)


@dataclass(frozen=True)
class Given:
    """What a reply had in front of it, as those memories read now."""

    profile: list[Hit]
    recalled: list[Hit]


@dataclass(frozen=True)
class Reminder:
    id: int
    text: str
    due: datetime | None
    """Its next time, or the one that has passed if no other is left. None while no time is known."""
    repeats: str | None
    """An iCalendar RRULE, such as "FREQ=WEEKLY;BYDAY=TH"."""
    space_id: int
    message: int | None = None
    """The one that set it."""
    rang_at: datetime | None = None
    done: bool = False
    snoozed: bool = False
    """Its `due` is the end of a snooze."""


@dataclass(frozen=True)
class ListItem:
    id: int
    list_id: int
    text: str
    done: bool
    message: int | None = None


@dataclass(frozen=True)
class NamedList:
    id: int
    name: str
    items: tuple[ListItem, ...]

    @property
    def open(self) -> list[str]:
        return [item.text for item in self.items if not item.done]


@dataclass(frozen=True)
class AgendaEntry:
    """One time of a reminder, or a plan or habit that was learned, which has only a day."""

    day: date
    text: str
    at: datetime | None = None
    reminder: Reminder | None = None
    memory: Memory | None = None


@dataclass(frozen=True)
class ImportReport:
    """What an import added, or would add."""

    conversations: int = 0
    messages: int = 0
    skipped: list[str] = field(default_factory=list)
    suggestions: int = 0
    memories: int = 0
    changed: int = 0
    """Memories that were here already, and were edited or retired."""
    documents: int = 0
    known: int = 0
    """Messages and memories that were left out because they had been brought in before."""
    source: str = ""
    """What the file turned out to be, such as "ChatGPT"."""
    spaces: tuple[str, ...] = ()
    """Those that a full export holds, unless that is only the open one."""
    stopped: bool = False
    id: int | None = None
    """For `undo_import`. None if there is nothing to undo."""
    reminders: int = 0
    list_items: int = 0
    reminders_changed: int = 0
    reminders_removed: list[str] = field(default_factory=list)
    """The words of each, whose entry has been cancelled in its calendar, or is no longer there."""

    @property
    def is_empty(self) -> bool:
        return not any(
            (self.conversations, self.messages, self.memories, self.suggestions, self.documents, self.changed)
        ) and not (self.reminders or self.list_items or self.reminders_changed or self.reminders_removed)


@dataclass(frozen=True)
class Backlog:
    """Background work that is still to do."""

    to_index: int
    to_learn: int
    set_aside: list[str]
    """Why each job that kept failing was given up on."""
    to_reflect: int = 0
    """Conversations that will get their title and episode once they go quiet."""


@dataclass(frozen=True)
class ModelChoice:
    """A chat model of the catalogue, as it stands on this computer."""

    id: str
    name: str
    description: str
    size_bytes: int
    path: str | None
    """Where it is installed, if it is."""
    recommended: bool
    fits: bool
    """Whether this computer has the RAM it is meant for."""


@dataclass(frozen=True)
class FoundModel:
    """A chat model that another program keeps on this computer."""

    name: str
    program: str
    path: str
    size_bytes: int
    suits: bool
    """Whether it is about the size of a catalogue model that fits this computer."""


@dataclass(frozen=True)
class Progress:
    """A step in getting models. `total` is 0 when the step's length is unknown."""

    step: str
    done: int = 0
    total: int = 0
    notice: bool = False
    """True for news that should stay on the screen, such as a failure and what is tried next."""
