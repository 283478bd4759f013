"""What the pages of Settings are made of. A page shows what is saved, so a change that fails springs back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change
from desktop_agent.settings import Settings
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Label, Notice
from desktop_agent.ui.widgets.layouts import Item, Scrolling, column


def section(title: str, note: str, *controls: Item) -> QVBoxLayout:
    return column(Label(title, "strong"), *([Label(note, "muted")] if note else []), 2, *controls, spacing=5)


class SettingsPage(Scrolling):
    def __init__(self, bridge: Bridge, *sections: Item) -> None:
        problem = Notice()
        super().__init__(column(problem, *sections, None, margins=(26, 22), spacing=22))
        self.problem = problem
        self.saved = Settings()
        self._bridge = bridge
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        bridge.changed.connect(self._note_change)

    def draw(self) -> None:
        """Show `saved`."""
        raise NotImplementedError

    def read(self) -> None:
        if self._bridge.is_open:
            self._bridge.call(lambda assistant: assistant.settings, self._show, self._explain)

    def saver(self, name: str) -> Callable[[str | int], None]:
        return partial(self._save, name)

    def fail(self, error: DesktopAgentError) -> None:
        self._explain(error)
        self.read()

    def _save(self, name: str, value: str | int) -> None:
        self.problem.hide()
        self._bridge.call(lambda assistant: assistant.change_settings(**{name: value}), otherwise=self.fail)

    def _explain(self, error: DesktopAgentError) -> None:
        self.problem.say(str(error))
        self.verticalScrollBar().setValue(0)

    def _note_change(self, change: Change) -> None:
        if change.topic == "settings":
            self.read()

    def _show(self, saved: Settings) -> None:
        self.saved = saved
        self.draw()
