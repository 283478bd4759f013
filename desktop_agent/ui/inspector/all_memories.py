"""Every current memory, newest first, narrowed as the user types."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from desktop_agent.assistant import Assistant
from desktop_agent.records import Memory
from desktop_agent.store.tables.memory_listings import Filter
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory import wording
from desktop_agent.ui.memory.cards import PAGE, CardList
from desktop_agent.ui.memory.page import MemoryViewPage
from desktop_agent.ui.memory.similar import SimilarMemories
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.layouts import Scrolling, column


def _read(assistant: Assistant, words: str, past: bool, similar: list[int], limit: int) -> tuple[int, list[Memory]]:
    # Past ones come first, or asking for them would seem to change nothing in a long list.
    ids = (assistant.browse(Filter(words, standing="past")) if past else []) + assistant.browse(Filter(words))
    ids = list(dict.fromkeys(ids + similar))
    return len(ids), [entry.memory for entry in assistant.entries(ids[:limit])]


class AllMemories(MemoryViewPage):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__(bridge)
        self._reading = ViewQuery(bridge, self._show)
        self._similar = SimilarMemories(self, bridge, self._read)
        self.filter = QLineEdit(placeholderText="Find a memory")
        self.filter.setAccessibleName("Find a memory")
        self.past = QCheckBox("Show past memories too")
        self.past.setAccessibleName(self.past.text())
        self.summary = Label(look="muted")
        self.cards = CardList()
        self._scrolling = Scrolling(column(self.cards, None, margins=(14, 0, 14, 14)))
        self._scrolling.setAccessibleName("All memories")
        self.setLayout(column(column(self.filter, self.past, self.summary, margins=(14, 14, 14, 0)), self._scrolling))
        self.past.toggled.connect(self.refresh)
        self.cards.grown.connect(self.refresh)
        self.filter.textChanged.connect(self._narrow)
        self._scrolling.verticalScrollBar().valueChanged.connect(self._note_scrolling)

    def refresh(self) -> None:
        self._similar.seek(Filter(self.filter.text(), standing="any" if self.past.isChecked() else "current"))
        self._read()

    def clear(self) -> None:
        self._similar.clear()
        self.cards.show_items([], from_start=True)

    def leave(self) -> None:
        self.filter.setText("")
        super().leave()

    def _read(self) -> None:
        words, past = self.filter.text(), self.past.isChecked()
        self._reading.request(partial(_read, words=words, past=past, similar=self._similar.ids, limit=self.cards.limit))

    def _narrow(self) -> None:
        self._scrolling.verticalScrollBar().setValue(0)
        self.cards.limit = PAGE
        self.refresh()

    def _note_scrolling(self, value: int) -> None:
        if value and value == self._scrolling.verticalScrollBar().maximum():
            self.cards.show_more()

    def _show(self, read: tuple[int, list[Memory]]) -> None:
        total, first = read
        self.cards.show_items(first, total=total)
        if total:
            self.summary.setText(wording.memories(total))
        elif self.filter.text().strip():
            self.summary.setText("No memory matches.")
        else:
            self.summary.setText("Nothing is remembered yet. Mention something in a conversation, or choose Add.")
