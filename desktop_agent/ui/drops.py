"""Files and folders dropped on a window: each is either documents or something to import."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.transfer.importing import import_files
from desktop_agent.ui.widgets.pickers import files_in


class Drops(QObject):
    def __init__(self, area: QWidget, bridge: Bridge, take_documents: Callable[[list[Path]], object]) -> None:
        super().__init__(area)
        self._area = area
        self._bridge = bridge
        self._take_documents = take_documents
        area.setAcceptDrops(True)
        area.installEventFilter(self)
        # A search box would take a dropped file for its address.
        for field in area.findChildren(QLineEdit):
            field.setAcceptDrops(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not self._bridge.is_open:
            return False
        if not (dropped := files_in(event.mimeData())):
            return False
        # If a move were accepted, the file manager would delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            # Telling them apart reads the files, which may be on a slow disk.
            self._bridge.call_apart(
                lambda assistant: list(filter(assistant.is_document, dropped)),
                lambda documents: self._hand_over(dropped, documents),
                self._bridge.failed.emit,
            )
        return True

    def _hand_over(self, dropped: list[Path], documents: list[Path]) -> None:
        if documents:
            self._take_documents(documents)
        if others := [path for path in dropped if path not in documents]:
            import_files(self._area.window(), self._bridge, others)
