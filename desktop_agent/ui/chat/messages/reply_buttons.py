"""The buttons under a reply that has been written."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from desktop_agent.ui.chat.state.rows import Request, Row
from desktop_agent.ui.widgets.controls import Button, CopyButton
from desktop_agent.ui.widgets.layouts import row


class ReplyButtons(QWidget):
    def __init__(self, ask: Callable[[Request], object], text: Callable[[], str]) -> None:
        super().__init__()
        self._regenerate = Button("Regenerate", partial(ask, "answer"), "icon", "again")
        self._inspect = Button("Show memories", partial(ask, "inspect"), "quiet", "memory")
        self._helpful = Button("Helpful", partial(ask, "helpful"), "icon", "helpful")
        self._unhelpful = Button("Not helpful", partial(ask, "unhelpful"), "icon", "unhelpful")
        self._comment = Button("Say why…", partial(ask, "comment"), "quiet")
        thumbs = (self._helpful, self._unhelpful, self._comment)
        self.setLayout(row(CopyButton("Copy reply", text), self._regenerate, *thumbs, self._inspect, None, spacing=2))

    def show_row(self, shown: Row) -> None:
        self._regenerate.setVisible(shown.can_regenerate)
        ours = bool(shown.stored and not shown.stored.imported)
        self._inspect.setVisible(ours)
        for thumb in (self._helpful, self._unhelpful):
            thumb.setVisible(ours and not shown.private)
        helpful = shown.stored.helpful if shown.stored else None
        self._helpful.mark(helpful is True)
        self._unhelpful.mark(helpful is False)
        self._comment.setVisible(helpful is not None)

    def mark_selected(self, selected: bool) -> None:
        if selected != self._inspect.isChecked():
            self._inspect.mark(selected)
