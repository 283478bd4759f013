"""The icon in the system's tray, and its menu."""

import sys
from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from desktop_agent.ui.widgets import icons
from desktop_agent.ui.widgets.phrases import TITLE

_BALLOON_MILLISECONDS = 60_000


class Tray(QSystemTrayIcon):
    def __init__(self, entries: Mapping[str, Callable[[], object]], parent: QObject) -> None:
        """A click on the icon does what the first entry does. The last is set apart."""
        super().__init__(icons.application(), parent)
        self.menu = QMenu()
        for words, act in entries.items():
            self.menu.addAction(words, act)
        self.menu.insertSeparator(self.menu.actions()[-1])
        self._on_click: Callable[[], object] = lambda: None
        self.setContextMenu(self.menu)
        self.setToolTip(TITLE)
        self.activated.connect(self._note_click)
        self.messageClicked.connect(lambda: self._on_click())
        self.destroyed.connect(self.menu.deleteLater)

    def is_there(self) -> bool:
        return self.isVisible() and self.isSystemTrayAvailable()

    def balloon(self, title: str, body: str, on_click: Callable[[], object]) -> bool:
        """On Windows and macOS this is a notification of the system's own. False if there can be none."""
        if possible := self.is_there() and self.supportsMessages():
            self._on_click = on_click
            self.showMessage(title, body, icons.application(), _BALLOON_MILLISECONDS)
        return possible

    def _note_click(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        # On macOS any click opens the menu.
        if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
            self.menu.actions()[0].trigger()
