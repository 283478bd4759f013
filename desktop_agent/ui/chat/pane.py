"""The open conversation: reading it, sending to it, and acting on its replies."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Conversation, Message
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat import growing
from desktop_agent.ui.chat.banner import Banner
from desktop_agent.ui.chat.composer import Composer, Draft
from desktop_agent.ui.chat.contents import Contents
from desktop_agent.ui.chat.row_actions import RowActions
from desktop_agent.ui.chat.rows import Row, rows, with_footnotes
from desktop_agent.ui.chat.strips import Footer, PrivateStrip
from desktop_agent.ui.chat.transcript import READING_WIDTH, Transcript
from desktop_agent.ui.chat.turns import Turns
from desktop_agent.ui.chat.typing_ahead import TypingAhead
from desktop_agent.ui.chat.visits import Visit, Visits
from desktop_agent.ui.chat.welcome import Welcome
from desktop_agent.ui.controls import ElidedLabel
from desktop_agent.ui.layouts import centred, column, row

REDRAW_MILLISECONDS = 70


class ChatPane(QWidget):
    opened = Signal(object)
    """The id of the conversation now shown, or None for a new one."""
    reply_selected = Signal(object)
    """The `Row` of the reply to inspect, or None."""
    inspection_wanted = Signal()
    model_wanted = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._visits = Visits(bridge, self)
        self._ahead = TypingAhead(bridge, self._visits, self)
        self._contents = Contents(bridge, self._visits.current, self)
        self._conversations: Mapping[int, Conversation] = {}
        self._announced: int | None = None
        self._picked: int | None = None
        self._inspected: tuple[int, Message | None] | None = None
        self.turns = Turns(bridge, self)
        self._actions = RowActions(bridge, self.turns, self._contents, self)
        self._redraw = QTimer(self, interval=REDRAW_MILLISECONDS, singleShot=True)
        self.title = ElidedLabel("strong")
        self.header = row(self.title, margins=(12, 10))
        self.welcome = Welcome()
        self.transcript = Transcript()
        self.banner = Banner(bridge, self.model_wanted.emit)
        self.composer = Composer()
        self.footer = Footer()
        self._private_strip = PrivateStrip(lambda: self.open(None))
        self._pages = QStackedWidget()
        self._lay_out()
        self._connect()
        self._draw()

    @property
    def conversation(self) -> int | None:
        return self._visits.current.id

    @property
    def is_private(self) -> bool:
        return self._visits.current.private

    def open(self, conversation: int | None) -> None:
        """Show a conversation, or a new one. Each keeps its own unsent draft."""
        if conversation is None or conversation != self.conversation:
            self._turn_to(self._visits.to(conversation))

    def open_private(self) -> None:
        """Begin a chat that writes nothing to the disk. It ends when another is opened."""
        if not (self.is_private and self.conversation is None):
            self._turn_to(Visit(None, private=True))

    def open_message(self, conversation: int, message_id: int | None, offset: int = 0) -> None:
        """Scroll to a message and highlight it. `offset` is a place in its text that must not be folded away."""
        self.open(conversation)
        if message_id is not None:
            self._contents.seek(message_id, offset)

    def note_conversations(self, conversations: Mapping[int, Conversation]) -> None:
        """Keep up with renaming and deleting, wherever it was done."""
        gone, self._conversations = self._conversations.keys() - conversations.keys(), conversations
        if self.conversation in gone:
            self.open(None)
        self._visits.drop(gone)
        self.turns.stop_if_deleted(gone)
        self._draw()

    def stop(self) -> None:
        turns = self.turns.in_conversation(self.conversation)
        if turn := next((turn for turn in turns if turn.phase != "stopping"), None):
            self.turns.stop(turn.message.id)

    def regenerate(self) -> None:
        if last := rows(self._contents.messages[-2:], self.turns.awaited, self.turns.unanswered):
            self._actions.act("answer", last[-1])

    def copy_reply(self) -> None:
        shown = reversed(rows(self._contents.messages, self.turns.awaited, self.turns.unanswered))
        if text := next((one.text for one in shown if one.role == "assistant" and one.text), ""):
            QApplication.clipboard().setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing goes to the message box, even after a click on a reply."""
        command = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
        if event.text() and event.text().isprintable() and not event.modifiers() & command:
            self.composer.setFocus()
            self.composer.editor.insertPlainText(event.text())
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        self.transcript.order_tabs()
        return super().focusNextPrevChild(forward)

    def hideEvent(self, event: QHideEvent) -> None:
        """The window may be closing."""
        self._visits.save()

    def _lay_out(self) -> None:
        self.header.setStretchFactor(self.title, 1)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.transcript)
        foot = centred(column(self.banner, self.composer, self.footer, spacing=4), READING_WIDTH, (24, 0, 24, 4))
        layout = column(self.header, self._private_strip, self._pages, foot, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self.setMinimumWidth(400)

    def _connect(self) -> None:
        self._bridge.resumed.connect(self._warm_up)
        self._bridge.resumed.connect(lambda: self._bridge.call_without(growing.prepare))
        self._visits.redrafted.connect(lambda: self.composer.show_draft(self._visits.current.draft))
        self._visits.saving_changed.connect(self._draw)
        self._visits.displaced.connect(lambda: self.open(None))
        self._contents.changed.connect(self._draw)
        self._contents.vanished.connect(lambda: self.open(None))
        self._contents.reached.connect(self._reveal)
        self.turns.changed.connect(self._draw)
        self.turns.grew.connect(self._draw_soon)
        self.turns.ended.connect(self._contents.read_use)
        self._actions.picked.connect(self._pick)
        self._actions.inspection_wanted.connect(self.inspection_wanted)
        self._actions.model_wanted.connect(self.model_wanted)
        self._actions.asked_again.connect(self._begin_turn)
        self._actions.resent.connect(self._show_latest)
        self._actions.resent.connect(lambda: self.composer.setFocus())
        self._redraw.timeout.connect(self._draw)
        self.composer.edited.connect(self._visits.note_draft)
        self.composer.edited.connect(self._ahead.note_typing)
        self.composer.submitted.connect(self._send)
        self.composer.stop_wanted.connect(self.stop)
        self.footer.meter.summary_wanted.connect(self._actions.open_summary)
        self.welcome.started.connect(self._add_to_draft)
        self.transcript.requested.connect(self._actions.act)
        self.transcript.undo_wanted.connect(self._actions.undo)
        self.transcript.undo_wanted.connect(lambda: self.composer.setFocus())
        self.transcript.summary_wanted.connect(self._actions.open_summary)
        self.transcript.earlier_wanted.connect(self._contents.show_earlier)
        self.transcript.later_wanted.connect(self._contents.show_later)
        self.transcript.latest_wanted.connect(self._show_latest)

    def _turn_to(self, visit: Visit) -> None:
        if visit.id is None:
            self.composer.setFocus()
        if visit is self._visits.current:
            return
        self.composer.editor.finish_composing()
        self._visits.save()
        self._end_if_private(self._visits.current)
        self._visits.current, self._picked = visit, None
        self._contents.turn_to(visit)
        self.composer.show_draft(visit.draft)
        self._announce()
        self._show_latest()
        self._warm_up()

    def _end_if_private(self, visit: Visit) -> None:
        if visit.private and (conversation := visit.id) is not None:
            self.turns.stop_from(conversation, 0)
            self._bridge.call(lambda assistant: assistant.end_private_chat(conversation))

    def _announce(self) -> None:
        self._announced = self.conversation
        self.opened.emit(self.conversation)

    def _warm_up(self) -> None:
        self._bridge.warm_up(self.conversation)

    def _show_latest(self) -> None:
        self._contents.show_latest()
        self.transcript.follow()

    def _reveal(self, message: Message | None, offset: int) -> None:
        if not message:
            self.banner.tell("That message is no longer in this conversation.")
            return
        self._pick(message.id)
        self.transcript.reveal(message.id, offset)

    def _add_to_draft(self, text: str) -> None:
        self._visits.note_draft(draft := self.composer.draft().followed_by(Draft.of(text)))
        self.composer.show_draft(draft)
        self._ahead.note_typing()
        self.composer.setFocus()

    def _send(self) -> None:
        self._visits.send(self._note_sent, self._note_unsent)
        self._begin_turn()
        self._show_latest()

    def _note_sent(self, visit: Visit, message: Message) -> None:
        if visit is self._visits.current:
            self._contents.add(message)
            if self._announced != message.conversation:
                self._announce()
        elif visit.private:
            self._end_if_private(visit)
            return
        self.turns.request(message)

    def _note_unsent(self, error: DesktopAgentError) -> None:
        self.banner.tell(f"Your message was not sent. {error}")
        self._draw()

    def _pick(self, reply: int) -> None:
        self._picked = reply
        self._draw()

    def _begin_turn(self) -> None:
        self.banner.hide()
        self._picked = None

    def _draw_soon(self, conversation: int) -> None:
        if conversation == self.conversation and not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        visit, contents, turns = self._visits.current, self._contents, self.turns
        stretch = contents.stretch
        drawn = contents.messages[stretch.start : stretch.stop]
        shown = rows(drawn, turns.awaited, turns.unanswered, goes_on=bool(stretch.stop))
        shown = with_footnotes(shown, contents.footnotes, private=visit.private)
        shown += [Row(("outgoing", ticket), "user", text) for ticket, text in visit.outgoing.items()]
        self._pages.setCurrentWidget(self.transcript if shown or visit.id else self.welcome)
        self.transcript.show_rows(shown, self._select_reply(shown), stretch, contents.use)
        self.composer.set_replying(bool(turns.in_conversation(visit.id)))
        self.composer.set_private(visit.private)
        self.welcome.set_private(visit.private)
        self._private_strip.setVisible(visit.private)
        known = self._conversations.get(visit.id or 0)
        self.title.setText("Private chat" if visit.private else known.title if known else "New conversation")
        self.footer.show_state(contents.use, loading=turns.loading, unsaved=self._visits.cannot_save)

    def _select_reply(self, shown: list[Row]) -> int | None:
        """The reply that the user picked, or else the latest."""
        replies = {one.stored.id: one for one in shown if one.role == "assistant" and one.stored}
        selected = self._picked if self._picked in replies else next(reversed(replies), None)
        # The question is compared too, because forgetting can change its words.
        inspected = (selected, replies[selected].question) if selected else None
        if inspected != self._inspected:
            self._inspected = inspected
            self.reply_selected.emit(replies[selected] if selected else None)
        return selected
