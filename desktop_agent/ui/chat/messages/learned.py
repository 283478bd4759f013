"""What a message taught, each thing with the button that takes it back, and the question if learning was unsure."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_agent.store.history.learned import Doubt, Learned
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import arrange, column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt


def _words(text: str, look: str) -> Label:
    label = Label(text, look)
    label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return label


class LearnedView(QWidget):
    def __init__(self, undo: Callable[[int], object], settle: Callable[[int, int | None], object]) -> None:
        """`settle` is given a question, and the memory to keep or None for both."""
        super().__init__()
        self._undo = undo
        self._settle = settle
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
        replaced = f"\nIn place of: {excerpt(learned.replaced, 160)}" if learned.replaced else ""
        text = _words(f"{lead}: {excerpt(learned.text, 160)}{replaced}", "small")
        undo = Button("Undo", partial(self._undo, learned.memory), "link")
        undo.setAccessibleDescription(text.text())
        layout = row(text, undo, spacing=2)
        layout.setStretchFactor(text, 1)
        questions = (self._question(learned, doubt) for doubt in learned.doubts)
        return holding(column(layout, *questions, margins=(40, 0, 0, 0), spacing=0))

    def _question(self, learned: Learned, doubt: Doubt) -> QWidget:
        text = _words(f"I also have: {excerpt(doubt.text, 160)} Which is true?", "caution")
        answers = {"The new one": learned.memory, "The old one": doubt.memory, "Both": None}
        buttons = [Button(name, partial(self._settle, doubt.question, keep), "link") for name, keep in answers.items()]
        for button in buttons:
            button.setAccessibleDescription(f"{excerpt(learned.text, 160)} {text.text()}")
        return holding(column(text, row(None, *buttons, spacing=2), margins=(0, 2), spacing=0))
