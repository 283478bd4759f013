"""Lay a window out in another way while it is narrow."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_agent.ui.widgets import theme

_LEAST_WIDTH = 520


class Narrowing(QObject):
    def __init__(self, window: QWidget, below: int, lay_out: Callable[[bool], None]) -> None:
        """`lay_out` is told whether the window is narrow, at once and whenever that changes."""
        super().__init__(window)
        self._below = below
        self._lay_out = lay_out
        self._narrow = False
        # Or the wide layout would keep the window from ever getting narrow.
        window.setMinimumWidth(_LEAST_WIDTH)
        window.installEventFilter(self)
        lay_out(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QResizeEvent) and self._narrow != (event.size().width() < self._below * theme.growth()):
            self._narrow = not self._narrow
            self._lay_out(self._narrow)
        return False
