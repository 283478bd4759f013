"""Documents as rows: a name, and under it what is known of the file."""

from collections.abc import Sequence
from pathlib import PurePath

from PySide6.QtCore import QAbstractListModel, QItemSelectionModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_agent.store.tables.documents import Document
from desktop_agent.ui.memory.rows import INSET, scaled, write
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import plain_tip
from desktop_agent.ui.widgets.phrases import count, day, today

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_PADDING = 10


def state(document: Document) -> str:
    if not document.to_index:
        return "Ready"
    return f"Getting ready, {100 * (document.passages - document.to_index) // document.passages}%"


def caption(document: Document) -> str:
    pages = [count(document.pages, "page")] if document.pages else []
    folder = [str(path.parent)] if (path := PurePath(document.path)).is_absolute() else []
    return " · ".join([*pages, f"Added {day(document.added_at, today())}", *folder])


class DocumentModel(QAbstractListModel):
    documents: Sequence[Document] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.documents)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if not index.isValid():
            return None
        document = self.documents[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(document.known_path or document.name)
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return f"{state(document)}. {caption(document)}"
        return document.name if role == Qt.ItemDataRole.DisplayRole else None

    def hold(self, documents: Sequence[Document]) -> None:
        """Progress alone must not disturb the selection or the scrolling."""
        if [one.id for one in documents] != [one.id for one in self.documents]:
            self.beginResetModel()
            self.documents = documents
            self.endResetModel()
        elif documents:
            self.documents = documents
            self.dataChanged.emit(self.index(0), self.index(len(documents) - 1))


class _Row(QStyledItemDelegate):
    def __init__(self, model: DocumentModel) -> None:
        super().__init__(model)
        self._model = model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, 2 * option.fontMetrics.height() + 3 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        document, colours = self._model.documents[index.row()], theme.colours()
        card = option.rect.adjusted(1, 1, -1, -5)
        chosen, focused = (
            bool(option.state & flag) for flag in (QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus)
        )
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(colours.accent if focused else colours.border))
        painter.setBrush(QColor(colours.accent_soft if chosen else colours.raised))
        painter.drawRoundedRect(card, 10, 10)
        inside = card.adjusted(INSET, _PADDING, -INSET, -_PADDING)
        painter.setFont(option.font)
        colour = colours.caution if document.to_index else colours.muted
        inside.adjust(0, 0, -write(painter, inside, state(document), colour, Qt.AlignmentFlag.AlignRight) - INSET, 0)
        half = inside.height() // 2
        painter.setFont(scaled(option.font, 0.9))
        write(painter, inside.adjusted(0, half, 0, 0), caption(document), colours.muted)
        painter.setFont(scaled(option.font, 1, QFont.Weight.DemiBold))
        write(painter, inside.adjusted(0, 0, 0, -half), " ".join(document.name.split()), colours.text)
        painter.restore()


class DocumentList(QListView):
    def __init__(self) -> None:
        super().__init__()
        self.rows = DocumentModel(self)
        self.setModel(self.rows)
        self.setItemDelegate(_Row(self.rows))
        self.setAccessibleName("Documents")
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def chosen(self) -> list[Document]:
        return [self.rows.documents[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def show_documents(self, documents: Sequence[Document]) -> None:
        chosen = {document.id for document in self.chosen()}
        self.rows.hold(documents)
        if not self.selectionModel().hasSelection():
            for row, document in enumerate(documents):
                if document.id in chosen:
                    self.selectionModel().select(self.rows.index(row), QItemSelectionModel.SelectionFlag.Select)
