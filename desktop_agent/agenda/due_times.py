"""The times of a locked memory's reminders, kept unencrypted so that they can ring. Nothing else about them is.

A time with no offset is a reading of the user's clock, wherever that is. What has rung in this way rings again, with
its text, once the memory is unlocked.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any

from desktop_agent import filesystem, paths, settings
from desktop_agent.agenda.schedule import Schedule
from desktop_agent.errors import DesktopAgentError
from desktop_agent.local_time import as_seen, on_the_clock
from desktop_agent.records import Change
from desktop_agent.store import Store

MOST_TIMES = 500
"""Of one reminder that repeats."""
_AHEAD = timedelta(days=3650)
_writing = threading.Lock()


@dataclass
class DueTimes:
    _store: Store
    _data_dir: Path
    _clock: Callable[[], datetime]

    def notice(self, change: Change) -> None:
        if change.topic == "agenda":
            self.write()

    def write(self) -> None:
        """A failure must not undo the change that led here. The next change, or the next start, tries again."""
        path = paths.due_times(self._data_dir)
        with suppress(DesktopAgentError, OSError):
            if not self._store.db.key:
                filesystem.delete(path)
                return
            if self._times() == _read(path)[0]:
                return
            # The transaction keeps an older list, from another thread or program, from being written after this one.
            with self._store.transaction(), _writing:
                _write(path, times := self._times(), _read(path)[1] & times)

    def _times(self) -> set[str]:
        now = self._clock()
        return {at for row in self._store.agenda.reminders(None) for at in _times(Schedule(row, now))}


def take(data_dir: Path, now: datetime) -> tuple[datetime | None, timedelta | None]:
    """The latest time that has come and not rung, which counts as rung from here on, and the wait for the next."""
    with _writing:
        times, rung = _read(path := paths.due_times(data_dir))
        waiting = {text: at for text in times - rung if (at := _instant(text, now))}
        if come := {text: at for text, at in waiting.items() if at <= now}:
            _write(path, times, rung | come.keys())
    return max(come.values(), default=None), min((at - now for at in waiting.values() if at > now), default=None)


def _times(schedule: Schedule) -> Iterator[str]:
    now, snoozed = schedule.now, schedule.snoozed()
    start = max(now, snoozed or now)
    coming = (at for at in islice(schedule.between(start, start + _AHEAD), MOST_TIMES) if at > now)
    for at in filter(None, (schedule.to_ring(), *coming, snoozed if start > now else None)):
        yield (at if schedule.row.zone or at == snoozed else at.replace(tzinfo=None)).isoformat()


def _instant(text: str, now: datetime) -> datetime | None:
    with suppress(ValueError, OverflowError):
        at = datetime.fromisoformat(text)
        return as_seen(at, now) if at.tzinfo else on_the_clock(at, now)
    return None


def _read(path: Path) -> tuple[set[str], set[str]]:
    """The file can be made again, so one that has been spoiled counts as empty."""
    stored: dict[str, Any] = {}
    with suppress(DesktopAgentError):
        stored = settings.read_object(path)
    times, rung = (
        set(map(str, one)) if isinstance(one := stored.get(name), list) else set() for name in ("times", "rung")
    )
    return times, rung


def _write(path: Path, times: set[str], rung: set[str]) -> None:
    settings.write_object(path, {"times": sorted(times), "rung": sorted(rung)})
