"""The idle pass over a space: merge memories that say the same, and suggest themes that recur across episodes."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import content_words, stem, stems
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.learning.reconcile import is_paraphrase
from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import THEME, NewMemory

LEAST_EPISODES = 3
_SAME_MEANING = 0.85
_SAME_THEME = 0.3
_NEIGHBOURS = 12
_GENERIC = stems(
    "make best good way help need want know tell give use like get keep still new time long try work explain write"
    " suggest ideas tips thing often right wrong"
)


def consolidate(store: Store, encoders: Encoders, conversation: int, now: datetime) -> bool:
    """Look around what one conversation taught, and say whether anything changed."""
    embed_all(store, encoders, "memory")
    changed = False
    with store.transaction():
        for taught in store.memories.learned_in(conversation):
            if (memory := store.memories.get(taught.id)) and memory.status == "current":
                changed |= (_suggest_theme if memory.kind == "episode" else _merge)(store, memory, now)
    return changed


def _near(store: Store, memory: Memory, least: float) -> list[Memory]:
    ids = store.index.memories_near(memory.space_id, memory.id, _NEIGHBOURS, least)
    return [other for other in store.memories.several(ids) if other.status == "current"]


def _merge(store: Store, memory: Memory, now: datetime) -> bool:
    """The earlier wording stays and gains the other's sources. The other becomes past, so it can be restored."""
    if memory.kind not in ("fact", "preference", "decision"):
        return False
    for other in _near(store, memory, _SAME_MEANING):
        kept, merged = sorted((memory, other), key=lambda one: (not one.by_user, not one.pinned, one.id))
        if (
            other.kind not in ("note", "episode")
            and not (merged.by_user or merged.pinned)
            and is_paraphrase(kept, merged)
        ):
            for source in merged.sources:
                store.memories.add_source(kept.id, source.message, source.quote, merged.said_at)
            store.memories.close(merged.id, now, kept.id, now, "merged")
            return True
    return False


def theme_of(requests: Sequence[str]) -> list[str]:
    """The words that enough of these requests share."""
    spellings = {stem(word): word for request in requests for word in content_words(request)}
    counts = Counter(one for request in requests for one in sorted(stems(request) - _GENERIC))
    return [spellings[one] for one, count in counts.most_common(2) if count >= LEAST_EPISODES]


def _suggest_theme(store: Store, episode: Memory, now: datetime) -> bool:
    alike = [one for one in (episode, *_near(store, episode, _SAME_THEME)) if one.kind == "episode" and one.sources]
    if not (theme := theme_of([one.sources[0].quote for one in alike])):
        return False
    wanted = stems(" ".join(theme))
    # One that the user turned down is past, and is not suggested again.
    known = [one for one in store.memories.in_slot(episode.space_id, "me", THEME, 500) if stems(one.text) & wanted]
    if known and known[0].status != "suggested":
        return False
    draft = NewMemory(
        "preference", f"I often ask about {' and '.join(theme)}.", episode.said_at, "me", THEME, status="suggested"
    )
    suggestion = known[0].id if known else store.memories.add(episode.space_id, draft, now)
    for one in alike:
        if stems((source := one.sources[0]).quote) & wanted:
            store.memories.add_source(suggestion, source.message, source.quote, one.said_at)
    return True
