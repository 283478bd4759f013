"""The ledger of erasures. An entry says where the words were and never what they were, so it can be kept for good.

An id means nothing outside its own file, so an entry also holds the identity of everything that it names.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Self
from uuid import uuid4

from desktop_agent.store.backup.places import PLACES, Place
from desktop_agent.store.columns import IN_LIST, listed
from desktop_agent.store.connection import Database
from desktop_agent.store.transfer.identities import Identities

_STAMPS = (
    f"SELECT id, said_at FROM messages WHERE id {IN_LIST} UNION ALL"
    " SELECT id, coalesce((SELECT at FROM history WHERE memory_id = m.id ORDER BY id LIMIT 1), said_at)"
    f" FROM memories m WHERE id {IN_LIST}"
)
WAIVED = "waived"
"""In place of the memory, for an erasure that this file has been through but that binds no other."""
_LISTS_OF_ITEMS = ("forgotten", "deleted", "spared", "retitled", "conversations", "discarded")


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
    """What an erasure takes, by the ids of one file."""

    forgotten: list[int] = field(default_factory=list)
    """Memories that go with their traces."""
    deleted: list[int] = field(default_factory=list)
    """Memories, reminders, lists and items that simply go."""
    cuts: list[Cut] = field(default_factory=list)
    spared: list[int] = field(default_factory=list)
    """What the preview listed and the user left unticked."""
    retitled: list[int] = field(default_factory=list)
    """Conversations whose title goes."""
    conversations: list[int] = field(default_factory=list)
    """Those that go whole."""
    discarded: list[int] = field(default_factory=list)
    """A message that was edited, and those that followed it. Or a reply that was written again."""
    undone_import: str = ""
    """Its identity."""
    space_id: int | None = None
    space_stays: bool = True
    """Any space but the default one leaves the backups altogether, as its name may say too much."""
    everything: bool = False
    documents: list[str] = field(default_factory=list)
    """The fingerprints of documents that go, or whose names go or are spared."""
    set_aside: list[str] = field(default_factory=list)
    """The damaged files that there were at the time. One that is set aside later has already been through this."""

    @property
    def is_wholesale(self) -> bool:
        return self.everything or self.space_id is not None

    def items(self) -> set[int]:
        return {cut.item for cut in self.cuts}.union(*(getattr(self, name) for name in _LISTS_OF_ITEMS))

    def renumbered(self, items: Mapping[int, int], spaces: Mapping[int, int]) -> Self:
        """By the ids of another file, without whatever that file lacks."""
        lists = {name: [items[one] for one in getattr(self, name) if one in items] for name in _LISTS_OF_ITEMS}
        cuts = [replace(cut, item=items[cut.item]) for cut in self.cuts if cut.item in items]
        return replace(self, cuts=cuts, space_id=spaces.get(self.space_id or 0), **lists)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Erasure:
    plan: ErasurePlan
    token: str
    memory: str
    """The identity of the memory that it was made in."""
    uids: dict[int, str] = field(default_factory=dict)
    spaces: dict[int, str] = field(default_factory=dict)
    stamps: dict[int, float] | None = None
    """Format 2 named an item by its id and the time when it was made, and not by its uid."""

    @classmethod
    def read(cls, stored: str, token: str, memory: str) -> Self:
        plan = json.loads(stored)
        if "stamps" in plan and plan["space_id"]:
            plan["spaces"] = {plan["space_id"]: str(plan["space_id"])}
        names = {
            key: {int(item): name for item, name in plan.pop(key).items()}
            for key in ("uids", "spaces", "stamps")
            if key in plan
        }
        plan["cuts"] = [Cut(**cut) for cut in plan["cuts"]]
        return cls(ErasurePlan(**plan), token, memory, **names)

    def stored(self) -> str:
        names = {"uids": self.uids, "spaces": self.spaces} if self.stamps is None else {"stamps": self.stamps}
        return json.dumps(asdict(self.plan) | names, separators=(",", ":"))


class Ledger:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._identities = Identities(db)

    def enter(self, plan: ErasurePlan, due: Iterable[Place] = PLACES) -> Erasure:
        """Call inside the transaction that erases, and before a space is emptied: its identities go with it.

        One that is due nowhere still reaches the backups, but nobody waits for that, and no damaged one is deleted.
        """
        known = self._identities
        erasure = Erasure(plan, uuid4().hex, known.memory(), known.uids(plan.items()), known.spaces())
        self.add(erasure, due)
        return erasure

    def add(self, erasure: Erasure, due: Iterable[Place] = ()) -> None:
        """Note that this file has been through an erasure, and which places it has still to reach."""
        due = set(due)
        self._db.rows(
            "INSERT INTO erasures (token, memory, plan, due_here, due_there) VALUES (?1, ?2, ?3, ?4, ?5)"
            " ON CONFLICT (token) DO UPDATE SET memory = ?2, due_here = ?4, due_there = ?5",
            *(erasure.token, erasure.memory, erasure.stored(), "here" in due, "there" in due),
        )

    def has(self, erasure: Erasure) -> bool:
        return bool(self._db.value("SELECT 1 FROM erasures WHERE token = ?", erasure.token))

    def tokens(self) -> dict[str, str]:
        """Each with the memory that it was made in. A restore hands on the erasures of the memory that it replaces."""
        return dict(self._db.rows("SELECT token, memory FROM erasures"))

    def several(self, tokens: Iterable[str]) -> list[Erasure]:
        """Oldest first."""
        rows = self._db.rows(
            f"SELECT plan, token, memory FROM erasures WHERE token {IN_LIST} ORDER BY id", listed(tokens)
        )
        return [Erasure.read(*row) for row in rows]

    def due(self, place: Place) -> set[str]:
        """The tokens of those that have not yet been carried to a place."""
        # The first condition is that of the index.
        return set(self._db.column(f"SELECT token FROM erasures WHERE (due_here OR due_there) AND due_{place}"))

    def settle(self, place: Place, tokens: Iterable[str]) -> None:
        self._db.write(f"UPDATE erasures SET due_{place} = 0 WHERE token {IN_LIST}", listed(tokens))

    def owe_again(self, place: Place) -> None:
        """For a folder that has not seen them. Format 2 did not tell this memory's erasures from another's."""
        self._db.write(f"UPDATE erasures SET due_{place} = 1 WHERE plan ->> 'stamps' IS NULL")

    def waive(self, tokens: Iterable[str]) -> None:
        self._db.rows(f"UPDATE erasures SET memory = ? WHERE token {IN_LIST}", WAIVED, listed(tokens))

    def clear(self) -> None:
        """Of this memory's own erasures."""
        self._db.rows("DELETE FROM erasures WHERE memory IN (?, ?)", self._identities.memory(), WAIVED)

    def locate(self, erasure: Erasure) -> tuple[dict[int, int], dict[int, int]]:
        """The id in this file of each item, and of each space, that an erasure names and that is here."""
        items, stamps = self._identities.present(erasure.uids.values()), erasure.stamps or {}
        spaces = {uid: space for space, uid in self._identities.spaces().items()}
        return (
            {item: items[uid] for item, uid in erasure.uids.items() if uid in items}
            | {item: item for item, at in self._db.rows(_STAMPS, listed(stamps), listed(stamps)) if at == stamps[item]},
            {space: spaces[uid] for space, uid in erasure.spaces.items() if uid in spaces},
        )
