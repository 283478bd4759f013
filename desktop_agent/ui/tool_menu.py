"""The setting for whether the model may use the memory tools without being told to."""

from functools import partial

from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from desktop_agent.ui.bridge import Bridge

_MODES = {"auto": "&Automatic (if the model is good at it)", "on": "&On", "off": "O&ff"}


class ToolMenu(QMenu):
    def __init__(self, bridge: Bridge, parent: QWidget) -> None:
        super().__init__("&Let the assistant search and save by itself", parent)
        self._bridge = bridge
        self._choices = {mode: self.addAction(name) for mode, name in _MODES.items()}
        group = QActionGroup(self)
        for mode, choice in self._choices.items():
            choice.setCheckable(True)
            choice.triggered.connect(partial(self._choose, mode))
            group.addAction(choice)
        bridge.opened.connect(self._read)
        # Another program can change the setting, and nothing announces that.
        self.aboutToShow.connect(self._read)

    def _choose(self, mode: str, _checked: bool = True) -> None:
        self._bridge.call(lambda assistant: assistant.set_tool_use(mode))
        # If it could not be saved, the tick goes back.
        self._read()

    def _read(self) -> None:
        self._bridge.call(lambda assistant: assistant.tool_use, self._tick)

    def _tick(self, mode: str) -> None:
        for each, choice in self._choices.items():
            choice.setChecked(each == mode)
