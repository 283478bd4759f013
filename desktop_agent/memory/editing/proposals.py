"""What tidying proposes for an older memory, and the writes that carry that out. Nothing is ever erased."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.tables.memories import NewMemory

Action = Literal["reword", "split", "replace", "retire"]


@dataclass(frozen=True)
class Statement:
    """A memory as it would be learned today, and the words that it comes from."""

    draft: NewMemory
    message: int | None
    quote: str
    held: int | None = None
    """The memory that says it already."""


@dataclass(frozen=True)
class Proposal:
    memory: Memory
    action: Action
    reason: str
    statements: tuple[Statement, ...] = ()
    sure: bool = True
    """Whether it starts out ticked. One that drops words about health, or that has a mere fragment, does not."""

    @property
    def texts(self) -> list[str]:
        """What is remembered in its place."""
        return [one.draft.text for one in self.statements]


@dataclass(frozen=True)
class TidyPreview:
    proposals: list[Proposal]
    read: list[int]
    """The memories that were looked over, whether or not anything is proposed for them."""
    left: int
    """How many were not, because it was stopped."""
    space_id: int = field(repr=False)
    guard: ErasureGuard = field(repr=False)

    @property
    def sure(self) -> list[Proposal]:
        return [one for one in self.proposals if one.sure]


def carry_out(store: Store, proposal: Proposal, now: datetime) -> None:
    memory, statements = proposal.memory, proposal.statements
    if proposal.action == "retire":
        store.memories.retire(memory.id, now)
    elif proposal.action == "reword":
        store.memories.tidy(memory.id, statements[0].draft, now)
    else:
        first, *_ = [_stored(store, memory, one, now) for one in statements]
        if proposal.action == "split":
            store.memories.close(memory.id, now, first, now, "merged")
        else:
            store.memories.close(memory.id, statements[0].draft.said_at, first, now)


def _stored(store: Store, old: Memory, statement: Statement, now: datetime) -> int:
    """One statement may take the place of several memories."""
    quoted = store.memories.quotes_of([statement.message])[statement.message] if statement.message else []
    same = store.memories.several(memory for memory, quote in quoted if quote == statement.quote)
    if held := statement.held or next((one.id for one in same if one.text == statement.draft.text), None):
        return held
    memory = store.memories.add(old.space_id, statement.draft, now)
    store.memories.add_source(memory, statement.message, statement.quote, statement.draft.said_at)
    return memory
