"""The whole window, when the memory file cannot be opened; and the offer of a backup wherever damage shows."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_agent.background.events import Event, Trouble, TurnEnded
from desktop_agent.errors import DamagedStoreError, DesktopAgentError, MissingMemoryError
from desktop_agent.folders import people
from desktop_agent.paths import MissingFolderError
from desktop_agent.ui.backups.flow import offer_recovery, restore_backup
from desktop_agent.ui.backups.restoring import StartEmptyDialog
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.folders.data_folder import Home
from desktop_agent.ui.widgets.controls import Button, Emblem, Label, Notice
from desktop_agent.ui.widgets.dialog import FolderDialog
from desktop_agent.ui.widgets.layouts import centred, column, row
from desktop_agent.ui.widgets.pickers import pick_folder

_LOST = "The file memory.db is missing from {folder}. Put it back if you moved it, or restore a backup."
_AFRESH = (
    "Do this only if the folder is gone for good. The new memory is made in another folder, so nothing is"
    " overwritten, and you can restore a backup into it."
)


class Refusal(QWidget):
    def __init__(self, bridge: Bridge, home: Home) -> None:
        super().__init__()
        self._bridge = bridge
        self._home = home
        self._error: DesktopAgentError | None = None
        self._offered = False
        self.reason = Label(look="lead", centred=True)
        self.reason.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem = Notice()
        self._heading = Label(look="headline", centred=True)
        self._find = Button("Find the folder…", lambda: pick_folder(self, "Find your data folder", self.use_folder))
        self._afresh = Button("Start with an empty memory…", self._start_afresh)
        self._restore = Button("Restore from a backup…", self._offer_backup)
        retry = Button("Try again", bridge.open, "primary")
        ways = row(None, column(retry, self._restore, self._find, self._afresh), None)
        leave = row(None, Button("Quit", lambda: self.window().close(), "quiet"), None)
        parts = (Emblem(60), self._heading, self.reason, self.problem, 8, ways, leave)
        self.setLayout(centred(column(None, *parts, None, spacing=14), 680))
        self.setFocusProxy(retry)
        bridge.refused.connect(self._note_damage)
        bridge.failed.connect(self._note_damage)
        bridge.heard.connect(self._hear)
        bridge.opened.connect(self._start_watching)

    def explain(self, error: DesktopAgentError) -> None:
        missing = isinstance(error, MissingFolderError)
        self._error = error
        self._heading.setText("Your data folder is missing" if missing else "Your memories could not be opened")
        lost = isinstance(error, MissingMemoryError)
        self.reason.setText(_LOST.format(folder=self._bridge.data_dir) if lost else str(error))
        self.problem.hide()
        self._find.setVisible(missing)
        self._afresh.setVisible(missing or lost)
        self._restore.setVisible(not missing)

    def use_folder(self, found: Path) -> None:
        def find() -> None:
            people.find(self._home.folder, found)
            self._home.settle_in(found)

        self._bridge.call_without(find, lambda _: self._bridge.open(), lambda error: self.problem.say(str(error)))

    def _offer_backup(self) -> None:
        if isinstance(self._error, DamagedStoreError):
            offer_recovery(self, self._bridge, missing=isinstance(self._error, MissingMemoryError))
        else:
            restore_backup(self, self._bridge)

    def _start_watching(self) -> None:
        self._offered = False

    def _hear(self, event: Event) -> None:
        if isinstance(event, Trouble | TurnEnded):
            self._note_damage(event.error)

    def _note_damage(self, error: DesktopAgentError | None) -> None:
        """Once for each opening: someone who says no may want to export what can still be read."""
        if isinstance(error, DamagedStoreError) and not self._offered:
            self._offered = True
            offer_recovery(self, self._bridge, missing=isinstance(error, MissingMemoryError))

    def _start_afresh(self) -> None:
        if isinstance(self._error, MissingMemoryError):
            StartEmptyDialog(self, self._bridge).open()
            return
        AfreshDialog(self, self._bridge, self._home, _AFRESH).open()


class AfreshDialog(FolderDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, home: Home, advice: str) -> None:
        super().__init__(parent, bridge, "Start with an empty memory?", "Start empty", Label(advice), erases=True)
        self._home = home
        self.accepted.connect(bridge.open)

    def change(self) -> Callable[[], object]:
        home = self._home
        return lambda: home.settle_in(people.start_afresh(home.folder))
