"""A list of memories that holds only their ids, and reads rows off the UI thread as they come into view."""

from collections.abc import Callable, Iterable
from itertools import groupby

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QStyledItemDelegate, QTableView

from desktop_agent.store.tables.memory_listings import ListedMemory
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.widgets.phrases import excerpt

Index = QModelIndex | QPersistentModelIndex
Line = int | str
"""A memory's id, or a heading."""

_BEHIND, _AHEAD = 40, 80
_MOST_HELD = 2000
_LENGTH = 240
_TOP = QModelIndex()
_HEADING = Qt.ItemFlag.ItemIsEnabled
"""The arrow keys stop on a heading, so that a screen reader reads it out."""
_MEMORY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_Command = QItemSelectionModel.SelectionFlag


class MemoryModel(QAbstractListModel):
    def __init__(self, parent: QObject, bridge: Bridge, describe: Callable[[ListedMemory], str]) -> None:
        """`describe` says for a screen reader what is drawn beside a memory's text."""
        super().__init__(parent)
        self.lines: list[Line] = []
        self._describe = describe
        self._reading: ViewQuery[tuple[list[Line], range, list[ListedMemory]]] = ViewQuery(bridge, self._receive)
        self._held: dict[int, ListedMemory | None] = {}
        self._outdated: dict[int, ListedMemory | None] = {}
        self._asked = range(0)

    def show(self, lines: list[Line]) -> None:
        """Rows are read again, and look as they did until they have been."""
        self._outdated = (self._held or self._outdated) if lines else {}
        self._held, self._asked = {}, range(0)
        if lines == self.lines:
            self.lines = lines
            self._redraw(range(len(lines)))
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def entry(self, row: int) -> ListedMemory | None:
        """None for a heading, and for a row that is still being read."""
        if isinstance(line := self.lines[row], str):
            return None
        if line in self._held:
            return self._held[line]
        if row not in self._asked:
            self._asked = rows = range(max(0, row - _BEHIND), min(len(self.lines), row + _AHEAD))
            lines = self.lines
            ids = [one for one in lines[rows.start : rows.stop] if isinstance(one, int)]
            self._reading.request(lambda assistant: (lines, rows, assistant.entries(ids)))
        return self._outdated.get(line)

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        return _MEMORY if isinstance(self.lines[index.row()], int) else _HEADING

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid() or role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        if isinstance(line := self.lines[index.row()], str):
            return line
        if not (entry := self.entry(index.row())):
            return ""
        text = excerpt(entry.memory.text, _LENGTH).replace("\u200b", "")
        return text if role == Qt.ItemDataRole.DisplayRole else f"{text} {self._describe(entry)}"

    def _receive(self, read: tuple[list[Line], range, list[ListedMemory]]) -> None:
        lines, rows, entries = read
        if lines is not self.lines:
            return
        if len(self._held) > _MOST_HELD:
            self._held = {}
        # One that has gone is held as None, or it would be asked for without end.
        self._held |= {one: None for one in lines[rows.start : rows.stop] if isinstance(one, int)}
        self._held |= {entry.memory.id: entry for entry in entries}
        self._outdated = {}
        if rows == self._asked:
            self._asked = range(0)
        self._redraw(rows)

    def _redraw(self, rows: range) -> None:
        if rows:
            self.dataChanged.emit(self.index(rows[0]), self.index(rows[-1]))


class MemoryList(QTableView):
    """A table of one column, because a list view asks about every row whenever it is reset."""

    chosen = Signal()
    wanted = Signal(str)
    """The `Offer` that a key or a double click asks for."""

    def __init__(self, name: str, bridge: Bridge, describe: Callable[[ListedMemory], str]) -> None:
        super().__init__()
        self.rows = MemoryModel(self, bridge, describe)
        self.setModel(self.rows)
        self.setObjectName("memories")
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            # Hidden or not, a header would ask about every selected row.
            header.setSelectionModel(QItemSelectionModel(self.rows, header))
        self.selectionModel().selectionChanged.connect(self.chosen)
        self.doubleClicked.connect(lambda: self.wanted.emit("edit"))

    def draw_with(self, delegate: QStyledItemDelegate) -> None:
        delegate.setParent(self)
        self.setItemDelegate(delegate)

    def show_lines(self, lines: list[Line], *, from_start: bool = False) -> None:
        """Whatever is still listed stays selected."""
        if lines == self.rows.lines:
            self.rows.show(lines)
            return
        selected, row, offset = self.selected(), self.currentIndex().row(), self.verticalScrollBar().value()
        self.rows.show(lines)
        self._select(selected)
        if not self.selectionModel().hasSelection() and lines and row >= 0 and not from_start:
            self.selectionModel().setCurrentIndex(self.rows.index(min(row, len(lines) - 1)), _Command.NoUpdate)
        self.updateGeometries()
        self.verticalScrollBar().setValue(0 if from_start else offset)
        self.chosen.emit()

    def selected(self) -> list[int]:
        selection = self.selectionModel().selection()
        spans = sorted((span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count())))
        lines = (line for start, stop in spans for line in self.rows.lines[start:stop])
        return list(dict.fromkeys(line for line in lines if isinstance(line, int)))

    def choose(self, memory: int) -> None:
        self._select([memory])
        self.scrollTo(self.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)
        self.setFocus()

    def updateGeometries(self) -> None:
        height = 2 * self.fontMetrics().height() + 20
        if self.verticalHeader().defaultSectionSize() != height:
            self.verticalHeader().setDefaultSectionSize(height)
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(height // 2)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2):
            self.wanted.emit("edit")
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.wanted.emit("forget")
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            # Without Control, a table stays in its row.
            super().keyPressEvent(QKeyEvent(event.type(), key, event.modifiers() | Qt.KeyboardModifier.ControlModifier))
            if not event.modifiers():
                self.selectionModel().select(self.currentIndex(), _Command.ClearAndSelect)
        else:
            super().keyPressEvent(event)

    def _select(self, memories: Iterable[int]) -> None:
        wanted, selection = set(memories), QItemSelection()
        rows = [row for row, line in enumerate(self.rows.lines) if line in wanted] if wanted else []
        for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            adjacent = [row for _, row in run]
            selection.select(self.rows.index(adjacent[0]), self.rows.index(adjacent[-1]))
        if rows:
            self.selectionModel().setCurrentIndex(self.rows.index(rows[0]), _Command.NoUpdate)
        self.selectionModel().select(selection, _Command.ClearAndSelect)
