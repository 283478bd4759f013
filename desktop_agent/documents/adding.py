"""Add files and folders to a space. Each file is added whole or not at all, and one that fails does so alone."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from desktop_agent.documents import folders, reading
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.errors import StoppedError
from desktop_agent.records import Progress
from desktop_agent.store import Store
from desktop_agent.store.tables.documents import Document, Version
from desktop_agent.text import storable

_STEPS_A_FILE = 100
_READING_SHARE = 0.8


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
    paths: Iterable[Path],
    now: datetime,
    on_progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
) -> DocumentReport:
    """Stopping keeps the files that are finished."""
    adding = _Adding(store, space_id, now, on_progress, stop)
    try:
        adding.run(paths)
    except StoppedError:
        adding.report.stopped = True
    finally:
        store.db.scrub(wait=False)
    return adding.report


@dataclass(frozen=True)
class _File:
    path: Path
    label: str
    """Its name, after any folders between it and the one that was chosen."""
    chosen: bool


def _place(path: Path) -> str:
    """What makes a file the same file, however it was reached."""
    return storable(os.path.realpath(path))


def _is_gone(document: Document) -> bool:
    return not os.path.lexists(document.path)


class _Adding:
    def __init__(
        self,
        store: Store,
        space_id: int,
        now: datetime,
        on_progress: Callable[[Progress], None] | None,
        stop: threading.Event | None,
    ) -> None:
        self.report = DocumentReport()
        self._documents = store.documents
        self._space_id = space_id
        self._now = now
        self._on_progress = on_progress
        self._stop = stop
        self._told: Progress | None = None

    def run(self, paths: Iterable[Path]) -> None:
        files: dict[str, _File] = {}
        roots = []
        for path in paths:
            if is_folder := folders.is_folder(path):
                roots.append(_place(path))
            for file in self._files_in(path) if is_folder else [_File(path, path.name, chosen=True)]:
                files.setdefault(_place(file.path), file)
        for done, file in enumerate(files.values()):
            try:
                self._add(file, done, len(files))
            except UnreadableError as error:
                kept = self._documents.at(self._space_id, _place(file.path))
                self._skip(file.label, f"{error} The version added earlier is kept." if kept else str(error))
        self.report.notes += [
            f"{document.name} is no longer in its folder. Its text is kept until you remove it."
            for document in (self._documents.in_space(self._space_id) if roots else ())
            if any(map(Path(document.path).is_relative_to, roots)) and _is_gone(document)
        ]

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
        name, place = storable(file.path.name), _place(file.path)
        step = f"Reading {name}" + (f" ({done + 1:,} of {total:,})" if total > 1 else "")

        def advance(share: float) -> None:
            self._tell(Progress(step, int((done + share) * _STEPS_A_FILE), total * _STEPS_A_FILE))

        advance(0)
        data = reading.load(file.path)
        digest = hashlib.sha256(data).digest()
        old = self._documents.at(self._space_id, place)
        same = self._documents.with_digest(self._space_id, digest)
        if twin := next((one for one in same if not old or one.id == old.id), None):
            self._keep(twin, file)
            return
        contents = reading.read(data, file.path.suffix, lambda share: advance(share * _READING_SHARE))
        if not (passages := list(contents.passages())):
            raise UnreadableError("has no text in it.")
        document = self._documents.put(
            self._space_id,
            Version(name, place, digest, contents.pages, passages),
            self._now,
            lambda written: advance(_READING_SHARE + (1 - _READING_SHARE) * written / len(passages)),
        )
        self._list(document, self.report.refreshed if old else self.report.added)
        self.report.notes += [storable(f"{file.label}: {note}") for note in contents.notes]

    def _keep(self, twin: Document, file: _File) -> None:
        """These contents are here already. A file that was moved or renamed takes its document with it."""
        place = _place(file.path)
        if twin.path != place and _is_gone(twin):
            self._documents.found_again(twin.id, storable(file.path.name), place, self._now)
        else:
            if twin.path != place:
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
