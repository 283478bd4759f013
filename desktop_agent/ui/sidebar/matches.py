"""Search results as a list: the conversation, the day, and the words around those that were found."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_agent.memory.conversation_search import Match
from desktop_agent.ui.sidebar.listing import Index, paint_backdrop
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import plain_tip
from desktop_agent.ui.widgets.phrases import day, qt_length, today

_TOP = QModelIndex()
_SNIPPET_LINES = 2
_PADDING = 7


def _caption(match: Match) -> str:
    who = {"user": "You wrote", "assistant": "The assistant wrote", None: "Last used"}[match.role]
    return f"{who} {day(match.when, today())}"


class MatchModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.matches: list[Match] = []

    def show(self, matches: list[Match]) -> None:
        self.beginResetModel()
        self.matches = matches
        self.endResetModel()

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.matches)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        match = self.matches[index.row()]
        described = "\n".join(filter(None, (match.title, match.snippet, _caption(match))))
        if role == Qt.ItemDataRole.DisplayRole:
            return described
        return plain_tip(described) if role == Qt.ItemDataRole.ToolTipRole else None


class MatchDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        small = QFontMetrics(_small(option.font)).height()
        return QSize(0, option.fontMetrics.height() + (_SNIPPET_LINES + 1) * small + 2 * _PADDING + 2)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colours = index.model(), theme.colours()
        assert isinstance(model, MatchModel)
        match, box = model.matches[index.row()], option.rect.adjusted(10, _PADDING, -8, -_PADDING)
        painter.save()
        if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            paint_backdrop(painter, option)
        font = QFont(option.font)
        font.setWeight(QFont.Weight.Medium)
        painter.setPen(QColor(colours.text))
        box = _paint_line(painter, box, font, match.title)
        painter.setPen(QColor(colours.muted))
        box = _paint_line(painter, box, _small(option.font), _caption(match))
        painter.setPen(QColor(colours.text))
        _paint_snippet(painter, box, _small(option.font), match)
        painter.restore()


def _small(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.9)
    return small


def _paint_line(painter: QPainter, box: QRect, font: QFont, text: str) -> QRect:
    """Returns the room that is left beneath it."""
    metrics = QFontMetrics(font)
    painter.setFont(font)
    painter.drawText(box, Qt.AlignmentFlag.AlignTop, metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width()))
    return box.adjusted(0, metrics.height() + 1, 0, 0)


def _paint_snippet(painter: QPainter, box: QRect, font: QFont, match: Match) -> None:
    text = match.snippet or "Found in the title"
    layout, wrapping, marked = QTextLayout(text, font), QTextOption(), QTextCharFormat()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    marked.setBackground(QColor(theme.colours().selection))
    formats = []
    for start, stop in match.marks:
        formats.append(span := QTextLayout.FormatRange())
        span.start, span.length, span.format = qt_length(text[:start]), qt_length(text[start:stop]), marked
    layout.setFormats(formats)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(box.width())
        line.setPosition(QPointF(0, line.lineNumber() * QFontMetrics(font).height()))
    layout.endLayout()
    for number in range(min(_SNIPPET_LINES, layout.lineCount())):
        layout.lineAt(number).draw(painter, QPointF(box.topLeft()))
