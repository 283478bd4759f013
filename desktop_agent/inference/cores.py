"""How many threads a worker should use. Runs only in a worker.

The threads of one evaluation wait for each other hundreds of times a token. So one that has to share its core with
another program holds up all the rest, and a thread too many is far slower than a thread too few.
"""

import ctypes
import sys
import time
from collections.abc import Callable

import psutil

_SAMPLE_SECONDS = 0.2
_NEARLY_FREE = 0.3
"""The share of a core that other programs may use before it is left to them."""


def _allowed() -> list[int]:
    process = psutil.Process()
    return process.cpu_affinity() if hasattr(process, "cpu_affinity") else list(range(psutil.cpu_count() or 1))


def most_threads() -> int:
    """Physical cores, within what this process may use."""
    return min(_fast_cores() or psutil.cpu_count(logical=False) or 1, len(_allowed()))


def _fast_cores() -> int:
    """On Apple silicon, whose efficiency cores would keep the others waiting. Elsewhere, 0."""
    count, size = ctypes.c_int32(), ctypes.c_size_t(4)
    if sys.platform == "darwin":
        name = b"hw.perflevel0.physicalcpu"
        ctypes.CDLL(None).sysctlbyname(name, ctypes.byref(count), ctypes.byref(size), None, ctypes.c_size_t())
    return count.value


def _spare_seconds() -> float:
    """Processor time so far that no other program has wanted: our own, and what the cores spent idle."""
    allowed, cores = _allowed(), psutil.cpu_times(percpu=True)
    idle = (one.idle + getattr(one, "iowait", 0) for n, one in enumerate(cores) if n in allowed)
    return time.process_time() + sum(idle)


class Cores:
    """Watches the load only during a call, since between calls it is the program's other worker that is busy."""

    def __init__(self) -> None:
        self._most = self._threads = most_threads()
        self._seconds = self._spare = 0.0
        self.on_change: Callable[[int], None] = lambda _: None
        self.begin()

    def begin(self) -> None:
        self._last = time.monotonic(), _spare_seconds()

    def threads(self) -> int:
        """As many as there have lately been cores to spare."""
        before = self._last
        self.begin()
        self._seconds += self._last[0] - before[0]
        self._spare += self._last[1] - before[1]
        if self._seconds >= _SAMPLE_SECONDS:
            self._threads = max(1, min(self._most, int(self._spare / self._seconds + _NEARLY_FREE)))
            self._seconds = self._spare = 0.0
            self.on_change(self._threads)
        return self._threads
