"""The side panel, which shows Today or the memory: its two tabs, the things to check, and what a card's buttons do."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QStackedWidget, QTabWidget, QWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.state.rows import Row
from desktop_agent.ui.inspector.all_memories import AllMemories
from desktop_agent.ui.inspector.this_chat import ThisChat
from desktop_agent.ui.memory import offers
from desktop_agent.ui.memory.captions import Card
from desktop_agent.ui.memory.dialogs import MemoryDialog
from desktop_agent.ui.memory.offers import Offer
from desktop_agent.ui.memory.review import Review
from desktop_agent.ui.today.view import TodayView
from desktop_agent.ui.widgets.controls import Button
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import count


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
        self.all = AllMemories(bridge)
        self.to_check = Review(bridge, brief=True)
        self._tabs = QTabWidget(usesScrollButtons=False)
        self._tabs.addTab(self.this_chat, "This conversation")
        self._tabs.addTab(self.all, "All memories")
        self._tabs.tabBar().setAccessibleName("Which memories to show")
        add = Button("Add", self.add, "quiet", "add")
        add.setAccessibleName("Add a memory")
        larger = Button("See all", lambda: self.window_wanted.emit(None), "quiet")
        larger.setAccessibleDescription("Opens the memory window")
        self.today = TodayView(bridge)
        new = Button("Add", self.today.add, "quiet", "add")
        new.setAccessibleName("Add a reminder or a list")
        self._to_memory = Button("Memory", lambda: self._pages.setCurrentIndex(0), "heading")
        self._to_today = Button("Today", self.show_today, "heading")
        self._for_memory, self._for_today = holding(row(add, larger, spacing=0)), new
        parts = (self._to_memory, self._to_today, None, self._for_memory, new)
        heading = row(*parts, margins=(8, 9, 6, 0), spacing=0)
        self._check = Button("Things to check", lambda: self._pages.setCurrentIndex(1), "attention")
        self._reminder = holding(row(self._check, margins=(14, 4)))
        self._reminder.hide()
        back = Button("Back to memories", lambda: self._pages.setCurrentIndex(0), "quiet", "back")
        self._pages = QStackedWidget()
        self._pages.addWidget(holding(column(self._reminder, self._tabs, spacing=2)))
        self._pages.addWidget(holding(column(row(back, None, margins=(8, 2)), self.to_check, spacing=2)))
        self._pages.addWidget(self.today)
        self._pages.currentChanged.connect(self._mark_page)
        self._mark_page()
        self.today.memory_wanted.connect(self.window_wanted)
        self.setLayout(column(heading, self._pages, spacing=4))
        self.this_chat.wanted.connect(self._act)
        self.all.cards.wanted.connect(self._act)
        self.to_check.counted.connect(self._show_count)
        self.to_check.memory_wanted.connect(self.window_wanted)

    def show_conversation(self, conversation: int | None, private: bool = False) -> None:
        self.this_chat.show_conversation(conversation, private)

    def show_reply(self, reply: Row | None) -> None:
        self.this_chat.show_reply(reply)

    def reveal(self) -> None:
        self._turn_to(self.this_chat)
        self.this_chat.verticalScrollBar().setValue(0)

    def show_today(self) -> None:
        self.show()
        self._pages.setCurrentWidget(self.today)

    def find_memory(self) -> None:
        self._turn_to(self.all)
        self.all.filter.setFocus()
        self.all.filter.selectAll()

    def add(self) -> None:
        dialog = MemoryDialog(self, self._bridge, None)
        dialog.accepted.connect(self._show_newest)
        dialog.open()

    def forget(self, memory: int) -> None:
        """Show what would be erased, and ask."""
        self._take("forget", memory)

    def _turn_to(self, tab: QWidget) -> None:
        self.show()
        self._pages.setCurrentIndex(0)
        self._tabs.setCurrentWidget(tab)

    def _mark_page(self) -> None:
        on_today = self._pages.currentWidget() is self.today
        self._to_memory.mark(not on_today)
        self._to_today.mark(on_today)
        self._for_memory.setVisible(not on_today)
        self._for_today.setVisible(on_today)

    def _show_newest(self) -> None:
        self.all.filter.clear()
        self.all.past.setChecked(False)
        self._turn_to(self.all)

    def _show_count(self, waiting: int) -> None:
        self._check.rename(f"{count(waiting, 'thing')} to check")
        self._reminder.setVisible(bool(waiting))
        if not waiting and self._pages.currentIndex() == 1:
            self._pages.setCurrentIndex(0)

    def _act(self, offer: Offer, card: Card) -> None:
        self._take(offer, card.id)

    def _take(self, offer: Offer, memory: int) -> None:
        offers.take(self, self._bridge, offer, [memory], self.window_wanted.emit)
