"""How much of a conversation the model has in view: the meter, the marker where its summary ends, and the summary."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QProgressBar, QToolTip, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import ContextUse, Summary
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Button, Label, plain_tip
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import column, row

_EXPLANATION = (
    "The assistant can read only so much of a conversation at once.\n"
    "When this fills up, older messages are summarised.\n"
    "Nothing is deleted, and it can still look them up."
)


class Meter(QWidget):
    summary_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._has_summary = False
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Working memory in use")
        self.bar.setFixedWidth(44)
        self._button = Button("Working memory", self._explain, "quiet")
        self._button.setAccessibleDescription(_EXPLANATION)
        self.setToolTip(plain_tip(_EXPLANATION))
        self.setLayout(row(self._button, self.bar, spacing=2))
        self.hide()

    def show_use(self, use: ContextUse | None) -> None:
        self.setVisible(bool(use and use.capacity))
        if use and use.capacity:
            self._has_summary = bool(use.summary)
            self.bar.setValue(percent := min(100, max(1, round(100 * use.tokens / use.capacity))))
            self._button.rename(f"Working memory {percent}% full")

    def _explain(self) -> None:
        if self._has_summary:
            self.summary_wanted.emit()
        else:
            QToolTip.showText(self.mapToGlobal(QPoint()), self.toolTip(), self)


class Marker(QFrame):
    """Stands above the first message that the model reads word for word."""

    def __init__(self, open_summary: Callable[[], object], *, summarised: bool) -> None:
        super().__init__()
        self.setObjectName("marker")
        self.summarised = summarised
        above = "reads a summary of the messages above" if summarised else "looks up the messages above when needed"
        self.setLayout(layout := column(margins=(12, 8), spacing=0))
        layout.addWidget(Label(f"The assistant {above}, and those below word for word.", "small", centred=True))
        if summarised:
            layout.addLayout(row(None, Button("Read or correct the summary", open_summary, "link"), None))


class SummaryDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, summary: Summary) -> None:
        field = QPlainTextEdit(summary.text, tabChangesFocus=True)
        field.setAccessibleName("Summary")
        field.setFixedHeight(260)
        lead = Label("The assistant reads this in place of the older messages. Put right anything that is wrong.")
        detail = Label("One point to a line. Lines that you write are kept as they are in later summaries.", "small")
        super().__init__(parent, bridge, "Summary of earlier messages", "Save", lead, field, detail)
        self._conversation = summary.conversation
        self.field = field
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        conversation, text = self._conversation, self.field.toPlainText()
        return lambda assistant: assistant.correct_summary(conversation, text)
