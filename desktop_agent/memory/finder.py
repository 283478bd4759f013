"""Search a space, or try what a message would recall, without sending one."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime

from desktop_agent.errors import InvalidInputError
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.memory.editing.browser import MemoryBrowser
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.recall import search
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.records import KINDS, Hit, Trial
from desktop_agent.store import Store
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import check_count, checked_query

NEAR_MISSES = 5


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
