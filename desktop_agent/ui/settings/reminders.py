"""Whether the program is there to ring reminders."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.ringing import start_at_login
from desktop_agent.ui.settings.page import SettingsPage, section

_RUNNING = (
    "Reminders ring only while Desktop Agent is running. One that was missed is shown when it next starts."
    " To stop it altogether, choose Quit in the File menu or from its icon in the tray."
)


class RemindersPage(SettingsPage):
    def __init__(self, bridge: Bridge, named: Path | None) -> None:
        stay, login = (
            QCheckBox("Keep running when I close the window"),
            QCheckBox("Start when I log in, with no window"),
        )
        super().__init__(bridge, section("Ringing", _RUNNING, 4, stay, 4, login))
        self.stay, self.login = stay, login
        self._named = named
        stay.clicked.connect(lambda: self.saver("keep_running")(stay.isChecked()))
        login.clicked.connect(self._turn_login)

    def draw(self) -> None:
        self.stay.setChecked(self.saved.keep_running)
        self._bridge.call_without(start_at_login.is_on, self.login.setChecked)

    def _turn_login(self) -> None:
        on = self.login.isChecked()
        self.saver("offer_start_at_login")(False)
        self._bridge.call_without(lambda: start_at_login.turn(on, self._named), lambda _: self.read(), self.fail)
