"""The whole window, when the memory file cannot be opened."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.controls import Button, Emblem, Label
from desktop_agent.ui.layouts import centred, column, row


class Refusal(QWidget):
    def __init__(self, try_again: Callable[[], object]) -> None:
        super().__init__()
        self.reason = Label(look="lead", centred=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        heading = Label("Your memories could not be opened", "headline", centred=True)
        buttons = row(
            None, Button("Quit", lambda: self.window().close()), Button("Try again", try_again, "primary"), None
        )
        self.setLayout(centred(column(None, Emblem(60), heading, self.reason, 8, buttons, None, spacing=14), 580))

    def explain(self, error: DesktopAgentError) -> None:
        self.reason.setText(str(error))
