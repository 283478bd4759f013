"""When facts were true, as bars along a line of dates, with an arrow from each to what replaced it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from desktop_agent.local_time import in_local_zone, local_now
from desktop_agent.memory.editing.survey import Timeline
from desktop_agent.store.tables.memory_listings import ListedMemory
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory import wording
from desktop_agent.ui.memory.listing import Index, Line, MemoryList
from desktop_agent.ui.memory.page import LongViewQuery
from desktop_agent.ui.memory.rows import INSET, ListPage, RowDelegate, scaled, write
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import column, row
from desktop_agent.ui.widgets.phrases import excerpt

_DAYS = {"All time": None, "Last 5 years": 1826, "Last 12 months": 365, "Last 30 days": 30}
_BAR = 8
_MARKS = [("days", 1), ("days", 7), ("months", 1), ("months", 3), *(("years", n) for n in (1, 2, 5, 10, 50, 500))]
_LENGTHS = {"days": 1, "months": 30, "years": 365}


@dataclass(frozen=True)
class Scale:
    start: datetime
    end: datetime

    def x(self, when: datetime, box: QRect) -> float:
        return box.left() + box.width() * min(1, max(0, (when - self.start) / (self.end - self.start)))

    def marks(self, most: int) -> Iterator[tuple[datetime, str]]:
        """Round dates, no more than about that many."""
        days = (self.end - self.start).days
        unit, size = next((mark for mark in _MARKS if days / (_LENGTHS[mark[0]] * mark[1]) <= most), _MARKS[-1])
        mark = in_local_zone(self.start).replace(hour=0, minute=0, second=0, microsecond=0)
        if unit != "days":
            mark = mark.replace(day=1, month=1)
        while mark <= self.end:
            if mark >= self.start:
                yield mark, {"days": f"{mark.day} {mark:%b}", "months": f"{mark:%b %Y}", "years": f"{mark:%Y}"}[unit]
            mark += relativedelta(**{unit: size})


class SpanDelegate(RowDelegate):
    scale: Scale | None = None

    @staticmethod
    def describe(entry: ListedMemory) -> str:
        after = f" Replaced by: {excerpt(entry.successor.text, 200)}" if entry.successor else ""
        return f"{wording.period(entry)}.{after}"

    def draw(self, painter: QPainter, first: QRect, second: QRect, index: Index, entry: ListedMemory) -> None:
        colours, ended, font = theme.colours(), entry.memory.ended_at, painter.font()
        painter.setFont(scaled(font, 0.9))
        taken = write(painter, first, wording.period(entry), colours.muted, Qt.AlignmentFlag.AlignRight)
        painter.setFont(font)
        write(painter, first.adjusted(0, 0, -taken - INSET, 0), index.data(), colours.muted if ended else colours.text)
        if not (scale := self.scale):
            return
        middle = second.center().y()
        painter.setPen(QColor(colours.border))
        painter.drawLine(second.left(), middle, second.right(), middle)
        right = max(scale.x(ended or scale.end, second), second.left() + _BAR)
        left = min(scale.x(entry.since, second), right - _BAR)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.faint if ended else colours.accent))
        painter.drawRoundedRect(QRectF(left, middle - _BAR / 2, right - left, _BAR), _BAR / 2, _BAR / 2)
        # Where two were replaced by one, only one of them can be next to it.
        if entry.successor and entry.successor.id in self._rows.lines[index.row() + 1 : index.row() + 2]:
            _arrow(painter, right - _BAR / 2, middle, colours.muted)


def _arrow(painter: QPainter, x: float, y: float, colour: str) -> None:
    """It points down to the next row, and stops short of that row's text."""
    painter.setPen(QPen(QColor(colour), 1.5))
    painter.drawLine(QPointF(x, y), QPointF(x, y + 10))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawEllipse(QPointF(x, y), _BAR / 2, _BAR / 2)
    painter.drawPolygon(QPolygonF([QPointF(x - 4.5, y + 9), QPointF(x + 4.5, y + 9), QPointF(x, y + 16)]))


class Axis(QWidget):
    def __init__(self, rows: MemoryList) -> None:
        super().__init__()
        self._rows = rows
        self._scale: Scale | None = None
        self.setAccessibleName("Dates")

    def show_scale(self, scale: Scale | None) -> None:
        self._scale = scale
        self.setAccessibleDescription(f"From {wording.short_date(scale.start)} to today" if scale else "")
        self.setFixedHeight(self.fontMetrics().height() + 10)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (scale := self._scale):
            return
        colours, floor = theme.colours(), self.height() - 1
        box = QRect(INSET, 0, self._rows.viewport().width() - 2 * INSET, self.height() - 6)
        with QPainter(self) as painter:
            painter.setFont(scaled(self.font(), 0.9))
            room = painter.fontMetrics().horizontalAdvance("Mmm 0000") + INSET
            free = box.right() - write(painter, box, "Today", colours.accent, Qt.AlignmentFlag.AlignRight) - INSET
            for mark, name in scale.marks(max(1, box.width() // room)):
                x = round(scale.x(mark, box))
                if x + painter.fontMetrics().horizontalAdvance(name) < free:
                    write(painter, QRect(x, 0, room, box.height()), name, colours.muted)
                painter.setPen(QColor(colours.faint))
                painter.drawLine(x, floor - 5, x, floor)
            painter.setPen(QColor(colours.outline))
            painter.drawLine(box.left(), floor, box.right(), floor)


class TimelinePage(ListPage):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge, "Timeline", SpanDelegate)
        self._reading = LongViewQuery(bridge, self._show)
        self.reach = DropDown("How far back", _DAYS)
        self.reach.currentIndexChanged.connect(self.refresh)
        self.axis = Axis(self.list)
        head = column(
            row(Label("Timeline", "title", wrap=False), None, self.reach),
            Label("Each bar shows when something was true. An arrow points to what replaced it.", "muted"),
            margins=(12, 0),
            spacing=4,
        )
        self.setLayout(column(head, 12, self.axis, self.body, margins=(8, 16, 8, 0), spacing=0))
        self.setFocusProxy(self.reach)
        self.list.verticalScrollBar().rangeChanged.connect(lambda: self.axis.update())

    def refresh(self) -> None:
        if not self.list.rows.lines:
            self.show_lines([], "Drawing the timeline…")
        days = self.reach.value()
        since = days and local_now() - timedelta(days=days)
        self._reading.request(lambda assistant: assistant.timeline(since))

    def clear(self) -> None:
        self._reading.cancel()
        self.axis.show_scale(None)
        super().clear()

    def _show(self, timeline: Timeline) -> None:
        lines: list[Line] = [memory for change in timeline.changes for memory in change]
        if lines:
            lines.insert(0, "What has changed")
        if timeline.unchanged:
            lines += ["True ever since you said it", *timeline.unchanged]
        scale = Scale(min(timeline.start, timeline.end - timedelta(days=7)), timeline.end)
        assert isinstance(self.drawing, SpanDelegate)
        self.drawing.scale = scale
        self.axis.show_scale(scale if lines else None)
        self.show_lines(lines, "Nothing to draw yet. As things change in your life, you can see here when they did.")
