"""One row of a conversation: the user's message, or the reply to it in whatever state it is."""

import math
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.errors import DesktopAgentError, MessageTooLongError, ModelCrashedError, ModelError
from desktop_agent.ui.chat.actions import ActionsView
from desktop_agent.ui.chat.composer import LONG_PASTE
from desktop_agent.ui.chat.rows import REPLY_FOLD, Row, State
from desktop_agent.ui.chat.text_views import MarkdownView, TextView
from desktop_agent.ui.controls import Button, CopyButton, Label, Notice, Pulse
from desktop_agent.ui.layouts import column, holding, row

Request = Literal[
    "answer", "stop", "select", "inspect", "choose model", "reword", "unfold", "helpful", "unhelpful", "comment"
]

_MESSAGE_FOLD = 700
_MESSAGE_FOLD_LINES = 14
_UNFOLD = 8_000
_BUBBLE_PADDING = 15
_UNDER_WAY: tuple[State, ...] = ("waiting", "loading", "thinking", "writing", "stopping")
_NOTES: dict[State, str] = {
    "waiting": "Waiting for an earlier reply to finish",
    "loading": "Loading the model. Your message is next.",
    "thinking": "Thinking",
    "stopping": "Stopping",
    "stopped": "Stopped",
    "cut_off": "This reply reached its length limit and was cut off.",
    "interrupted": "This reply was interrupted before it finished.",
    "unanswered": "This message has not been answered.",
    "cancelled": "Stopped before the reply began.",
}


def another_model_may_help(error: DesktopAgentError | None) -> bool:
    return isinstance(error, ModelError) and not isinstance(error, ModelCrashedError)


class RowView(QWidget):
    """Long text is shown a part at a time, because laying it all out would freeze the window."""

    requested = Signal(str, object)
    """A `Request`, and the `Row` it is about."""
    forget_wanted = Signal(object)
    """The id of a memory."""

    def __init__(self, shown: Row, fold: int) -> None:
        super().__init__()
        self.row = shown
        self._fold = fold
        self._name = Label(look="small")
        self._more = Button("Show more", self._unfold, "quiet")

    def show_row(self, shown: Row) -> None:
        if shown != self.row:
            self.row = shown
            self._draw()

    def _draw(self) -> None:
        self._name.say((self.row.name or "")[:80])
        left = len(self.row.text) - self._fold
        self._more.setVisible(left > 0)
        if left > 0:
            self._more.rename(f"Show more ({left:,} characters left)" if left > _UNFOLD else "Show the rest")

    def _unfold(self) -> None:
        self._fold += _UNFOLD
        self.requested.emit("unfold", self.row)
        self._draw()


class MessageView(RowView):
    def __init__(self, shown: Row) -> None:
        opening = "\n".join(shown.text[:_MESSAGE_FOLD].split("\n")[:_MESSAGE_FOLD_LINES])
        super().__init__(shown, len(opening) if len(opening) < len(shown.text) else _MESSAGE_FOLD)
        self.text = TextView("Your message")
        self._natural_width = 0
        self._copy = CopyButton("Copy the whole message", lambda: self.row.text)
        self._name.setAlignment(Qt.AlignmentFlag.AlignRight)
        bubble = QFrame()
        bubble.setObjectName("bubble")
        bubble.setLayout(column(self.text, margins=(_BUBBLE_PADDING, 10)))
        self.setLayout(column(self._name, row(None, bubble), row(None, self._more, self._copy, spacing=2), spacing=3))
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _draw(self) -> None:
        super()._draw()
        folded = len(self.row.text) > self._fold
        self._copy.setVisible(folded)
        self.text.setPlainText(self.row.text[: self._fold].rstrip() + "…" if folded else self.row.text)
        metrics = self.text.fontMetrics()
        lines = self.row.text[: self._fold].expandtabs(20).splitlines()
        self._natural_width = max((metrics.horizontalAdvance(line[:300]) for line in lines), default=0)
        self._natural_width += metrics.horizontalAdvance("…") + 4 if folded else 4
        self._fit()

    def _fit(self) -> None:
        room = math.floor(self.width() * 0.85) - 2 * _BUBBLE_PADDING
        self.text.setFixedWidth(max(1, min(self._natural_width, room)))
        self.text.fit()


class ReplyView(RowView):
    def __init__(self, shown: Row) -> None:
        super().__init__(shown, REPLY_FOLD)
        self.text = MarkdownView()
        self.text.clicked.connect(self._select)
        self.note = Label(look="muted")
        self._pulse = Pulse()
        self._cancel = self._button("Cancel", "stop", "quiet")
        self._retry = self._button("Try again", "answer", "quiet", "again")
        status = row(self._pulse, self.note, self._cancel, self._retry)
        status.setStretchFactor(self.note, 1)
        self._status = holding(status)
        self._retry_failed = self._button("Try again", "answer")
        self._choose_model = self._button("Choose a model", "choose model")
        self._reword = self._button("Shorten it", "reword")
        self.problem = Notice(self._retry_failed, self._reword, self._choose_model)
        self._regenerate = self._button("Regenerate", "answer", "icon", "again")
        self._inspect = self._button("Show memories", "inspect", "quiet", "memory")
        self._helpful = self._button("Helpful", "helpful", "icon", "helpful")
        self._unhelpful = self._button("Not helpful", "unhelpful", "icon", "unhelpful")
        self._comment = self._button("Say why…", "comment", "quiet")
        self._done = ActionsView(self.forget_wanted.emit)
        copy = CopyButton("Copy reply", lambda: self.row.text)
        thumbs = (self._helpful, self._unhelpful, self._comment)
        self._actions = holding(row(copy, self._regenerate, *thumbs, self._inspect, None, spacing=2))
        parts = (self._name, self.text, row(self._more, None), self._done, self._status, self.problem, self._actions)
        self.setLayout(column(*parts, margins=(2, 0), spacing=6))
        self._draw()

    def mark_selected(self, selected: bool) -> None:
        self._inspect.mark(selected)

    def _button(self, name: str, request: Request, look: str = "", icon: str = "") -> Button:
        return Button(name, lambda: self.requested.emit(request, self.row), look, icon)

    def _select(self) -> None:
        self.requested.emit("select", self.row)

    def _draw(self) -> None:
        super()._draw()
        shown = self.row
        under_way = shown.state in _UNDER_WAY
        self.text.show_markdown(shown.text[: self._fold])
        self.text.setVisible(bool(shown.text))
        self.note.setText(_NOTES.get(shown.state, ""))
        self._status.setVisible(under_way or shown.state in _NOTES)
        self._pulse.setVisible(under_way)
        self._cancel.setVisible(shown.state == "waiting")
        self._retry.setVisible(shown.state in ("interrupted", "unanswered", "cancelled"))
        self.problem.say(str(shown.error or ""))
        too_long = isinstance(shown.error, MessageTooLongError)
        self._retry_failed.setVisible(not too_long)
        self._reword.setVisible(too_long and bool(shown.question and len(shown.question.text) <= LONG_PASTE))
        self._choose_model.setVisible(another_model_may_help(shown.error))
        self._actions.setVisible(bool(shown.text) and not under_way)
        self._regenerate.setVisible(shown.can_regenerate)
        for button in (self._inspect, self._helpful, self._unhelpful):
            button.setVisible(bool(shown.stored and not shown.stored.imported))
        helpful = shown.stored.helpful if shown.stored else None
        self._helpful.mark(helpful is True)
        self._unhelpful.mark(helpful is False)
        self._comment.setVisible(helpful is not None)
        self._done.show_actions(shown.actions)
