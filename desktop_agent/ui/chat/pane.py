"""The open conversation: reading it, sending to it, and acting on its replies."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Conversation, Hit, Message
from desktop_agent.ui.backups.notices import SafetyNotice
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.attaching import Attaching
from desktop_agent.ui.chat.banner import Banner
from desktop_agent.ui.chat.dialogue import Dialogue
from desktop_agent.ui.chat.header_and_footer import Footer, PrivateStrip
from desktop_agent.ui.chat.message_box import MessageBox, MessageDraft
from desktop_agent.ui.chat.state.open_conversations import OpenConversation, OpenConversations
from desktop_agent.ui.chat.typing_ahead import TypingAhead
from desktop_agent.ui.chat.welcome import Welcome
from desktop_agent.ui.documents.rereading import RereadingOffer
from desktop_agent.ui.widgets.controls import ElidedLabel
from desktop_agent.ui.widgets.layouts import READING_WIDTH, centred, column, row


class ChatPane(QWidget):
    opened = Signal(object)
    """The id of the conversation now shown, or None for a new one."""
    reply_selected = Signal(object)
    """The `Row` of the reply to inspect, or None."""
    inspection_wanted = Signal()
    model_wanted = Signal()
    backups_wanted = Signal()
    forget_wanted = Signal(object)
    memory_wanted = Signal(object)
    """These two give the id of a memory."""

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._chats = OpenConversations(bridge, self)
        self._ahead = TypingAhead(bridge, self._chats, self)
        self._conversations: Mapping[int, Conversation] = {}
        self._announced: int | None = None
        self.title = ElidedLabel("strong")
        self.header = row(self.title, margins=(12, 10))
        self.private_strip = PrivateStrip(lambda: self.open(None))
        self.welcome = Welcome()
        self.dialogue = Dialogue(bridge, self._chats, self)
        self.transcript = self.dialogue.transcript
        self.turns = self.dialogue.turns
        self.banner = Banner(bridge, self.model_wanted.emit)
        self.message_box = MessageBox()
        self.attaching = Attaching(bridge, self._chats, self.message_box, self.banner.tell)
        self.footer = Footer()
        self._pages = QStackedWidget()
        self._notices = column(spacing=0)
        self._lay_out()
        self._connect()
        self._name()

    @property
    def conversation(self) -> int | None:
        return self._chats.current.id

    @property
    def is_private(self) -> bool:
        return self._chats.current.private

    def open(self, conversation: int | None) -> None:
        """Show a conversation, or a new one. Each keeps its own unsent draft."""
        if conversation is None or conversation != self.conversation:
            self._turn_to(self._chats.to(conversation))

    def open_private(self) -> None:
        """Begin a chat that writes nothing to the disk. It ends when another is opened."""
        if not (self.is_private and self.conversation is None):
            self._turn_to(OpenConversation(None, private=True))

    def open_message(self, conversation: int, message_id: int | None, offset: int = 0) -> None:
        """Scroll to a message and highlight it. `offset` is a place in its text that must not be folded away."""
        self.open(conversation)
        if message_id is not None:
            self.dialogue.contents.seek(message_id, offset)

    def note_conversations(self, conversations: Mapping[int, Conversation]) -> None:
        """Keep up with renaming and deleting, wherever it was done."""
        gone, self._conversations = self._conversations.keys() - conversations.keys(), conversations
        if self.conversation in gone:
            self.open(None)
        self._chats.drop(gone)
        if gone:
            self.turns.stop_if_deleted(gone)
        self._name()

    def add_notice(self, notice: QWidget) -> None:
        """Put it under the title."""
        self._notices.addWidget(notice)

    def stop(self) -> None:
        self.dialogue.stop()

    def regenerate(self) -> None:
        self.dialogue.regenerate()

    def copy_reply(self) -> None:
        self.dialogue.copy_reply()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing goes to the message box, even after a click on a reply."""
        command = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
        if event.text() and event.text().isprintable() and not event.modifiers() & command:
            self.message_box.setFocus()
            self.message_box.editor.insertPlainText(event.text())
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.transcript.order_tabs()
        return super().focusNextPrevChild(forward)

    def hideEvent(self, event: QHideEvent) -> None:
        """The window may be closing."""
        self._chats.save()

    def _lay_out(self) -> None:
        self.header.setStretchFactor(self.title, 1)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.transcript)
        notices = SafetyNotice(self._bridge, self.backups_wanted.emit), RereadingOffer(self._bridge, once=True)
        safety = column(*notices, margins=(24, 0))
        foot = centred(column(self.banner, self.message_box, self.footer, spacing=4), READING_WIDTH, (24, 0, 24, 4))
        layout = column(self.header, safety, self._notices, self.private_strip, self._pages, foot, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self.setMinimumWidth(370)

    def _connect(self) -> None:
        self._bridge.resumed.connect(self._warm_up)
        self._chats.redrafted.connect(lambda: self.message_box.show_draft(self._chats.current.draft))
        self._chats.saving_changed.connect(self._draw)
        self._chats.displaced.connect(lambda: self.open(None))
        self.message_box.edited.connect(self._chats.note_draft)
        self.message_box.edited.connect(self._ahead.note_typing)
        self.message_box.submitted.connect(self._send)
        self.message_box.stop_wanted.connect(self.stop)
        self.welcome.started.connect(self._add_to_draft)
        dialogue = self.dialogue
        dialogue.changed.connect(self._draw)
        dialogue.reply_selected.connect(self.reply_selected)
        dialogue.missed.connect(lambda: self.banner.tell("That message is no longer in this conversation."))
        dialogue.contents.vanished.connect(lambda: self.open(None))
        dialogue.actions.inspection_wanted.connect(self.inspection_wanted)
        dialogue.actions.model_wanted.connect(self.model_wanted)
        dialogue.actions.asked_again.connect(self._begin_turn)
        dialogue.actions.resent.connect(lambda: self.message_box.setFocus())
        dialogue.transcript.undo_wanted.connect(lambda: self.message_box.setFocus())
        dialogue.transcript.settle_wanted.connect(lambda: self.message_box.setFocus())
        dialogue.transcript.forget_wanted.connect(self.forget_wanted)
        dialogue.transcript.source_wanted.connect(self._open_source)
        self.footer.meter.summary_wanted.connect(dialogue.actions.open_summary)

    def _open_source(self, source: Hit) -> None:
        if source.kind == "message" and source.conversation:
            self.open_message(source.conversation, source.id)
        else:
            self.memory_wanted.emit(source.id)

    def _turn_to(self, chat: OpenConversation) -> None:
        if chat.id is None:
            self.message_box.setFocus()
        if chat is self._chats.current:
            return
        self.message_box.editor.finish_composing()
        self._chats.save()
        self._end_if_private(self._chats.current)
        self._chats.current = chat
        self.dialogue.unpick()
        self.dialogue.contents.turn_to(chat)
        self.message_box.show_draft(chat.draft)
        self.attaching.draw()
        self._announce()
        self.dialogue.show_latest()
        self._warm_up()

    def _end_if_private(self, chat: OpenConversation) -> None:
        if chat.private and (conversation := chat.id) is not None:
            self.turns.stop_from(conversation, 0)
            self._bridge.call(lambda assistant: assistant.end_private_chat(conversation))

    def _announce(self) -> None:
        self._announced = self.conversation
        self.opened.emit(self.conversation)

    def _warm_up(self) -> None:
        self._bridge.warm_up(self.conversation)

    def _add_to_draft(self, text: str) -> None:
        self._chats.note_draft(draft := self.message_box.draft().followed_by(MessageDraft.of(text)))
        self.message_box.show_draft(draft)
        self._ahead.note_typing()
        self.message_box.setFocus()

    def _send(self) -> None:
        self._chats.send(self._note_sent, self._note_unsent)
        self._begin_turn()
        self.dialogue.show_latest()

    def _note_sent(self, chat: OpenConversation, message: Message) -> None:
        if chat is self._chats.current:
            self.dialogue.contents.add(message)
            if self._announced != message.conversation:
                self._announce()
        elif chat.private:
            self._end_if_private(chat)
            return
        self.turns.request(message)

    def _note_unsent(self, error: DesktopAgentError) -> None:
        self.banner.tell(f"Your message was not sent. {error}")
        self._draw()

    def _begin_turn(self) -> None:
        self.banner.hide()
        self.dialogue.unpick()

    def _draw(self) -> None:
        chat, turns = self._chats.current, self.turns
        self._pages.setCurrentWidget(self.transcript if chat.id or chat.outgoing else self.welcome)
        self.dialogue.draw()
        self.message_box.set_replying(bool(turns.in_conversation(chat.id)))
        self.message_box.set_private(chat.private)
        self.welcome.set_private(chat.private)
        self.private_strip.setVisible(chat.private)
        self._name()
        self.footer.show_state(self.dialogue.contents.use, loading=turns.loading, unsaved=self._chats.cannot_save)

    def _name(self) -> None:
        known = self._conversations.get(self.conversation or 0)
        self.title.setText("Private chat" if self.is_private else known.title if known else "New conversation")
