"""Actions from any thread, run in order on the UI thread. A burst of them is spread out, so that keys get a turn."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal

_BURST_SECONDS = 0.008


class ActionQueue(QObject):
    _arrived = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._actions: deque[Callable[[], object]] = deque()
        self._soon = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._soon.timeout.connect(self._run)
        self._arrived.connect(self._wake, Qt.ConnectionType.QueuedConnection)

    def put(self, action: Callable[[], object]) -> None:
        self._actions.append(action)
        self._arrived.emit()

    def _wake(self) -> None:
        if not self._soon.isActive():
            self._soon.start(0)

    def _run(self) -> None:
        until = time.monotonic() + _BURST_SECONDS
        while self._actions and time.monotonic() < until:
            # Set first, because an action may raise, or wait in an event loop of its own.
            self._soon.start(1)
            self._actions.popleft()()
