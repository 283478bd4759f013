"""What the assistant did with its memory for a reply, and what it is waiting for leave to forget."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.records import Action, Memory
from desktop_agent.ui.controls import Button, Label
from desktop_agent.ui.layouts import arrange, column, row
from desktop_agent.ui.phrases import count, excerpt


def _described(action: Action) -> str:
    """Forgetting blanks a query and takes memories out of an action, so each line must read well without them."""
    texts = ", ".join(f"“{excerpt(memory.text, 90)}”" for memory in action.memories)
    query = f" “{excerpt(action.query, 60)}”" if action.query else ""
    match action.tool:
        case "recall":
            # A search also finds passages of conversations, which are not counted, so it never says "found none".
            return f"Searched memory{query and ' for' + query}" + (f", found {len(action.memories)}" if texts else "")
        case "remember" | "write_note":
            # While it is remembered, that is said under the message.
            return "" if texts else "That is no longer remembered."
        case "list_facts":
            return f"Listed {count(len(action.memories), 'memory', 'memories')}"
        case "read_note":
            return f"Read a note {texts}" if texts else f"Looked for a note{query and ' about' + query}"
        case _:
            return "" if texts else "Forgotten. Nothing is left to confirm."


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
