"""What the selected reply was given, and what the open conversation has taught."""

from PySide6.QtCore import Signal

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change, Hit, Memory
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.chat.state.rows import Row
from desktop_agent.ui.memory.cards import CardList
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.layouts import Scrolling, column
from desktop_agent.ui.widgets.phrases import excerpt

_NO_REPLY = "The memories that go into a reply will be shown here."
_NOTHING_YET = "When you mention something worth keeping, it appears here soon after."
_Given = tuple[list[Memory | Hit], list[Memory | Hit]]
"""The profile, and what was recalled."""


def _given_to(assistant: Assistant, reply: int) -> _Given:
    """A hit does not say whether it is pinned, but every pinned memory is in the profile or its overflow."""
    given = assistant.given_to(reply)
    known = {memory.id: memory for memory in (*assistant.profile(), *assistant.profile_overflow())}
    return [known.get(hit.id, hit) for hit in given.profile], [known.get(hit.id, hit) for hit in given.recalled]


class ThisChat(Scrolling):
    wanted = Signal(str, object)
    """An `Offer` that the user took, and its `Card`."""

    def __init__(self, bridge: Bridge) -> None:
        page = column(margins=(14, 16))
        super().__init__(page)
        self.setAccessibleName("Memories in this conversation")
        self._conversation: int | None = None
        self._reply: Row | None = None
        self._given_reading: ViewQuery[tuple[Row, _Given]] = ViewQuery(bridge, self._show_given)
        self._learned_reading: ViewQuery[tuple[int, list[Memory]]] = ViewQuery(bridge, self._show_learned)
        self.about_reply = Label(_NO_REPLY, "muted")
        self._nothing_learned = Label(_NOTHING_YET, "muted")
        self.recalled = CardList("Brought to mind by your message", quoted=False)
        self.profile = CardList("Always kept in mind", quoted=False)
        self.learned = CardList("", quoted=True)
        for cards in (self.recalled, self.profile, self.learned):
            cards.wanted.connect(self.wanted)
        page.addLayout(column(Label("Given to this reply", "strong"), self.about_reply, self.recalled, self.profile))
        page.addSpacing(14)
        page.addLayout(column(Label("Learned in this conversation", "strong"), self._nothing_learned, self.learned))
        page.addStretch(1)
        bridge.changed.connect(self._note_change)

    def show_conversation(self, conversation: int | None, private: bool) -> None:
        self._conversation = conversation
        self.learned.show_items([], from_start=True)
        self._nothing_learned.say("Nothing is learned in a private chat." if private else _NOTHING_YET)
        self._read_learned()

    def show_reply(self, reply: Row | None) -> None:
        self._reply = reply
        if reply:
            self._read_given()
        else:
            self.about_reply.setText(_NO_REPLY)
            self.recalled.show_items([])
            self.profile.show_items([])

    def _note_change(self, change: Change) -> None:
        if change.topic == "memories":
            self._read_given()
            self._read_learned()

    def _read_given(self) -> None:
        if (reply := self._reply) and (stored := reply.stored):
            self._given_reading.request(lambda assistant: (reply, _given_to(assistant, stored.id)))

    def _read_learned(self) -> None:
        if (conversation := self._conversation) is not None:
            self._learned_reading.request(lambda assistant: (conversation, assistant.learned_in(conversation)))

    def _show_given(self, read: tuple[Row, _Given]) -> None:
        reply, (profile, recalled) = read
        if reply is not self._reply:
            return
        asked = f"“{excerpt(reply.question.text, 70)}”" if reply.question else "your message"
        if reply.stored and reply.stored.imported:
            self.about_reply.setText("This reply was imported, so there is no record of what it was given.")
        elif profile or recalled:
            self.about_reply.setText(f"For the reply to {asked}")
        else:
            self.about_reply.setText(f"No memories went into the reply to {asked}")
        self.recalled.show_items(recalled)
        self.profile.show_items(profile)

    def _show_learned(self, read: tuple[int, list[Memory]]) -> None:
        conversation, memories = read
        if conversation == self._conversation:
            self.learned.show_items(memories[::-1])
            self._nothing_learned.setVisible(not memories)
