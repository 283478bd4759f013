"""What a message taught, each thing with the button that takes it back."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_agent.store.history.learned import Learned
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import arrange, column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt


class LearnedView(QWidget):
    def __init__(self, undo: Callable[[int], object]) -> None:
        super().__init__()
        self._undo = undo
        self._learned: Sequence[Learned] = ()
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.hide()

    def show_learned(self, learned: Sequence[Learned]) -> None:
        if learned != self._learned:
            self._learned = learned
            arrange(self._column, [self._line(one) for one in learned])
            self.setVisible(bool(learned))

    def _line(self, learned: Learned) -> QWidget:
        lead = "Remembered for now" if learned.kind == "note" else "Remembered"
        replaced = f"\nIn place of: {excerpt(learned.replaced, 80)}" if learned.replaced else ""
        text = Label(f"{lead}: {excerpt(learned.text, 160)}{replaced}", "small")
        text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        undo = Button("Undo", partial(self._undo, learned.memory), "link")
        undo.setAccessibleDescription(text.text())
        layout = row(text, undo, margins=(40, 0, 0, 0), spacing=2)
        layout.setStretchFactor(text, 1)
        return holding(layout)
