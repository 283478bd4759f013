"""The scrolling list of rows. It follows new text only while it is scrolled to the end."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_agent.ui.chat.messages import MessageView, ReplyView, RowView
from desktop_agent.ui.chat.rows import Key, Row
from desktop_agent.ui.controls import Button
from desktop_agent.ui.layouts import Scrolling, arrange, centred, column, row

READING_WIDTH = 760
_NEAR_END = 8


class Transcript(Scrolling):
    requested = Signal(str, object)
    forget_wanted = Signal(object)
    earlier_wanted = Signal()

    def __init__(self) -> None:
        rows = column(spacing=18)
        earlier = Button("Show earlier messages", lambda: self._ask_for_earlier(), "quiet")
        page = column(row(None, earlier, None), rows, None, margins=(0, 8, 0, 20))
        super().__init__(centred(page, READING_WIDTH, (24, 0, 14, 0)))
        self.setAccessibleName("Messages")
        # A scroll bar that came and went would wrap every line again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        # A bubble's width follows its row's, and must not hold the page open when the window narrows.
        self.content.setMinimumWidth(1)
        self._rows = rows
        self._earlier = earlier
        self._views: dict[Key, RowView] = {}
        self._following = True
        self._anchor: tuple[Key, int] | None = None
        self._to_end = Button("Go to the latest message", self.follow, "floating", "down")
        self._to_end.setParent(self)
        self._to_end.hide()
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(self._keep_place)
        bar.valueChanged.connect(self._note_place)
        bar.actionTriggered.connect(self._note_scrolling)

    def views(self) -> list[RowView]:
        return list(self._views.values())

    def show_rows(self, rows: Sequence[Row], selected: int | None, *, has_earlier: bool) -> None:
        """Only the rows that differ from last time are drawn."""
        self._views = {shown.key: self._view(shown) for shown in rows}
        arrange(self._rows, self.views())
        self._earlier.setVisible(has_earlier)
        for view in self._views.values():
            if isinstance(view, ReplyView):
                view.mark_selected(bool(view.row.stored and view.row.stored.id == selected))

    def follow(self) -> None:
        self._following, self._anchor = True, None
        self._keep_place()

    def hold(self, key: Key) -> None:
        """Keep a row where it is on the screen while the page grows."""
        self._following = False
        self._anchor = (key, self._top_of(self._views[key]) - self.verticalScrollBar().value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._to_end.move((self.width() - self._to_end.width()) // 2, self.height() - self._to_end.height() - 10)

    def _view(self, shown: Row) -> RowView:
        if view := self._views.get(shown.key):
            view.show_row(shown)
        else:
            view = MessageView(shown) if shown.role == "user" else ReplyView(shown)
            view.requested.connect(self.requested)
            view.forget_wanted.connect(self.forget_wanted)
        return view

    def _top_of(self, view: QWidget) -> int:
        return view.mapTo(self.content, QPoint()).y()

    def _ask_for_earlier(self) -> None:
        self.hold(next(iter(self._views)))
        self.earlier_wanted.emit()

    def _keep_place(self) -> None:
        bar = self.verticalScrollBar()
        bar.setEnabled(bar.maximum() > 0)
        if self._anchor and (view := self._views.get(self._anchor[0])):
            bar.setValue(self._top_of(view) - self._anchor[1])
        elif self._following:
            bar.setValue(bar.maximum())
        self._to_end.setVisible(bar.value() < bar.maximum() - _NEAR_END)

    def _note_place(self, value: int) -> None:
        at_end = value >= self.verticalScrollBar().maximum() - _NEAR_END
        self._following = at_end and not self._anchor
        self._to_end.setVisible(not at_end)

    def _note_scrolling(self) -> None:
        self._anchor = None
        bar = self.verticalScrollBar()
        if bar.sliderPosition() == 0 == bar.value() and not bar.isSliderDown() and self._earlier.isVisible():
            self._ask_for_earlier()
