"""Ask where to save an export, write it, and say where it went."""

import os
import re
import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, FileInTheWayError
from desktop_agent.transfer.markdown import memory_file
from desktop_agent.transfer.progress import OnProgress
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.transfer.progress_dialog import ProgressDialog
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.phrases import excerpt, today

Write = Callable[[Assistant, Path, bool, OnProgress, threading.Event], None]
"""Its third argument says whether the user has agreed to replace the file."""

_FILTERS = {".md": "Markdown (*.md)", ".json": "JSON (*.json)", ".ics": "Calendar (*.ics)"}
_COPY = "It is a copy that is not encrypted, and what you forget later stays in it."


def export_conversation(parent: QWidget, bridge: Bridge, conversation: int) -> None:
    def title(assistant: Assistant) -> str:
        return next((one.title for one in assistant.conversations() if one.id == conversation), "")

    def write(assistant: Assistant, path: Path, agreed: bool, *_: object) -> None:
        assistant.export_conversation(conversation, path, replace=agreed)

    def ask(name: str) -> None:
        name = " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f…]', " ", name).split())[:60].strip(". ") or "Conversation"
        _export(window, bridge, "Export conversation", f"{name}.md", _COPY, write)

    window = parent.window()
    bridge.call(title, ask)


def export_memory(parent: QWidget, bridge: Bridge) -> None:
    def write(assistant: Assistant, path: Path, agreed: bool, *_: object) -> None:
        assistant.export_memory(path, replace=agreed)

    about = f"Give it to a coding agent, or edit it and import it again. Passwords that were found are hidden. {_COPY}"
    _export(parent, bridge, "Export memory", memory_file.NAME, about, write)


def export_calendar(parent: QWidget, bridge: Bridge) -> None:
    def write(assistant: Assistant, path: Path, agreed: bool, *_: object) -> None:
        assistant.export_calendar(path, replace=agreed)

    about = f"It holds this space's reminders and plans, for any calendar program to import. {_COPY}"
    _export(parent, bridge, "Export agenda", "Agenda.ics", about, write)


def export_everything(parent: QWidget, bridge: Bridge) -> None:
    def write(assistant: Assistant, path: Path, agreed: bool, tell: OnProgress, stop: threading.Event) -> None:
        assistant.export_everything(path, tell, stop, replace=agreed)

    about = f"It holds every space. Import it to bring everything back. {_COPY}"
    _export(parent, bridge, "Export everything", f"Desktop Agent {today()}.json", about, write)


def _export(parent: QWidget, bridge: Bridge, title: str, name: str, about: str, write: Write) -> None:
    offered = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation), name)
    chosen, _ = QFileDialog.getSaveFileName(parent.window(), title, str(offered), _FILTERS[offered.suffix])
    if not chosen:
        return
    path = Path(chosen)
    # The file dialog has asked about a file of the very name that was chosen, and about no other.
    if not path.suffix and not os.path.lexists(path):
        path = path.with_suffix(offered.suffix)
    ExportDialog(
        parent, bridge, title, path, about, write, agreed=path == Path(chosen) and os.path.lexists(path)
    ).open()


class ExportDialog(ProgressDialog):
    def __init__(
        self, parent: QWidget, bridge: Bridge, title: str, path: Path, about: str, write: Write, *, agreed: bool
    ) -> None:
        saved, detail = Label(), Label(look="muted")
        reveal = Button("Show folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent)))
        self._replace = Button("Replace it", lambda: begin(True))
        super().__init__(parent, bridge, title, saved, detail, buttons=(reveal, self._replace))
        for widget in (saved, detail, reveal):
            widget.hide()

        def finish(_: None) -> None:
            saved.say(f"Saved as {excerpt(str(path), 400)}")
            detail.say(about)
            reveal.show()

        def begin(replace: bool) -> None:
            self._replace.hide()
            self.problem.hide()
            self.start("Writing", lambda assistant, tell, stop: write(assistant, path, replace, tell, stop), finish)

        begin(agreed)

    def fail(self, error: DesktopAgentError) -> None:
        self._replace.setVisible(isinstance(error, FileInTheWayError))
        super().fail(error)
