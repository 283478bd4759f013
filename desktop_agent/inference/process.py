"""Our end of a worker process.

A worker serves one call at a time, and exits when its pipe closes. If it dies, the call in hand raises
`ModelCrashedError` and this process carries on.
"""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from desktop_agent import keys
from desktop_agent.errors import ModelCrashedError

_STOP_POLL_SECONDS = 0.01
_OFFLINE = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


def child_environment() -> dict[str, str]:
    package_parent = str(Path(__file__).resolve().parents[2])
    search_path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), package_parent]))
    secret = (keys.PASSPHRASE_VARIABLE, keys.NEW_PASSPHRASE_VARIABLE)
    ours = {name: value for name, value in os.environ.items() if name not in secret}
    return ours | _OFFLINE | {"PYTHONPATH": search_path}


def _cause(code: int) -> str:
    if code >= 0:
        # Windows' own codes are known by their hexadecimal form.
        return f"exit code {code:#x}" if code > 255 else f"exit code {code}"
    if -code == getattr(signal, "SIGKILL", None):
        return "it was ended from outside, which can mean that the computer ran out of memory"
    return (signal.strsignal(-code) or f"signal {-code}").lower()


class Worker:
    """A running worker with one of the roles in `worker.py`, or a `module` that calls its `serve`."""

    def __init__(self, role: str, label: str, module: str = "desktop_agent.inference.worker") -> None:
        self._label = label
        self._process = subprocess.Popen(
            # -P keeps the current folder, which may hold anything, off the module path.
            [sys.executable, "-P", "-m", module, role],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=child_environment(),
            # Ctrl-C in a terminal is for us to interpret.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._calling = threading.Lock()
        self._reader = threading.Thread(target=self._read, args=(self._process.stdout,), daemon=True)
        self._reader.start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(
        self,
        method: str,
        *arguments: Any,
        on_event: Callable[[Any], None] | None = None,
        stop: threading.Event | None = None,
    ) -> Any:
        """Run a method of the worker's service. Setting `stop` asks it to end early; what it does then is its own."""
        with self._calling:
            self._send((method, arguments))
            try:
                outcome, value = self._await(on_event, stop)
            except BaseException:
                self._abandon()
                raise
        if outcome == "died":
            self.close()
            raise ModelCrashedError(f"{self._label} stopped unexpectedly ({_cause(value)}).")
        if outcome == "error":
            raise value
        return value

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._reader.join()
        for pipe in (self._process.stdin, self._process.stdout):
            with contextlib.suppress(OSError):
                if pipe:
                    pipe.close()

    def _await(self, on_event: Callable[[Any], None] | None, stop: threading.Event | None) -> tuple[str, Any]:
        while True:
            if stop and stop.is_set():
                self._send(None)
                stop = None
            try:
                outcome, value = self._inbox.get(timeout=_STOP_POLL_SECONDS)
            except queue.Empty:
                if not self._reader.is_alive() and self._inbox.empty():
                    return "died", self._process.wait()
                continue
            if outcome != "event":
                return outcome, value
            if on_event:
                on_event(value)

    def _abandon(self) -> None:
        """See an unwanted call out, so that its result is not taken for the next one's."""
        try:
            self._send(None)
            self._await(None, None)
        except BaseException:
            self.close()
            raise

    def _send(self, request: tuple[str, tuple[Any, ...]] | None) -> None:
        """None cancels the call in hand. A dead worker is noticed by the reader, not here."""
        assert self._process.stdin
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._inbox.put(pickle.load(pipe))
