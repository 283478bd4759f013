"""A drop-down list of named values."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtWidgets import QComboBox, QListView


class Choice(QComboBox):
    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        super().__init__()
        self._options: Mapping[str, Any] = {}
        self.setAccessibleName(name)
        self.setView(QListView())
        self.setMaxVisibleItems(16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setMinimumWidth(72)
        self.offer(options)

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

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(list(self._options.values()).index(value))
