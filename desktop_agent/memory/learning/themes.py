"""Suggest a theme that recurs across episodes."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import content_words, stem, stems
from desktop_agent.memory.indexing import embed_all
from desktop_agent.records import Memory
from desktop_agent.store import Store
from desktop_agent.store.tables.memories import THEME, NewMemory

LEAST_EPISODES = 3
_SAME_THEME = 0.3
_NEIGHBOURS = 12
_GENERIC = stems(
    "make best good way help need want know tell give use like get keep still new time long try work explain write"
    " suggest ideas tips thing often right wrong"
)


def suggest_themes(store: Store, encoders: Encoders, conversation: int, now: datetime) -> bool:
    """Look around one conversation's episode, and say whether anything changed."""
    embed_all(store, encoders, "memory")
    with store.transaction():
        episodes = [one for one in store.memories.episodes_of(conversation) if one.status == "current"]
        return any(_suggest_theme(store, episode, now) for episode in episodes)


def theme_of(requests: Sequence[str]) -> list[str]:
    """The words that enough of these requests share."""
    spellings = {stem(word): word for request in requests for word in content_words(request)}
    counts = Counter(one for request in requests for one in sorted(stems(request) - _GENERIC))
    return [spellings[one] for one, count in counts.most_common(2) if count >= LEAST_EPISODES]


def _suggest_theme(store: Store, episode: Memory, now: datetime) -> bool:
    near = store.memories.several(store.index.memories_near(episode.space_id, episode.id, _NEIGHBOURS, _SAME_THEME))
    alike = [one for one in (episode, *near) if one.kind == "episode" and one.status == "current" and one.sources]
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
