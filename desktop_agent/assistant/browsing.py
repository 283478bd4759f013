"""What the memory window reads. None of it needs a model."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property

from desktop_agent.assistant.core import Core
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.local_time import in_local_zone
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.editing import survey, topics
from desktop_agent.memory.editing.survey import Timeline, Verdicts
from desktop_agent.memory.editing.topics import Group, TopicPlacement
from desktop_agent.records import MEMORY_KINDS
from desktop_agent.store.tables.memory_listings import ORDERS, STANDINGS, Detail, Filter, ListedMemory, Sorted
from desktop_agent.text import checked_id, checked_query


class Browsing(Core):
    def browse(self, wanted: Filter | None = None) -> list[int]:
        """The ids of the memories that pass a filter, in its order. `entries` reads them."""
        wanted = wanted or Filter()
        for name, values, known in (
            ("kind", wanted.kinds, MEMORY_KINDS),
            ("standing", [wanted.standing], STANDINGS),
            ("order", [wanted.order], ORDERS),
        ):
            if unknown := [value for value in values if value not in known]:
                raise InvalidInputError(f"There is no {name} called {unknown[0]!r}. Use one of {', '.join(known)}.")
        self._store.memories.lapse(self._clock())
        return self._store.browsing.ids(self._space_id, replace(wanted, words=checked_query(wanted.words)))

    def entries(self, memory_ids: Iterable[int]) -> list[ListedMemory]:
        """In the order asked for, without any that are not in this space."""
        found, now = self._store.browsing.entries(self._space_id, _checked(memory_ids)), self._clock()
        return [replace(entry, memory=aged(entry.memory, now)) for entry in found]

    def detail(self, memory_id: int) -> Detail:
        """Where a memory came from, what has happened to it, and the replies that it was given to."""
        if not (found := self.entries([memory_id])):
            raise NotFoundError(f"There is no memory {memory_id} in the space {self._space}.")
        return self._store.browsing.detail(found[0])

    def sorted_out(self, memory_ids: Iterable[int]) -> Sorted:
        return self._store.browsing.sorted_out(self._space_id, _checked(memory_ids))

    def about(self) -> list[Group]:
        """The current facts, preferences and decisions, by topic and by person."""
        return topics.grouped(self._places.read(self._store, self._space_id, self._clock()))

    def stale(self) -> list[int]:
        """The ids of the memories that may be out of date, oldest first."""
        verdicts = self._ages.read(self._store, self._space_id, self._clock())
        return [memory for memory in reversed(verdicts) if verdicts[memory]]

    def timeline(self, since: datetime | None = None) -> Timeline:
        """The facts, preferences and decisions that were true at some time since then."""
        return survey.timeline(self._store, self._space_id, since and in_local_zone(since), self._clock())

    @cached_property
    def _places(self) -> Verdicts[TopicPlacement]:
        return Verdicts(lambda gist, _: topics.place_of(gist.kind, gist.text, gist.attribute))

    @cached_property
    def _ages(self) -> Verdicts[bool]:
        return Verdicts(survey.has_aged)


def _checked(memory_ids: Iterable[int]) -> list[int]:
    return [checked_id(one, "memory") for one in memory_ids]
