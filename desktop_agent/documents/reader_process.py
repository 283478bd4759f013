"""Read a file in another process, so that no file can crash the program, hang it or use up its memory.

The process is watched from outside, since native code cannot be interrupted, and not every system can cap memory.
"""

import atexit
import contextlib
import threading
from concurrent import futures

import psutil

from desktop_agent.documents.contents import OnRead, ReadDocument, UnreadableError
from desktop_agent.errors import ModelError
from desktop_agent.inference.process import Worker

MOST_MEMORY = 2 * 2**30
MOST_SECONDS_STUCK = 60.0
"""Of the processor's time with no progress, so that a busy or sleeping computer fails no file."""
_WATCH_SECONDS = 0.05
_IDLE_SECONDS = 20

_idle: dict["_Reader", threading.Timer] = {}
"""Starting a process takes longer than reading most files, so each waits a little for the next file."""
_lock = threading.Lock()


def read(data: bytes, suffix: str, on_read: OnRead) -> ReadDocument:
    """`on_read` is called many times a second, and raises to stop the reading."""
    reader = _take()
    try:
        return reader.read(data, suffix, on_read)
    finally:
        if reader.worker.alive:
            _put_back(reader)


class _Reader:
    def __init__(self) -> None:
        self.worker = Worker("reader", "The reader", "desktop_agent.documents.worker")
        self._process: psutil.Process | None = None
        self._share = 0.0
        self._moved_at: float | None = None

    def read(self, data: bytes, suffix: str, on_read: OnRead) -> ReadDocument:
        self._note(0)
        with futures.ThreadPoolExecutor(1) as thread:
            reading = thread.submit(self._call, data, suffix)
            try:
                while futures.wait([reading], _WATCH_SECONDS).not_done:
                    on_read(self._share)
                    self._check()
            except BaseException:
                self.worker.close()
                raise
        return reading.result()

    def _call(self, data: bytes, suffix: str) -> ReadDocument:
        try:
            self._process = self._process or psutil.Process(self.worker.call("process_id"))
            found: ReadDocument = self.worker.call("read", data, suffix, on_event=self._note)
        except (ModelError, psutil.Error):
            self.worker.close()
            raise UnreadableError("could not be read: the reader crashed on it. It may be damaged.") from None
        return found

    def _note(self, share: float) -> None:
        self._share, self._moved_at = share, None

    def _check(self) -> None:
        if not self._process:
            return
        # If it has died, the call says so.
        with contextlib.suppress(psutil.Error):
            used = sum(self._process.cpu_times()[:2])
            self._moved_at = moved_at = used if (last := self._moved_at) is None else last
            if used - moved_at > MOST_SECONDS_STUCK:
                raise UnreadableError(
                    f"is damaged or too complex: reading it got no further in {MOST_SECONDS_STUCK:.0f} seconds."
                )
            if self._process.memory_info().rss > MOST_MEMORY:
                raise UnreadableError(
                    f"is damaged or too complex: reading it took more than {MOST_MEMORY >> 20:,} MB of memory."
                )


def _take() -> _Reader:
    with _lock:
        while _idle:
            reader, timer = _idle.popitem()
            timer.cancel()
            if reader.worker.alive:
                return reader
            reader.worker.close()
    return _Reader()


def _put_back(reader: _Reader) -> None:
    with _lock:
        _idle[reader] = timer = threading.Timer(_IDLE_SECONDS, close_idle)
        timer.daemon = True
        timer.start()


@atexit.register
def close_idle() -> None:
    with _lock:
        while _idle:
            reader, timer = _idle.popitem()
            timer.cancel()
            reader.worker.close()
