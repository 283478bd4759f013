"""One import: where it goes, and what it has done so far."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from desktop_agent.records import ImportReport
from desktop_agent.store import Store
from desktop_agent.transfer.parsed import Skipped
from desktop_agent.transfer.progress import Watch


def digest(text: str) -> bytes:
    """A mark by which something is known again, and which holds none of its text."""
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


@dataclass
class Run:
    store: Store
    space_id: int
    now: datetime
    name: str
    watch: Watch
    trial: bool = False
    """Only count what would be done."""
    source: str = ""
    id: int | None = None
    counts: Counter[str] = field(default_factory=Counter)
    skipped: Skipped = field(default_factory=Skipped)
    removed: list[str] = field(default_factory=list)
    """Reminders, by their words."""

    def record(self) -> int:
        """Its id. It is put on record with its first write, so one that adds nothing leaves no trace."""
        self.id = self.id or self.store.imports.begin(self.space_id, self.now, self.name, self.source)
        return self.id

    def report(self, stopped: bool = False) -> ImportReport:
        counts = self.counts
        return ImportReport(
            *(counts["conversations"], counts["messages"], self.skipped.reasons()),
            suggestions=counts["suggestions"],
            memories=counts["memories"],
            changed=counts["changed"],
            known=counts["known"],
            source=self.source,
            stopped=stopped,
            id=self.id,
            reminders=counts["reminders"],
            reminders_changed=counts["reminders changed"],
            reminders_removed=self.removed,
        )
