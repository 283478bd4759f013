"""The scrolling list of rows. It follows new text only while it is scrolled to the end."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_agent.records import ContextUse
from desktop_agent.ui.chat.context_meter import Marker
from desktop_agent.ui.chat.messages.views import ROW_PADDING, MessageView, ReplyView, RowView
from desktop_agent.ui.chat.state.paging import Stretch
from desktop_agent.ui.chat.state.rows import Key, Row
from desktop_agent.ui.widgets.controls import Button, restyle
from desktop_agent.ui.widgets.layouts import READING_WIDTH, Scrolling, arrange, centred, column, row

_TURN = 2
"""The rows of a message and its reply."""
_DELETED_AT_ONCE = 6
_NEAR_END = 8
_ABOVE_REVEALED = 70


class Transcript(Scrolling):
    requested = Signal(str, object)
    forget_wanted = Signal(object)
    undo_wanted = Signal(object)
    settle_wanted = Signal(object, object)
    source_wanted = Signal(object)
    summary_wanted = Signal()
    earlier_wanted = Signal()
    later_wanted = Signal()
    latest_wanted = Signal()

    def __init__(self) -> None:
        rows = column(spacing=6)
        earlier = Button("Show earlier messages", lambda: self._ask_for_earlier(), "quiet")
        later = Button("Show later messages", lambda: self._ask_for_later(), "quiet")
        page = column(row(None, earlier, None), rows, row(None, later, None), None, margins=(0, 2, 0, 14))
        super().__init__(centred(page, READING_WIDTH + 2 * ROW_PADDING, (24 - ROW_PADDING, 0, 14 - ROW_PADDING, 0)))
        self.setAccessibleName("Messages")
        # A scroll bar that came and went would wrap every line again.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        # A bubble's width follows its row's, and must not hold the page open when the window narrows.
        self.content.setMinimumWidth(1)
        self._rows = rows
        self._earlier = earlier
        self._later = later
        self._marker: Marker | None = None
        self._highlighted: Key | None = None
        self._views: dict[Key, RowView] = {}
        self._wanted: tuple[Sequence[Row], int | None, Stretch, ContextUse | None] = ((), None, Stretch(), None)
        self._retired: list[RowView] = []
        self._sought: tuple[int, int] | None = None
        self._next_rows = QTimer(self, interval=1, singleShot=True)
        self._next_rows.timeout.connect(self._draw)
        self._following = True
        self._anchor: tuple[Key, int] | None = None
        self._to_end = Button("Go to the latest message", self.latest_wanted.emit, "floating", "down")
        self._to_end.setParent(self)
        self._to_end.hide()
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(self._keep_place)
        bar.valueChanged.connect(self._note_place)
        bar.actionTriggered.connect(self._note_scrolling)

    def views(self) -> list[RowView]:
        return list(self._views.values())

    @property
    def is_drawn(self) -> bool:
        return not self._next_rows.isActive() and self._replies_are_drawn()

    def show_rows(self, rows: Sequence[Row], selected: int | None, stretch: Stretch, use: ContextUse | None) -> None:
        """Only the rows that differ from last time are drawn. New ones come one at a time, the latest first."""
        self._wanted = rows, selected, stretch, use
        self._draw(add=not self._next_rows.isActive())

    def follow(self) -> None:
        self._following, self._anchor, self._sought = True, None, None
        self._highlight(None)
        self._keep_place()

    def reveal(self, message: int, offset: int) -> None:
        self._sought = (message, offset) if self._next_rows.isActive() else None
        for key, view in self._views.items():
            if view.row.stored and view.row.stored.id == message:
                self._sought = None
                view.uncover(offset)
                self._highlight(key)
                self._anchor_to(key, _ABOVE_REVEALED)
                self._keep_place()

    def order_tabs(self) -> None:
        """Make Tab go down the page. Qt would put each new row last in the whole window."""
        stops = [one for one in self.content.findChildren(QWidget) if one.focusPolicy() & Qt.FocusPolicy.TabFocus]
        stops = [one for one in stops if one.isVisible() and not one.focusProxy()]
        stops.sort(key=lambda one: (self._top_of(one) + one.height() // 2, one.x()))
        for first, second in pairwise([self, *stops]):
            QWidget.setTabOrder(first, second)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Rows can come and go around the anchored one without the page's height changing.
        if isinstance(watched, RowView) and event.type() == QEvent.Type.Move:
            self._keep_place()
        return super().eventFilter(watched, event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._to_end.move((self.width() - self._to_end.width()) // 2, self.height() - self._to_end.height() - 10)

    def _replies_are_drawn(self) -> bool:
        return all(view.text.is_drawn for view in self._views.values() if isinstance(view, ReplyView))

    def _draw(self, *, add: bool = True) -> None:
        rows, selected, stretch, use = self._wanted
        self._keep_sent(rows)
        later = [shown.key for shown in rows if shown.key not in self._views]
        if add and self._replies_are_drawn():
            is_new_turn = 0 < len(later) <= _TURN and rows[-1].key in later
            later = [] if is_new_turn else later[:-1]
        earlier, self._views = self._views, {shown.key: self._view(shown) for shown in rows if shown.key not in later}
        self._retire([view for key, view in earlier.items() if key not in self._views], delete=add)
        arrange(self._rows, self._with_marker(use))
        self._earlier.setVisible(stretch.start > 0 and bool(self._views))
        self._later.setVisible(bool(stretch.stop and self._views))
        for view in self._views.values():
            if isinstance(view, ReplyView):
                view.mark_selected(bool(view.row.stored and view.row.stored.id == selected))
        if later or self._retired:
            self._next_rows.start()
        if self._sought:
            self.reveal(*self._sought)

    def _keep_sent(self, rows: Sequence[Row]) -> None:
        """A message that has just been stored keeps the view that it had on its way."""
        wanted = {shown.key for shown in rows}
        for key in [key for key in self._views if key[0] == "outgoing" and key not in wanted]:
            new = (one for one in rows if one.role == "user" and one.key not in self._views)
            if stored := next((one for one in new if one.text == self._views[key].row.text), None):
                self._views[stored.key] = self._views.pop(key)

    def _retire(self, views: list[RowView], *, delete: bool) -> None:
        """Deleting a page of rows takes as long as drawing several, so that is spread out too."""
        for view in views:
            self._rows.removeWidget(view)
            view.hide()
        self._retired += views
        if delete:
            for view in self._retired[-_DELETED_AT_ONCE:]:
                view.deleteLater()
            del self._retired[-_DELETED_AT_ONCE:]

    def _view(self, shown: Row) -> RowView:
        if view := self._views.get(shown.key):
            view.show_row(shown)
        else:
            view = (MessageView if shown.role == "user" else ReplyView)(shown, self._rows.parentWidget())
            view.requested.connect(self.requested)
            view.forget_wanted.connect(self.forget_wanted)
            view.undo_wanted.connect(self.undo_wanted)
            view.settle_wanted.connect(self.settle_wanted)
            view.source_wanted.connect(self.source_wanted)
            view.unfolding.connect(self._hold)
        return view

    def _with_marker(self, use: ContextUse | None) -> list[QWidget]:
        widgets: list[QWidget] = [*self.views()]
        ids = [view.row.stored.id if view.row.stored else None for view in self.views()]
        if use and use.first_in_view and use.first_in_view in ids:
            if not self._marker or self._marker.summarised != bool(use.summary):
                self._marker = Marker(self.summary_wanted.emit, summarised=bool(use.summary))
            widgets.insert(ids.index(use.first_in_view), self._marker)
        else:
            self._marker = None
        return widgets

    def _highlight(self, key: Key | None) -> None:
        for one in (self._highlighted, key):
            if one and (view := self._views.get(one)):
                restyle(view, "highlighted", one == key)
        self._highlighted = key

    def _hold(self, key: Key) -> None:
        """Keep a row where it is on the screen while the page changes."""
        self._anchor_to(key, self._top_of(self._views[key]) - self.verticalScrollBar().value())

    def _anchor_to(self, key: Key, below_top: int) -> None:
        self._following, self._anchor = False, (key, below_top)
        self._views[key].installEventFilter(self)

    def _top_of(self, view: QWidget) -> int:
        return view.mapTo(self.content, QPoint()).y()

    def _ask_for_earlier(self) -> None:
        self._hold(next(iter(self._views)))
        self.earlier_wanted.emit()

    def _ask_for_later(self) -> None:
        self._hold(next(reversed(self._views)))
        self.later_wanted.emit()

    def _keep_place(self) -> None:
        bar = self.verticalScrollBar()
        bar.setEnabled(bar.maximum() > 0)
        if self._anchor and (view := self._views.get(self._anchor[0])):
            bar.setValue(self._top_of(view) - self._anchor[1])
        elif self._following:
            bar.setValue(bar.maximum())
        self._to_end.setVisible(not self._is_at_end())

    def _is_at_end(self) -> bool:
        bar = self.verticalScrollBar()
        return bar.value() >= bar.maximum() - _NEAR_END and self._later.isHidden()

    def _note_place(self) -> None:
        at_end = self._is_at_end()
        self._following = at_end and not self._anchor
        self._to_end.setVisible(not at_end)

    def _note_scrolling(self) -> None:
        self._anchor = None
        bar = self.verticalScrollBar()
        if bar.isSliderDown() or bar.sliderPosition() != bar.value():
            return
        if bar.value() == 0 and self._earlier.isVisible():
            self._ask_for_earlier()
        elif bar.value() == bar.maximum() and self._later.isVisible():
            self._ask_for_later()
