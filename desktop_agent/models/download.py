"""Bring a snapshot's files into a folder. A file gets its real name only once its checksum has matched."""

import contextlib
import hashlib
import math
import threading
import time
from collections.abc import Callable
from pathlib import Path

from desktop_agent import filesystem, hardware
from desktop_agent.errors import StoppedError
from desktop_agent.models import hub
from desktop_agent.models.catalogue import HubFile, Snapshot
from desktop_agent.records import Progress

RETRY_SECONDS: tuple[float, ...] = (1, 2, 4, 8)
"""The pauses between tries. The count starts again whenever a try gets further."""
_LONGEST_WAIT_SECONDS = 600
_REPORT_SECONDS = 0.1
_HASH_BLOCK = 4 << 20
_SLOW_TO_HASH = 200_000_000


class _DamagedError(hub.UnavailableError):
    pass


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _partial(path: Path) -> Path:
    return path.with_name(f"{path.name}.part")


def _absent(snapshot: Snapshot, folder: Path) -> list[HubFile]:
    return [file for file in snapshot.files if _size(folder / file.name) != file.size]


def is_complete(snapshot: Snapshot, folder: Path) -> bool:
    return not _absent(snapshot, folder)


def remaining_bytes(snapshot: Snapshot, folder: Path) -> int:
    return sum(max(0, file.size - _size(_partial(folder / file.name))) for file in _absent(snapshot, folder))


def discard_partial(snapshot: Snapshot, folder: Path) -> None:
    for file in snapshot.files:
        _partial(folder / file.name).unlink(missing_ok=True)


class Downloader:
    """One run of downloads. The caller sees to it that nobody else writes to the same folder."""

    def __init__(self, on_progress: Callable[[Progress], None], stop: threading.Event) -> None:
        self._on_progress = on_progress
        self._stop = stop
        self._was_online = False
        self._next_report = 0.0

    def get(self, snapshot: Snapshot, folder: Path, label: str) -> None:
        if not (files := _absent(snapshot, folder)):
            return
        folder.mkdir(parents=True, exist_ok=True)
        hardware.require_disk(folder, remaining_bytes(snapshot, folder), label)
        step = f"Downloading {label}"
        self._on_progress(Progress(step, snapshot.size - remaining_bytes(snapshot, folder), snapshot.size))
        done = snapshot.size - sum(file.size for file in files)
        for file in files:
            self._get_file(snapshot, file, folder / file.name, Progress(step, done, snapshot.size))
            done += file.size
        self._on_progress(Progress(step, snapshot.size, snapshot.size))

    def discard_damaged(self, snapshot: Snapshot, folder: Path) -> None:
        for file in snapshot.files:
            path = folder / file.name
            if _size(path) == file.size and self._hash(path).hexdigest() != file.sha256:
                self._on_progress(Progress(f"{path} is damaged, so it will be downloaded again.", notice=True))
                path.unlink()

    def _get_file(self, snapshot: Snapshot, file: HubFile, path: Path, before: Progress) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = _partial(path)
        resumed = _size(partial) > 0
        try:
            self._fill(snapshot, file, partial, before)
        except _DamagedError:
            if not resumed:
                raise
            # The fault may lie in the part that was kept, after a power cut for one.
            self._on_progress(Progress(f"The partly downloaded {file.name} was damaged. Starting again.", notice=True))
            self._fill(snapshot, file, partial, before)
        finally:
            if file.size and not _size(partial):
                partial.unlink(missing_ok=True)
        filesystem.replace(partial, path)

    def _fill(self, snapshot: Snapshot, file: HubFile, partial: Path, before: Progress) -> None:
        partial.touch()
        digest = self._hash(partial)
        pauses = iter(RETRY_SECONDS)
        with partial.open("ab") as out:
            while (start := out.tell()) < file.size:
                try:
                    with contextlib.closing(hub.stream(snapshot, file, start, self._stop)) as chunks:
                        for chunk in chunks:
                            self._was_online = True
                            out.write(chunk)
                            digest.update(chunk)
                            if out.tell() > file.size:
                                break
                            self._report(Progress(before.step, before.done + out.tell(), before.total))
                    # A body that ends cleanly at the wrong length is some other file, such as a Wi-Fi login page.
                    break
                except (hub.DroppedError, hub.OfflineError, hub.RateLimitedError) as error:
                    if out.tell() > start:
                        pauses = iter(RETRY_SECONDS)
                    never_online = isinstance(error, hub.OfflineError) and not self._was_online
                    if never_online or (pause := next(pauses, None)) is None:
                        raise
                    if isinstance(error, hub.RateLimitedError):
                        if (pause := pause + error.seconds) > _LONGEST_WAIT_SECONDS:
                            raise
                        waiting = f"The server is busy. The download carries on in {math.ceil(pause / 60)} min"
                        self._on_progress(Progress(waiting))
                    self._stop.wait(pause)
                    self._check_stop()
            filesystem.flush(out)
        if digest.hexdigest() != file.sha256:
            partial.unlink()
            raise _DamagedError(f"{file.name} did not match its checksum")

    def _hash(self, path: Path) -> "hashlib._Hash":
        digest = hashlib.sha256()
        size = _size(path)
        with path.open("rb") as file:
            while block := file.read(_HASH_BLOCK):
                self._check_stop()
                digest.update(block)
                if size > _SLOW_TO_HASH:
                    self._report(Progress(f"Checking {path.name.removesuffix('.part')}", file.tell(), size))
        return digest

    def _report(self, progress: Progress) -> None:
        if (now := time.monotonic()) >= self._next_report:
            self._next_report = now + _REPORT_SECONDS
            self._on_progress(progress)

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise StoppedError("The download was stopped. It will carry on from here next time.")
