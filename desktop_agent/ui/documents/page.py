"""The documents of the open space: add, refresh and remove them, and see how far indexing has got."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change
from desktop_agent.store.tables.documents import Document
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.documents.adding import add_documents
from desktop_agent.ui.documents.listing import DocumentList
from desktop_agent.ui.documents.rereading import RereadingOffer
from desktop_agent.ui.documents.watched_folder import WatchedFolderCard
from desktop_agent.ui.drops import Drops
from desktop_agent.ui.forgetting.dialogs import ErasingDialog
from desktop_agent.ui.memory.page import MemoryViewPage
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import count, excerpt
from desktop_agent.ui.widgets.pickers import pick_folder
from desktop_agent.ui.widgets.progress_bar import ProgressBar

_PROGRESS_MILLISECONDS = 700


class DocumentsPage(MemoryViewPage):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._reading: ViewQuery[Sequence[Document]] = ViewQuery(bridge, self._show)
        # Indexing announces itself several times a second.
        self._soon = QTimer(self, interval=_PROGRESS_MILLISECONDS, singleShot=True)
        self._soon.timeout.connect(self.refresh)
        add_files = Button("Add files…", lambda: add_documents(self, bridge), "primary")
        add_folder = Button("Add a folder…", self._add_folder)
        self._reread = Button("Refresh", self._reread_chosen, "compact", "again")
        self._reread.setToolTip("Read the selected files again")
        self._remove = Button("Remove…", self._remove_chosen, "compact", "forget")
        self._summary = Label(look="muted")
        self.bar = ProgressBar("Getting documents ready")
        self.list = DocumentList()
        self.watched = WatchedFolderCard(bridge)
        advice = (
            "Add PDFs, Office files, mail, scans or photos, or drop them here.\n"
            "Then ask about them, and replies will show the file and page."
        )
        title = Label("No documents yet", "title", centred=True)
        self._empty = holding(column(None, title, Label(advice, "muted", centred=True), None, None))
        buttons = row(Label("Documents", "title", wrap=False), None, add_folder, add_files)
        status = row(self._summary, self._reread, self._remove)
        status.setStretchFactor(self._summary, 1)
        offer = RereadingOffer(bridge, once=False)
        page = column(
            buttons, offer, self.watched, status, self.bar, self.list, self._empty, margins=(20, 16), spacing=12
        )
        page.addStretch()
        for filler in (self.list, self._empty):
            page.setStretchFactor(filler, 1)
        self.setLayout(page)
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove.click)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.selectionModel().selectionChanged.connect(self._offer)
        bridge.changed.connect(self._note_progress)
        self.setFocusProxy(add_folder)
        Drops(self, bridge, lambda paths: add_documents(self, bridge, paths))
        self.clear()

    def refresh(self) -> None:
        self._reading.request(Assistant.documents)
        self.watched.refresh()

    def clear(self) -> None:
        self._show(())
        self.watched.clear()
        # Whether there are none is not known until they have been read.
        self._empty.hide()

    def _note_progress(self, change: Change) -> None:
        if change.topic == "backlog" and self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _show(self, documents: Sequence[Document]) -> None:
        self.list.show_documents(documents)
        total, to_index = sum(one.passages for one in documents), sum(one.to_index for one in documents)
        indexing = ". You can ask already; answers get better once all are ready." if to_index else ""
        self._summary.say(count(len(documents), "document") + indexing if documents else "")
        self.bar.show_part(total - to_index, total)
        self.bar.setVisible(bool(to_index))
        for part in (self.list, self._reread, self._remove):
            part.setVisible(bool(documents))
        self._empty.setVisible(not documents)
        self._offer()

    def _offer(self) -> None:
        self._remove.setEnabled(bool(chosen := self.list.chosen()))
        self._reread.setEnabled(any(document.known_path for document in chosen))

    def _add_folder(self) -> None:
        pick_folder(self, "Add a folder of documents", lambda folder: add_documents(self, self._bridge, [folder]))

    def _reread_chosen(self) -> None:
        add_documents(self, self._bridge, [one.path for one in self.list.chosen() if one.known_path])

    def _remove_chosen(self) -> None:
        RemoveDocumentDialog(self, self._bridge, self.list.chosen()).open()


class RemoveDocumentDialog(ErasingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, documents: Sequence[Document]) -> None:
        one = len(documents) == 1
        title = "Remove this document?" if one else f"Remove these {len(documents):,} documents?"
        names = Label(excerpt(", ".join(document.name for document in documents), 300), "strong")
        effect = Label(
            f"{'Its' if one else 'Their'} text will be erased from the assistant's memory."
            f" Your own {'file is' if one else 'files are'} not touched."
            " Earlier replies stay as they are.",
            "muted",
        )
        from_backups = QCheckBox("Also erase from the automatic backups")
        from_backups.setChecked(True)
        detail = Label("A backup that is damaged cannot be cleaned, and is deleted.", "small")
        super().__init__(parent, bridge, title, "Remove", names, effect, from_backups, detail)
        self.from_backups = from_backups
        self._documents = [document.id for document in documents]

    def write(self) -> Callable[[Assistant], object]:
        documents, from_backups = self._documents, self.from_backups.isChecked()
        return lambda assistant: assistant.remove_documents(documents, from_backups=from_backups)
