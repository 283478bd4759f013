"""Search every conversation of the space, as the words are typed."""

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtWidgets import QListView, QWidget

from desktop_agent.memory.conversation_search import Match
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.sidebar.matches import MatchDelegate, MatchModel
from desktop_agent.ui.sidebar.search_field import SearchField
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.layouts import column
from desktop_agent.ui.widgets.phrases import count, excerpt

MOST_MATCHES = 100
_PAUSE_MILLISECONDS = 80


class Search(QWidget):
    """The results. The sidebar places `field` above them."""

    active = Signal(bool)
    chosen = Signal(object, object, int)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._reading: ViewQuery[tuple[str, list[Match]]] = ViewQuery(bridge, self._show)
        self._pause = QTimer(self, interval=_PAUSE_MILLISECONDS, singleShot=True)
        self.field = SearchField()
        self.model = MatchModel(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setMouseTracking(True)
        self.list.setAccessibleName("Search results")
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setItemDelegate(MatchDelegate(self.list))
        self.list.setModel(self.model)
        self._outcome = Label(look="small")
        self._outcome.setContentsMargins(10, 6, 10, 0)
        self.setLayout(column(self._outcome, self.list, spacing=4))
        self.hide()
        self._pause.timeout.connect(self._read)
        self.field.textChanged.connect(self._note_typing)
        self.field.returnPressed.connect(self._enter_results)
        self.field.down_pressed.connect(self._enter_results)
        self.list.selectionModel().selectionChanged.connect(self._note_selection)
        self.list.clicked.connect(self._choose)
        bridge.changed.connect(self._note_change)
        # After `clear`, Undo would bring the words back.
        bridge.left.connect(lambda: self.field.setText(""))

    def _note_typing(self, text: str) -> None:
        searching = bool(text.strip())
        self.active.emit(searching)
        self.setVisible(searching)
        if searching:
            self._pause.start()
        else:
            self.model.show([])
            self._outcome.clear()

    def _note_change(self, change: Change) -> None:
        if change.topic in ("conversations", "messages"):
            self._read()

    def _read(self) -> None:
        if text := self.field.text().strip():
            self._reading.request(lambda assistant: (text, assistant.find_in_conversations(text, MOST_MATCHES)))

    def _show(self, read: tuple[str, list[Match]]) -> None:
        text, matches = read
        if text != self.field.text().strip():
            return
        if matches != self.model.matches:
            self.model.show(matches)
        if not matches:
            self._outcome.setText(f"No conversation in this space has “{excerpt(text, 40)}”. Try fewer or other words.")
        elif len(matches) < MOST_MATCHES:
            self._outcome.setText(count(len(matches), "result"))
        else:
            self._outcome.setText(f"{MOST_MATCHES} results are shown. Add a word to narrow them down.")

    def _enter_results(self) -> None:
        if self.model.matches:
            self.list.setFocus()
            self.list.setCurrentIndex(self.model.index(0))

    def _note_selection(self) -> None:
        for index in self.list.selectionModel().selectedIndexes():
            self._choose(index)

    def _choose(self, index: QModelIndex) -> None:
        match = self.model.matches[index.row()]
        self.chosen.emit(match.conversation, match.message, match.offset)
