"""Memories that the user types or edits. They are stored as given, and no model is involved."""

import re
from datetime import datetime

from desktop_agent.memory import dates
from desktop_agent.memory.profile import essential
from desktop_agent.memory.words import words
from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.memories import Draft

_PREFERENCE = re.compile(
    r"\b(?:prefer|(?:dis)?likes?|loves?|hates?|enjoys?|favou?rite|can['’]t stand)\b|^(?:please|always|never)\b",
    re.IGNORECASE,
)


def remember(store: Store, space_id: int, text: str, now: datetime) -> int:
    kind = "preference" if _PREFERENCE.search(text) else "fact"
    draft = Draft(kind, text, now, essential=essential(text), event_date=dates.event_date(text, now), by_user=True)
    return store.memories.add(space_id, draft, now)


def edit(store: Store, memory: Memory, text: str, now: datetime) -> None:
    """A correction keeps the memory's place in the profile and among its rivals. A whole new text does not."""
    old, new = set(words(memory.text)), set(words(text))
    corrected = 2 * len(old & new) >= len(old)
    subject, attribute = (memory.subject, memory.attribute) if corrected else ("", "")
    # An unchanged "tomorrow" still counts from when it was first said.
    same_date = dates.event_date(text, now) == dates.event_date(memory.text, now)
    day = memory.event_date if same_date and corrected else dates.event_date(text, now)
    draft = Draft(memory.kind, text, now, subject, attribute, essential(text, subject, attribute), day, by_user=True)
    store.memories.rewrite(memory.id, draft)
