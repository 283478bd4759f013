"""What every view of memories does: read while it shows, and hold nothing outdated while it does not."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge, OnError

T = TypeVar("T")


class MemoryViewPage(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        bridge.changed.connect(self._note_change)
        bridge.left.connect(self._start_afresh)

    def refresh(self) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        """Drop what has been read."""
        raise NotImplementedError

    def leave(self) -> None:
        """Drop what was typed and chosen too, since it belongs to a space that is no longer open."""
        self.clear()

    def note_hidden_change(self) -> None:
        # What has been forgotten must not flash up when the page is next shown.
        self.clear()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _note_change(self, change: Change) -> None:
        if change.topic in ("memories", "documents", "spaces"):
            if self.isVisible():
                self.refresh()
            else:
                self.note_hidden_change()

    def _start_afresh(self) -> None:
        self.leave()
        if self.isVisible():
            self.refresh()


class LongViewQuery(Generic[T]):
    """A `ViewQuery` that may take seconds, and so must not hold up the window's other calls."""

    def __init__(self, bridge: Bridge, show: Callable[[T], object], fail: OnError | None = None) -> None:
        self._bridge = bridge
        self._show = show
        self._fail = fail or bridge.failed.emit
        self._next: Callable[[Assistant], T] | None = None
        self._running = self._wanted = False

    def request(self, read: Callable[[Assistant], T]) -> None:
        self._next = read
        self._start()

    def cancel(self) -> None:
        self._next, self._wanted = None, False

    def _start(self) -> None:
        if (read := self._next) and not self._running and self._bridge.is_open:
            self._next = None
            self._running = self._wanted = True
            self._bridge.call_apart(read, partial(self._finish, self._show), partial(self._finish, self._fail))

    def _finish(self, tell: Callable[..., object], outcome: T | DesktopAgentError) -> None:
        self._running = False
        if self._wanted:
            tell(outcome)
        self._start()
