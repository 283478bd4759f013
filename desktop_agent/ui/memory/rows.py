"""How a row of a list of memories is drawn, and what the pages that are such lists share."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStackedWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_agent.store.tables.memory_listings import ListedMemory
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.memory import wording
from desktop_agent.ui.memory.listing import Index, Line, MemoryList, MemoryModel
from desktop_agent.ui.memory.page import MemoryViewPage
from desktop_agent.ui.widgets import icons, theme
from desktop_agent.ui.widgets.controls import Label

INSET = 12
_Align = Qt.AlignmentFlag


def write(painter: QPainter, box: QRect, text: str, colour: str, side: _Align = _Align.AlignLeft) -> int:
    """Draw as much of one line as fits, and give its width."""
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.setPen(QColor(colour))
    painter.drawText(box, side | _Align.AlignVCenter, shown)
    return metrics.horizontalAdvance(shown)


def scaled(font: QFont, scale: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    other = QFont(font)
    other.setPointSizeF(font.pointSizeF() * scale)
    other.setWeight(weight)
    return other


class RowDelegate(QStyledItemDelegate):
    """A memory's text, and a second line under it."""

    def __init__(self, rows: MemoryModel) -> None:
        super().__init__()
        self._rows = rows

    @staticmethod
    def describe(entry: ListedMemory) -> str:
        pinned = "Pinned" if entry.memory.pinned else ""
        return " · ".join(filter(None, (wording.caption(entry), wording.standing(entry), pinned)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, height = theme.colours(), option.fontMetrics.height()
        inner = option.rect.adjusted(INSET, 0, -INSET, 0)
        first = QRect(inner.left(), inner.top() + 9, inner.width(), height)
        second = first.translated(0, height + 2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(option.font)
        if isinstance(line := self._rows.lines[index.row()], str):
            painter.setFont(scaled(option.font, 1.05, QFont.Weight.DemiBold))
            width = write(painter, second.translated(0, 2), line, colours.accent)
            if option.state & QStyle.StateFlag.State_HasFocus:
                painter.drawLine(second.left(), second.bottom() + 4, second.left() + width, second.bottom() + 4)
        else:
            self._draw_ground(painter, option)
            if entry := self._rows.entry(index.row()):
                self.draw(painter, first, second, index, entry)
            else:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.hover))
                painter.drawRoundedRect(first.adjusted(0, 4, -first.width() // 3, -4), 4, 4)
        painter.restore()

    def draw(self, painter: QPainter, first: QRect, second: QRect, index: Index, entry: ListedMemory) -> None:
        colours, memory = theme.colours(), entry.memory
        if memory.pinned and memory.status == "current":
            icons.tinted("pin", colours.accent).paint(
                painter, QRect(first.right() - 16, first.center().y() - 7, 16, 16)
            )
            first = first.adjusted(0, 0, -22, 0)
        write(painter, first, index.data(), colours.muted if memory.status == "past" else colours.text)
        painter.setFont(scaled(painter.font(), 0.9))
        if standing := wording.standing(entry):
            colour = colours.muted if memory.status == "past" else colours.caution
            second = second.adjusted(0, 0, -write(painter, second, standing, colour, _Align.AlignRight) - INSET, 0)
        write(painter, second, wording.caption(entry), colours.muted)

    def _draw_ground(self, painter: QPainter, option: QStyleOptionViewItem) -> None:
        colours, state = theme.colours(), QStyle.StateFlag
        selected, focused = option.state & state.State_Selected, option.state & state.State_HasFocus
        if selected or focused or option.state & state.State_MouseOver:
            ground = QColor(colours.accent_soft if selected else colours.code)
            painter.setPen(QColor(colours.accent) if focused else ground)
            painter.setBrush(ground)
            painter.drawRoundedRect(option.rect.toRectF().adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)


class ListPage(MemoryViewPage):
    """A page whose selected memories the detail pane shows."""

    def __init__(self, bridge: Bridge, name: str, drawing: type[RowDelegate] = RowDelegate) -> None:
        super().__init__(bridge)
        self.list = MemoryList(name, bridge, drawing.describe)
        self.drawing = drawing(self.list.rows)
        self.list.draw_with(self.drawing)
        self._empty = Label(look="muted", centred=True)
        self._empty.setMargin(36)
        self.body = QStackedWidget()
        self.body.addWidget(self.list)
        self.body.addWidget(self._empty)

    def show_lines(self, lines: list[Line], if_none: str, *, from_start: bool = False) -> None:
        self.list.show_lines(lines, from_start=from_start)
        self._empty.setText(if_none)
        self.body.setCurrentWidget(self.list if lines else self._empty)

    def clear(self) -> None:
        self.list.show_lines([])
        self.body.setCurrentWidget(self.list)
