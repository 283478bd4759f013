"""The model in use, and the way to the settings."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Button, NameButton
from desktop_agent.ui.widgets.layouts import row


def model_name(assistant: Assistant) -> str:
    path = assistant.models.chat_path()
    return assistant.models.name_of(path) if path else "Choose a model"


class SidebarFooter(QWidget):
    model_wanted = Signal()
    settings_wanted = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._model = NameButton("Model", self.model_wanted.emit, "row", "model")
        layout = row(self._model, Button("Settings", self.settings_wanted.emit, "icon", "settings"), spacing=2)
        layout.setStretchFactor(self._model, 1)
        self.setLayout(layout)
        bridge.resumed.connect(self._read_model)

    def _read_model(self) -> None:
        self._bridge.call(model_name, self._model.show_name)
