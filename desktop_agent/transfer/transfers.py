"""Bring in documents and imports, list them, and write exports. None of it needs a model."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.changes import ALL_CONTENT, Changes
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.documents import adding
from desktop_agent.documents.adding import DocumentReport, Pasted
from desktop_agent.errors import InvalidInputError
from desktop_agent.paths import PathLike
from desktop_agent.paths import checked as checked_path
from desktop_agent.records import Change, ImportReport
from desktop_agent.store import Store
from desktop_agent.store.tables.documents import Document
from desktop_agent.store.tables.imports import PastImport
from desktop_agent.store.tables.spaces import Space
from desktop_agent.store.transfer.identities import Identities
from desktop_agent.text import checked, checked_name, storable
from desktop_agent.transfer import file_kinds, importing, replacing, saving
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.file_kinds import Kind
from desktop_agent.transfer.full_export import writing
from desktop_agent.transfer.import_run import Run
from desktop_agent.transfer.markdown import conversation_file, memory_file
from desktop_agent.transfer.progress import OnProgress, Watch


@dataclass
class Transfers:
    _store: Store
    _transcripts: Transcripts
    _data_dir: Path
    _clock: Callable[[], datetime]
    _changes: Changes

    def import_file(
        self, space: Space, path: PathLike, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> ImportReport:
        """Bring in an export, a transcript, a list of memories or a document, whichever it turns out to be."""
        file = checked_path(path)
        with self._importing(space, file.name, Watch(on_progress, stop)) as run:
            return importing.from_path(run, file)

    def preview_import(
        self, space: Space, path: PathLike, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> ImportReport:
        """What `import_file` would report. Nothing is changed. A document is not read, so it has no counts."""
        file = checked_path(path)
        run = Run(self._store, space.id, self._clock(), storable(file.name), Watch(on_progress, stop), trial=True)
        return importing.from_path(run, file)

    def import_memories(self, space: Space, text: str, origin: str = memory_lists.ORIGIN) -> ImportReport:
        """Suggest each line of a pasted list. `origin` names the program that it came from."""
        text = checked(text, "A list of memories", memory_lists.MOST_LIST)
        with self._importing(space, "", Watch()) as run:
            return importing.from_list(run, text, checked_name(origin, "A program's name"))

    def documents(self, space: Space) -> list[Document]:
        """The latest added first."""
        return self._store.documents.in_space(space.id)

    def add_documents(
        self,
        space: Space,
        paths: PathLike | Iterable[PathLike | Pasted],
        on_progress: OnProgress | None = None,
        stop: threading.Event | None = None,
    ) -> DocumentReport:
        """Add or refresh files and folders. No model is needed, and a file that cannot be read is only reported."""
        given = [paths] if isinstance(paths, (str, os.PathLike)) else paths
        chosen = [one if isinstance(one, Pasted) else checked_path(one) for one in given]
        with self._changing_documents():
            return adding.add(self._store, space.id, chosen, self._clock(), on_progress, stop)

    def outdated_documents(self, space: Space) -> list[Document]:
        """Those that an older version read, and whose files are still there."""
        return adding.outdated(self._store, space.id)

    def read_documents_again(
        self, space: Space, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> DocumentReport:
        """Read the outdated documents again. One whose file has changed, or cannot be read, keeps its text."""
        with self._changing_documents():
            return adding.read_again(self._store, space.id, self._clock(), on_progress, stop)

    @contextmanager
    def _changing_documents(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._changes.announce(Change("documents"), Change("messages"), Change("backlog"))

    def is_document(self, path: PathLike) -> bool:
        """Whether `import_file` would add this file or folder as documents. False if it cannot be read."""
        try:
            return file_kinds.of(checked_path(path)) is Kind.DOCUMENT
        except InvalidInputError:
            return False

    def imports(self, space: Space) -> list[PastImport]:
        """Those that can be undone, latest first."""
        return self._store.imports.in_space(space.id)

    def export_conversation(self, space: Space, conversation: int, path: PathLike, *, replace: bool = False) -> None:
        """As Markdown."""
        about = self._transcripts.conversation(space.id, conversation)
        messages = self._transcripts.holding(about.id).messages.in_conversation(about.id)
        self._export(space, path, conversation_file.conversation(about, messages), replace)

    def export_memory(self, space: Space, path: PathLike, *, replace: bool = False) -> None:
        """This space's current memories, as a MEMORY.md, with secrets hidden."""
        self._export(space, path, memory_file.write(self._store, space.id, space.name, self._clock()), replace)

    def export_calendar(self, space: Space, path: PathLike, *, replace: bool = False) -> None:
        """This space's reminders and plans, as an iCalendar file."""
        from desktop_agent.transfer import calendar_file

        self._export(space, path, calendar_file.write(self._store, space.id, self._clock()), replace)

    def export_everything(
        self,
        space: Space,
        path: PathLike,
        on_progress: OnProgress | None = None,
        stop: threading.Event | None = None,
        *,
        replace: bool = False,
    ) -> None:
        """Every space, as JSON that `import_file` reads back. Stopping raises `StoppedError`, and leaves no file."""
        with closing(writing.everything(self._store, self._clock(), Watch(on_progress, stop))) as pieces:
            self._export(space, path, pieces, replace)

    def _export(self, space: Space, path: PathLike, pieces: Iterable[str], replace: bool) -> None:
        file = checked_path(path)
        real, data = (Path(os.path.realpath(one)) for one in (file, self._data_dir))
        own = (
            paths.database(data),
            paths.backups(data),
            paths.forwarding(data),
            paths.layout(data),
            data / settings.FILE_NAME,
        )
        if str(real).casefold().startswith(tuple(str(one).casefold() for one in own)):
            raise InvalidInputError(f"{file} is a name that Desktop Agent's own data folder needs. Choose another.")
        if not replace:
            replacing.check(file, Run(self._store, space.id, self._clock(), "", Watch(), trial=True))
        saving.save(file, pieces, Identities(self._store.db).memory())

    @contextmanager
    def _importing(self, space: Space, name: str, watch: Watch) -> Iterator[Run]:
        try:
            yield Run(self._store, space.id, self._clock(), storable(name), watch)
        finally:
            self._changes.announce(*ALL_CONTENT, Change("spaces"))
