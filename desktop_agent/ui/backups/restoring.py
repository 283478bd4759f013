"""Choose a backup and return to it. The memory is closed meanwhile, and need not have opened at all."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from desktop_agent.backups import restore
from desktop_agent.backups.catalogue import Backup
from desktop_agent.backups.restore import Restored
from desktop_agent.errors import DesktopAgentError, LockedError
from desktop_agent.local_time import local_now
from desktop_agent.store.backup import unlocking
from desktop_agent.ui.backups.wording import described, when
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import Item, row
from desktop_agent.ui.widgets.message_dialog import MessageDialog
from desktop_agent.ui.widgets.passphrase_field import PassphraseField
from desktop_agent.ui.widgets.phrases import count, excerpt
from desktop_agent.ui.widgets.pickers import pick_file

FILE_FILTER = "Desktop Agent backups (*.db)"
_KEPT = "The damaged file is kept in the backups folder, as it is."
_MISSING = "If you moved the file memory.db, you can cancel and put it back instead."


class _Replacing(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, title: str, verb: str, *body: Item) -> None:
        super().__init__(parent, bridge, title, verb, *body)
        self._asker = parent.window()
        self._verb = verb

    def replacement(self, data_dir: Path) -> Callable[[], Restored]:
        raise NotImplementedError

    def _submit(self) -> None:
        self.confirm.rename("Working…")
        self._bridge.reopen(self.replacement(self._bridge.data_dir), self._fail, self._report)

    def _fail(self, error: DesktopAgentError) -> None:
        self.confirm.rename(self._verb)
        super()._fail(error)

    def _report(self, restored: Restored) -> None:
        self.accept()
        if not restored.source:
            return
        memories = count(restored.memories, "memory", "memories")
        news = [f"You now have {count(restored.conversations, 'conversation')} and {memories}."]
        if restored.previous:
            news.append(_KEPT if restored.previous_damaged else "To undo this, restore the backup made just before it.")
        MessageDialog(self._asker, self._bridge, "Your backup has been restored", *news).open()


class StartEmptyDialog(_Replacing):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        staying = "Your backups stay as they are, and you can still restore one later, under File > Restore a backup."
        super().__init__(parent, bridge, "Start with an empty memory?", "Start empty", Label(staying))

    def replacement(self, data_dir: Path) -> Callable[[], Restored]:
        return partial(restore.start_afresh, data_dir, local_now())


class RestoreDialog(_Replacing):
    def __init__(self, parent: QWidget, bridge: Bridge, backups: Sequence[Backup], lead: str = "") -> None:
        choices = QListWidget()
        choices.setObjectName("backup-choices")
        choices.setAccessibleName("Backups")
        choices.setFixedHeight(168)
        choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        none = Label(
            "There are no automatic backups here yet. Choose a backup file, such as one from another computer."
        )
        advice = (
            "Every space goes back to how it was in the backup. What you have now is backed up first. Anything you"
            " forgot on this computer stays forgotten."
        )
        pick = row(Button("Choose a file…", lambda: self._pick()), None)
        passphrase = PassphraseField("That backup's passphrase, or its recovery code")
        super().__init__(
            parent,
            bridge,
            "Restore a backup",
            "Restore",
            Label(lead or advice, "muted"),
            none,
            choices,
            pick,
            passphrase,
        )
        self.choices = choices
        self.passphrase = passphrase
        self._none = none
        passphrase.hide()
        for backup in reversed(backups):
            self._offer(described(backup), backup.path)
        self._draw()

    def replacement(self, data_dir: Path) -> Callable[[], Restored]:
        source, ring = self.choices.currentItem().data(Qt.ItemDataRole.UserRole), self._bridge.ring
        typed = self.passphrase.text() or None

        def restore_it() -> Restored:
            ring.add(unlocking.key_for_backup(source, typed))
            return restore.restore(data_dir, source, local_now())

        return restore_it

    def _fail(self, error: DesktopAgentError) -> None:
        if isinstance(error, LockedError):
            self.passphrase.show()
            self.passphrase.ask_again()
        super()._fail(error)

    def _offer(self, words: str, path: Path) -> None:
        item = QListWidgetItem(words)
        item.setData(Qt.ItemDataRole.UserRole, path)
        self.choices.insertItem(0, item)
        self.choices.setCurrentRow(0)

    def _draw(self) -> None:
        some = bool(self.choices.count())
        self.choices.setVisible(some)
        self._none.setVisible(not some)
        self.confirm.setEnabled(some)

    def _pick(self) -> None:
        pick_file(self, "Choose a backup", f"{FILE_FILTER};;All files (*)", self._take)

    def _take(self, file: str) -> None:
        if not self._saving:
            self._offer(excerpt(Path(file).name, 60), Path(file))
            self._draw()
            self._fit()


class RecoveryDialog(_Replacing):
    """For a memory that is damaged or missing: the latest good backup or, with none, a fresh start."""

    def __init__(
        self, parent: QWidget, bridge: Bridge, good: Backup | None, choose: Callable[[str], object], *, missing: bool
    ) -> None:
        if good:
            offer = f"The latest good backup was made {when(good.made_at)}. Anything newer will be missing."
        else:
            offer = "No good backup was found. You can choose a backup file, or start again with an empty memory."
        other = Button("Choose another backup…" if good else "Choose a backup file…", lambda: self._hand_over())
        self._remark = _MISSING if missing else _KEPT
        body = (Label(offer), Label(self._remark, "muted"), row(other, None))
        title = f"Your memory file is {'missing' if missing else 'damaged'}"
        super().__init__(parent, bridge, title, "Restore" if good else "Start again", *body)
        self._good = good
        self._choose = choose
        if not good:
            self.cancel.setDefault(True)

    def replacement(self, data_dir: Path) -> Callable[[], Restored]:
        if self._good:
            return partial(restore.restore, data_dir, self._good.path, local_now())
        return partial(restore.start_afresh, data_dir, local_now())

    def _hand_over(self) -> None:
        if not self._saving:
            self.reject()
            self._choose(f"Every space goes back to how it was in the backup. {self._remark}")
