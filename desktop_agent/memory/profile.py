"""The few memories that every conversation starts with."""

import re
from enum import IntEnum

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

_SAFETY = re.compile(
    r"al+[eé]rg(?:[iy]|ique)|anaphyla|epi-?pen|intoleran|co?eliac|diabet|epilep|asthma|pregnan|pacemaker|ha?emophili"
    r"|blood thinner|anticoagula|warfarin|insulin|heart (?:condition|failure|disease)|kidney (?:disease|failure)",
    re.IGNORECASE,
)
_NAME = re.compile(
    r"\b(?:my (?:first |full )?name(?: is|['’]?s)|calls? me|i go by|i(?: am|['’]m) called"
    r"|je m['’]appelle|ich hei(?:ß|ss)e|me llamo|mi chiamo)\s",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(r"(?:please,? )?(?:always|never|from now on)\b", re.IGNORECASE)


def essential(text: str, attribute: str = "") -> Essential:
    """By the topic that the tagger gave it. A typed memory may not wait for that, so until then its words must do.

    The words for a danger to health count even afterwards: a missed allergy costs far more than a stray one.
    """
    if _SAFETY.search(text):
        return Essential.SAFETY
    if attribute:
        return RANKS.get(attribute, Essential.NO)
    return Essential.NAME if _NAME.search(text) else Essential.INSTRUCTION if _INSTRUCTION.match(text) else Essential.NO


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
