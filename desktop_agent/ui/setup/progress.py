"""How far a download has got."""

from PySide6.QtWidgets import QWidget

from desktop_agent.models.choice import describe_size
from desktop_agent.records import Progress
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.layouts import column, row
from desktop_agent.ui.widgets.progress_bar import ProgressBar


class DownloadProgress(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._step = Label()
        self._amount = Label(look="muted", wrap=False)
        self._bar = ProgressBar()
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
        self._bar.show_part(progress.done, progress.total)

    def halt(self, words: str) -> None:
        self._step.setText(words)
        self._bar.halt()
