"""What to look for when memories are forgotten."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from desktop_agent.language.words import FIRST_PERSON, sentences, stems
from desktop_agent.memory.forgetting.likeness import Wording
from desktop_agent.memory.forgetting.statements import statements
from desktop_agent.records import BLANK, Memory, Source
from desktop_agent.store import Store
from desktop_agent.store.history import erasing
from desktop_agent.store.tables.memories import THEME

LONGEST_STATEMENT = 2000
_LINKING = stems("name called")
_LEANING = re.compile(r"(?:it|he|she|they|this|that|there)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Target:
    """What is known of a memory, in a form that can also be looked for in a backup that predates it."""

    memory: int
    space_id: int
    statements: tuple[str, ...]
    """Each says it, or a part of it, wherever it stands. An episode or a theme has none, since nobody said those."""
    sources: tuple[Source, ...] = ()

    @cached_property
    def wordings(self) -> list[Wording]:
        return [Wording(text) for text in self.statements]


def is_summary(memory: Memory) -> bool:
    return memory.kind == "episode" or memory.attribute == THEME


def targets(store: Store, memories: Iterable[Memory]) -> list[Target]:
    return [what for memory in memories for what in _targets_for(store, memory)]


def _targets_for(store: Store, memory: Memory) -> list[Target]:
    """One for its own space, and one for each that it was moved out of."""
    if is_summary(memory):
        return [Target(memory.id, memory.space_id, ())]
    # A document's passage has no history.
    texts = store.memories.wordings(memory.id) or [memory.text]
    said = texts if memory.cue else [part for text in texts for part in _standing_alone(text)]
    found = []
    for seen in (memory, *erasing.as_left_behind(store, memory)):
        # A lesson cites the problem and the reply, which are not the memory itself.
        sources = tuple(one for one in seen.sources if not (memory.cue and memory.cue in one.quote))
        # "Yes" and "She lives alone" state it only where they were said.
        quotes = [one.quote for one in sources if any(stems(text) - _LINKING <= stems(one.quote) for text in said)]
        whole = [quote for quote in quotes if FIRST_PERSON.search(quote)]
        found.append(Target(memory.id, seen.space_id, tuple(dict.fromkeys([*said, *whole])), sources))
    return found


def _standing_alone(text: str) -> list[str]:
    parts = [
        part
        for sentence in sentences(text.replace(BLANK, "\n"))
        for part in (statements(sentence) if len(sentence) <= LONGEST_STATEMENT else [sentence])
    ]
    alone = [one for one in parts if FIRST_PERSON.search(one) or (len(stems(one)) > 1 and not _LEANING.match(one))]
    return alone or parts[:1] or [text]
