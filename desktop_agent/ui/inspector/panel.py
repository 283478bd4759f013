"""The memory panel: its two tabs, and the way from a card to its dialog."""

from PySide6.QtWidgets import QFrame, QTabWidget

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.rows import Row
from desktop_agent.ui.controls import Button, Label
from desktop_agent.ui.inspector.all_memories import AllMemories
from desktop_agent.ui.inspector.cards import Card, CardList
from desktop_agent.ui.inspector.dialogs import ForgetDialog, MemoryDialog
from desktop_agent.ui.inspector.this_chat import ThisChat
from desktop_agent.ui.layouts import column, row


class Inspector(QFrame):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self.setMinimumWidth(280)
        self.setMaximumWidth(560)
        self._bridge = bridge
        self.this_chat = ThisChat(bridge)
        self.all = AllMemories(bridge)
        self._tabs = QTabWidget(usesScrollButtons=False)
        self._tabs.addTab(self.this_chat, "This conversation")
        self._tabs.addTab(self.all, "All memories")
        self._tabs.tabBar().setAccessibleName("Which memories to show")
        add = Button("Add", self.add, "quiet", "add")
        add.setAccessibleName("Add a memory")
        heading = row(Label("Memory", "title", wrap=False), None, add, margins=(14, 11, 10, 0))
        self.setLayout(column(heading, self._tabs, spacing=4))
        for cards in self.findChildren(CardList):
            cards.edit_wanted.connect(self._edit)
            cards.forget_wanted.connect(self._forget)

    def show_conversation(self, conversation: int | None) -> None:
        self.this_chat.show_conversation(conversation)

    def show_reply(self, reply: Row | None) -> None:
        self.this_chat.show_reply(reply)

    def reveal(self) -> None:
        self.show()
        self._tabs.setCurrentWidget(self.this_chat)
        self.this_chat.verticalScrollBar().setValue(0)

    def find_memory(self) -> None:
        self.show()
        self._tabs.setCurrentWidget(self.all)
        self.all.filter.setFocus()
        self.all.filter.selectAll()

    def add(self) -> None:
        dialog = MemoryDialog(self, self._bridge, None)
        dialog.accepted.connect(self._show_newest)
        dialog.open()

    def _show_newest(self) -> None:
        self.show()
        self.all.filter.clear()
        self._tabs.setCurrentWidget(self.all)

    def _edit(self, card: Card) -> None:
        MemoryDialog(self, self._bridge, card).open()

    def _forget(self, card: Card) -> None:
        self._bridge.call(
            lambda assistant: assistant.forget_preview(card.id),
            lambda preview: ForgetDialog(self, self._bridge, preview).open(),
        )
