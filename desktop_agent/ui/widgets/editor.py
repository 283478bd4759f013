"""A box for typing several lines, which Enter submits."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QGuiApplication, QInputMethodEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit


class Editor(QPlainTextEdit):
    """Enter submits and Shift+Enter breaks the line, except while an input method is composing."""

    submitted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self._composing = False
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)

    def written(self) -> str:
        # `toPlainText` would turn no-break spaces into ordinary ones.
        return self.document().toRawText().replace("\u2029", "\n")

    def rewrite(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def finish_composing(self) -> None:
        """Take in what an input method is holding, which is on the screen but not yet in the text."""
        if self._composing:
            QGuiApplication.inputMethod().commit()
            self._composing = False

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Files are for the window."""
        if any(address.isLocalFile() for address in event.mimeData().urls()):
            event.ignore()
        else:
            super().dragEnterEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        elif not self._composing:
            self.submitted.emit()
