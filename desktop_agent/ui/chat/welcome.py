"""What a conversation shows before its first message."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.ui.widgets.controls import Button, Emblem, Label
from desktop_agent.ui.widgets.layouts import centred, column, holding

_USUAL = (
    "What’s on your mind?",
    "Tell it what matters to you, and it will remember next time. Everything stays on this computer.",
)
_PRIVATE = (
    "Just between you two",
    "The assistant can use what it already remembers, but nothing said here is saved on this computer.",
)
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
        self._headline = Label(look="headline", centred=True)
        self._lead = Label(look="lead", centred=True)
        starters = [Button(name, partial(self.started.emit, words), "starter") for name, words in _STARTERS.items()]
        self._starters = holding(column(*starters))
        self.setLayout(centred(column(None, Emblem(60), 4, self._headline, self._lead, 14, self._starters, None), 400))
        self.set_private(False)

    def set_private(self, private: bool) -> None:
        headline, lead = _PRIVATE if private else _USUAL
        self._headline.setText(headline)
        self._lead.setText(lead)
        self._starters.setVisible(not private)
