"""Choose the open space's watched folder, and see how it stands."""

from pathlib import Path

from PySide6.QtWidgets import QFrame, QPlainTextEdit

from desktop_agent.assistant import Assistant
from desktop_agent.documents.watching import WatchedFolder
from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory.page import LongViewQuery
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Label, plain_tip
from desktop_agent.ui.widgets.layouts import column, row
from desktop_agent.ui.widgets.message_dialog import MessageDialog
from desktop_agent.ui.widgets.phrases import count
from desktop_agent.ui.widgets.pickers import pick_folder


class WatchedFolderCard(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("card")
        self._bridge = bridge
        self._left_out: tuple[str, ...] = ()
        self._looking: LongViewQuery[WatchedFolder | None] = LongViewQuery(bridge, self._show)
        self._title, self._state = ElidedLabel("strong"), Label(look="small")
        self._choose = Button("Watch a folder…", self._pick, "compact")
        self._why = Button("See which", self._explain, "quiet")
        self._stop = Button("Stop watching", lambda: self._watch(None), "compact")
        words = column(self._title, self._state, spacing=2)
        layout = row(words, self._why, self._choose, self._stop, margins=(14, 10))
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        self._looking.request(Assistant.watched_folder)

    def clear(self) -> None:
        self._looking.cancel()
        self._show(None)

    def _show(self, watched: WatchedFolder | None) -> None:
        self._left_out = watched.left_out if watched else ()
        self._title.setText(f"Watching {Path(watched.path).name or watched.path}" if watched else "No watched folder")
        self._title.setToolTip(plain_tip(watched.path) if watched else "")
        self._state.setText(_state(watched) if watched else "Its new and changed files would be added for you.")
        self._choose.setVisible(not watched)
        self._stop.setVisible(bool(watched))
        self._why.setVisible(bool(self._left_out))

    def _pick(self) -> None:
        pick_folder(self, "Choose a folder to watch", self._watch)

    def _watch(self, folder: Path | None) -> None:
        self._bridge.call_apart(lambda assistant: assistant.watch_folder(folder), lambda _: None, self._refuse)

    def _refuse(self, error: DesktopAgentError) -> None:
        MessageDialog(self, self._bridge, "That folder cannot be watched", str(error)).open()

    def _explain(self) -> None:
        reasons = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        reasons.setAccessibleName("What was left out")
        reasons.setPlainText("\n\n".join(self._left_out))
        MessageDialog(self, self._bridge, "Left out of the watched folder", reasons).open()


def _state(watched: WatchedFolder) -> str:
    if watched.problem:
        return f"{watched.problem} Its documents are kept."
    progress = f"{count(watched.to_read, 'file')} still to read." if watched.to_read else "Up to date."
    return progress + f" {count(len(watched.left_out), 'file')} left out." * bool(watched.left_out)
