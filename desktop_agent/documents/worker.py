"""The entry point of the process in which files are read: `python -m desktop_agent.documents.worker`."""

import gc
import os
import sys
import time

from desktop_agent.documents import passages, reading
from desktop_agent.documents.contents import ReadDocument, UnreadableError
from desktop_agent.inference.caller import Caller
from desktop_agent.inference.worker import serve

_SECONDS_BETWEEN_REPORTS = 0.1
_SPOILED = "some of its characters are damaged or unknown, and are shown as �."
_COLLECTIONS_BETWEEN_FULL_ONES = 1000
_DEEPEST_CALLS = 5_000
"""Old web pages leave hundreds of tags open, each inside the last."""


class ReaderService:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._reported_at = 0.0
        sys.setrecursionlimit(_DEEPEST_CALLS)
        # A large table is millions of objects, and going through them all for garbage took much of its time.
        gc.set_threshold(*gc.get_threshold()[:2], _COLLECTIONS_BETWEEN_FULL_ONES)

    def process_id(self) -> int:
        """On Windows, the process that was started may be only a launcher."""
        return os.getpid()

    def read(self, data: bytes, suffix: str) -> ReadDocument:
        contents = reading.read(data, suffix, self._report)
        if not (found := passages.passages(contents.blocks, self._report)):
            raise UnreadableError(
                " ".join(["has no text in it.", *(note[0].upper() + note[1:] for note in contents.notes)])
            )
        is_spoiled = any("\ufffd" in one.text for one in found)
        return ReadDocument(found, contents.pages, [*contents.notes, *[_SPOILED] * is_spoiled])

    def _report(self, share: float) -> None:
        if (now := time.monotonic()) - self._reported_at >= _SECONDS_BETWEEN_REPORTS:
            self._reported_at = now
            self._caller.tell(share)


if __name__ == "__main__":
    serve(lambda: ReaderService)
