"""Add files and folders to a space. Each file is added whole or not at all, and one that fails does so alone."""

import hashlib
import os
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePath
from typing import Self

from desktop_agent.documents import folders, reader_process, reading
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.errors import StoppedError
from desktop_agent.memory.forgetting.document_marks import without_forgotten
from desktop_agent.records import Progress
from desktop_agent.store import Store
from desktop_agent.store.tables.documents import Document, Version
from desktop_agent.store.tables.watched import is_forgotten, place_of
from desktop_agent.text import storable

_STEPS_A_FILE = 100
_READING_SHARE = 0.8
_PASTED = "pasted:"
"""Stands for the path of what never was a file."""


@dataclass(frozen=True)
class Pasted:
    """What the user pasted, such as a picture. It is never written to the disk as a file."""

    name: str
    data: bytes


@dataclass
class DocumentReport:
    added: list[Document] = field(default_factory=list)
    refreshed: list[Document] = field(default_factory=list)
    unchanged: list[Document] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A sentence for each file that was not added, with its name and the cause."""
    notes: list[str] = field(default_factory=list)
    """Pages that were left out, copies, and documents that are no longer in their folder."""
    stopped: bool = False

    @property
    def documents(self) -> list[Document]:
        return [*self.added, *self.refreshed, *self.unchanged]


def add(
    store: Store,
    space_id: int,
    paths: Iterable[Path | Pasted],
    now: datetime,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
    *,
    unasked: bool = False,
) -> DocumentReport:
    """Stopping keeps the files that are finished.

    A file that is added `unasked` may be a document whose file has gone, renamed and edited, so what was forgotten
    from any of those is left out of it.
    """
    with _Adding(store, space_id, now, on_progress, stop, unasked).reporting() as adding:
        adding.run(paths)
    return adding.report


def outdated(store: Store, space_id: int) -> list[Document]:
    """Those that older readers took in, and whose files are still there to be read again."""
    return [one for one in store.documents.read_before(space_id, reading.VERSION) if os.path.lexists(one.path)]


def read_again(
    store: Store,
    space_id: int,
    now: datetime,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
) -> DocumentReport:
    """Read the `outdated` documents. One whose file has changed is left, since its text may now be nowhere else."""
    with _Adding(store, space_id, now, on_progress, stop).reporting() as adding:
        adding.add_all([_File(Path(one.path), one.name, False, again=one) for one in outdated(store, space_id)])
    return adding.report


@dataclass(frozen=True)
class _File:
    source: Path | Pasted
    label: str
    """Its name, after any folders between it and the one that was chosen."""
    chosen: bool
    again: Document | None = None
    """The document that it is being read again for."""

    @property
    def name(self) -> str:
        return self.again.name if self.again else storable(self.source.name)

    @cached_property
    def place(self) -> str:
        if isinstance(self.source, Pasted):
            return _PASTED + hashlib.sha256(self.source.data).hexdigest()
        return self.again.path if self.again else folders.place(self.source)

    def load(self) -> bytes:
        if isinstance(self.source, Pasted):
            reading.check_size(len(self.source.data), self.name)
            return self.source.data
        return reading.load(self.source)


def _is_gone(document: Document) -> bool:
    return not (document.path.startswith(_PASTED) or is_forgotten(document.path) or os.path.lexists(document.path))


class _Adding:
    def __init__(
        self,
        store: Store,
        space_id: int,
        now: datetime,
        on_progress: Callable[[Progress], None] | None,
        stop: threading.Event | None,
        unasked: bool = False,
    ) -> None:
        self.report = DocumentReport()
        self._store = store
        self._documents = store.documents
        self._space_id = space_id
        self._now = now
        self._on_progress = on_progress
        self._stop = stop
        self._unasked = unasked
        self._told: Progress | None = None

    @contextmanager
    def reporting(self) -> Iterator[Self]:
        try:
            yield self
        except StoppedError:
            self.report.stopped = True
        finally:
            self._store.db.scrub(wait=False)

    def run(self, paths: Iterable[Path | Pasted]) -> None:
        files: dict[str, _File] = {}
        roots = []
        for path in paths:
            found = [_File(path, path.name, chosen=True)]
            if isinstance(path, Path) and folders.is_folder(path):
                roots.append(folders.place(path))
                found = self._files_in(path)
            for file in found:
                files.setdefault(file.place, file)
        self.add_all(files.values())
        self.report.notes += [
            f"{document.name} is no longer in its folder. Its text is kept until you remove it."
            for document in (self._documents.in_space(self._space_id) if roots else ())
            if any(map(Path(document.path).is_relative_to, roots)) and _is_gone(document)
        ]

    def add_all(self, files: Collection[_File]) -> None:
        for done, file in enumerate(files):
            try:
                self._add(file, done, len(files))
            except UnreadableError as error:
                kept = self._documents.at(self._space_id, file.place)
                self._skip(file.label, f"{error} The version added earlier is kept." if kept else str(error))

    def _files_in(self, folder: Path) -> list[_File]:
        name = folder.name or str(folder)
        try:
            found = folders.look_in(folder, lambda: self._tell(Progress(storable(f"Looking in {name}"))))
        except UnreadableError as error:
            self._skip(name, str(error))
            return []
        for path, reason in found.passed_over:
            self._skip(name if path == folder else str(path.relative_to(folder)), reason)
        if not found.files and not found.passed_over:
            self._skip(name, "is an empty folder.")
        return [_File(path, str(path.relative_to(folder)), chosen=False) for path in found.files]

    def _add(self, file: _File, done: int, total: int) -> None:
        name, place = file.name, file.place
        step = f"Reading {name}" + (f" ({done + 1:,} of {total:,})" if total > 1 else "")

        def advance(share: float) -> None:
            self._tell(Progress(step, int((done + share) * _STEPS_A_FILE), total * _STEPS_A_FILE))

        advance(0)
        data = file.load()
        digest = hashlib.sha256(data).digest()
        old = self._documents.at(self._space_id, place)
        same = self._documents.with_digest(self._space_id, digest)
        twin = next((one for one in same if not old or one.id == old.id), None)
        if file.again and not (twin and old):
            raise UnreadableError("has changed since it was added. Add it again to take in the new version.")
        if twin and not (old and self._documents.read_before(self._space_id, reading.VERSION, old.id)):
            self._keep(twin, file)
            return
        contents = reader_process.read(data, PurePath(name).suffix, lambda share: advance(share * _READING_SHARE))
        marked = self._documents.with_forgotten_sentences(self._space_id) if self._unasked else ()
        gone = (one for one in marked if _is_gone(one) or is_forgotten(one.path))
        earlier = {one.id for one in (old, *gone) if one}
        name, place = (old.name, old.path) if old and is_forgotten(old.path) else (name, place)
        passages = without_forgotten(self._store, self._space_id, earlier, contents.passages)
        document = self._documents.put(
            self._space_id,
            Version(name, place, digest, contents.pages, passages, reading.VERSION),
            file.again.added_at if file.again else self._now,
            lambda written: advance(_READING_SHARE + (1 - _READING_SHARE) * written / len(passages)),
        )
        self._list(document, self.report.refreshed if old else self.report.added)
        self.report.notes += [storable(f"{file.label}: {note}") for note in contents.notes]

    def _keep(self, twin: Document, file: _File) -> None:
        """These contents are here already. A file that was moved or renamed takes its document with it."""
        place = file.place
        if twin.path != place and _is_gone(twin):
            self._documents.found_again(twin.id, file.name, place, self._now)
        else:
            if place_of(twin.path) != place_of(place):
                self.report.notes.append(storable(f"{file.label} is a copy of {twin.name}, which is already here."))
            if file.chosen:
                # "Summarise this" means the document that was given last.
                self._documents.found_again(twin.id, twin.name, twin.path, self._now)
        if all(twin.id != listed.id for listed in self.report.documents):
            self._list(twin.id, self.report.unchanged)

    def _list(self, document: int, among: list[Document]) -> None:
        if stored := self._documents.get(self._space_id, document):
            among.append(stored)

    def _skip(self, label: str, reason: str) -> None:
        self.report.skipped.append(storable(f"{label} {reason}"))

    def _tell(self, progress: Progress) -> None:
        if self._on_progress and progress != self._told:
            self._told = progress
            self._on_progress(progress)
        if self._stop and self._stop.is_set():
            raise StoppedError("Adding documents was stopped.")
