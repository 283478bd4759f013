"""The one open window. Each person gets a new one, so nothing that was on screen can pass to the next."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.folders import people
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.folders import single_instance
from desktop_agent.ui.folders.data_folder import Home
from desktop_agent.ui.window import Window


class WindowHost(QObject):
    def __init__(
        self, open_folder: Callable[[Path], Assistant], named: Path | None = None, idle_seconds: float | None = None
    ) -> None:
        """`named` is a data folder for this run alone."""
        super().__init__()
        self._open_folder = open_folder
        self._named = paths.named_data_dir(named)
        self._idle_seconds = idle_seconds
        self.window: Window | None = None

    def start(self, space: str | None = None) -> bool:
        """False if the folder has a window already, which is brought to the front instead."""
        return self._show(self._named or people.last_folder(), space)

    def close(self) -> None:
        window, self.window = self.window, None
        if window:
            _put_away(window)

    def _show(self, folder: Path, space: str | None = None) -> bool:
        may_create = folder == (self._named or paths.default_data_dir())
        home = Home(folder, self._open_folder, may_create=may_create, space=space)
        if not home.claim.take(paths.after_moves(folder)):
            single_instance.knock(paths.after_moves(folder))
            return False
        bridge = Bridge(home.open, self._idle_seconds, lambda: home.folder)
        earlier, self.window = self.window, Window(bridge, home)
        bridge.open()
        self.window.person_wanted.connect(self._show, Qt.ConnectionType.QueuedConnection)
        # The program ends with its last window, so the new one is shown before the old one goes.
        self.window.show()
        if earlier:
            _put_away(earlier)
        return True


def _put_away(window: Window) -> None:
    window.close()
    window.bridge.close()
    window.home.claim.release()
    window.deleteLater()
