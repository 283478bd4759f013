"""Queued work: indexing, learning and summarising."""

import threading

from desktop_agent.assistant.safekeeping import Safekeeping
from desktop_agent.records import (
    Backlog,
    Change,
)


class Background(Safekeeping):
    def backlog(self) -> Backlog:
        """Across all spaces."""
        return self._upkeep.backlog()

    def has_work(self, imported: bool = True) -> bool:
        return self._upkeep.has_work(imported=imported)

    def seconds_to_next_work(self) -> float | None:
        return self._upkeep.seconds_to_next()

    def work(
        self, learn: bool = True, imported: bool = True, stop: threading.Event | None = None, early: bool = False
    ) -> bool:
        """Do one short piece of queued work; False if none is due. `early` treats every conversation as quiet."""
        return self._upkeep.step(stop, learn=learn, imported=imported, early=early)

    def catch_up(self, learn: bool = True) -> Backlog:
        """Finish the queued work now; without `learn`, only index. The result names any job that was set aside."""
        while self.work(learn, early=True):
            pass
        self.keep_safe()
        return self.backlog()

    def retry_set_aside(self) -> None:
        self._store.jobs.retry_set_aside()
        self._announce(Change("backlog"))
