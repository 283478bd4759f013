"""The whole window, while the memory is locked."""

from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_agent import settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.folders import keychain
from desktop_agent.store.backup import unlocking
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.folders.data_folder import Home
from desktop_agent.ui.locking.dialogs import PassphraseDialog
from desktop_agent.ui.setup.refusal import AfreshDialog
from desktop_agent.ui.widgets.controls import Button, Emblem, Label
from desktop_agent.ui.widgets.layouts import centred, column, row
from desktop_agent.ui.widgets.passphrase_field import PassphraseField

_LEAD = "Type your passphrase or, if you have forgotten it, your recovery code."
_LOST = (
    "Without the passphrase or the recovery code, nobody can open this memory. You can start an empty one in another"
    " folder. The locked one stays in {folder}, in case you find either."
)


class UnlockScreen(QWidget):
    def __init__(self, bridge: Bridge, home: Home) -> None:
        super().__init__()
        self._bridge = bridge
        self._home = home
        self._recovered = False
        self.field = PassphraseField("Passphrase or recovery code")
        self.keychain = QCheckBox("Keep the key in this computer's keychain")
        self.problem = Label(look="problem", centred=True)
        self._unlock = Button("Unlock", self._try, "primary")
        show = QCheckBox("Show what I type")
        heading = Label("Your memory is locked", "headline", centred=True)
        ways = row(None, Button("I have lost both…", self._start_afresh, "quiet"), None)
        parts = (Emblem(60), heading, Label(_LEAD, "lead", centred=True), 4, row(self.field, self._unlock))
        self.setLayout(centred(column(None, *parts, show, self.keychain, self.problem, ways, None, spacing=12), 440))
        self.setFocusProxy(self.field)
        show.toggled.connect(self.field.reveal)
        self.field.returnPressed.connect(self._unlock.click)
        bridge.opened.connect(self._offer_new_passphrase)

    def prepare(self) -> None:
        self.problem.hide()
        self._unlock.setEnabled(True)
        folder = self._bridge.data_dir
        self._bridge.call_without(lambda: settings.load(folder).keychain, self.keychain.setChecked, self._fail)

    def _try(self) -> None:
        typed, wanted, folder, ring = (
            self.field.text(),
            self.keychain.isChecked(),
            self._bridge.data_dir,
            self._home.ring,
        )

        def unlock() -> bool:
            ring.add(key := unlocking.key_for(folder, typed))
            return bool(key and key.has_code(typed))

        def keep() -> None:
            if key := unlocking.key_in_hand(folder):
                keychain.keep(folder, key, wanted)

        def go_in(recovered: bool) -> None:
            self._recovered = recovered
            self.field.setText("")
            self._bridge.open()
            # A keychain that refuses is told of in the chat, and keeps nobody out.
            self._bridge.call_without(keep)

        self.problem.hide()
        self._unlock.setEnabled(False)
        self._bridge.call_without(unlock, go_in, self._fail)

    def _fail(self, error: DesktopAgentError) -> None:
        self.problem.say(str(error))
        self._unlock.setEnabled(True)
        self.field.ask_again()

    def _offer_new_passphrase(self) -> None:
        if self._recovered:
            self._recovered = False
            PassphraseDialog(self, self._bridge, locked=True, recovered=True).open()

    def _start_afresh(self) -> None:
        AfreshDialog(self, self._bridge, self._home, _LOST.format(folder=self._bridge.data_dir)).open()
