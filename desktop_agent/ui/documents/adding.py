"""Add documents while the rest of the window stays in use, and say what came of each."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.documents.adding import DocumentReport
from desktop_agent.documents.reading import SUFFIXES
from desktop_agent.errors import DesktopAgentError
from desktop_agent.paths import PathLike
from desktop_agent.records import Progress
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Label
from desktop_agent.ui.widgets.dialog import WIDTH
from desktop_agent.ui.widgets.layouts import column, row
from desktop_agent.ui.widgets.phrases import count, excerpt
from desktop_agent.ui.widgets.pickers import pick_files
from desktop_agent.ui.widgets.progress_bar import ProgressBar

_LONGEST_NAME = 80
_MOST_UNSCROLLED = 400
Adding = Callable[[Assistant, Callable[[Progress], None], threading.Event], DocumentReport]


def add_documents(parent: QWidget, bridge: Bridge, paths: Sequence[PathLike] | None = None) -> None:
    """Add files and folders. With none given, the user chooses files."""
    if paths is None:
        pick_documents(parent, "Add documents", partial(add_documents, parent, bridge))
    elif paths:
        AddingDialog(parent, bridge, lambda assistant, hear, stop: assistant.add_documents(paths, hear, stop)).show()


def pick_documents(parent: QWidget, title: str, then: Callable[[list[str]], object]) -> None:
    pick_files(parent.window(), title, f"Documents ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})", then)


class AddingDialog(QDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, work: Adding) -> None:
        super().__init__(parent.window())
        self._bridge = bridge
        self._stop = stop = threading.Event()
        self._working = True
        self.setWindowTitle("Add documents")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setFixedWidth(WIDTH)
        self._title = Label("Adding documents", "title")
        self._step = ElidedLabel("muted")
        self._step.setText("Starting…")
        self.bar = ProgressBar()
        self._outcome, self._problems = Label(look="muted"), Label()
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("What was not added")
        self.details.setFixedHeight(240)
        for later in (self._outcome, self._problems, self.details):
            later.hide()
        self._button = Button("Stop", self.reject)
        self._button.setDefault(True)
        parts = (self._title, self._step, self.bar, self._outcome, self._problems, self.details)
        self.setLayout(column(*parts, 4, row(None, self._button), margins=(24, 22), spacing=12))
        bridge.closed.connect(self._ask_to_stop)
        bridge.emptied.connect(self._ask_to_stop)
        bridge.call_apart(lambda assistant: work(assistant, self._hear, stop), self._finish, self._fail)

    def reject(self) -> None:
        """It stays open while the work stops, to say what was added before that."""
        if self._working:
            self._ask_to_stop()
        else:
            super().reject()

    def _ask_to_stop(self) -> None:
        if self._working:
            self._stop.set()
            self._step.setText("Stopping…")

    def _hear(self, progress: Progress) -> None:
        """Called off the UI thread."""
        if self._bridge.closing.is_set():
            self._stop.set()
        self._bridge.post(partial(self._advance, progress))

    def _advance(self, progress: Progress) -> None:
        if not self._stop.is_set():
            self._step.setText(progress.step)
            self.bar.show_part(progress.done, progress.total)

    def _finish(self, report: DocumentReport) -> None:
        problems = [*report.skipped, *report.notes]
        self._conclude(_headline(report), _outcome(report), "\n\n".join(problems))

    def _fail(self, error: DesktopAgentError) -> None:
        self._conclude("Adding could not be finished", "Any documents that were finished are kept.", str(error))

    def _conclude(self, title: str, outcome: str, problems: str) -> None:
        self._working = False
        self._step.hide()
        self.bar.hide()
        self._title.setText(title)
        self._outcome.say(outcome)
        if len(problems) > _MOST_UNSCROLLED:
            self.details.setPlainText(problems)
            self.details.show()
        else:
            self._problems.say("\n".join(excerpt(line, _MOST_UNSCROLLED) for line in problems.split("\n")))
        self._button.rename("Close")
        self.ensurePolished()
        self.resize(WIDTH, self.heightForWidth(WIDTH))


def _headline(report: DocumentReport) -> str:
    if report.stopped:
        return "Stopped"
    if not report.documents:
        return "Nothing was added"
    if len(report.documents) > 1:
        return f"Added {count(len(report.added), 'document')}" if report.added else "Your documents are up to date"
    name = excerpt(report.documents[0].name, _LONGEST_NAME)
    return f"Added {name}" if report.added else f"Refreshed {name}" if report.refreshed else f"{name} is already here"


def _outcome(report: DocumentReport) -> str:
    counts = {
        "added": len(report.added),
        "refreshed": len(report.refreshed),
        "already here": len(report.unchanged),
        "skipped": len(report.skipped),
    }
    sentences = []
    if sum(counts.values()) > 1 or (report.stopped and report.documents):
        sentences.append(", ".join(f"{files:,} {fate}" for fate, files in counts.items() if files) + ".")
    if report.stopped:
        sentences.append("Add the same files again to carry on." if report.documents else "Nothing was added.")
    elif report.documents:
        sentences.append("Ask about your documents in any chat.")
    return " ".join(sentences)
