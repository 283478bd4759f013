"""The documents of the open space: add, refresh and remove them, and see how far indexing has got."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change
from desktop_agent.store.documents import Document
from desktop_agent.ui.bridge import Bridge, Reading
from desktop_agent.ui.controls import Button, Label
from desktop_agent.ui.documents.adding import add_documents
from desktop_agent.ui.documents.listing import DocumentList
from desktop_agent.ui.forgetting.dialogs import ErasingDialog
from desktop_agent.ui.layouts import centred, column, holding, row
from desktop_agent.ui.phrases import count, excerpt
from desktop_agent.ui.pickers import pick_folder

_PROGRESS_MILLISECONDS = 700
_WIDEST = 900


class DocumentsPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._reading: Reading[Sequence[Document]] = Reading(bridge, self._show)
        # Indexing announces itself several times a second.
        self._soon = QTimer(self, interval=_PROGRESS_MILLISECONDS, singleShot=True)
        self._soon.timeout.connect(self._read)
        add_files = Button("Add files…", lambda: add_documents(self, bridge), "primary")
        add_folder = Button("Add a folder…", self._add_folder)
        self._refresh = Button("Refresh", self._refresh_chosen, icon="again")
        self._refresh.setToolTip("Read the selected files again")
        self._remove = Button("Remove…", self._remove_chosen, icon="forget")
        self._summary = Label(look="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Indexing")
        self.list = DocumentList()
        advice = (
            "Add PDF, Word, Markdown or text files, or drop them on the chat window.\n"
            "Then ask about them, and replies will show the file and page."
        )
        title = Label("No documents yet", "title", centred=True)
        self._empty = holding(column(None, title, Label(advice, "muted", centred=True), None, None))
        buttons = row(add_files, add_folder, None, self._refresh, self._remove)
        page = column(buttons, self._summary, self.bar, self.list, self._empty, spacing=12)
        page.setStretchFactor(self._empty, 1)
        self.setLayout(centred(page, _WIDEST, margins=(20, 16)))
        delete = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove.click)
        delete.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.selectionModel().selectionChanged.connect(self._offer)
        bridge.changed.connect(self._notice)
        bridge.closed.connect(self._clear)
        self._clear()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _notice(self, change: Change) -> None:
        if change.topic in ("documents", "spaces"):
            self._read()
        elif change.topic == "backlog" and self.isVisible() and not self._soon.isActive():
            self._soon.start()

    def _read(self) -> None:
        self._reading.request(Assistant.documents)

    def _clear(self) -> None:
        self._show(())

    def _show(self, documents: Sequence[Document]) -> None:
        self.list.show_documents(documents)
        total, to_index = sum(one.passages for one in documents), sum(one.to_index for one in documents)
        indexing = ". You can ask already; answers get better once indexing is finished." if to_index else ""
        self._summary.say(count(len(documents), "document") + indexing if documents else "")
        self.bar.setRange(0, total)
        self.bar.setValue(total - to_index)
        self.bar.setVisible(bool(to_index))
        for part in (self.list, self._refresh, self._remove):
            part.setVisible(bool(documents))
        self._empty.setVisible(not documents)
        self._offer()

    def _offer(self) -> None:
        for button in (self._refresh, self._remove):
            button.setEnabled(self.list.selectionModel().hasSelection())

    def _add_folder(self) -> None:
        pick_folder(self, "Add a folder of documents", lambda folder: add_documents(self, self._bridge, [folder]))

    def _refresh_chosen(self) -> None:
        add_documents(self, self._bridge, [document.path for document in self.list.chosen()])

    def _remove_chosen(self) -> None:
        RemoveDialog(self, self._bridge, self.list.chosen()).open()


class RemoveDialog(ErasingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, documents: Sequence[Document]) -> None:
        one = len(documents) == 1
        title = "Remove this document?" if one else f"Remove these {len(documents):,} documents?"
        names = Label(excerpt(", ".join(document.name for document in documents), 300), "strong")
        effect = Label(
            f"{'Its' if one else 'Their'} text will be erased from the assistant's memory."
            f" Your own {'file is' if one else 'files are'} not touched."
            " Earlier replies and earlier backups stay as they are.",
            "muted",
        )
        super().__init__(parent, bridge, title, "Remove", names, effect)
        self._documents = [document.id for document in documents]

    def write(self) -> Callable[[Assistant], object]:
        documents = self._documents
        return lambda assistant: assistant.remove_documents(documents)
