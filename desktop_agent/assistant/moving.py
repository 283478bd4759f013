"""Importing and exporting. None of it needs a model."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.assistant.core import Core
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.paths import PathLike
from desktop_agent.records import Change, ImportReport
from desktop_agent.store.tables.imports import PastImport
from desktop_agent.text import checked, checked_id, checked_name, storable
from desktop_agent.transfer import file_kinds, importing, saving, undo
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.file_kinds import Kind
from desktop_agent.transfer.full_export import writing
from desktop_agent.transfer.import_run import Run
from desktop_agent.transfer.markdown import conversation_file, memory_file
from desktop_agent.transfer.progress import OnProgress, Watch


class Moving(Core):
    def import_file(
        self, path: PathLike, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> ImportReport:
        """Bring in an export, a transcript, a list of memories or a document, whichever it turns out to be."""
        file = paths.checked(path)
        with self._importing(file.name, Watch(on_progress, stop)) as run:
            return importing.from_path(run, file)

    def preview_import(
        self, path: PathLike, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> ImportReport:
        """What `import_file` would report. Nothing is changed. A document is not read, so it has no counts."""
        file = paths.checked(path)
        run = Run(self._store, self._space_id, self._clock(), storable(file.name), Watch(on_progress, stop), trial=True)
        return importing.from_path(run, file)

    def import_memories(self, text: str, origin: str = memory_lists.ORIGIN) -> ImportReport:
        """Suggest each line of a pasted list. `origin` names the program that it came from."""
        text = checked(text, "A list of memories", memory_lists.MOST_LIST)
        with self._importing("", Watch()) as run:
            return importing.from_list(run, text, checked_name(origin, "A program's name"))

    def is_document(self, path: PathLike) -> bool:
        """Whether `import_file` would add this file or folder as documents. False if it cannot be read."""
        try:
            return file_kinds.of(paths.checked(path)) is Kind.DOCUMENT
        except InvalidInputError:
            return False

    def imports(self) -> list[PastImport]:
        """Those that can be undone, latest first."""
        return self._store.imports.in_space(self._space_id)

    def undo_import(self, import_id: int) -> None:
        """Remove what an import added, taught and suggested, and put back what it replaced."""
        import_id = checked_id(import_id, "import")
        with self._store.transaction():
            if all(past.id != import_id for past in self.imports()):
                raise NotFoundError(f"There is no import {import_id} to undo in the space {self._space}.")
            undo.undo(self._store, self._space_id, import_id, self._clock())
        self._announce(Change("documents"))
        self._after_erasure()

    def export_conversation(self, conversation: int, path: PathLike) -> None:
        """As Markdown."""
        about = self._transcripts.conversation(self._space_id, checked_id(conversation, "conversation"))
        messages = self._transcripts.holding(about.id).messages.in_conversation(about.id)
        self._export(path, conversation_file.conversation(about, messages))

    def export_memory(self, path: PathLike) -> None:
        """This space's current memories, as a MEMORY.md."""
        self._export(path, memory_file.write(self._store, self._space_id, self._space, self._clock()))

    def export_everything(
        self, path: PathLike, on_progress: OnProgress | None = None, stop: threading.Event | None = None
    ) -> None:
        """Every space, as JSON that `import_file` reads back. Stopping raises `StoppedError`, and leaves no file."""
        with closing(writing.everything(self._store, self._clock(), Watch(on_progress, stop))) as pieces:
            self._export(path, pieces)

    def _export(self, path: PathLike, pieces: Iterable[str]) -> None:
        file = paths.checked(path)
        real, data = (Path(os.path.realpath(one)) for one in (file, self.data_dir))
        own = (
            paths.database(data),
            paths.backups(data),
            paths.forwarding(data),
            paths.layout(data),
            data / settings.FILE_NAME,
        )
        if str(real).casefold().startswith(tuple(str(one).casefold() for one in own)):
            raise InvalidInputError(f"{file} is a name that Desktop Agent's own data folder needs. Choose another.")
        saving.save(file, pieces)

    @contextmanager
    def _importing(self, name: str, watch: Watch) -> Iterator[Run]:
        try:
            yield Run(self._store, self._space_id, self._clock(), storable(name), watch)
        finally:
            self._announce(Change("conversations"), Change("messages"), Change("memories"), Change("backlog"))
            self._announce(Change("spaces"), Change("documents"))
