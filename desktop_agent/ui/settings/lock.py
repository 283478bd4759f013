"""The lock: putting it on, changing it, the keychain, and taking it off."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.locking.dialogs import PassphraseDialog, RemoveLockDialog
from desktop_agent.ui.settings.page import SettingsPage, section
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import column, holding, row

_ABOUT = (
    "A lock encrypts your memory and its automatic backups, so that whoever gets this computer or a backup disk cannot"
    " read them. Reminders still ring while it is locked, without their text."
)
_KEYCHAIN = (
    "Desktop Agent, and programs that you have connected to it, then open your memory without asking. So can anyone"
    " who is logged in as you. Lock now takes the key out until you next type your passphrase."
)


class LockPage(SettingsPage):
    def __init__(self, bridge: Bridge, lock_now: Callable[[], object]) -> None:
        state, keychain = Label(), QCheckBox("Keep the key in this computer's keychain")
        lock = Button("Lock my memory…", lambda: PassphraseDialog(self, bridge, locked=False).open(), "primary")
        change = Button("Change the passphrase…", lambda: PassphraseDialog(self, bridge, locked=True).open())
        remove = Button("Remove the lock…", lambda: RemoveLockDialog(self, bridge).open())
        for_locked = holding(row(Button("Lock now", lock_now), change, remove, None))
        keeping = holding(column(section("Keychain", _KEYCHAIN, 4, keychain)))
        super().__init__(bridge, section("Lock", _ABOUT, state, 4, row(lock, None), for_locked), keeping)
        self.keychain = keychain
        self._state, self._lock, self._for_locked = state, lock, (for_locked, keeping)
        keychain.clicked.connect(self._turn_keychain)
        self._show_state(False)

    def draw(self) -> None:
        self.keychain.setChecked(self.saved.keychain)
        self._bridge.call(lambda assistant: assistant.is_locked, self._show_state, self._explain)

    def _show_state(self, locked: bool) -> None:
        self._state.setText("Your memory is encrypted on the disk." if locked else "Your memory is not encrypted.")
        self._lock.setVisible(not locked)
        for part in self._for_locked:
            part.setVisible(locked)

    def _turn_keychain(self) -> None:
        wanted = self.keychain.isChecked()
        self.problem.hide()
        self._bridge.call(lambda assistant: assistant.keep_in_keychain(wanted), otherwise=self.fail)
