"""Read a space's memories, whole or as the memory window lists them. None of it needs a model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.local_time import in_local_zone
from desktop_agent.memory import notes
from desktop_agent.memory.ageing import aged, all_aged
from desktop_agent.memory.editing import survey, topics
from desktop_agent.memory.editing.survey import Timeline, Verdicts
from desktop_agent.memory.editing.topics import Group
from desktop_agent.memory.profile import overflow, profile
from desktop_agent.records import MEMORY_KINDS, Memory, MemoryStatus, Question
from desktop_agent.store import Store
from desktop_agent.store.tables.memory_listings import ORDERS, STANDINGS, Detail, Filter, ListedMemory, Sorted
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import checked_ids, checked_name, checked_query


@dataclass
class MemoryBrowser:
    _store: Store
    _clock: Callable[[], datetime]

    def __post_init__(self) -> None:
        self._places = Verdicts(lambda gists, _: [topics.place_of(gist) for gist in gists])
        self._ages = Verdicts(survey.have_aged)

    def get(self, space: Space, memory_id: int) -> Memory:
        return self.several(space, [memory_id])[0]

    def several(self, space: Space, memory_ids: Iterable[int]) -> list[Memory]:
        """In the order asked for. Each must be in this space."""
        ids, now = checked_ids(memory_ids, "memory"), self._clock()
        found = {one.id: one for one in self._store.memories.several(ids) if one.space_id == space.id}
        if missing := set(ids) - found.keys():
            raise NotFoundError(f"There is no memory {min(missing)} in the space {space.name}.")
        return all_aged([found[one] for one in ids], now)

    def as_of_now(self, read: Callable[[], list[Memory]]) -> list[Memory]:
        """Let notes lapse before the reading, and mark what is stale after it."""
        self._store.memories.lapse(now := self._clock())
        return all_aged(read(), now)

    def memories(self, space: Space, past: bool = False) -> list[Memory]:
        """Oldest first."""
        statuses: list[MemoryStatus] = ["current", "past"] if past else ["current"]
        return self.as_of_now(lambda: self._store.memories.in_space(space.id, statuses))

    def suggestions(self, space: Space) -> list[Memory]:
        """Memories that wait for the user: `restore` accepts one, and `retire` turns it down."""
        return self._store.memories.in_space(space.id, ["suggested"])

    def profile(self, space: Space) -> list[Memory]:
        """What every conversation starts with."""
        return self.as_of_now(lambda: profile(self._store, space.id))

    def profile_overflow(self, space: Space) -> list[Memory]:
        """What belongs in the profile but no longer fits. It can still be recalled."""
        return self.as_of_now(lambda: overflow(self._store, space.id))

    def questions(self, space: Space) -> list[Question]:
        return self._store.questions.open(space.id)

    def read_note(self, space: Space, key: str) -> Memory | None:
        """None if there is no such note, or it has lapsed."""
        self._store.memories.lapse(self._clock())
        return notes.read(self._store, space.id, checked_name(key, "A note's key"))

    def browse(self, space: Space, wanted: Filter | None = None) -> list[int]:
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
        return self._store.browsing.ids(space.id, replace(wanted, words=checked_query(wanted.words)))

    def entries(self, space: Space, memory_ids: Iterable[int]) -> list[ListedMemory]:
        """In the order asked for, without any that are not in this space."""
        found, now = self._store.browsing.entries(space.id, checked_ids(memory_ids, "memory")), self._clock()
        return [replace(entry, memory=aged(entry.memory, now)) for entry in found]

    def detail(self, space: Space, memory_id: int) -> Detail:
        """Where a memory came from, what has happened to it, and the replies that it was given to."""
        if not (found := self.entries(space, [memory_id])):
            raise NotFoundError(f"There is no memory {memory_id} in the space {space.name}.")
        return self._store.browsing.detail(found[0])

    def sorted_out(self, space: Space, memory_ids: Iterable[int]) -> Sorted:
        return self._store.browsing.sorted_out(space.id, checked_ids(memory_ids, "memory"))

    def about(self, space: Space) -> list[Group]:
        """The current facts, preferences and decisions, by topic and by person."""
        return topics.grouped(self._places.read(self._store, space.id, self._clock()))

    def stale(self, space: Space) -> list[int]:
        """The ids of the memories that may be out of date, oldest first."""
        verdicts = self._ages.read(self._store, space.id, self._clock())
        return [memory for memory in reversed(verdicts) if verdicts[memory]]

    def timeline(self, space: Space, since: datetime | None = None) -> Timeline:
        """The facts, preferences and decisions that were true at some time since then."""
        return survey.timeline(self._store, space.id, since and in_local_zone(since), self._clock())
