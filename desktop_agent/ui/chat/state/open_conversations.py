"""The conversations that have been open, and their unsent drafts, which are kept in step with the file."""

import contextlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_agent.assistant import Assistant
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

    def is_unsaved(self) -> bool:
        # The file keeps the draft of a message until that message is stored.
        return not self.private and self.draft.text != self.saved and not (self.outgoing and not self.draft.text)


class OpenConversations(QObject):
    redrafted = Signal()
    """The open conversation's draft was changed by something other than typing."""
    saving_changed = Signal()
    displaced = Signal()
    """Another space or file is open, so every visit is over."""

    def __init__(self, bridge: Bridge, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self.current = OpenConversation(None)
        self.cannot_save = False
        self._visits: dict[int | None, OpenConversation] = {None: self.current}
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
        visit = self._visits.get(conversation)
        if not visit or (conversation is None and visit.outgoing):
            visit = self._visits[conversation] = OpenConversation(conversation)
        return visit

    def drop(self, conversations: Iterable[int]) -> None:
        """They are no longer listed. If that is because the space has changed, their drafts are still wanted."""
        self.save()
        for conversation in conversations:
            self._visits.pop(conversation, None)

    def note_draft(self, draft: MessageDraft) -> None:
        self.current.draft = draft
        if not self._soon.isActive():
            self._soon.start()

    def save(self) -> None:
        if self._space_id is not None:
            self._soon.stop()
            for visit in filter(OpenConversation.is_unsaved, self._visits.values()):
                self._save(visit, visit.draft.text, self._space_id)

    def send(self, then: Callable[[OpenConversation, Message], object], otherwise: OnError) -> None:
        """Store the open draft as a message. If that fails, it is a draft again."""
        visit, ticket = self.current, next(self._tickets)
        draft, drafts_are_read = visit.draft, self._space_id is not None
        text = visit.outgoing[ticket] = draft.text

        def store(assistant: Assistant) -> Message:
            message = assistant.send(text, visit.id, visit.private)
            place, visit.id = visit.id, message.conversation
            if drafts_are_read and not visit.private:
                # The message is safe, so it must not be reported as unsent.
                with contextlib.suppress(DesktopAgentError):
                    assistant.save_draft("", place)
            return message

        def stored(message: Message) -> None:
            del visit.outgoing[ticket]
            if not visit.private:
                if self._visits.get(None) is visit:
                    del self._visits[None]
                self._visits[message.conversation] = visit
                self._note_saved(visit, "")
            then(visit, message)

        def failed(error: DesktopAgentError) -> None:
            del visit.outgoing[ticket]
            owner = visit if visit.private or visit in self._visits.values() else self.current
            self._redraft(owner, draft.followed_by(owner.draft))
            self._soon.start()
            otherwise(error)

        self._redraft(visit, MessageDraft())
        self._bridge.call(store, stored, failed)

    def _redraft(self, visit: OpenConversation, draft: MessageDraft) -> None:
        visit.draft = draft
        if visit is self.current:
            self.redrafted.emit()

    def _save(self, visit: OpenConversation, text: str, space_id: int) -> None:
        self._bridge.call(
            lambda assistant: assistant.save_draft(text, visit.id, space_id),
            lambda _: self._note_saved(visit, text),
            lambda _: self._note_saving(failed=True),
        )

    def _save_unread(self) -> None:
        """What was typed before the stored drafts had been read goes after them."""
        if self._space_id is None and (visit := self.current).is_unsaved():

            def append(assistant: Assistant) -> None:
                stored = MessageDraft.of(assistant.drafts().get(visit.id, ""))
                assistant.save_draft(stored.followed_by(visit.draft).text, visit.id)

            self._bridge.call(append)

    def _note_saved(self, visit: OpenConversation, text: str) -> None:
        visit.saved = text
        self._note_saving(failed=False)
        if visit.is_unsaved() and not self._soon.isActive():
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
        for conversation in texts.keys() - self._visits.keys():
            self._visits[conversation] = OpenConversation(conversation)
        for conversation, visit in self._visits.items():
            if (text := texts.get(conversation, "")) != visit.saved:
                if first:
                    self._redraft(visit, MessageDraft.of(text).followed_by(visit.draft))
                elif visit.draft.text == visit.saved:
                    self._redraft(visit, MessageDraft.of(text))
                visit.saved = text

    def _discard(self) -> None:
        self._visits = {}
        self.displaced.emit()

    def _leave_space(self) -> None:
        self.save()
        self._visits, self._space_id = {}, None
        self.displaced.emit()
