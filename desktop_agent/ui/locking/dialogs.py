"""Put the lock on, change it, or take it off. Nothing is encrypted until the user has typed the recovery code back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from desktop_agent import keys
from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, InvalidInputError
from desktop_agent.keys import Key
from desktop_agent.store.backup import unlocking
from desktop_agent.ui.backups.wording import lock_concerns
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Button, CopyButton, Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import Item, column, holding, row
from desktop_agent.ui.widgets.message_dialog import MessageDialog
from desktop_agent.ui.widgets.passphrase_field import PassphraseField
from desktop_agent.ui.widgets.phrases import count
from desktop_agent.ui.widgets.progress_bar import ProgressBar

_FIRST = "Your memory and its automatic backups will be encrypted. A few unrelated words make a good passphrase."
_AGAIN = "Your memory and its automatic backups will be encrypted again, and you will get a new recovery code."
_CODE = (
    "If you forget your passphrase, this code opens your memory and its backups. Without either, nobody can. Write it"
    " down, and keep it away from this computer."
)
_REMOVING = "Your memory and its automatic backups will be decrypted. Anyone who gets at the files can then read them."
_REMOVED = (
    "Keep the recovery code. Backup files that you saved while it was locked, and backups that another computer made,"
    " still need it or the passphrase."
)
_PRESENT = "Present passphrase, or recovery code"


class _Converting(Dialog):
    """Its write takes a while on a large memory."""

    def __init__(
        self, parent: QWidget, bridge: Bridge, title: str, verb: str, *body: Item, erases: bool = False
    ) -> None:
        busy = ProgressBar()
        super().__init__(parent, bridge, title, verb, *body, busy, erases=erases)
        self._asker, self._busy = parent.window(), busy
        busy.setAccessibleName("Working")
        busy.hide()

    def _set_saving(self, saving: bool) -> None:
        super()._set_saving(saving)
        self._busy.setVisible(saving)
        self._fit()

    def _convert(self, convert: Callable[[Assistant], object], title: str, done: str) -> None:
        def work(assistant: Assistant) -> list[str]:
            convert(assistant)
            news = [done, *lock_concerns(assistant.safety())]
            if others := assistant.locking.left_plain():
                news.append(f"Your second place also has {count(len(others), 'backup')} of another memory, not locked.")
            return news

        def report(news: list[str]) -> None:
            self.accept()
            MessageDialog(self._asker, self._bridge, title, *news).open()

        self._bridge.call(work, report, self._fail)


class PassphraseDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, *, locked: bool, recovered: bool = False) -> None:
        """`recovered` means that the recovery code has just been given, so nothing is asked for again."""
        present, new, again = map(PassphraseField, (_PRESENT, "New passphrase", "The same again"))
        show = QCheckBox("Show what I type")
        title = "Choose a new passphrase" if locked else "Choose a passphrase"
        body = (Label(_AGAIN if locked else _FIRST, "muted"), present, new, again, show)
        super().__init__(parent, bridge, title, "Continue", *body)
        self.present, self.new, self.again = present, new, again
        self._asker, self._locked, self._checks = parent.window(), locked, locked and not recovered
        present.setVisible(self._checks)
        (present if self._checks else new).setFocus()
        for field in (present, new, again):
            show.toggled.connect(field.reveal)

    def _submit(self) -> None:
        present, new, again, folder = self.present.text(), self.new.text(), self.again.text(), self._bridge.data_dir
        checks = self._checks

        def derive() -> Key:
            keys.check_chosen(new, again)
            if checks:
                unlocking.key_for(folder, present)
            return Key.new(new)

        self._bridge.call_without(derive, self._go_on, self._fail)

    def _go_on(self, key: Key) -> None:
        self.accept()
        RecoveryCodeDialog(self._asker, self._bridge, key, locked=self._locked).open()


class RecoveryCodeDialog(_Converting):
    """It shows the code, and then hides it while the user types it from their own copy."""

    def __init__(self, parent: QWidget, bridge: Bridge, key: Key, *, locked: bool) -> None:
        code, typed = Label(key.recovery_code, "code", centred=True), QLineEdit()
        copy = CopyButton("Copy the code", lambda: key.recovery_code, "quiet")
        showing = holding(column(Label(_CODE), 4, code, row(None, copy, None)))
        back = Button("Show the code again", lambda: self._turn(asking=False), "quiet")
        asking = holding(column(Label("Type the code from your copy, to be sure of it."), typed, row(back, None)))
        super().__init__(parent, bridge, "Your recovery code", "", showing, asking)
        self.code, self.typed = code, typed
        self._key, self._locked, self._showing, self._asking = key, locked, showing, asking
        code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        typed.setAccessibleName("Recovery code")
        for widget in (code, typed):
            widget.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._turn(asking=False)

    def _turn(self, *, asking: bool) -> None:
        self._showing.setVisible(not asking)
        self._asking.setVisible(asking)
        self.problem.hide()
        last = "Change the passphrase" if self._locked else "Lock my memory"
        self.confirm.rename(last if asking else "I have written it down")
        (self.typed if asking else self.confirm).setFocus()
        self._fit()

    def _save(self) -> None:
        if self._asking.isHidden():
            self._turn(asking=True)
        elif self._key.has_code(self.typed.text()):
            super()._save()
        else:
            self._fail(InvalidInputError("That is not the code. Compare your copy with it, letter by letter."))

    def _submit(self) -> None:
        key = self._key
        convert = partial(self._convert, lambda assistant: assistant.locking.use(key))
        if self._locked:
            convert(
                "Your passphrase is changed", "Backup files that you saved elsewhere keep the old one, and its code."
            )
        else:
            convert("Your memory is encrypted", "Exports and backup files that you saved elsewhere are not changed.")


class RemoveLockDialog(_Converting):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        present = PassphraseField(_PRESENT)
        super().__init__(parent, bridge, "Remove the lock?", "Remove the lock", Label(_REMOVING), present, erases=True)
        self.present = present
        present.setFocus()

    def _fail(self, error: DesktopAgentError) -> None:
        super()._fail(error)
        self.present.ask_again()

    def _submit(self) -> None:
        present, ring = self.present.text(), self._bridge.ring

        def remove(assistant: Assistant) -> None:
            unlocking.key_for(assistant.data_dir, present)
            assistant.remove_lock()
            # Restoring a locked file would otherwise bring its lock back without asking for the passphrase.
            ring.close()

        self._convert(remove, "The lock is removed", _REMOVED)
