"""Import files, after a preview of what they hold, and paste another assistant's memories."""

import threading
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QFileDialog, QFrame, QLineEdit, QPlainTextEdit, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.paths import PathLike
from desktop_agent.records import ImportReport, Progress
from desktop_agent.text import MOST_NAME, storable
from desktop_agent.transfer.chats import memory_lists
from desktop_agent.transfer.progress import OnProgress
from desktop_agent.transfer.report import DOCUMENT, outcome
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.transfer.progress_dialog import ProgressDialog, Sheet
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt

Results = dict[Path, ImportReport | DesktopAgentError]

_FILTER = "Exports, memories and calendars (*.zip *.json *.jsonl *.dat *.md *.txt *.ics);;All files (*)"
_LEARNING = (
    "You can search these conversations now. Learning from them goes on in the background, newest first, and picks up"
    " again after a restart."
)
_REVIEW = "Suggested memories are not used until you accept them, under “To review” in the memory window."


def import_files(parent: QWidget, bridge: Bridge, paths: Iterable[PathLike] | None = None) -> None:
    """With no paths, ask for some."""
    if paths is None:
        downloads = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
        paths, _ = QFileDialog.getOpenFileNames(parent.window(), "Import", downloads, _FILTER)
    if chosen := list(dict.fromkeys(map(Path, paths))):
        ImportDialog(parent, bridge, chosen).open()


def paste_memories(parent: QWidget, bridge: Bridge) -> None:
    PasteDialog(parent, bridge).open()


def _each(
    paths: list[Path], trial: bool, assistant: Assistant, on_progress: OnProgress, stop: threading.Event
) -> Results:
    """A file that fails does so alone."""
    results: Results = {}
    for path in paths:
        if stop.is_set():
            results[path] = ImportReport(stopped=True)
            continue
        on_progress(Progress(f"Opening {excerpt(storable(path.name), 60)}"))
        try:
            results[path] = (assistant.preview_import if trial else assistant.import_file)(path, on_progress, stop)
        except DesktopAgentError as error:
            results[path] = error
    return results


class _Card(QFrame):
    def __init__(self, name: str, result: ImportReport | DesktopAgentError, *, trial: bool) -> None:
        super().__init__()
        self.setObjectName("card")
        lines = [Label(excerpt(storable(name), 120), "strong")]
        if isinstance(result, DesktopAgentError):
            lines.append(Label(excerpt(str(result), 1000), "problem"))
        elif trial and result.source == DOCUMENT:
            lines.append(Label("Will be added to your documents."))
        else:
            lines += [Label(f"From {result.source}", "small")] if result.source not in ("", name) else []
            lines.append(Label(outcome(result, trial=trial)))
            if result.skipped:
                reasons = "\n".join(f"• {excerpt(reason, 500)}" for reason in result.skipped)
                lines += [Label("Left out", "kind"), Label(reasons, "small")]
        for line in lines:
            line.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(*lines, margins=(14, 12), spacing=5))


class ImportDialog(ProgressDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, paths: list[Path]) -> None:
        sheet, note = Sheet("Files"), Label(look="muted")
        confirm = Button("Import", self._import, "primary")
        super().__init__(parent, bridge, "Import", sheet, note, buttons=(confirm,))
        self._sheet, self._note, self._confirm = sheet, note, confirm
        self._previews: Results = {}
        note.hide()
        confirm.hide()
        self.start("Looking inside", partial(_each, paths, True), self._preview)

    def _wanted(self) -> list[Path]:
        return [
            path
            for path, result in self._previews.items()
            if isinstance(result, ImportReport) and (result.source == DOCUMENT or not result.is_empty)
        ]

    def _preview(self, results: Results) -> None:
        if any(isinstance(result, ImportReport) and result.stopped for result in results.values()):
            self.reject()
            return
        self._previews = results
        self._list(results, trial=True)
        if self._wanted():
            self._note.say("Nothing has been added yet, and nothing leaves this computer.")
            self.leave.rename("Cancel")
            self._confirm.show()
            self._confirm.setDefault(True)
            self._confirm.setFocus()

    def _import(self) -> None:
        self._confirm.hide()
        self._note.hide()
        self.start("Importing", partial(_each, self._wanted(), False), self._finish)

    def _finish(self, results: Results) -> None:
        self._list(self._previews | results, trial=False)
        reports = [result for result in results.values() if isinstance(result, ImportReport)]
        stopped = any(report.stopped for report in reports)
        self.heading.setText("Import stopped" if stopped else "Import finished" if reports else "Import failed")
        notes = {
            "Import the same file again to add the rest.": stopped,
            _LEARNING: any(report.messages for report in reports),
            _REVIEW: any(report.suggestions for report in reports),
        }
        self._note.say("\n\n".join(note for note, applies in notes.items() if applies))

    def _list(self, results: Results, *, trial: bool) -> None:
        self._sheet.fill([_Card(path.name, result, trial=trial) for path, result in results.items()])


class PasteDialog(ProgressDialog):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        field = QPlainTextEdit(placeholderText="[2026-03-01] - Lives in Porto.")
        field.setAccessibleName("Memories, one on each line")
        field.setTabChangesFocus(True)
        field.setFixedHeight(220)
        origin = QLineEdit(maxLength=MOST_NAME, placeholderText="Such as ChatGPT (optional)")
        origin.setAccessibleName("Where they come from")
        about = Label(
            "Ask your other assistant to list everything it remembers about you, and paste the answer here, one memory"
            " on each line. You check each one before it is used.",
            "muted",
        )
        form = holding(column(about, field, row(Label("From", wrap=False), origin), spacing=12))
        sheet, note = Sheet("Result"), Label(look="muted")
        confirm = Button("Add as suggestions", self._add, "primary")
        super().__init__(parent, bridge, "Paste memories", form, sheet, note, buttons=(confirm,))
        self.field, self.origin = field, origin
        self._form, self._sheet, self._note, self._confirm = form, sheet, note, confirm
        note.hide()
        self.leave.rename("Cancel")
        confirm.setDefault(True)
        field.setFocus()
        self.fit()

    def fail(self, error: DesktopAgentError) -> None:
        super().fail(error)
        self.leave.rename("Cancel")
        self._confirm.setEnabled(True)
        self._confirm.setDefault(True)
        self.field.setFocus()

    def _add(self) -> None:
        text, origin = self.field.toPlainText(), self.origin.text().strip() or memory_lists.ORIGIN
        self._confirm.setEnabled(False)
        self.problem.say("")
        self.start("Adding", lambda assistant, *_: assistant.import_memories(text, origin), self._finish)

    def _finish(self, report: ImportReport) -> None:
        self._form.hide()
        self._confirm.hide()
        self._sheet.fill([_Card("Pasted memories", report, trial=False)])
        self._note.say(_REVIEW if report.suggestions else "")
