"""The Backups page of Settings."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.backups.keeper import Safety
from desktop_agent.errors import DesktopAgentError, FileInTheWayError
from desktop_agent.records import Change
from desktop_agent.ui.backups.flow import restore_backup
from desktop_agent.ui.backups.restoring import FILE_FILTER
from desktop_agent.ui.backups.wording import concerns, when
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.settings.page import section
from desktop_agent.ui.widgets.controls import Button, Label, Notice
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import Scrolling, column, row
from desktop_agent.ui.widgets.phrases import count, excerpt, today
from desktop_agent.ui.widgets.pickers import pick_folder

_AUTOMATIC = "One is made on each day that something has changed. The last 7 days, 4 weeks and 12 months each keep one."
_SECOND = "Backups on this computer are lost with it. Have them copied to another disk too, whenever it is connected."
_LEFT = "The backups in the old place have been left there. If you choose it again, they will be cleaned too."
_UNCHANGED = "Nothing has changed, so your latest backup is up to date."
_FILE = (
    "One file with all your spaces and settings. It is encrypted only if your memory is locked, and forgetting cannot"
    " reach it."
)


class BackupsPage(Scrolling):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(layout := column(margins=(26, 22), spacing=22))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._bridge = bridge
        self._reading = ViewQuery(bridge, self._show)
        self._problem = ""
        self._notice, self._latest, self._second, self._saved = Notice(), Label(), Label(), Label()
        self._unchanged = Label(look="muted")
        self._saved.hide()
        self._unchanged.hide()
        self._choose = Button("Choose a folder…", self._pick_folder)
        self._stop = Button("Stop using it", self._stop_using)
        back_up = Button("Back up now", self._back_up)
        restore = Button("Restore a backup…", lambda: restore_backup(self, bridge))
        save = Button("Save a backup file…", self._pick_file)
        self._buttons = (back_up, restore, self._choose, self._stop, save)
        layout.addWidget(self._notice)
        automatic = (self._latest, self._unchanged, 2, row(back_up, restore, None))
        layout.addLayout(section("Automatic backups", _AUTOMATIC, *automatic))
        layout.addLayout(section("A second place", _SECOND, self._second, 2, row(self._choose, self._stop, None)))
        layout.addLayout(section("Move to another computer", _FILE, self._saved, 2, row(save, None)))
        layout.addStretch()
        bridge.changed.connect(self._note_change)

    def showEvent(self, event: QShowEvent) -> None:
        self._problem = ""
        self._unchanged.hide()
        self._reading.request(Assistant.safety)
        super().showEvent(event)

    def _note_change(self, change: Change) -> None:
        if change.topic == "backups" and self.isVisible():
            self._reading.request(Assistant.safety)

    def _show(self, safety: Safety) -> None:
        self._notice.say("\n".join(filter(None, (self._problem, *concerns(safety)))))
        self._latest.setText(_about_backups(safety))
        self._second.say(_about_second_place(safety))
        self._choose.rename("Choose another folder…" if safety.second_place else "Choose a folder…")
        self._stop.setVisible(bool(safety.second_place))

    def _back_up(self) -> None:
        def back_up(assistant: Assistant) -> str:
            earlier = {one.path for one in assistant.safety().backups}
            return _UNCHANGED if assistant.backup() in earlier else ""

        self._run(back_up, lambda news: self._unchanged.say(str(news)))

    def _pick_folder(self) -> None:
        pick_folder(self, "Choose a second place for backups", self._use_folder)

    def _use_folder(self, folder: Path) -> None:
        def use(assistant: Assistant) -> bool:
            former, place = assistant.safety().second_place, assistant.set_backup_folder(folder)
            assistant.keep_safe()
            return former not in (None, place)

        self._run(use, lambda moved: self._warn(_LEFT if moved else ""))

    def _stop_using(self) -> None:
        self._run(lambda assistant: assistant.set_backup_folder(None), lambda _: self._warn(_LEFT))

    def _pick_file(self) -> None:
        picker = QFileDialog(self, "Save a backup file", str(Path.home() / f"Desktop Agent {today()}.db"), FILE_FILTER)
        picker.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        picker.setDefaultSuffix("db")
        # Our own question can say what the file is.
        picker.setOption(QFileDialog.Option.DontConfirmOverwrite)
        picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        picker.fileSelected.connect(self._save)
        picker.open()

    def _save(self, file: str, replace: bool = False) -> None:
        self._saved.hide()
        news = f"Saved as {excerpt(file, 200)}. On the other computer, choose “Restore a backup”."

        def save(assistant: Assistant) -> str:
            try:
                assistant.backup(file, replace=replace)
            except FileInTheWayError as error:
                return str(error)
            return ""

        def report(in_the_way: object) -> None:
            if in_the_way:
                question = _ReplaceDialog(self, self._bridge, str(in_the_way))
                question.accepted.connect(lambda: self._save(file, replace=True))
                question.open()
            else:
                self._saved.say(news)

        self._run(save, report)

    def _run(self, work: Callable[[Assistant], object], then: Callable[[object], object] = lambda _: None) -> None:
        """Apart, since a large memory takes a while to copy."""

        def succeed(result: object) -> None:
            self._set_busy(False)
            self._warn("")
            then(result)

        def fail(error: DesktopAgentError) -> None:
            self._set_busy(False)
            self._warn(str(error))

        self._set_busy(True)
        self._bridge.call_apart(work, succeed, fail)

    def _set_busy(self, busy: bool) -> None:
        for button in self._buttons:
            button.setEnabled(not busy)
        self.setCursor(Qt.CursorShape.BusyCursor if busy else Qt.CursorShape.ArrowCursor)

    def _warn(self, problem: str) -> None:
        self._problem = problem
        self._notice.say(problem)
        self.verticalScrollBar().setValue(0)
        self._reading.request(Assistant.safety)


class _ReplaceDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, what: str) -> None:
        body = Label(what), Label("If you replace it, what it holds now is lost.", "muted")
        super().__init__(parent, bridge, "Replace that file?", "Replace", *body, erases=True)

    def _submit(self) -> None:
        self.accept()


def _about_backups(safety: Safety) -> str:
    ours = [one for one in safety.backups if one.ours]
    others = [one for one in safety.backups if one.items and not one.ours]
    words = "There are none yet."
    if ours:
        latest = max(ours, key=lambda one: one.number)
        words = f"You have {count(len(ours), 'backup')}. The latest was made {when(latest.made_at)}."
    return f"{words} You can also restore {count(len(others), 'backup')} of another memory." if others else words


def _about_second_place(safety: Safety) -> str:
    if not safety.second_place:
        return ""
    last = f"The latest there was made {when(safety.last_there)}." if safety.last_there else "There is none there yet."
    return f"{excerpt(str(safety.second_place), 200)}\n{'' if safety.within_reach else 'It is not connected. '}{last}"
