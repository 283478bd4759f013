"""What the open conversation holds, as it was last read, and which stretch of it is drawn."""

from PySide6.QtCore import QObject, Signal

from desktop_agent.assistant import Assistant
from desktop_agent.errors import NotFoundError
from desktop_agent.records import Change, ContextUse, Message
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.chat.state import paging
from desktop_agent.ui.chat.state.open_conversations import OpenConversation
from desktop_agent.ui.chat.state.paging import MOST_DRAWN, PAGE_MESSAGES, Stretch
from desktop_agent.ui.chat.state.rows import Arranged, Footnotes


def _messages(assistant: Assistant, conversation: int) -> list[Message] | None:
    try:
        return assistant.messages(conversation)
    except NotFoundError:
        return None


def _footnotes(assistant: Assistant, conversation: int) -> Footnotes:
    return Footnotes(
        assistant.history.actions_in(assistant.switcher.current, conversation),
        assistant.learned_by_message(conversation),
        assistant.sources_in(conversation),
        assistant.history.attachments_in(assistant.switcher.current, conversation),
        _arranged(assistant),
    )


def _arranged(assistant: Assistant) -> dict[int, Arranged]:
    planner, space_id = assistant.planner, assistant.space_id
    states = planner.undo_states(space_id)
    pending = {one.id: one for one in assistant.reminders()} if states else {}
    found = {}
    for message, can_undo in states.items():
        if message is not None:
            touched = planner.touched(space_id, message)
            found[message] = Arranged(not can_undo, pending.get(touched[0]) if len(touched) == 1 else None)
    return found


class ConversationContents(QObject):
    changed = Signal()
    vanished = Signal()
    """The conversation has been deleted or erased."""
    reached = Signal(object, int)
    """The message that was sought, or None if it is not there, and the place in its text."""

    def __init__(self, bridge: Bridge, chat: OpenConversation, parent: QObject) -> None:
        super().__init__(parent)
        self._messages_reading: ViewQuery[tuple[OpenConversation, list[Message] | None]] = ViewQuery(
            bridge, self._take_messages
        )
        self._footnotes_reading: ViewQuery[tuple[OpenConversation, Footnotes]] = ViewQuery(bridge, self._take_footnotes)
        self._use_reading: ViewQuery[tuple[OpenConversation, ContextUse]] = ViewQuery(bridge, self._take_use)
        self.turn_to(chat)
        bridge.changed.connect(self._note_change)

    def turn_to(self, chat: OpenConversation) -> None:
        self._chat = chat
        self._sought: tuple[int, int] | None = None
        self.messages: list[Message] = []
        self.stretch = Stretch()
        self.footnotes = Footnotes()
        self.use: ContextUse | None = None
        self._read_messages()

    def add(self, message: Message) -> None:
        """Show a message that has just been stored, ahead of the next reading."""
        if all(known.id != message.id for known in self.messages[-PAGE_MESSAGES:]):
            self.messages = [*self.messages, message]

    def seek(self, message_id: int, offset: int) -> None:
        self._sought = (message_id, offset)
        self._read_messages()

    def show_earlier(self) -> None:
        self._show(paging.earlier(self.messages, self.stretch))

    def show_later(self) -> None:
        self._show(paging.later(self.messages, self.stretch))

    def show_latest(self) -> None:
        far = self.stretch.stop or len(self.messages) - self.stretch.start > MOST_DRAWN
        self._show(paging.latest(self.messages) if far else self.stretch)

    def read_use(self) -> None:
        chat = self._chat
        if (conversation := chat.id) is not None:
            self._use_reading.request(lambda assistant: (chat, assistant.context_use(conversation)))

    def _show(self, stretch: Stretch) -> None:
        self.stretch = stretch
        self.changed.emit()

    def _note_change(self, change: Change) -> None:
        if change.topic == "messages" and change.conversation in (None, self._chat.id):
            self._read_messages()
        elif change.topic in ("memories", "documents", "agenda"):
            self._read_footnotes()
        elif change.topic == "settings":
            self.read_use()

    def _read_messages(self) -> None:
        chat = self._chat
        if (conversation := chat.id) is not None:
            self._messages_reading.request(lambda assistant: (chat, _messages(assistant, conversation)))
        self._read_footnotes()
        self.read_use()

    def _read_footnotes(self) -> None:
        chat = self._chat
        if (conversation := chat.id) is not None:
            self._footnotes_reading.request(lambda assistant: (chat, _footnotes(assistant, conversation)))

    def _take_messages(self, read: tuple[OpenConversation, list[Message] | None]) -> None:
        chat, messages = read
        if chat is not self._chat:
            return
        if messages is None:
            self.vanished.emit()
            return
        grown = bool(self.messages) and 0 <= len(messages) - len(self.messages) <= PAGE_MESSAGES
        self.messages, sought, self._sought = messages, self._sought, None
        place = next((place for place, one in enumerate(messages) if one.id == sought[0]), None) if sought else None
        if place is not None:
            self._show(paging.around(messages, place))
        else:
            self._show(self.stretch if grown else paging.latest(messages))
        if sought:
            self.reached.emit(None if place is None else messages[place], sought[1])

    def _take_footnotes(self, read: tuple[OpenConversation, Footnotes]) -> None:
        chat, footnotes = read
        if chat is self._chat and footnotes != self.footnotes:
            self.footnotes = footnotes
            self.changed.emit()

    def _take_use(self, read: tuple[OpenConversation, ContextUse]) -> None:
        chat, use = read
        if chat is self._chat and use != self.use:
            self.use = use
            self.changed.emit()
