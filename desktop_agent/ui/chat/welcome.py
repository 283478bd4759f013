"""What a conversation shows before its first message."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.ui.controls import Button, Emblem, Label
from desktop_agent.ui.layouts import centred, column

_STARTERS = {
    "Introduce yourself": "My name is ",
    "Ask what it knows about you": "What do you know about me?",
    "Get help with a piece of writing": "Help me write ",
}


class Welcome(QWidget):
    started = Signal(str)
    """Words to begin a message with."""

    def __init__(self) -> None:
        super().__init__()
        lead = "Tell it what matters to you, and it will remember next time. Everything stays on this computer."
        starters = [Button(name, partial(self.started.emit, words), "starter") for name, words in _STARTERS.items()]
        page = column(
            None,
            Emblem(60),
            4,
            Label("What’s on your mind?", "headline", centred=True),
            Label(lead, "lead", centred=True),
            14,
            *starters,
            None,
        )
        self.setLayout(centred(page, 400))
