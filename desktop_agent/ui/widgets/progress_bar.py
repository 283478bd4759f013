"""A bar that shows how far something has got."""

from PySide6.QtWidgets import QProgressBar

_STEPS = 1000
"""Qt's bar counts in 32 bits, which a file's bytes overflow."""


class ProgressBar(QProgressBar):
    def __init__(self, name: str = "Progress") -> None:
        super().__init__(textVisible=False, maximum=0)
        self.setAccessibleName(name)

    def show_part(self, done: int, total: int) -> None:
        """With no total it only shows that something is under way, as it does at first."""
        self.setMaximum(_STEPS if total else 0)
        self.setValue(_STEPS * done // (total or 1))

    def halt(self) -> None:
        self.setMaximum(_STEPS)
