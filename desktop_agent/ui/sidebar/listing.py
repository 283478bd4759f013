"""The conversations as a list, under headings by age. Every row has one height, so thousands scroll smoothly."""

from collections.abc import Sequence
from datetime import date
from functools import cache
from itertools import groupby

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_agent.local_time import in_local_zone
from desktop_agent.records import Conversation
from desktop_agent.ui.widgets import icons, theme
from desktop_agent.ui.widgets.controls import plain_tip

Index = QModelIndex | QPersistentModelIndex
Entry = Conversation | str
"""A conversation, or a heading."""

MENU_WIDTH = 32
_AGES = ((0, "Today"), (1, "Yesterday"), (7, "Last 7 days"), (30, "Last 30 days"))
_CHOOSABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


def under_headings(latest_first: Sequence[Conversation], today: date) -> list[Entry]:
    @cache
    def heading(day: date) -> str:
        return next((name for days, name in _AGES if (today - day).days <= days), f"{day:%B %Y}")

    entries: list[Entry] = []
    for name, group in groupby(latest_first, lambda one: heading(in_local_zone(one.updated_at).date())):
        entries += [name, *group]
    return entries


class ConversationModel(QStringListModel):
    """A view asks for the number of rows twice for each row, which only a model of Qt's own answers fast enough."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._places: dict[int, int] = {}

    def show(self, entries: list[Entry]) -> None:
        self.entries = entries
        self._places = {entry.id: place for place, entry in enumerate(entries) if isinstance(entry, Conversation)}
        self.setStringList([""] * len(entries))

    def at(self, index: Index) -> Conversation | None:
        entry = self.entries[index.row()] if index.isValid() else None
        return entry if isinstance(entry, Conversation) else None

    def index_of(self, conversation: int | None) -> QModelIndex:
        return self.index(self._places[conversation]) if conversation in self._places else QModelIndex()

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _CHOOSABLE if self.at(index) else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        entry = self.entries[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return entry if isinstance(entry, str) else entry.title
        if role == Qt.ItemDataRole.ToolTipRole and isinstance(entry, Conversation):
            return plain_tip(entry.title)
        return None


def paint_backdrop(painter: QPainter, option: QStyleOptionViewItem) -> None:
    """For a row that is chosen, or under the pointer."""
    colours, state = theme.colours(), QStyle.StateFlag
    by_keys = option.state & state.State_HasFocus and option.state & state.State_KeyboardFocusChange
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QColor(colours.accent if by_keys else colours.hover))
    painter.setBrush(QColor(colours.hover))
    painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 8, 8)


class ConversationDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, option.fontMetrics.height() + 18)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours = theme.colours()
        box = option.rect.adjusted(0, 1, 0, -1)
        words = box.adjusted(10, 0, -8, 0)
        painter.save()
        if not index.flags() & Qt.ItemFlag.ItemIsEnabled:
            font = QFont(option.font)
            font.setPointSizeF(font.pointSizeF() * 0.88)
            font.setWeight(QFont.Weight.Medium)
            painter.setFont(font)
            painter.setPen(QColor(colours.muted))
            painter.drawText(words.adjusted(0, 0, 0, -3), Qt.AlignmentFlag.AlignBottom, index.data())
        else:
            if option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
                paint_backdrop(painter, option)
                dots = QRect(box.right() - MENU_WIDTH + 6, box.center().y() - 7, 16, 16)
                icons.tinted("more", colours.muted).paint(painter, dots)
                words.setRight(box.right() - MENU_WIDTH)
            painter.setPen(QColor(colours.text))
            title = option.fontMetrics.elidedText(index.data(), Qt.TextElideMode.ElideRight, words.width())
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, title)
        painter.restore()
