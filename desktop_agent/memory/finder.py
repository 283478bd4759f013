"""Search a space, or try what a message would recall, without sending one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent import unspaced
from desktop_agent.errors import InvalidInputError
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.memory.editing.browser import MemoryBrowser
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.recall import candidates, search
from desktop_agent.memory.recall.query import prepare
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.records import KINDS, Hit, Trial
from desktop_agent.store import Store
from desktop_agent.store.tables.memory_listings import Filter
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import check_count, checked_query

NEAR_MISSES = 5
MOST_SIMILAR = 20
_POOL = 400
_LEAST_SIMILARITY = 0.23
_BEHIND_BEST = 0.12
_LEAST_LETTERS = 3
"""Fewer are only the start of a word."""


@dataclass
class Finder:
    _store: Store
    _encoders: Encoders
    _recall: Recall
    _browser: MemoryBrowser
    _clock: Callable[[], datetime]

    def recall(self, space: Space, text: str) -> list[Hit]:
        """What else a new conversation would be given for this message."""
        return self._trial(space, text, near_misses=False).given

    def try_message(self, space: Space, text: str) -> Trial:
        """The same, beside the profile and the nearest things that would be left out. Each hit says why."""
        return self._trial(space, text, near_misses=True)

    def _trial(self, space: Space, text: str, *, near_misses: bool) -> Trial:
        now, text = self._clock(), checked_query(text)
        essential = {memory.id: as_hit(memory) for memory in self._browser.profile(space)}
        embed_all(self._store, self._encoders, "document")
        given = [hit for hit in self._recall(space.id, text, now).hits if hit.id not in essential]
        near = search.search(self._store, self._encoders, space.id, text, 30, KINDS, now) if near_misses else []
        shown = {*essential, *(hit.id for hit in given)}
        return Trial([*essential.values()], given, [hit for hit in near if hit.id not in shown][:NEAR_MISSES])

    def browse_similar(self, space: Space, wanted: Filter) -> list[int]:
        """The ids of the memories that pass a filter by their meaning, though not by its words. Nearest first."""
        words = checked_query(wanted.words).strip()
        if len(words) < _LEAST_LETTERS and not unspaced.prevails(words):
            return []
        if not (passing := set(self._browser.browse(space, replace(wanted, words="")))):
            return []
        query = prepare(self._store, self._encoders, space.id, words, self._clock())
        if query.by_words_alone:
            return []
        found = candidates.memories(self._store, query, _POOL)
        found += candidates.documents(self._store, query) if "document" in wanted.kinds else []
        near = sorted((one for one in found if one.hit.id in passing), key=lambda one: -one.similarity)
        listed = set(self._browser.browse(space, wanted))
        near = [one for one in near if one.hit.id not in listed and one.similarity >= _LEAST_SIMILARITY]
        ids = (one.hit.id for one in near if one.similarity >= near[0].similarity - _BEHIND_BEST)
        return list(dict.fromkeys(ids))[:MOST_SIMILAR]

    def search(
        self, space: Space, query: str, limit: int = 10, kinds: Iterable[str] | None = None, now: datetime | None = None
    ) -> list[Hit]:
        """Best first, however weak. `now` anchors words such as "yesterday"."""
        check_count(limit, "limit", least=0)
        if now is not None and not isinstance(now, datetime):
            raise InvalidInputError(f"now must be a datetime, not {type(now).__name__}.")
        wanted = set(KINDS if kinds is None else [kinds] if isinstance(kinds, str) else kinds)
        if unknown := wanted - set(KINDS):
            raise InvalidInputError(f"There is no kind called {unknown.pop()!r}. The kinds are {', '.join(KINDS)}.")
        self._store.memories.lapse(self._clock())
        if "document" in wanted:
            embed_all(self._store, self._encoders, "document")
        return search.search(
            self._store, self._encoders, space.id, checked_query(query), limit, wanted, now or self._clock()
        )
