"""What the agenda and the lists are both made of."""

from collections.abc import Callable, Mapping
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QMenu

from desktop_agent.agenda.planner import Planner
from desktop_agent.ui.widgets.controls import Button


class Act(Protocol):
    def __call__(self, said: str, change: Callable[[Planner, int], object]) -> None:
        """Make a change in the open space, and offer to undo it under these words."""


class Tick(QCheckBox):
    """It shows what is stored: a click only asks for the change."""

    def __init__(self, name: str, done: bool, act: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("tick")
        self.setAccessibleName(name)
        self.setChecked(done)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: act())

    def nextCheckState(self) -> None:
        """Only a new reading changes the state."""


class MenuButton(Button):
    def __init__(self, name: str, choices: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(name, self._offer, "icon", "more")
        self._choices = choices

    def _offer(self) -> None:
        # The window's, because a refresh may delete this button while its menu is open.
        menu = QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for words, act in self._choices.items():
            menu.addAction(words, act)
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
