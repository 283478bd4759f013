"""Finding what is known."""

from collections.abc import Iterable
from datetime import datetime

from desktop_agent.assistant.core import Core, check_count
from desktop_agent.errors import InvalidInputError
from desktop_agent.memory import search
from desktop_agent.memory.profile import overflow, profile
from desktop_agent.records import (
    KINDS,
    Hit,
    Memory,
)
from desktop_agent.text import checked_query


class Recalling(Core):
    def profile(self) -> list[Memory]:
        """What every conversation starts with."""
        return self._current(lambda: profile(self._store, self._space_id))

    def profile_overflow(self) -> list[Memory]:
        """What belongs in the profile but no longer fits. It can still be recalled."""
        return self._current(lambda: overflow(self._store, self._space_id))

    def recall(self, text: str) -> list[Hit]:
        """What else a new conversation would be given for this message."""
        essential = {memory.id for memory in self.profile()}
        recalled = self._recall(self._space_id, checked_query(text), (), self._clock())
        return [hit for hit in recalled.hits if hit.id not in essential]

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
        return search.search(
            self._store, self._encoders, self._space_id, checked_query(query), limit, wanted, now or self._clock()
        )
