"""News that only needs to be acknowledged."""

from PySide6.QtWidgets import QWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog


class MessageDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, title: str, *body: str | QWidget) -> None:
        super().__init__(parent, bridge, title, "OK", *(Label(one) if isinstance(one, str) else one for one in body))
        self.cancel.hide()

    def _save(self) -> None:
        self.accept()
