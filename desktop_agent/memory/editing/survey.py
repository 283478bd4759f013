"""Look over everything that is known in a space: its topics, what may be out of date, and what replaced what."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from desktop_agent.memory.ageing import are_stale
from desktop_agent.records import Hit
from desktop_agent.store import Store
from desktop_agent.store.tables.memory_listings import Gist

_BATCH = 1000
T = TypeVar("T")


@dataclass(frozen=True)
class Timeline:
    changes: list[list[int]]
    """Each is a memory that has ended, followed by those that took its place in turn. Latest first."""
    unchanged: list[int]
    start: datetime
    end: datetime


class Verdicts(Generic[T]):
    """A judgement of each current fact, preference and decision. Only those that have changed are judged again."""

    def __init__(self, judge: Callable[[Sequence[Gist], datetime], list[T]]) -> None:
        self._judge = judge
        self._held: tuple[object, dict[int, str], dict[int, T]] = (None, {}, {})

    def read(self, store: Store, space_id: int, now: datetime) -> dict[int, T]:
        """Newest first."""
        state = store, space_id, now.date()
        held_for, earlier, known = self._held
        stamps = store.browsing.stamps(space_id)
        found = {one: known[one] for one in known if held_for == state and earlier[one] == stamps.get(one)}
        missing = [one for one in stamps if one not in found]
        # In batches, so that the store is never kept for long from whoever else needs it.
        for start in range(0, len(missing), _BATCH):
            gists = store.browsing.gists(missing[start : start + _BATCH])
            found.update(zip((one.id for one in gists), self._judge(gists, now), strict=True))
        self._held = state, stamps, found
        return {one: found[one] for one in stamps if one in found}


def have_aged(gists: Sequence[Gist], now: datetime) -> list[bool]:
    hits = [
        Hit(one.id, one.kind, one.text, 0, None, one.said_at, event_date=one.event_date, attribute=one.attribute)
        for one in gists
    ]
    return are_stale(hits, now)


def timeline(store: Store, space_id: int, since: datetime | None, now: datetime) -> Timeline:
    spans = store.browsing.spans(space_id, since)
    shown = {memory for memory, _, _ in spans}
    replaced = defaultdict(list)
    for memory, successor, _ in spans:
        if successor in shown:
            replaced[successor].append(memory)
    changes, unchanged = [], []
    for memory, successor, is_past in spans:
        if successor in shown:
            continue
        if is_past or memory in replaced:
            line, waiting = [], [memory]
            while waiting:
                line.append(later := waiting.pop())
                waiting += reversed(replaced.get(later, ()))
            changes.append(line[::-1])
        else:
            unchanged.append(memory)
    return Timeline(changes, unchanged, min(since or store.browsing.earliest(shown) or now, now), now)
