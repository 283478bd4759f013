"""Where the data folder is, and moving it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from desktop_agent.folders import relocation, unsafe_places
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.forgetting.flow import erase_everything
from desktop_agent.ui.settings.page import SettingsPage, section
from desktop_agent.ui.transfer.exporting import export_everything
from desktop_agent.ui.widgets.controls import Button, Label, Notice
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import row
from desktop_agent.ui.widgets.phrases import excerpt
from desktop_agent.ui.widgets.pickers import pick_folder
from desktop_agent.ui.widgets.progress_bar import ProgressBar

_HOLDS = "It holds your conversations, memories, settings and automatic backups, for every space."
_EXPORT = "Every space in one file, which other programs can read and Desktop Agent can import again."
_ERASE = "Erases every space, and the automatic backups. You are shown what will go, and asked first."
_HOW = (
    "Everything is copied and checked before the old copy is removed, so an interruption loses nothing."
    " A reply being written is stopped, and a private chat ends."
)
_MOST_PATH = 400


class DataPage(SettingsPage):
    def __init__(self, bridge: Bridge) -> None:
        folder, risk = Label(), Notice()
        show = Button("Show the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(bridge.data_dir)))
        move = Button("Move…", lambda: pick_folder(self, "Choose where to keep your memory", self.offer_move))
        export = Button("Export everything…", lambda: export_everything(self, bridge))
        erase = Button("Erase everything…", lambda: erase_everything(self, bridge))
        super().__init__(
            bridge,
            section("Data folder", _HOLDS, folder, risk, 4, row(show, move, None)),
            section("Take it with you", _EXPORT, row(export, None)),
            section("Start again", _ERASE, row(erase, None)),
        )
        self._folder, self._risk = folder, risk

    def draw(self) -> None:
        folder = self._bridge.data_dir
        self._folder.setText(excerpt(str(folder), _MOST_PATH))
        self._bridge.call_without(partial(unsafe_places.warning, folder), self._risk.say, self.fail)

    def offer_move(self, chosen: Path) -> None:
        source = self._bridge.data_dir

        def plan() -> tuple[Path, str]:
            target = relocation.destination(source, chosen)
            return target, unsafe_places.warning(target)

        self.problem.hide()
        self._bridge.call_without(plan, lambda planned: MoveDialog(self, self._bridge, *planned).open(), self.fail)


class MoveDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, target: Path, warning: str) -> None:
        risk, busy = Notice(), ProgressBar()
        body = (Label(f"To {excerpt(str(target), _MOST_PATH)}"), Label(_HOW, "muted"), risk, busy)
        verb = "Move anyway" if warning else "Move"
        super().__init__(parent, bridge, "Move your data folder?", verb, *body, erases=bool(warning))
        self._move: Callable[[], Path] = partial(relocation.move, bridge.data_dir, target)
        self._busy = busy
        risk.say(warning and f"{warning} An ordinary folder is safer.")
        busy.setAccessibleName("Moving")
        busy.hide()

    def _set_saving(self, saving: bool) -> None:
        super()._set_saving(saving)
        self._busy.setVisible(saving)
        self._fit()

    def _submit(self) -> None:
        self._bridge.reopen(self._move, self._fail, lambda _: self.accept())
