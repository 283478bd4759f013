"""The memory panel: its two tabs, the things to check, and what a card's buttons do."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.inspector.this_chat import ThisChat
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import count

if TYPE_CHECKING:
    from desktop_agent.ui.chat.state.rows import Row
    from desktop_agent.ui.inspector.all_memories import AllMemories
    from desktop_agent.ui.memory.captions import Card
    from desktop_agent.ui.memory.offers import Offer
    from desktop_agent.ui.memory.review import Review


class Inspector(QFrame):
    window_wanted = Signal(object)
    """The id of a memory to show in the memory window, or None."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self.setMinimumWidth(280)
        self.setMaximumWidth(560)
        self._bridge = bridge
        self.this_chat = ThisChat(bridge)
        self._second_tab = column()
        self._tabs = QTabWidget(usesScrollButtons=False)
        self._tabs.addTab(self.this_chat, "This conversation")
        self._tabs.addTab(holding(self._second_tab), "All memories")
        add = Button("Add", self.add, "quiet", "add")
        add.setAccessibleName("Add a memory")
        larger = Button("See all", lambda: self.window_wanted.emit(None), "quiet", "details")
        larger.setAccessibleDescription("Opens the memory window")
        heading = row(Label("Memory", "title", wrap=False), None, add, larger, margins=(14, 11, 10, 0), spacing=2)
        self._first_page = column(self._tabs, spacing=2)
        self._pages = QStackedWidget()
        self._pages.addWidget(holding(self._first_page))
        self.setLayout(column(heading, self._pages, spacing=4))
        self.this_chat.wanted.connect(self._act)

    @cached_property
    def all(self) -> AllMemories:
        from desktop_agent.ui.inspector.all_memories import AllMemories

        self._second_tab.addWidget(page := AllMemories(self._bridge))
        self._tabs.tabBar().setAccessibleName("Which memories to show")
        page.cards.wanted.connect(self._act)
        return page

    @cached_property
    def to_check(self) -> Review:
        from desktop_agent.ui.memory.review import Review

        review = Review(self._bridge, brief=True)
        self._check = Button("Things to check", lambda: self._pages.setCurrentIndex(1), "attention")
        self._reminder = holding(row(self._check, margins=(14, 4)))
        self._reminder.hide()
        self._first_page.insertWidget(0, self._reminder)
        back = Button("Back to memories", lambda: self._pages.setCurrentIndex(0), "quiet", "back")
        self._pages.addWidget(holding(column(row(back, None, margins=(8, 2)), review, spacing=2)))
        review.counted.connect(self._show_count)
        review.memory_wanted.connect(self.window_wanted)
        return review

    def show_conversation(self, conversation: int | None, private: bool = False) -> None:
        self.this_chat.show_conversation(conversation, private)

    def show_reply(self, reply: Row | None) -> None:
        self.this_chat.show_reply(reply)

    def reveal(self) -> None:
        self._turn_to(self.this_chat)
        self.this_chat.verticalScrollBar().setValue(0)

    def find_memory(self) -> None:
        self._turn_to(self.all)
        self.all.filter.setFocus()
        self.all.filter.selectAll()

    def add(self) -> None:
        from desktop_agent.ui.memory.dialogs import MemoryDialog

        dialog = MemoryDialog(self, self._bridge, None)
        dialog.accepted.connect(self._show_newest)
        dialog.open()

    def forget(self, memory: int) -> None:
        """Show what would be erased, and ask."""
        self._take("forget", memory)

    def _turn_to(self, tab: QWidget) -> None:
        self.show()
        self._pages.setCurrentIndex(0)
        self._tabs.setCurrentIndex(0 if tab is self.this_chat else 1)

    def _show_newest(self) -> None:
        self.all.filter.clear()
        self.all.past.setChecked(False)
        self._turn_to(self.all)

    def _show_count(self, waiting: int) -> None:
        self._check.rename(f"{count(waiting, 'thing')} to check")
        self._reminder.setVisible(bool(waiting))
        if not waiting:
            self._pages.setCurrentIndex(0)

    def _act(self, offer: Offer, card: Card) -> None:
        self._take(offer, card.id)

    def _take(self, offer: Offer, memory: int) -> None:
        from desktop_agent.ui.memory import offers

        offers.take(self, self._bridge, offer, [memory], self.window_wanted.emit)
