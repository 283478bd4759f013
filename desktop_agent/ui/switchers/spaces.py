"""Switch, make and rename spaces."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.forgetting.flow import erase_space
from desktop_agent.ui.switchers.menu import SwitchMenu, name_field
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog

_APART = (
    "A space has its own conversations, memories and documents, such as for work or one project."
    " Nothing in one space is ever used in another."
)


class SpaceMenu(SwitchMenu):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        super().__init__("&Space", parent)
        self._bridge = bridge
        self._space = ""
        self._is_default = True
        self._reading: ViewQuery[tuple[list[str], str, bool]] = ViewQuery(bridge, self._show)
        self.addAction("&New space…", lambda: NewSpaceDialog(parent, bridge).open())
        self.addAction("&Rename this space…", lambda: RenameSpaceDialog(parent, bridge, self._space).open())
        self._delete = self.addAction("", lambda: erase_space(parent, bridge, self._remove))
        bridge.changed.connect(self._note_change)
        # Another program can make a space, and nothing announces that.
        self.aboutToShow.connect(self._read)

    def _note_change(self, change: Change) -> None:
        if change.topic == "spaces":
            self._read()
            # On a full disk the space is not remembered, which is no reason to interrupt.
            self._bridge.call(lambda assistant: assistant.keep_space(), otherwise=lambda _: None)

    def _read(self) -> None:
        self._reading.request(lambda assistant: (assistant.spaces(), assistant.space, assistant.in_default_space))

    def _show(self, read: tuple[list[str], str, bool]) -> None:
        names, self._space, self._is_default = read
        self._delete.setText("&Empty this space…" if self._is_default else "&Delete this space…")
        self.offer({name: partial(self._switch, name) for name in names}, self._space)

    def _remove(self) -> None:
        if not self._is_default:
            self._bridge.call(lambda assistant: assistant.remove_space())

    def _switch(self, name: str) -> None:
        self._bridge.call(lambda assistant: assistant.switch_space(name))


class NewSpaceDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        field = name_field("Name of the space", hint="Work")
        super().__init__(parent, bridge, "New space", "Create", Label(_APART, "muted"), field)
        self.field = field
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        name = self.field.text()
        return lambda assistant: assistant.create_space(name)


class RenameSpaceDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, name: str) -> None:
        field = name_field("Name of the space", name)
        super().__init__(parent, bridge, "Rename this space", "Rename", field)
        self.field = field
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        name = self.field.text()
        return lambda assistant: assistant.rename_space(name)
