"""What to look for when memories are forgotten."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from desktop_agent.language.words import sentences, stems
from desktop_agent.memory.forgetting.likeness import Wording
from desktop_agent.records import BLANK, Memory
from desktop_agent.store import Store
from desktop_agent.store.history import erasing
from desktop_agent.store.tables.memories import THEME


@dataclass(frozen=True)
class Target:
    """What is known of a memory, in a form that can also be looked for in a backup that predates it."""

    memory: int
    space_id: int
    texts: frozenset[str]
    quotes: frozenset[str]
    stated: bool
    """False for an episode or a theme. Nobody said those, so they leave no traces."""
    sources: frozenset[int]

    @cached_property
    def wordings(self) -> list[Wording]:
        return [Wording(text) for text in (self.texts | self.quotes) - {BLANK}]

    @cached_property
    def stems(self) -> set[str]:
        return {one for wording in self.wordings for one in stems(wording.text)}

    @cached_property
    def unspaced(self) -> bool:
        return any(wording.runs for wording in self.wordings)


def is_summary(memory: Memory) -> bool:
    return memory.kind == "episode" or memory.attribute == THEME


def targets(store: Store, memories: Iterable[Memory]) -> list[Target]:
    return [what for memory in memories for what in _targets_for(store, memory)]


def _targets_for(store: Store, memory: Memory) -> list[Target]:
    """One for its own space, and one for each that it was moved out of."""
    # A document's passage has no history, and a reply repeats a sentence of it rather than the whole.
    texts = frozenset(store.memories.wordings(memory.id) or sentences(memory.text))
    # A lesson cites the problem and the reply, which are not the memory itself.
    quotes = frozenset(one.quote for one in memory.sources if not (memory.cue and memory.cue in one.quote))
    return [
        Target(memory.id, seen.space_id, texts, quotes, not is_summary(memory), _messages_of(seen))
        for seen in (memory, *erasing.as_left_behind(store, memory))
    ]


def _messages_of(memory: Memory) -> frozenset[int]:
    return frozenset(source.message for source in memory.sources if source.message)
