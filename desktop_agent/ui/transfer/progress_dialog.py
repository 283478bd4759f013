"""A dialog around long work, with its progress and a way to stop it."""

import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Progress
from desktop_agent.transfer.progress import OnProgress
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import Item, Scrolling, arrange, column, holding, row
from desktop_agent.ui.widgets.progress_bar import ProgressBar

_WIDTH = 540
_MARGIN = 24
_MOST_HEIGHT = 380
T = TypeVar("T")


class ProgressDialog(QDialog):
    def __init__(
        self, parent: QWidget, bridge: Bridge, title: str, *body: Item, buttons: tuple[Button, ...] = ()
    ) -> None:
        super().__init__(parent.window())
        self.bridge = bridge
        self._stop: threading.Event | None = None
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.heading = Label(title, "title")
        self.problem = Label(look="problem")
        self.problem.hide()
        self.step = Label(look="muted")
        self.bar = ProgressBar()
        self._progress = holding(column(self.step, self.bar))
        self._progress.hide()
        self.leave = Button("Close", self.reject)
        parts = (self.heading, *body, self._progress, self.problem, 4, row(None, self.leave, *buttons))
        self.setLayout(column(*parts, margins=(_MARGIN, 22), spacing=12))
        self.setFixedWidth(theme.dialog_width(_WIDTH))

    def reject(self) -> None:
        """While work is under way this stops it, and the dialog stays to say how far it got."""
        if self._stop:
            self._stop.set()
            self.step.setText("Stopping…")
        else:
            super().reject()

    def start(
        self, step: str, work: Callable[[Assistant, OnProgress, threading.Event], T], then: Callable[[T], object]
    ) -> None:
        self._stop = stop = threading.Event()
        bridge = self.bridge

        def tell(progress: Progress) -> None:
            if bridge.closing.is_set():
                stop.set()
            bridge.post(partial(self._show, progress))

        def finish(result: T) -> None:
            self._rest()
            then(result)
            self.fit()

        self._show(Progress(step))
        self._progress.show()
        self.leave.rename("Stop")
        self.leave.setDefault(False)
        self.leave.setFocus()
        self.fit()
        bridge.call_apart(lambda assistant: work(assistant, tell, stop), finish, self.fail)

    def fail(self, error: DesktopAgentError) -> None:
        self._rest()
        self.problem.say(str(error))
        self.fit()

    def fit(self) -> None:
        """Now, and again once the layout has heard of what changed."""
        self._resize()
        QTimer.singleShot(0, self, self._resize)

    def _resize(self) -> None:
        self.ensurePolished()
        self.setFixedHeight(self.heightForWidth(self.width()))

    def _rest(self) -> None:
        self._stop = None
        self._progress.hide()
        self.leave.rename("Close")
        self.leave.setDefault(True)

    def _show(self, progress: Progress) -> None:
        if self._stop and not self._stop.is_set():
            self.step.setText(f"{progress.step}…")
            self.bar.show_part(progress.done, progress.total)


class Sheet(Scrolling):
    """As tall as its contents, up to a limit beyond which it scrolls."""

    def __init__(self, name: str) -> None:
        items = column(spacing=10)
        super().__init__(items)
        self._items = items
        self.setAccessibleName(name)
        self.hide()

    def fill(self, widgets: Sequence[QWidget]) -> None:
        arrange(self._items, widgets)
        self.content.ensurePolished()
        gap = self._items.spacing()
        height = sum(widget.heightForWidth(self.window().width() - 2 * _MARGIN) + gap for widget in widgets) - gap
        self.setFixedHeight(max(0, min(_MOST_HEIGHT, height)))
        self.setVisible(bool(widgets))
