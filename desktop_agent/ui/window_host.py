"""The one open window. Each person gets a new one, so nothing that was on screen can pass to the next.

The program outlives its window while there is a tray to come back from, or a reminder to ring.
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from desktop_agent import paths, settings
from desktop_agent.assistant import Assistant
from desktop_agent.folders import keychain, people
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.folders import single_instance
from desktop_agent.ui.folders.data_folder import Home
from desktop_agent.ui.quick_ask import QuickAsk
from desktop_agent.ui.ringing.ringer import Ringer
from desktop_agent.ui.tray import Tray
from desktop_agent.ui.widgets.phrases import TITLE
from desktop_agent.ui.window import Window

_STILL_RUNNING = f"{TITLE} is still running"
_QUITTING_MILLISECONDS = 300


class WindowHost(QObject):
    finished = Signal()
    """The window has been closed, and there is no reason to stay."""

    def __init__(
        self, open_folder: Callable[[Path], Assistant], named: Path | None = None, idle_seconds: float | None = None
    ) -> None:
        """`named` is a data folder for this run alone."""
        super().__init__()
        self._open_folder = open_folder
        self._named = paths.named_data_dir(named)
        self._idle_seconds = idle_seconds
        self.window: Window | None = None
        self.ringer: Ringer | None = None
        self.quick_ask: QuickAsk | None = None
        self._has_said_it_stays = False
        entries = {
            f"Open {TITLE}": self._with_window(Window.come_forward),
            "Quick ask": self._ask_quickly,
            "Today": self._with_window(Window.show_today),
            "Lock now": self._with_window(Window.lock_now),
            "Quit": self._with_window(Window.quit),
        }
        self.tray = Tray(entries, self)
        # Quitting closes the window too, and ends the program before this fires.
        self._after_closing = QTimer(self, interval=_QUITTING_MILLISECONDS, singleShot=True)
        self._after_closing.timeout.connect(self._with_window(self._stay_or_finish))

    def start(self, space: str | None = None, *, hidden: bool = False) -> bool:
        """False if the folder has a window already, which is brought to the front instead, unless `hidden`."""
        return self._show(self._named or people.last_folder(), space, hidden=hidden)

    def note_activation(self, state: Qt.ApplicationState) -> None:
        """On macOS, a click on the Dock's icon says only that the program is active."""
        unseen = not any(window.isVisible() for window in QApplication.topLevelWidgets())
        if sys.platform == "darwin" and state == Qt.ApplicationState.ApplicationActive and unseen and self.window:
            self.window.come_forward()

    def close(self) -> None:
        window, self.window = self.window, None
        self.tray.hide()
        self._drop_quick_ask()
        if window:
            _put_away(window)

    def _show(self, folder: Path, space: str | None = None, *, hidden: bool = False, locking: bool = False) -> bool:
        may_create = folder == (self._named or paths.default_data_dir())
        home = Home(folder, self._open_folder, may_create=may_create, space=space, from_keychain=not locking)
        if not home.claim.take(paths.after_moves(folder)):
            if not hidden:
                single_instance.knock(paths.after_moves(folder))
            return False
        bridge = Bridge(home.open, self._idle_seconds, lambda: home.folder, home.ring)
        earlier, self.window = self.window, Window(bridge, home, self._named)
        self._drop_quick_ask()
        self.ringer = Ringer(bridge, self.tray.balloon, self.window)
        self.ringer.today_wanted.connect(self.window.show_today)
        bridge.open()
        if locking:
            # It would be no lock if the next start found the key.
            bridge.call_without(partial(keychain.withdraw, folder))
        self.window.person_wanted.connect(self._show, Qt.ConnectionType.QueuedConnection)
        self.window.lock_wanted.connect(self._lock, Qt.ConnectionType.QueuedConnection)
        self.window.quick_ask_wanted.connect(self._ask_quickly)
        self.window.closed.connect(self._after_closing.start)
        bridge.in_tray = hidden
        if not hidden:
            self.window.show()
        if earlier:
            _put_away(earlier)
        return True

    def _lock(self) -> None:
        """The keys go with the old window, and so does all that it was showing."""
        if window := self.window:
            self.window, hidden = None, window.isHidden()
            self._drop_quick_ask()
            _put_away(window)
            self._after_closing.stop()
            if not self._show(window.home.folder, hidden=hidden, locking=True):
                self.finished.emit()

    def _with_window(self, act: Callable[[Window], object]) -> Callable[[], object]:
        return lambda: self.window and act(self.window)

    def _ask_quickly(self) -> None:
        if not (window := self.window):
            return
        if not window.shows_chat:
            window.come_forward()
            return
        if not self.quick_ask:
            self.quick_ask = QuickAsk(window.bridge, window.chat.turns)
            self.quick_ask.conversation_wanted.connect(window.show_conversation)
        self.quick_ask.present()

    def _drop_quick_ask(self) -> None:
        box, self.quick_ask = self.quick_ask, None
        if box:
            box.hide()
            box.deleteLater()

    def _stay_or_finish(self, window: Window) -> None:
        def decide(wanted: bool) -> None:
            in_tray = self.tray.is_there()
            if window.isVisible():
                return
            if not (wanted and self.ringer and (in_tray or self.ringer.is_waiting)):
                self.finished.emit()
            elif not self._has_said_it_stays:
                self._has_said_it_stays = True
                way = "use its icon in the tray" if in_tray else "open it and choose File > Quit"
                self.ringer.tell(_STILL_RUNNING, f"It stays so that reminders can ring. To stop it, {way}.")

        if window.bridge.is_open or (self.ringer and self.ringer.is_locked):
            folder = window.bridge.data_dir
            window.bridge.call_without(lambda: settings.load(folder).keep_running, decide, lambda _: decide(False))
        else:
            decide(False)


def _put_away(window: Window) -> None:
    window.close()
    window.bridge.close()
    window.home.claim.release()
    window.deleteLater()
