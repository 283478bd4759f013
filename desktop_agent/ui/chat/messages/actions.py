"""What the assistant did with its memory for a reply, and what it is waiting for leave to forget."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.records import Action, Memory
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import arrange, column, row
from desktop_agent.ui.widgets.phrases import excerpt

_ONCE_GONE = {
    "remember": "That is no longer remembered.",
    "write_note": "That is no longer remembered.",
    "forget": "Forgotten. Nothing is left to confirm.",
}


def _described(action: Action) -> str:
    """While an action's memories exist, they are shown under the message or offered for forgetting."""
    return "" if action.memories else _ONCE_GONE.get(action.tool, "")


class ActionsView(QWidget):
    def __init__(self, forget: Callable[[int], object]) -> None:
        super().__init__()
        self._forget = forget
        self._actions: Sequence[Action] = ()
        self._column = column(spacing=6)
        self.setLayout(self._column)
        self.hide()

    def show_actions(self, actions: Sequence[Action]) -> None:
        if actions == self._actions:
            return
        self._actions = actions
        lines = [Label(line, "quote") for line in dict.fromkeys(map(_described, actions)) if line]
        offered = {memory.id: memory for action in actions if action.tool == "forget" for memory in action.memories}
        arrange(self._column, [*lines, *map(self._offer, offered.values())])
        self.setVisible(bool(lines or offered))

    def _offer(self, memory: Memory) -> QFrame:
        text = Label(excerpt(memory.text, 280))
        button = Button("Forget…", partial(self._forget, memory.id))
        button.setAccessibleDescription(text.text())
        layout = row(text, button, margins=(12, 8, 8, 8))
        layout.setStretchFactor(text, 1)
        offer = QFrame()
        offer.setObjectName("card")
        offer.setLayout(layout)
        return offer
