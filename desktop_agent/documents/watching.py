"""Take in the new and changed files of each space's watched folder, one file a step.

Nothing is ever taken out: a file that goes leaves its document. And nothing that the user removed or forgot is taken
back in, until they add the file themselves.
"""

import hashlib
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from desktop_agent.changes import Changes
from desktop_agent.documents import adding, folders, reading
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.errors import InvalidInputError, StoppedError
from desktop_agent.local_time import seconds_since_written
from desktop_agent.paths import PathLike
from desktop_agent.paths import checked as checked_path
from desktop_agent.records import Change
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.tables.spaces import Space
from desktop_agent.store.tables.watched import Holdings, Seen, place_of
from desktop_agent.text import storable

LOOK_SECONDS = 30.0
SETTLE_SECONDS = 3.0
"""A file that changed more lately than this may still be being written."""
_KEPT_OUT = "may bring back what you removed or forgot. To have it read all the same, add it yourself."


@dataclass(frozen=True)
class WatchedFolder:
    path: str
    to_read: int = 0
    left_out: tuple[str, ...] = ()
    """A sentence for each file that is not taken in, with its name and the cause."""
    problem: str = ""
    """Why the folder cannot be looked through at present."""


@dataclass(frozen=True)
class _File:
    space_id: int
    path: Path
    place: bytes
    stamp: str


def is_held(holdings: Holdings, place: bytes, digest: bytes) -> bool:
    """Whether a file's contents are its own document, or it has none and is a copy of another."""
    own = holdings.documents.get(place)
    return own == digest if own else digest in holdings.documents.values()


def is_kept_out(holdings: Holdings, place: bytes, digest: bytes) -> bool:
    marks = holdings.kept_out
    if is_held(holdings, place, digest):
        return False
    if own := holdings.documents.get(place):
        return marks.get(own, False) or digest in marks
    # It may be an edited copy of a document that was removed, or that words were forgotten from.
    before = holdings.seen.get(place)
    return digest in marks or place in marks or bool(before and before.digest in marks)


class _StopOrErasure(threading.Event):
    """What was erased while a file was being read may be that very file's document."""

    def __init__(self, stop: threading.Event | None, guard: ErasureGuard) -> None:
        super().__init__()
        self._stop, self._guard = stop, guard

    def is_set(self) -> bool:
        return bool(self._stop and self._stop.is_set()) or self._guard.tripped()


class FolderWatch:
    def __init__(self, store: Store, clock: Callable[[], datetime], changes: Changes) -> None:
        self._store = store
        self._clock = clock
        self._changes = changes
        self._due: deque[_File] = deque()
        self._look_at = -math.inf
        self._unopened: dict[bytes, str] = {}
        """Why, by place. Another program may only be holding the file for a while, so each look tries again."""

    def watch_folder(self, space: Space, folder: PathLike | None) -> None:
        """Watch this folder in place of any other, or with None stop. The documents that were taken in stay."""
        path = None if folder is None else Path(os.path.realpath(checked_path(folder)))
        if path and (problem := self._survey(space.id, str(path))[0].problem):
            raise InvalidInputError(problem)
        if path and storable(str(path)) != str(path):
            raise InvalidInputError(storable(f"{path.name} has characters in its name that cannot be kept. Rename it."))
        self._store.watched.set_folder(space.id, str(path) if path else None)
        self.look_again()
        self._changes.announce(Change("documents"), Change("backlog"))

    def watched_folder(self, space: Space) -> WatchedFolder | None:
        """As it stands now, which takes a look through it."""
        folder = self._store.watched.folders().get(space.id)
        return self._survey(space.id, folder)[0] if folder else None

    def look_again(self) -> None:
        """At the next step, however lately the folders were looked through."""
        self._due, self._look_at = deque(), -math.inf

    def seconds_to_next(self) -> float | None:
        return max(0.0, self._look_at - time.monotonic()) if self._store.watched.folders() else None

    def step(self, stop: threading.Event | None) -> bool:
        """Take in one file. False if none is due."""
        if not self._due and self._look_at <= time.monotonic():
            try:
                self._look(stop)
            except StoppedError:
                self.look_again()
                return True
        due = self._due
        while due:
            if self._take(due.popleft(), stop):
                self._changes.announce(Change("documents"), Change("messages"))
                return True
        return False

    def _look(self, stop: threading.Event | None) -> None:
        def check() -> None:
            if stop and stop.is_set():
                raise StoppedError("Looking through the watched folders was stopped.")

        self._look_at = time.monotonic() + LOOK_SECONDS
        for space_id, folder in self._store.watched.folders().items():
            _, due, gone = self._survey(space_id, folder, check)
            if gone:
                self._store.watched.drop(space_id, gone)
            self._due += due

    def _survey(
        self, space_id: int, folder: str, check: Callable[[], None] = lambda: None
    ) -> tuple[WatchedFolder, list[_File], set[bytes]]:
        """How it stands, the files that are due, and the places of those that have gone. Nothing is changed."""
        root = Path(folder)
        try:
            listing = folders.look_in(root, check)
            if reason := dict(listing.passed_over).get(root):
                raise UnreadableError(reason)
        except UnreadableError as error:
            return WatchedFolder(folder, problem=storable(f"{root.name or root} {error}")), [], set()
        holdings, left_out, due, places = self._store.watched.holdings(space_id), [], [], set()
        for path in listing.files:
            check()
            places.add(place := place_of(folders.place(path)))
            seen, stamp = holdings.seen.get(place), _stamp(path)
            reason = self._unopened.get(place, "")
            if seen and seen.stamp == stamp:
                if is_held(holdings, place, seen.digest):
                    continue
                if reason := _KEPT_OUT if is_kept_out(holdings, place, seen.digest) else seen.problem:
                    left_out.append((path, reason))
                    continue
            left_out += [(path, reason)] * bool(reason)
            due.append(_File(space_id, path, place, stamp))
        sentences = [storable(f"{path.relative_to(root)} {why}") for path, why in (*left_out, *listing.passed_over)]
        to_read = sum(file.place not in self._unopened for file in due)
        return WatchedFolder(folder, to_read, tuple(sentences)), due, holdings.seen.keys() - places

    def _take(self, file: _File, stop: threading.Event | None) -> bool:
        """False if it is not ready to be read."""
        watched, interrupted = self._store.watched, _StopOrErasure(stop, ErasureGuard(self._store.db))
        folder = watched.folders().get(file.space_id)
        if not folder or not file.path.is_relative_to(folder) or _is_unsettled(file.path):
            return False
        try:
            digest = hashlib.sha256(reading.load(file.path)).digest()
        except UnreadableError as error:
            self._unopened[file.place] = str(error)
            return False
        self._unopened.pop(file.place, None)
        if _stamp(file.path) != file.stamp:
            return False
        holdings, problem = watched.holdings(file.space_id), ""
        is_new = file.place not in holdings.documents and not is_held(holdings, file.place, digest)
        erased = is_new and self._store.documents.was_erased(file.space_id, folders.place(file.path), digest)
        if erased or is_kept_out(holdings, file.place, digest):
            # It must stay out when it is next edited or renamed, too.
            watched.keep_out(file.space_id, file.place, digest)
        elif holdings.documents.get(file.place) != digest:
            report = adding.add(self._store, file.space_id, [file.path], self._clock(), None, interrupted, unasked=True)
            if report.stopped:
                self._due.appendleft(file)
                return True
            problem = " ".join(report.skipped).removeprefix(f"{storable(file.path.name)} ")
        watched.note(file.space_id, file.place, Seen(file.stamp, digest, problem))
        return True


def _stamp(path: Path) -> str:
    """What changes whenever the file does. A program that copies or syncs may keep its time of writing."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _is_unsettled(path: Path) -> bool:
    try:
        return abs(seconds_since_written(path)) < SETTLE_SECONDS
    except OSError:
        return False
