"""The user's documents."""

import os
import threading
from collections.abc import Callable, Iterable

from desktop_agent.assistant.forgetting import Forgetting
from desktop_agent.documents import adding
from desktop_agent.documents.adding import DocumentReport
from desktop_agent.errors import NotFoundError
from desktop_agent.paths import PathLike, checked
from desktop_agent.records import Change, Progress
from desktop_agent.store.history.erasure_ledger import ErasurePlan
from desktop_agent.store.tables.documents import Document
from desktop_agent.text import checked_id


class Documents(Forgetting):
    def documents(self) -> list[Document]:
        """The latest added first."""
        return self._store.documents.in_space(self._space_id)

    def add_documents(
        self,
        paths: PathLike | Iterable[PathLike],
        on_progress: Callable[[Progress], None] | None = None,
        stop: threading.Event | None = None,
    ) -> DocumentReport:
        """Add or refresh files and folders. No model is needed, and a file that cannot be read is only reported."""
        chosen = [checked(path) for path in ([paths] if isinstance(paths, (str, os.PathLike)) else paths)]
        try:
            return adding.add(self._store, self._space_id, chosen, self._clock(), on_progress, stop)
        finally:
            self._announce(Change("documents"), Change("messages"), Change("backlog"))

    def remove_document(self, document_id: int, from_backups: bool = False) -> None:
        """Erase a document's text from memory and, if asked, from the automatic backups. The file is not touched."""
        self.remove_documents([document_id], from_backups)

    def remove_documents(self, document_ids: Iterable[int], from_backups: bool = False) -> None:
        """All or none."""
        documents = self._store.documents
        with self._store.transaction():
            chosen = [self._document(document_id).id for document_id in document_ids]
            if from_backups and chosen:
                self._enter(ErasurePlan(documents=documents.fingerprints(chosen)))
            documents.remove(chosen)
        documents.sweep()
        self._after_erasure()

    def _document(self, document_id: int) -> Document:
        if not (document := self._store.documents.get(self._space_id, checked_id(document_id, "document"))):
            raise NotFoundError(f"There is no document {document_id} in the space {self._space}.")
        return document
