"""Under the confirmation of a reminder or a list: the buttons that take it back or change it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_agent.ui.chat.state.rows import Arranged, Request
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import arrange, row


class ArrangedView(QWidget):
    def __init__(self, ask: Callable[[Request], object]) -> None:
        super().__init__()
        self._ask = ask
        self._arranged: Arranged | None = None
        self._parts = row(spacing=6)
        self.setLayout(row(self._parts, None))
        self.hide()

    def show_arranged(self, arranged: Arranged | None) -> None:
        if arranged == self._arranged:
            return
        self._arranged = arranged
        parts: list[QWidget] = []
        if arranged and arranged.undone:
            parts.append(Label("You undid this.", "quote", wrap=False))
        elif arranged:
            parts.append(Button("Undo", partial(self._ask, "undo"), "compact"))
            if arranged.reminder:
                parts.append(Button("Change…", partial(self._ask, "change"), "compact"))
        arrange(self._parts, parts)
        self.setVisible(bool(parts))
