"""A drop-down list of named values."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QListView


class DropDown(QComboBox):
    picked = Signal(object)
    """The value that the user chose."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        super().__init__()
        self._options: Mapping[str, Any] = {}
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        # The usual view ignores the style sheet.
        self.setView(QListView())
        self.setMaxVisibleItems(16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(72)
        self.offer(options)
        self.activated.connect(self._pick)

    def offer(self, options: Mapping[str, Any]) -> None:
        """Keep the same one chosen, if it is still offered."""
        earlier, self._options, chosen = list(self._options), options, self.currentText()
        if list(options) != earlier:
            self.blockSignals(True)
            self.clear()
            self.addItems(list(options))
            self.setCurrentText(chosen)
            self.blockSignals(False)

    def value(self) -> Any:
        return self._options[self.currentText()]

    def choose(self, value: Any, words: str = "") -> None:
        """`words` are for a value that is not on offer, such as one written into the settings by hand."""
        if value not in self._options.values():
            self.offer({**self._options, words: value})
        self.setCurrentIndex(list(self._options.values()).index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page must not change a choice."""
        event.ignore()

    def _pick(self) -> None:
        self.picked.emit(self.value())
