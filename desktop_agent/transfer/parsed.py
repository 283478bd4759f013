"""What every reader makes of a file: chats, suggested memories, and the reasons for leaving the rest out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.records import Role
from desktop_agent.text import storable

MOST_REASONS = 100


@dataclass(frozen=True)
class Line:
    role: Role
    text: str
    name: str | None
    time: datetime | None
    """With no offset if the file gives none."""
    id: str | None
    known_as: str = ""
    """The text by which an earlier import knows it, if that had markup which this lacks."""
    beside: bool = False
    """It stands beside a reply, as a canvas does."""


@dataclass(frozen=True)
class ImportedChat:
    key: str
    """The same in every export that holds this chat."""
    lines: Iterable[Line]
    """At least one. They can be gone through more than once."""
    product: str = ""
    """Empty for a transcript."""
    title: str = ""
    started: datetime | None = None
    off_record: bool = False


@dataclass(frozen=True)
class Suggestion:
    text: str
    origin: str
    time: datetime | None = None


@dataclass(frozen=True)
class Cause:
    """A reason that many things share, worded for one and for several, to follow their number."""

    one: str
    many: str


_MORE = Cause("more item could not be read.", "more items could not be read.")


class Skipped:
    def __init__(self) -> None:
        self._notes: list[str] = []
        self._counts: Counter[Cause] = Counter()

    def note(self, reason: str) -> None:
        if len(self._notes) < MOST_REASONS:
            self._notes.append(storable(reason))
        else:
            self.count(_MORE)

    def count(self, cause: Cause, number: int = 1) -> None:
        self._counts[cause] += number

    def is_only(self, cause: Cause) -> bool:
        return not self._notes and self._counts.keys() <= {cause}

    def reasons(self) -> list[str]:
        counted = (f"{n:,} {cause.one if n == 1 else cause.many}" for cause, n in self._counts.items() if n)
        return [*self._notes, *counted]
