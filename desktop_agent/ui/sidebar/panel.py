"""The sidebar: start, find, open, rename and delete conversations."""

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QListView, QMenu, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change, Conversation
from desktop_agent.store.backup.survey import survey
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.sidebar.dialogs import DeleteDialog, RenameConversationDialog
from desktop_agent.ui.sidebar.footer import SidebarFooter
from desktop_agent.ui.sidebar.listing import MENU_WIDTH, ConversationDelegate, ConversationModel, Entry, under_headings
from desktop_agent.ui.sidebar.search import Search
from desktop_agent.ui.sidebar.status import Status
from desktop_agent.ui.transfer.exporting import export_conversation
from desktop_agent.ui.widgets.controls import Button, Emblem, Label
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import today


def _read(assistant: Assistant) -> list[Entry]:
    return under_headings(assistant.conversations(), today())


class _List(QListView):
    menu_wanted = Signal(QModelIndex, QPoint)
    delete_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Conversations")
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(ConversationDelegate(self))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Asking for a conversation's menu does not open the conversation."""
        if event.button() != Qt.MouseButton.LeftButton:
            return
        place = event.position().toPoint()
        if place.x() >= self.viewport().width() - MENU_WIDTH:
            self.menu_wanted.emit(self.indexAt(place), event.globalPosition().toPoint())
        else:
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        self.menu_wanted.emit(self.indexAt(event.pos()) if by_mouse else self.currentIndex(), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_wanted.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class Sidebar(QFrame):
    chosen = Signal(object)
    """The id of the conversation to open, or None for a new one."""
    private_chosen = Signal()
    today_chosen = Signal()
    message_chosen = Signal(object, object, int)
    """A conversation, the message that was found in it or None, and the place in that message."""
    listed = Signal(object)
    """Every conversation, by id, whenever they change."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setMinimumWidth(210)
        self.setMaximumWidth(420)
        self._bridge = bridge
        self._open: int | None = None
        self._reading = ViewQuery(bridge, self._show)
        self.model = ConversationModel(self)
        self.list = _List()
        self.list.setModel(self.model)
        self.foot = SidebarFooter(bridge)
        self._empty = Label("No conversations yet. Write a message, and it will be listed here.", "muted")
        self._empty.setContentsMargins(10, 8, 10, 0)
        self._empty.hide()
        brand = row(Emblem(24), Label("Desktop Agent", "strong", wrap=False), None, margins=(6, 2, 0, 6))
        new = Button("New conversation", lambda: self.chosen.emit(None), icon="add")
        start = row(new, Button("Private chat", self.private_chosen.emit, "icon", "private"), spacing=4)
        start.setStretchFactor(new, 1)
        self._today = Button("Today", self.today_chosen.emit, "row", "today")
        self.search = Search(bridge)
        self.status = Status(bridge)
        self._all = holding(column(self._empty, self.list, spacing=6))
        self._switcher = column()
        parts = (
            brand,
            self._switcher,
            start,
            self._today,
            self.search.field,
            self.search,
            self._all,
            self.status,
            self.foot,
        )
        self.setLayout(column(*parts, margins=(10, 10), spacing=6))
        self.search.active.connect(self._all.setHidden)
        self.search.chosen.connect(self.message_chosen)
        bridge.changed.connect(self._note_change)
        bridge.closed.connect(lambda: self._show([]))
        bridge.refused.connect(lambda: self._show([]))
        self.list.selectionModel().selectionChanged.connect(self._note_selection)
        self.list.menu_wanted.connect(self._offer_menu)
        self.list.delete_wanted.connect(self.delete_open)

    def set_switcher(self, switcher: QWidget) -> None:
        """Put the control that chooses a space at the top."""
        self._switcher.addWidget(switcher)

    def count_today(self, things: int) -> None:
        self._today.rename(f"Today · {things}" if things else "Today")

    def find_conversation(self) -> None:
        self.show()
        self.search.field.setFocus()
        self.search.field.selectAll()

    def mark_open(self, conversation: int | None) -> None:
        self._open = conversation
        self.list.setCurrentIndex(self.model.index_of(conversation))

    def rename_open(self) -> None:
        if conversation := self.model.at(self.model.index_of(self._open)):
            self._rename(conversation)

    def delete_open(self) -> None:
        if conversation := self.model.at(self.model.index_of(self._open)):
            self._delete(conversation)

    def _rename(self, conversation: Conversation) -> None:
        RenameConversationDialog(self, self._bridge, conversation).open()

    def _delete(self, conversation: Conversation) -> None:
        self._bridge.call(
            lambda assistant: survey(assistant.data_dir),
            lambda copies: DeleteDialog(self, self._bridge, conversation, copies).open(),
        )

    def _note_change(self, change: Change) -> None:
        if change.topic == "conversations":
            self._reading.request(_read)

    def _show(self, entries: list[Entry]) -> None:
        self._empty.setVisible(not entries)
        if entries == self.model.entries:
            return
        self.model.show(entries)
        # A refresh must not pull the list away from where the user has scrolled it.
        self.list.setAutoScroll(False)
        self.mark_open(self._open)
        self.list.setAutoScroll(True)
        self.listed.emit({entry.id: entry for entry in entries if isinstance(entry, Conversation)})

    def _note_selection(self) -> None:
        for index in self.list.selectionModel().selectedIndexes():
            if (conversation := self.model.at(index)) and conversation.id != self._open:
                self.chosen.emit(conversation.id)

    def _offer_menu(self, index: QModelIndex, place: QPoint) -> None:
        if not (conversation := self.model.at(index)):
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", lambda: self._rename(conversation))
        menu.addAction("Export as Markdown…", lambda: export_conversation(self, self._bridge, conversation.id))
        menu.addSeparator()
        menu.addAction("Delete…", lambda: self._delete(conversation))
        menu.popup(place)
