"""The models folder: where each model lives in it, and the ways of getting one there.

Whatever has its final name is whole, so reading needs no lock. Writers take turns, across processes.
"""

import contextlib
import errno
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import filelock

from desktop_agent import filesystem, hardware
from desktop_agent.errors import DownloadError, ModelError, StoppedError
from desktop_agent.hardware import NoSpaceError, describe_size
from desktop_agent.inference.chat.model_file import inspect_chat_model
from desktop_agent.inference.process import Worker
from desktop_agent.models import download
from desktop_agent.models.catalogue import Catalogue, ChatEntry, Snapshot
from desktop_agent.models.hub import UnavailableError
from desktop_agent.records import Progress

_LOCK_POLL_SECONDS = 0.1


class _NotToBeHadError(DownloadError):
    """This model cannot be got, though another may be."""


def encoder_folder(folder: Path, encoder: Snapshot) -> Path:
    return folder / encoder.name


def installed_chat(folder: Path, entry: ChatEntry) -> Path | None:
    if download.is_complete(entry.gguf, folder):
        return _published(folder, entry)
    with contextlib.suppress(OSError):
        if (converted := _converted(folder, entry)).is_file():
            return converted
    return None


def _published(folder: Path, entry: ChatEntry) -> Path:
    return folder / entry.file_name


def _converted(folder: Path, entry: ChatEntry) -> Path:
    return folder / entry.converted_name


class Installer:
    """One run of getting models. Its methods are for use inside `turn`."""

    def __init__(
        self, folder: Path, catalogue: Catalogue, on_progress: Callable[[Progress], None], stop: threading.Event
    ) -> None:
        self._folder = folder
        self._catalogue = catalogue
        self._on_progress = on_progress
        self._stop = stop
        self._downloader = download.Downloader(on_progress, stop)

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Wait until no other process is getting models, and keep them waiting in turn."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            lock = filelock.FileLock(self._folder / ".lock")
            waiting = False
            while not lock.is_locked:
                if self._stop.is_set():
                    raise StoppedError("The download was stopped.")
                with contextlib.suppress(filelock.Timeout):
                    lock.acquire(timeout=_LOCK_POLL_SECONDS)
                if not lock.is_locked and not waiting:
                    waiting = True
                    self._on_progress(Progress("Waiting for another Desktop Agent to finish its download"))
            try:
                yield
            finally:
                lock.release()
        except OSError as error:
            remedy = "Make room" if error.errno == errno.ENOSPC else "Check that folder"
            raise DownloadError(
                f"Models cannot be saved in {self._folder}: {error.strerror or error}. "
                f"{remedy}, or set DESKTOP_AGENT_MODELS_DIR to another one."
            ) from error

    def discard_damaged(self, encoders: Sequence[Snapshot], entry: ChatEntry | None) -> None:
        for encoder in encoders:
            self._downloader.discard_damaged(encoder, encoder_folder(self._folder, encoder))
        if not entry:
            return
        self._downloader.discard_damaged(entry.gguf, self._folder)
        # Quantising rounds differently on different processors, so a converted file has no checksum to match.
        if (converted := _converted(self._folder, entry)).is_file():
            try:
                inspect_chat_model(converted)
            except ModelError:
                self._notice(f"{converted} is damaged, so it will be downloaded again.")
                filesystem.delete(converted)

    def get_encoders(self, encoders: Sequence[Snapshot]) -> None:
        labels = {self._catalogue.reranker: "the ranking model", self._catalogue.checker: "the checking model"}
        for encoder in encoders:
            label = labels.get(encoder, "the search model")
            try:
                self._downloader.get(encoder, encoder_folder(self._folder, encoder), label)
            except UnavailableError as error:
                raise DownloadError(f"Could not download {label}, {encoder.name}: {error}. Try again later.") from error

    def get_chat(self, entry: ChatEntry) -> Path:
        """Get this model or, failing that, the first of its fallbacks that can be had."""
        for fallback in self._catalogue.fallbacks(entry, hardware.total_ram()):
            try:
                return self._get(entry)
            except (_NotToBeHadError, NoSpaceError) as error:
                self._notice(str(error))
            self._notice(f"Moving on to the smaller {fallback.name} ({describe_size(fallback.gguf.size)}).")
            entry = fallback
        try:
            return self._get(entry)
        except _NotToBeHadError as error:
            raise DownloadError(
                f"{error} Try again later, or choose a GGUF chat model that you already have."
            ) from error

    def _get(self, entry: ChatEntry) -> Path:
        try:
            return self._download(entry)
        except UnavailableError as error:
            if not entry.weights:
                raise _NotToBeHadError(f"Could not download {entry.name}: {error}.") from error
            self._notice(f"Could not download {entry.name} ready-made: {error}.")
        return self._convert(entry, entry.weights)

    def _download(self, entry: ChatEntry) -> Path:
        if path := installed_chat(self._folder, entry):
            return path
        self._downloader.get(entry.gguf, self._folder, entry.name)
        shutil.rmtree(self._workshop(entry), ignore_errors=True)
        return _published(self._folder, entry)

    def _convert(self, entry: ChatEntry, weights: Snapshot) -> Path:
        workshop = self._workshop(entry)
        source, scratch = workshop / "source", workshop / "scratch"
        shutil.rmtree(scratch, ignore_errors=True)
        to_download = download.remaining_bytes(weights, source)
        # At the peak the original weights, the same weights as a GGUF, and the quantised GGUF all exist.
        hardware.require_disk(self._folder, to_download + weights.size + entry.gguf.size, f"converting {entry.name}")
        self._notice(
            f"Building {entry.name} from its publisher's original files instead: "
            f"{describe_size(to_download)} to download, then a few minutes to convert."
        )
        try:
            self._downloader.get(weights, source, f"the original {entry.name}")
        except UnavailableError as error:
            raise _NotToBeHadError(f"Could not download the original {entry.name} either: {error}.") from error
        scratch.mkdir()
        try:
            with contextlib.closing(Worker("convert", "The converter")) as worker:
                built = worker.call("convert", source, scratch, entry.name, on_event=self._on_progress, stop=self._stop)
            inspect_chat_model(built)
            filesystem.replace(built, _converted(self._folder, entry))
        except ModelError as error:
            raise _NotToBeHadError(f"{entry.name} could not be converted. {error} The download is kept.") from error
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        shutil.rmtree(workshop, ignore_errors=True)
        download.discard_partial(entry.gguf, self._folder)
        return _converted(self._folder, entry)

    def _workshop(self, entry: ChatEntry) -> Path:
        return self._folder / f"{entry.id}.converting"

    def _notice(self, text: str) -> None:
        self._on_progress(Progress(text, notice=True))
