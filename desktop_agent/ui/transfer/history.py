"""The list of past imports, each of which can be undone."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.store.tables.imports import PastImport
from desktop_agent.transfer.report import contents, title
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.transfer.progress_dialog import ProgressDialog, Sheet
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import column, row
from desktop_agent.ui.widgets.phrases import day, excerpt, today


def show_imports(parent: QWidget, bridge: Bridge) -> None:
    HistoryDialog(parent, bridge).open()


class UndoDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, past: PastImport) -> None:
        what = Label(f"This takes back what came from “{excerpt(title(past), 120)}”: {contents(past)}.")
        detail = Label(
            "What was learned from it goes too, and memories that it replaced come back. Anything you have written or"
            " edited since stays. It leaves your automatic backups too, but you can import the file again.",
            "muted",
        )
        super().__init__(parent, bridge, "Undo this import?", "Undo import", what, detail, erases=True)
        self._id = past.id

    def write(self) -> Callable[[Assistant], object]:
        import_id = self._id
        return lambda assistant: assistant.undo_import(import_id)


class HistoryDialog(ProgressDialog):
    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        sheet, empty = Sheet("Imports"), Label(look="muted")
        super().__init__(parent, bridge, "Earlier imports", sheet, empty)
        self._sheet, self._empty = sheet, empty
        self._refresh()

    def _refresh(self) -> None:
        self.start("Looking", lambda assistant, *_: assistant.imports(), self._list)

    def _list(self, imports: list[PastImport]) -> None:
        self._sheet.fill([self._card(past) for past in imports])
        self._empty.say("" if imports else "There are no imports in this space.")

    def _card(self, past: PastImport) -> QFrame:
        name = excerpt(title(past), 120)
        undo = Button("Undo…", partial(self._undo, past), "compact")
        undo.setAccessibleName(f"Undo the import of {name}")
        source = f" from {past.source}" if past.name and past.source != past.name else ""
        when = Label(f"Imported {day(past.imported_at, today())}{source}", "small")
        lines = row(margins=(14, 12), spacing=12)
        lines.addLayout(column(Label(name, "strong"), when, Label(contents(past).capitalize()), spacing=5), 1)
        lines.addWidget(undo)
        card = QFrame()
        card.setObjectName("card")
        card.setLayout(lines)
        return card

    def _undo(self, past: PastImport) -> None:
        dialog = UndoDialog(self, self.bridge, past)
        dialog.accepted.connect(self._refresh)
        dialog.open()
