"""The conversations that have been open, and their unsent drafts, which are kept in step with the file."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_agent.assistant import Assistant
from desktop_agent.background.attachments import Attachment
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change, Message
from desktop_agent.ui.bridge import Bridge, OnError, ViewQuery
from desktop_agent.ui.chat.message_box import MessageDraft

SAVE_MILLISECONDS = 1000


@dataclass(eq=False)
class OpenConversation:
    id: int | None
    """For a new one, the bridge's thread sets this as it stores the first message, in time for the second."""
    private: bool = False
    draft: MessageDraft = field(default_factory=MessageDraft)
    saved: str = ""
    """The draft as the file has it."""
    outgoing: dict[int, str] = field(default_factory=dict)
    """Messages that are sent and not yet stored."""
    attached: list[Attachment] = field(default_factory=list)
    """To the draft."""

    def is_unsaved(self) -> bool:
        # The file keeps the draft of a message until that message is stored.
        return not self.private and self.draft.text != self.saved and not (self.outgoing and not self.draft.text)


class OpenConversations(QObject):
    redrafted = Signal()
    """The open conversation's draft was changed by something other than typing."""
    saving_changed = Signal()
    displaced = Signal()
    """Another space or file is open, so none of these conversations is open any longer."""

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.current = OpenConversation(None)
        self.cannot_save = False
        self._chats: dict[int | None, OpenConversation] = {None: self.current}
        self._space_id: int | None = None
        self._tickets = count()
        self._reading: ViewQuery[tuple[int, Mapping[int | None, str]]] = ViewQuery(bridge, self._take_drafts)
        self._soon = QTimer(self, interval=SAVE_MILLISECONDS, singleShot=True)
        self._soon.timeout.connect(self.save)
        bridge.changed.connect(self._note_change)
        bridge.closed.connect(self._leave_space)
        bridge.emptying.connect(self.save)
        bridge.quitting.connect(self._save_unread)
        bridge.emptied.connect(self._discard)

    def to(self, conversation: int | None) -> OpenConversation:
        chat = self._chats.get(conversation)
        if not chat or (conversation is None and chat.outgoing):
            chat = self._chats[conversation] = OpenConversation(conversation)
        return chat

    def drop(self, conversations: Iterable[int]) -> None:
        """They are no longer listed. If that is because the space has changed, their drafts are still wanted."""
        self.save()
        for conversation in conversations:
            self._chats.pop(conversation, None)

    def note_draft(self, draft: MessageDraft) -> None:
        self.current.draft = draft
        if not self._soon.isActive():
            self._soon.start()

    def save(self) -> None:
        if self._space_id is not None:
            self._soon.stop()
            for chat in filter(OpenConversation.is_unsaved, self._chats.values()):
                self._save(chat, chat.draft.text, self._space_id)

    def send(self, then: Callable[[OpenConversation, Message], object], otherwise: OnError) -> None:
        """Store the open draft as a message. If that fails, it is a draft again."""
        chat, ticket = self.current, next(self._tickets)
        draft, drafts_are_read = chat.draft, self._space_id is not None
        text = chat.outgoing[ticket] = draft.text
        # The user has been shown why a file was not read, and is sending without it.
        attached, chat.attached = [one for one in chat.attached if not one.problem], []

        def store(assistant: Assistant) -> Message:
            message = assistant.send(text, chat.id, chat.private)
            assistant.attachments.send_with(message, attached)
            place, chat.id = chat.id, message.conversation
            if drafts_are_read and not chat.private:
                # The message is safe, so it must not be reported as unsent.
                with contextlib.suppress(DesktopAgentError):
                    assistant.save_draft("", place)
            return message

        def stored(message: Message) -> None:
            del chat.outgoing[ticket]
            if not chat.private:
                if self._chats.get(None) is chat:
                    del self._chats[None]
                self._chats[message.conversation] = chat
                self._note_saved(chat, "")
            then(chat, message)

        def failed(error: DesktopAgentError) -> None:
            del chat.outgoing[ticket]
            owner = chat if chat.private or chat in self._chats.values() else self.current
            owner.attached = attached + owner.attached
            self._redraft(owner, draft.followed_by(owner.draft))
            self._soon.start()
            otherwise(error)

        self._redraft(chat, MessageDraft())
        self._bridge.call(store, stored, failed)

    def _redraft(self, chat: OpenConversation, draft: MessageDraft) -> None:
        chat.draft = draft
        if chat is self.current:
            self.redrafted.emit()

    def _save(self, chat: OpenConversation, text: str, space_id: int) -> None:
        self._bridge.call(
            lambda assistant: assistant.save_draft(text, chat.id, space_id),
            lambda _: self._note_saved(chat, text),
            lambda _: self._note_saving(failed=True),
        )

    def _save_unread(self) -> None:
        """What was typed before the stored drafts had been read goes after them."""
        if self._space_id is None and (chat := self.current).is_unsaved():

            def append(assistant: Assistant) -> None:
                stored = MessageDraft.of(assistant.drafts().get(chat.id, ""))
                assistant.save_draft(stored.followed_by(chat.draft).text, chat.id)

            self._bridge.call(append)

    def _note_saved(self, chat: OpenConversation, text: str) -> None:
        chat.saved = text
        self._note_saving(failed=False)
        if chat.is_unsaved() and not self._soon.isActive():
            self._soon.start()

    def _note_saving(self, *, failed: bool) -> None:
        if failed != self.cannot_save:
            self.cannot_save = failed
            self.saving_changed.emit()

    def _note_change(self, change: Change) -> None:
        """Forgetting changes drafts too, and is announced for messages anywhere."""
        if change in (Change("spaces"), Change("messages")):
            self._reading.request(lambda assistant: (assistant.space_id, assistant.drafts()))

    def _take_drafts(self, read: tuple[int, Mapping[int | None, str]]) -> None:
        space_id, texts = read
        if self._space_id not in (None, space_id):
            self._leave_space()
        first, self._space_id = self._space_id is None, space_id
        for conversation in texts.keys() - self._chats.keys():
            self._chats[conversation] = OpenConversation(conversation)
        for conversation, chat in self._chats.items():
            if (text := texts.get(conversation, "")) != chat.saved:
                if first:
                    self._redraft(chat, MessageDraft.of(text).followed_by(chat.draft))
                elif chat.draft.text == chat.saved:
                    self._redraft(chat, MessageDraft.of(text))
                chat.saved = text

    def _discard(self) -> None:
        self._chats = {}
        self.displaced.emit()

    def _leave_space(self) -> None:
        self.save()
        self._chats, self._space_id = {}, None
        self.displaced.emit()
