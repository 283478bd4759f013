"""How far a download has got."""

from PySide6.QtWidgets import QProgressBar, QWidget

from desktop_agent.models import describe_size
from desktop_agent.records import Progress
from desktop_agent.ui.controls import Label
from desktop_agent.ui.layouts import column, row

_STEPS = 1000
"""A progress bar counts in 32 bits, which a model's bytes overflow."""


class DownloadProgress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._step = Label()
        self._amount = Label(look="muted", wrap=False)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        words = row(self._step, self._amount)
        words.setStretchFactor(self._step, 1)
        self.setLayout(column(words, self._bar, margins=(0, 4)))
        self.hide()

    def show_step(self, progress: Progress) -> None:
        self.show()
        self._step.setText(progress.step)
        self._amount.setText(
            f"{describe_size(progress.done)} of {describe_size(progress.total)}" if progress.total else ""
        )
        self._bar.setRange(0, _STEPS if progress.total else 0)
        self._bar.setValue(_STEPS * progress.done // (progress.total or 1))

    def halt(self, words: str) -> None:
        self._step.setText(words)
        self._bar.setRange(0, _STEPS)
