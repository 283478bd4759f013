"""How long work tells of its progress, and learns that it should stop."""

import threading
from collections.abc import Callable

from desktop_agent.errors import StoppedError
from desktop_agent.records import Progress

OnProgress = Callable[[Progress], None]
_STEPS = 200


class Watch:
    def __init__(self, on_progress: OnProgress | None = None, stop: threading.Event | None = None) -> None:
        self.on_progress = on_progress
        self.stop = stop
        self.begin("", 0)

    def begin(self, step: str, total: int) -> None:
        self._step, self._total, self._done, self._told = step, total, 0, -1

    def advance(self, amount: int = 0) -> None:
        if self.stop and self.stop.is_set():
            raise StoppedError("Stopped. Nothing was changed.")
        self._done = min(self._done + amount, self._total)
        if self.on_progress and self._total and (reached := _STEPS * self._done // self._total) != self._told:
            self._told = reached
            self.on_progress(Progress(self._step, self._done, self._total))
