"""The box in which a search is typed."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from desktop_agent.text import MOST_NAME


class SearchField(QLineEdit):
    down_pressed = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Search conversations", maxLength=MOST_NAME, clearButtonEnabled=True)
        self.setAccessibleName("Search conversations")

    def event(self, event: QEvent) -> bool:
        # While there is a search, Esc ends that and not the reply.
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.text():
            if event.type() == QEvent.Type.KeyPress:
                self.clear()
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self.down_pressed.emit()
        else:
            super().keyPressEvent(event)
