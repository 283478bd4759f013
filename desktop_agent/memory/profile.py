"""The few memories that every conversation starts with."""

from enum import IntEnum

from desktop_agent.language import essentials
from desktop_agent.records import Memory
from desktop_agent.store import Store

BUDGET = 600
"""In characters, so that it needs no model: about 150 tokens."""


class Essential(IntEnum):
    """Why a memory belongs in the profile. When there is not room for all, the higher ones stay."""

    NO = 0
    INSTRUCTION = 1
    NAME = 2
    SAFETY = 3


RANKS = {
    "allergy": Essential.SAFETY,
    "vital": Essential.SAFETY,
    "name": Essential.NAME,
    "instruction": Essential.INSTRUCTION,
}
"""By topic."""
_PINNED = 1.5
"""A pinned memory ranks between instructions and the name."""


def essential(text: str, attribute: str = "") -> Essential:
    """By the topic that learning gave it. A typed memory may not wait for that, and until then is judged by itself.

    A danger to health counts whatever its topic: a missed allergy costs far more than a stray one.
    """
    if RANKS.get(attribute) == Essential.SAFETY:
        return Essential.SAFETY
    own = Essential[essentials.judged(text).upper() or "NO"]
    return RANKS.get(attribute, Essential.NO) if attribute and own != Essential.SAFETY else own


def _fitted(store: Store, space_id: int) -> tuple[list[Memory], list[Memory]]:
    chosen, left_out, room = [], [], BUDGET
    for memory in store.memories.essential(space_id, _PINNED):
        if len(memory.text) <= room:
            chosen.append(memory)
            room -= len(memory.text)
        else:
            left_out.append(memory)
    return chosen, left_out


def profile(store: Store, space_id: int) -> list[Memory]:
    return sorted(_fitted(store, space_id)[0], key=lambda memory: memory.id)


def dangers(store: Store, space_id: int) -> list[Memory]:
    """The allergies, and the conditions and medicines that can make ordinary advice dangerous."""
    held = store.memories.essential(space_id, _PINNED)
    return [memory for memory in held if essential(memory.text, memory.attribute) == Essential.SAFETY]


def overflow(store: Store, space_id: int) -> list[Memory]:
    """What belongs in the profile but does not fit. It can still be recalled."""
    return _fitted(store, space_id)[1]
