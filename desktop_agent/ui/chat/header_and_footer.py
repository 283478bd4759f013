"""The lines above and below a conversation."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.records import ContextUse
from desktop_agent.ui.chat.context_meter import Meter
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Label
from desktop_agent.ui.widgets.layouts import row

_USUAL_HINT = "Shift+Enter for a new line"


class PrivateStrip(QFrame):
    def __init__(self, end: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("private")
        words = Label("Nothing here is saved or learned. This chat is gone once you leave it.")
        layout = row(words, Button("End private chat", end, "compact"), margins=(20, 8, 12, 8), spacing=12)
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)
        self.hide()


class Footer(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.hint = ElidedLabel("small")
        self.hint.setText(_USUAL_HINT)
        self.meter = Meter()
        layout = row(self.hint, self.meter, margins=(18, 0))
        layout.setStretchFactor(self.hint, 1)
        self.setLayout(layout)
        self.setMinimumHeight(28)

    def show_state(self, use: ContextUse | None, *, loading: bool, unsaved: bool) -> None:
        self.meter.show_use(use)
        if unsaved:
            self.hint.setText("This draft could not be saved. Copy it before you quit.")
        elif loading:
            self.hint.setText("Loading the model. You can write in the meantime.")
        else:
            self.hint.setText(_USUAL_HINT)
