"""A question whose answer is a write. It stays open until the write succeeds, so nothing typed is lost."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import Item, column, row

WIDTH = 470


class Dialog(QDialog):
    def __init__(
        self, parent: QWidget, bridge: Bridge, title: str, verb: str, *body: Item, erases: bool = False
    ) -> None:
        super().__init__(parent.window())
        self._bridge = bridge
        self._saving = False
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.problem = Label(look="problem")
        self.problem.hide()
        self.confirm = Button(verb, self._save, "danger" if erases else "primary")
        self.cancel = Button("Cancel", self.reject)
        buttons = row(None, self.cancel, self.confirm)
        self.setLayout(column(Label(title, "title"), *body, self.problem, 4, buttons, margins=(24, 22), spacing=12))
        # A stray Enter must never erase anything.
        (self.cancel if erases else self.confirm).setDefault(True)
        if erases:
            self.cancel.setFocus()
        self.setFixedWidth(theme.dialog_width(WIDTH))

    def write(self) -> Callable[[Assistant], object]:
        """What confirming does, with the fields as they are now."""
        raise NotImplementedError

    def open(self) -> None:
        self._fit()
        super().open()

    def reject(self) -> None:
        if not self._saving:
            super().reject()

    def _save(self) -> None:
        self._set_saving(True)
        self._submit()

    def _submit(self) -> None:
        self._bridge.call(self.write(), lambda _: self.accept(), self._fail)

    def _fail(self, error: DesktopAgentError) -> None:
        self._set_saving(False)
        self.problem.say(str(error))
        self._fit()

    def _set_saving(self, saving: bool) -> None:
        self._saving = saving
        self.confirm.setEnabled(not saving)
        self.cancel.setEnabled(not saving)

    def _fit(self) -> None:
        self.ensurePolished()
        self.resize(self.width(), self.heightForWidth(self.width()))


class FolderDialog(Dialog):
    """Its write is about data folders and not what is in one, so it needs no open assistant."""

    def change(self) -> Callable[[], object]:
        """What confirming does, with the fields as they are now."""
        raise NotImplementedError

    def _submit(self) -> None:
        self._bridge.call_without(self.change(), lambda _: self.accept(), self._fail)
