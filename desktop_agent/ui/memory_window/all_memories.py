"""Every memory, narrowed as the user types and chooses."""

from datetime import date, datetime, time, timedelta

from PySide6.QtCore import QDate, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDateEdit, QLineEdit

from desktop_agent.records import MEMORY_KINDS
from desktop_agent.store.tables.memory_listings import OWN_KINDS, Filter, ListedMemory
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory import wording
from desktop_agent.ui.memory.dialogs import MemoryDialog
from desktop_agent.ui.memory.listing import Line
from desktop_agent.ui.memory.rows import ListPage
from desktop_agent.ui.memory.similar import HEADING, SimilarMemories
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import today

_KINDS = {
    "All but documents": OWN_KINDS,
    "Facts": ("fact",),
    "Preferences": ("preference",),
    "Decisions": ("decision",),
    "Notes": ("note",),
    "Lessons": ("lesson",),
    "Summaries": ("episode",),
    "Documents": ("document",),
    "Every kind": MEMORY_KINDS,
}
_STANDINGS = {
    "True now": "current",
    "Pinned": "pinned",
    "No longer true": "past",
    "Suggested": "suggested",
    "True or not": "any",
}
_BETWEEN = "Choose dates…"
_DAYS_AGO = {
    "Any time": (None, None),
    "Today": (0, None),
    "Last 7 days": (7, None),
    "Last 30 days": (30, None),
    "Last 12 months": (365, None),
    "Over a year ago": (None, 365),
    _BETWEEN: None,
}
_ORDERS = {
    "Newest first": "newest",
    "Oldest first": "oldest",
    "A to Z": "alphabet",
    "By kind": "kind",
    "Most used first": "used",
}


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time()).astimezone()


def _date_field(name: str, day: date) -> QDateEdit:
    field = QDateEdit(QDate(day.year, day.month, day.day))
    field.setCalendarPopup(True)
    field.setDisplayFormat("d MMM yyyy")
    field.setDateRange(QDate(1971, 1, 1), QDate(2999, 12, 31))
    field.setAccessibleName(name)
    return field


class Everything(ListPage):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge, "Memories")
        self._reading: ViewQuery[tuple[Filter, list[int]]] = ViewQuery(bridge, self._show)
        self._similar = SimilarMemories(self, bridge, self._read)
        self._shown: Filter | None = None
        self._sought: int | None = None
        self.search = QLineEdit(placeholderText="Search your memories", clearButtonEnabled=True)
        self.search.setAccessibleName("Search your memories")
        self.search.installEventFilter(self)
        self.kind, self.standing = DropDown("Kind", _KINDS), DropDown("Status", _STANDINGS)
        self.when, self.order = DropDown("Date", _DAYS_AGO), DropDown("Order", _ORDERS)
        self.first_day = _date_field("First day", today() - timedelta(days=30))
        self.last_day = _date_field("Last day", today())
        self._dates = holding(
            row(Label("From", wrap=False), self.first_day, Label("to", wrap=False), self.last_day, None)
        )
        self._dates.hide()
        self._count = Label(look="muted", wrap=False)
        self._widen = Button("Clear search and filters", self._reset, "quiet")
        self._widen.hide()
        add = Button("Add", self.add, "", "add")
        add.setAccessibleName("Add a memory")
        head = column(
            row(self.search, add),
            row(self.kind, self.standing, self.when, None, spacing=6),
            self._dates,
            row(self._count, self._widen, None, self.order),
            margins=(10, 0),
        )
        self.setLayout(column(head, self.body, margins=(8, 16, 8, 0), spacing=6))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(self.refresh)
        for choice in (self.kind, self.standing, self.when, self.order):
            choice.currentIndexChanged.connect(self.refresh)
        for field in (self.first_day, self.last_day):
            field.dateChanged.connect(self.refresh)

    def add(self) -> None:
        dialog = MemoryDialog(self, self._bridge, None)
        dialog.saved.connect(self.seek)
        dialog.open()

    def seek(self, memory: int) -> None:
        """Select a memory, with whatever filters it takes to list it."""
        self._bridge.call(lambda assistant: assistant.detail(memory).entry, self._widen_for)

    def refresh(self) -> None:
        self._dates.setVisible(self.when.currentText() == _BETWEEN)
        self._similar.seek(self._filter())
        self._read()

    def clear(self) -> None:
        super().clear()
        self._similar.clear()
        self._count.setText("")

    def leave(self) -> None:
        self._sought = None
        self._reset()
        super().leave()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.list.rows.lines:
            self.list.setCurrentIndex(self.list.rows.index(int(self.list.rows.lines[0] == HEADING)))
            self.list.setFocus()
            return True
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
        return False

    def _read(self) -> None:
        wanted = self._filter()
        self._reading.request(lambda assistant: (wanted, assistant.browse(wanted)))

    def _filter(self) -> Filter:
        if days_ago := self.when.value():
            since, before = (None if days is None else _midnight(today() - timedelta(days=days)) for days in days_ago)
        else:
            first, last = sorted(date(*one.date().getDate()) for one in (self.first_day, self.last_day))
            since, before = _midnight(first), _midnight(last + timedelta(days=1))
        return Filter(self.search.text(), self.kind.value(), self.standing.value(), since, before, self.order.value())

    def _reset(self) -> None:
        # After `clear`, Undo would bring the words back.
        self.search.setText("")
        for choice in (self.kind, self.standing, self.when):
            choice.setCurrentIndex(0)

    def _widen_for(self, entry: ListedMemory) -> None:
        memory = entry.memory
        if memory.id not in self.list.rows.lines:
            self._reset()
            self.kind.choose(OWN_KINDS if memory.kind in OWN_KINDS else MEMORY_KINDS)
            self.standing.choose("current" if memory.status == "current" else "any")
        self._sought = memory.id
        self.refresh()

    def _show(self, read: tuple[Filter, list[int]]) -> None:
        wanted, ids = read
        if wanted != self._filter():
            return
        narrowed = wanted != Filter(order=wanted.order)
        if_none = (
            "No memory matches. Try fewer words, or another kind, status or date."
            if narrowed
            else "Nothing is remembered yet. Mention something in a conversation, or choose Add."
        )
        similar = [one for one in self._similar.ids if one not in ids]
        lines: list[Line] = [*ids, HEADING, *similar] if similar else [*ids]
        self.show_lines(lines, if_none, from_start=wanted != self._shown)
        self._shown = wanted
        self._count.setText(wording.memories(len(ids) + len(similar)))
        self._widen.setVisible(narrowed)
        if sought := self._sought:
            self._sought = None
            self.list.choose(sought)
