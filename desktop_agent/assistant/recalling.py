"""Finding what is known."""

import threading
from collections.abc import Callable, Iterable
from datetime import datetime

from desktop_agent import settings
from desktop_agent.assistant.core import Core, check_count
from desktop_agent.errors import InvalidInputError
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.profile import overflow, profile
from desktop_agent.memory.recall import search
from desktop_agent.memory.recall.ranking import as_hit
from desktop_agent.records import EMBEDDERS, KINDS, Change, Hit, Memory, Progress, Trial
from desktop_agent.text import checked_query

NEAR_MISSES = 5


class Recalling(Core):
    def profile(self) -> list[Memory]:
        """What every conversation starts with."""
        return self._current(lambda: profile(self._store, self._space_id))

    def profile_overflow(self) -> list[Memory]:
        """What belongs in the profile but no longer fits. It can still be recalled."""
        return self._current(lambda: overflow(self._store, self._space_id))

    def recall(self, text: str) -> list[Hit]:
        """What else a new conversation would be given for this message."""
        return self._trial(text, near_misses=False).given

    def try_message(self, text: str) -> Trial:
        """The same, beside the profile and the nearest things that would be left out. Each hit says why."""
        return self._trial(text, near_misses=True)

    def _trial(self, text: str, *, near_misses: bool) -> Trial:
        space_id, now, text = self._space_id, self._clock(), checked_query(text)
        essential = {memory.id: as_hit(memory) for memory in self.profile()}
        embed_all(self._store, self._encoders, "document")
        given = [hit for hit in self._recall(space_id, text, now).hits if hit.id not in essential]
        near = search.search(self._store, self._encoders, space_id, text, 30, KINDS, now) if near_misses else []
        shown = {*essential, *(hit.id for hit in given)}
        return Trial([*essential.values()], given, [hit for hit in near if hit.id not in shown][:NEAR_MISSES])

    def search(
        self, query: str, limit: int = 10, kinds: Iterable[str] | None = None, now: datetime | None = None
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
            self._store, self._encoders, self._space_id, checked_query(query), limit, wanted, now or self._clock()
        )

    @property
    def embedder(self) -> str:
        """The model that compares meanings: "english" or "multilingual"."""
        return self._store.index.embedder()

    def set_embedder(
        self,
        embedder: str,
        on_progress: Callable[[Progress], None] | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Download that embedder if need be, and queue everything to be indexed again. Keywords work meanwhile."""
        if embedder not in EMBEDDERS:
            raise InvalidInputError(f'The embedder is "english" or "multilingual", not {embedder!r}.')
        self.models.fetch(chat=False, on_progress=on_progress or (lambda _: None), stop=stop, embedder=embedder)
        settings.change(self.data_dir, embedder=embedder)
        self._store.index.use_embedder(embedder)
        self._announce(Change("settings"), Change("backlog"))
