"""One row of a conversation: the user's message, or the reply to it in whatever state it is."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.ui.chat.message_box import LONG_PASTE
from desktop_agent.ui.chat.messages.actions import ActionsView
from desktop_agent.ui.chat.messages.arranged import ArrangedView
from desktop_agent.ui.chat.messages.learned import LearnedView
from desktop_agent.ui.chat.messages.reply_buttons import ReplyButtons
from desktop_agent.ui.chat.messages.reply_status import ReplyStatus
from desktop_agent.ui.chat.messages.sources import SourcesView
from desktop_agent.ui.chat.state.paging import REPLY_FOLD
from desktop_agent.ui.chat.state.rows import UNDER_WAY, Request, Row
from desktop_agent.ui.chat.text.views import MarkdownView, TextView
from desktop_agent.ui.widgets.controls import Button, CopyButton, Label
from desktop_agent.ui.widgets.layouts import arrange, column, row

_MESSAGE_FOLD = 700
_MESSAGE_FOLD_LINES = 14
_UNFOLD = 8_000
_LEAD_IN = 120
_BUBBLE_PADDING = 15
ROW_PADDING = 10


class RowView(QFrame):
    """Long text is shown a part at a time, because laying it all out would freeze the window."""

    requested = Signal(str, object)
    """A `Request`, and the `Row` it is about."""
    unfolding = Signal(object)
    """The row's `Key`."""
    forget_wanted = Signal(object)
    undo_wanted = Signal(object)
    """These two give the id of a memory."""
    settle_wanted = Signal(object, object)
    """A question, and the memory to keep."""
    source_wanted = Signal(object)
    """A `Hit`."""

    def __init__(self, shown: Row, fold: int, page: QWidget | None) -> None:
        """Joining the page later would style every part again."""
        super().__init__(page)
        self.setObjectName("row")
        self.row = shown
        self._skipped = 0
        self._fold = fold
        self._name = Label(look="small")
        self._more = Button("Show more", self._unfold, "quiet")
        self._from_start = Button("Show from the start", self._rewind, "quiet")

    def show_row(self, shown: Row) -> None:
        if shown != self.row:
            self.row = shown
            self._draw()

    def uncover(self, offset: int) -> None:
        """See that this place in the text is drawn, and near the top."""
        self._skipped = offset - _LEAD_IN if offset > _MESSAGE_FOLD else 0
        self._fold = offset + _MESSAGE_FOLD if len(self.row.text) > REPLY_FOLD else REPLY_FOLD
        self._draw()

    def _ask(self, request: Request) -> None:
        self.requested.emit(request, self.row)

    def _part(self) -> str:
        return "…" * bool(self._skipped) + self.row.text[self._skipped : self._fold]

    def _draw(self) -> None:
        self._name.say((self.row.name or "")[:80])
        if self._skipped >= len(self.row.text):
            self._skipped = 0
        self._from_start.setVisible(bool(self._skipped))
        left = len(self.row.text) - self._fold
        self._more.setVisible(left > 0)
        if left > 0:
            self._more.rename(f"Show more ({left:,} characters left)" if left > _UNFOLD else "Show the rest")

    def _unfold(self) -> None:
        self._fold += _UNFOLD
        self.unfolding.emit(self.row.key)
        self._draw()

    def _rewind(self) -> None:
        self._skipped, self._fold = 0, _UNFOLD
        self.unfolding.emit(self.row.key)
        self._draw()


class MessageView(RowView):
    def __init__(self, shown: Row, page: QWidget | None = None) -> None:
        opening = "\n".join(shown.text[:_MESSAGE_FOLD].split("\n")[:_MESSAGE_FOLD_LINES])
        super().__init__(shown, len(opening) if len(opening) < len(shown.text) else _MESSAGE_FOLD, page)
        self.text = TextView("Your message")
        self._natural_width = 0
        self._copy = CopyButton("Copy the whole message", lambda: self.row.text)
        self._name.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._attached = Label(look="small")
        self._attached.setAlignment(Qt.AlignmentFlag.AlignRight)
        bubble = QFrame()
        bubble.setObjectName("bubble")
        bubble.setLayout(column(self.text, margins=(_BUBBLE_PADDING, 10)))
        self._edit = Button("Edit and resend", lambda: self._ask("edit"), "icon", "edit")
        self._learned = LearnedView(self.undo_wanted.emit, self.settle_wanted.emit)
        said = row(None, self._edit, bubble, spacing=4)
        said.setAlignment(self._edit, Qt.AlignmentFlag.AlignVCenter)
        folds = row(None, self._from_start, self._more, self._copy, spacing=2)
        self.setLayout(
            column(self._name, self._attached, said, folds, self._learned, margins=(ROW_PADDING, 6), spacing=3)
        )
        self.text.font_changed.connect(self._draw)
        self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _draw(self) -> None:
        super()._draw()
        folded = len(self.row.text) > self._fold
        self._copy.setVisible(folded)
        stored = self.row.stored
        self._edit.setVisible(bool(stored and not stored.imported and len(stored.text) <= LONG_PASTE))
        self._attached.say(f"Attached: {', '.join(self.row.attached)}" if self.row.attached else "")
        self._learned.show_learned(self.row.learned)
        self.text.setPlainText(self._part().rstrip() + "…" if folded else self._part())
        metrics = self.text.fontMetrics()
        lines = self._part().expandtabs(20).splitlines()
        self._natural_width = max((metrics.horizontalAdvance(line[:300]) for line in lines), default=0)
        self._natural_width += metrics.horizontalAdvance("…") + 4 if folded else 4
        self._fit()

    def _fit(self) -> None:
        room = math.floor((self.width() - 2 * ROW_PADDING) * 0.85) - 2 * _BUBBLE_PADDING
        self.text.setFixedWidth(max(1, min(self._natural_width, room)))
        self.text.fit()


class ReplyView(RowView):
    def __init__(self, shown: Row, page: QWidget | None = None) -> None:
        super().__init__(shown, REPLY_FOLD, page)
        self.text = MarkdownView()
        self.text.clicked.connect(lambda: self._ask("select"))
        self._status: ReplyStatus | None = None
        self._buttons: ReplyButtons | None = None
        self._foot = column(spacing=6)
        self._done = ActionsView(self.forget_wanted.emit)
        self._arranged = ArrangedView(self._ask)
        self._sources = SourcesView(self.source_wanted.emit)
        said = (self._name, self.text, row(self._from_start, self._more, None), self._sources, self._done)
        self.setLayout(column(*said, self._arranged, self._foot, margins=(ROW_PADDING, 6), spacing=6))
        self._draw()

    def mark_selected(self, selected: bool) -> None:
        if self._buttons:
            self._buttons.mark_selected(selected)

    def _draw(self) -> None:
        shown = self.row
        if under_way := shown.state in UNDER_WAY:
            # A reply that is continued can outgrow the fold.
            self._skipped, self._fold = 0, len(shown.text) + REPLY_FOLD
        super()._draw()
        self.text.show_markdown(self._part())
        self.text.setVisible(bool(shown.text))
        self._sources.show_row(shown)
        self._done.show_actions(shown.actions)
        self._arranged.show_arranged(None if under_way else shown.arranged)
        # Buttons are slow to make, so each set exists only while it is needed.
        self._status = None if shown.state == "complete" else self._status or ReplyStatus(self._ask)
        written = shown.text and not under_way
        self._buttons = (self._buttons or ReplyButtons(self._ask, lambda: self.row.text)) if written else None
        parts = [part for part in (self._status, self._buttons) if part]
        for part in parts:
            part.show_row(shown)
        arrange(self._foot, parts)
