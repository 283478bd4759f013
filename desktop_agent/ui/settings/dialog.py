"""The Settings dialog: a list of pages, and the page chosen. It lasts as long as the window, as its work may."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QFrame, QListWidget, QStackedWidget, QWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.settings.advanced import AdvancedPage
from desktop_agent.ui.settings.appearance import AppearancePage
from desktop_agent.ui.settings.assistant import AssistantPage
from desktop_agent.ui.settings.backups import BackupsPage
from desktop_agent.ui.settings.data import DataPage
from desktop_agent.ui.settings.lock import LockPage
from desktop_agent.ui.settings.memory import MemoryPage
from desktop_agent.ui.settings.page import SettingsPage
from desktop_agent.ui.settings.reminders import RemindersPage
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.narrow import Narrowing


class SettingsDialog(QDialog):
    model_wanted = Signal()
    lock_wanted = Signal()

    def __init__(self, window: QWidget, bridge: Bridge, named: Path | None) -> None:
        """`named` is a data folder that was given for this run."""
        super().__init__(window)
        self.setWindowTitle("Settings")
        self.assistant = AssistantPage(bridge, self._choose_model)
        self.memory = MemoryPage(bridge)
        self.appearance = AppearancePage(bridge)
        self.data = DataPage(bridge)
        self.advanced = AdvancedPage(bridge)
        self.pages: dict[str, QWidget] = {
            "Assistant": self.assistant,
            "Memory": self.memory,
            "Reminders": RemindersPage(bridge, named),
            "Appearance": self.appearance,
            "Your data": self.data,
            "Lock": LockPage(bridge, self._lock_now),
            "Backups": BackupsPage(bridge),
            "Advanced": self.advanced,
        }
        self._bridge = bridge
        self._list = QListWidget()
        self._list.setObjectName("settings-pages")
        self._list.setAccessibleName("Pages of settings")
        self._list.addItems(list(self.pages))
        self._stack = QStackedWidget()
        self._side = side = QFrame()
        side.setObjectName("settings-side")
        side.setLayout(column(row(Label("Settings", "title"), margins=(9, 8)), self._list, margins=(10, 12)))
        side.setFixedWidth(190)
        self._drop_down = DropDown("Pages of settings", {name: place for place, name in enumerate(self.pages)})
        self._top = holding(row(Label("Settings", "title", wrap=False), None, self._drop_down, margins=(26, 14, 26, 0)))
        body = column(self._top, self._stack)
        self.setLayout(row(side, body, spacing=0))
        # Only now, because a page is restyled whenever what it lies in gets a new parent.
        for name, page in self.pages.items():
            page.setAccessibleName(name)
            self._stack.addWidget(page)
        body.addLayout(row(None, Button("Close", self.reject), margins=(26, 0, 26, 16)))
        Narrowing(self, 720, self._fit_width)
        self._drop_down.picked.connect(self._list.setCurrentRow)
        self._list.currentRowChanged.connect(self._drop_down.setCurrentIndex)
        self._list.currentRowChanged.connect(self._stack.setCurrentIndex)
        self._list.setCurrentRow(0)
        bridge.refused.connect(self.hide)
        self.resize(
            theme.dialog_width(800), min(round(580 * theme.growth()), self.screen().availableSize().height() - 60)
        )

    def present(self, page: str | None = None) -> None:
        if page:
            self._list.setCurrentRow(list(self.pages).index(page))
        for each in self.findChildren(SettingsPage):
            each.problem.hide()
            each.read()
        self.open()
        (self._list if self._side.isVisible() else self._drop_down).setFocus()
        # The rows were measured before the style sheet gave them their padding.
        self._list.doItemsLayout()

    def reject(self) -> None:
        """Instructions that were typed are saved first. If they cannot be, the dialog stays and says why."""
        if self.assistant.unsaved and self._bridge.is_open:
            self._list.setCurrentRow(0)
            self.assistant.save_instructions(self.accept)
        else:
            super().reject()

    def _fit_width(self, narrow: bool) -> None:
        self._side.setVisible(not narrow)
        self._top.setVisible(narrow)

    def _lock_now(self) -> None:
        self.reject()
        self.lock_wanted.emit()

    def _choose_model(self) -> None:
        self.reject()
        self.model_wanted.emit()
