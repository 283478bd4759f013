"""A menu that starts with a choice of names."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from desktop_agent.text import MOST_NAME
from desktop_agent.ui.widgets.phrases import excerpt


def name_field(name: str, text: str = "", hint: str = "") -> QLineEdit:
    field = QLineEdit(text, maxLength=MOST_NAME, placeholderText=hint)
    field.setAccessibleName(name)
    field.selectAll()
    return field


class SwitchMenu(QMenu):
    switched = Signal(str)
    """The name now chosen."""

    def __init__(self, title: str, parent: QWidget) -> None:
        super().__init__(title, parent)
        self.chosen = ""
        self._choices: Mapping[str, Callable[[], object]] = {}
        self._group = QActionGroup(self)
        self._rule = self.addSeparator()

    @property
    def has_several(self) -> bool:
        return len(self._choices) > 1

    def offer(self, choices: Mapping[str, Callable[[], object]], chosen: str) -> None:
        # Replacing the entries of an open menu would lose the keyboard's place in it.
        if list(choices) != list(self._choices):
            for old in self._group.actions():
                self._group.removeAction(old)
                self.removeAction(old)
                old.deleteLater()
            for name in choices:
                entry = QAction(excerpt(name, 50).replace("&", "&&"), self._group, checkable=True)
                entry.triggered.connect(partial(self._choose, name))
                self.insertAction(self._rule, entry)
        self._choices, self.chosen = choices, chosen
        self._tick()
        self.switched.emit(chosen)

    def _choose(self, name: str, _checked: bool = True) -> None:
        # The tick moves only once the switch has been made.
        self._tick()
        if name != self.chosen:
            self._choices[name]()

    def _tick(self) -> None:
        for name, entry in zip(self._choices, self._group.actions(), strict=True):
            entry.setChecked(name == self.chosen)
