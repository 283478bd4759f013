"""A worker's end of the pipe, through which its service reports to the program."""

import pickle
import threading
from typing import IO, Any

from desktop_agent.inference.cores import Cores


class Caller:
    """The other end of the pipe, as a service sees it."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self.cancelled = threading.Event()
        self.cores = Cores()

    def tell(self, event: Any) -> None:
        """Send progress or partial output to the call's `on_event`."""
        self.send("event", event)

    def send(self, outcome: str, value: Any) -> None:
        self._pipe.write(pickle.dumps((outcome, value)))
        self._pipe.flush()
