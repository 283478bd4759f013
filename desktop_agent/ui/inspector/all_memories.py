"""Every current memory, newest first, narrowed as the user types."""

import unicodedata
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change, Memory
from desktop_agent.ui.bridge import Bridge, Reading
from desktop_agent.ui.controls import Label
from desktop_agent.ui.inspector.cards import CardList
from desktop_agent.ui.layouts import Scrolling, column
from desktop_agent.ui.phrases import count

Searchable = list[tuple[str, Memory]]


def _folded(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _read(assistant: Assistant, *, past: bool) -> Searchable:
    # Past ones come first, or asking for them would seem to change nothing in a long list.
    memories = sorted(assistant.memories(past), key=lambda memory: (memory.status != "past", -memory.id))
    return [(_folded(f"{memory.text} {memory.quote or ''}"), memory) for memory in memories]


class AllMemories(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._memories: Searchable = []
        self._reading = Reading(bridge, self._show)
        self.filter = QLineEdit(placeholderText="Find a memory")
        self.filter.setAccessibleName("Find a memory")
        self.past = QCheckBox("Show past memories too")
        self.past.setAccessibleName(self.past.text())
        self.summary = Label(look="muted")
        self.cards = CardList()
        self._scrolling = Scrolling(column(self.cards, None, margins=(14, 0, 14, 14)))
        self._scrolling.setAccessibleName("All memories")
        self.setLayout(column(column(self.filter, self.past, self.summary, margins=(14, 14, 14, 0)), self._scrolling))
        bridge.changed.connect(self._note_change)
        self.past.toggled.connect(self._refresh)
        self.filter.textChanged.connect(self._narrow)
        self._scrolling.verticalScrollBar().valueChanged.connect(self._note_scrolling)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        self._reading.request(partial(_read, past=self.past.isChecked()))

    def _note_change(self, change: Change) -> None:
        if change.topic != "memories":
            return
        if self.isVisible():
            self._refresh()
        else:
            # What has been forgotten must not flash up when the list is next shown.
            self._memories = []
            self.cards.show_items([], from_start=True)

    def _show(self, memories: Searchable) -> None:
        self._memories = memories
        self._draw(from_start=False)

    def _narrow(self) -> None:
        self._scrolling.verticalScrollBar().setValue(0)
        self._draw(from_start=True)

    def _note_scrolling(self, value: int) -> None:
        if value and value == self._scrolling.verticalScrollBar().maximum():
            self.cards.show_more()

    def _draw(self, *, from_start: bool) -> None:
        found, words = self._memories, _folded(self.filter.text()).split()
        for word in words:
            found = [entry for entry in found if word in entry[0]]
        self.cards.show_items([memory for _, memory in found], from_start=from_start)
        total = count(len(self._memories), "memory", "memories")
        if not self._memories:
            self.summary.setText("Nothing is remembered yet. Mention something in a conversation, or choose Add.")
        elif not found:
            self.summary.setText("No memory has those words.")
        else:
            self.summary.setText(f"{len(found):,} of {total}" if words else total)
