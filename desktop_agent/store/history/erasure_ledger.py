"""The ledger of erasures. An entry says where the words were and never what they were, so it can be kept for good."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Literal, Self
from uuid import uuid4

from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database

Place = Literal["here", "there"]
"""The backups folder, or the second place."""
PLACES: tuple[Place, ...] = ("here", "there")
Stamps = dict[int, float]
"""Items, each with the time it was made. In a copy of some other memory file, the same id is something else."""

_STAMPS = (
    f"SELECT id, said_at FROM messages WHERE id {IN_LIST} UNION ALL"
    " SELECT id, coalesce((SELECT at FROM history WHERE memory_id = m.id ORDER BY id LIMIT 1), said_at)"
    f" FROM memories m WHERE id {IN_LIST}"
)


@dataclass(frozen=True)
class Cut:
    """Where words were taken out of a message, or out of a document's passage."""

    item: int
    length: int
    spans: list[tuple[int, int]]
    stating: list[tuple[int, int]]
    """Those of the spans that stated the memory, and so will do to look for it by."""


@dataclass(frozen=True)
class ErasurePlan:
    stamps: Stamps = field(default_factory=dict)
    forgotten: list[int] = field(default_factory=list)
    """Memories that go with their traces."""
    deleted: list[int] = field(default_factory=list)
    """Memories that simply go, and messages whose whole conversation does."""
    cuts: list[Cut] = field(default_factory=list)
    space_id: int | None = None
    space_stays: bool = True
    """Any space but the default one leaves the backups altogether, as its name may say too much."""
    everything: bool = False
    documents: list[str] = field(default_factory=list)
    """The fingerprints of documents that go."""
    set_aside: list[str] = field(default_factory=list)
    """The damaged files that there were at the time. One that is set aside later has already been through this."""

    @classmethod
    def read(cls, stored: str) -> Self:
        plan = json.loads(stored)
        stamps = {int(item): at for item, at in plan.pop("stamps").items()}
        return cls(stamps, cuts=[Cut(**cut) for cut in plan.pop("cuts")], **plan)


@dataclass(frozen=True)
class Erasure:
    plan: ErasurePlan
    token: str = field(default_factory=lambda: uuid4().hex)


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db

    def add(self, erasure: Erasure) -> None:
        """Call inside the transaction that erases."""
        self._db.rows(
            "INSERT OR IGNORE INTO erasures (token, plan, due_here, due_there) VALUES (?, ?, 1, 1)",
            *(erasure.token, json.dumps(asdict(erasure.plan), separators=(",", ":"))),
        )

    def has(self, erasure: Erasure) -> bool:
        return bool(self._db.value("SELECT 1 FROM erasures WHERE token = ?", erasure.token))

    def due(self, place: Place) -> list[Erasure]:
        """Oldest first."""
        rows = self._db.rows(f"SELECT plan, token {_due(place)} ORDER BY id")
        return [Erasure(ErasurePlan.read(plan), token) for plan, token in rows]

    def is_due(self, place: Place) -> bool:
        return bool(self._db.value(f"SELECT 1 {_due(place)} LIMIT 1"))

    def settle(self, place: Place, erasures: Iterable[Erasure]) -> None:
        self._db.write(
            f"UPDATE erasures SET due_{place} = 0 WHERE token {IN_LIST}", listed(one.token for one in erasures)
        )

    def clear(self) -> None:
        self._db.rows("DELETE FROM erasures")

    def stamps(self, items: Iterable[int]) -> Stamps:
        """For those of these messages and memories that are here."""
        ids = listed(items)
        return dict(self._db.rows(_STAMPS, ids, ids))


def _due(place: Place) -> str:
    # The first condition is that of the index.
    return f"FROM erasures WHERE (due_here OR due_there) AND due_{place}"
