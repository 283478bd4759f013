"""The open conversation: reading it, sending to it, and acting on its replies."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QStackedWidget, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Action, Change, Conversation, Message
from desktop_agent.ui.bridge import Bridge, Reading
from desktop_agent.ui.chat.banner import Banner
from desktop_agent.ui.chat.composer import Composer, Draft
from desktop_agent.ui.chat.feedback import CommentDialog
from desktop_agent.ui.chat.messages import Request
from desktop_agent.ui.chat.rows import PAGE_MESSAGES, Row, page_start, rows, with_actions
from desktop_agent.ui.chat.transcript import READING_WIDTH, Transcript
from desktop_agent.ui.chat.turns import Turns
from desktop_agent.ui.chat.welcome import Welcome
from desktop_agent.ui.controls import ElidedLabel, Label
from desktop_agent.ui.layouts import centred, column, row

REDRAW_MILLISECONDS = 70


@dataclass(eq=False)
class _Visit:
    """A conversation that has been open in this window."""

    id: int | None
    """For a new one, the bridge's thread sets this as it stores the first message, in time for the second."""
    draft: Draft = field(default_factory=Draft)
    outgoing: dict[int, str] = field(default_factory=dict)
    """Messages that are sent and not yet stored."""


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
        self._visit = _Visit(None)
        self._visits: dict[int | None, _Visit] = {None: self._visit}
        self._conversations: Mapping[int, Conversation] = {}
        self._messages: list[Message] = []
        self._actions: list[Action] = []
        self._start = 0
        self._rows: list[Row] = []
        self._picked: int | None = None
        self._inspected: tuple[int, Message | None] | None = None
        self._tickets = count()
        self._reading: Reading[tuple[_Visit, list[Message]]] = Reading(bridge, self._show_messages)
        self._actions_reading: Reading[tuple[_Visit, list[Action]]] = Reading(bridge, self._show_actions)
        self.turns = Turns(bridge, self)
        self._redraw = QTimer(self, interval=REDRAW_MILLISECONDS, singleShot=True)
        self.title = ElidedLabel("strong")
        self.header = row(self.title, margins=(12, 10))
        self.welcome = Welcome()
        self.transcript = Transcript()
        self.banner = Banner(bridge, self.model_wanted.emit)
        self.composer = Composer()
        self.hint = Label(look="small", centred=True)
        self._pages = QStackedWidget()
        self._lay_out()
        self._connect()
        self._draw()

    @property
    def conversation(self) -> int | None:
        return self._visit.id

    def open(self, conversation: int | None) -> None:
        """Show a conversation, or a new one. Each keeps its own unsent draft."""
        visit = self._visits.get(conversation)
        if not visit or (conversation is None and visit.outgoing):
            visit = self._visits[conversation] = _Visit(conversation)
        if conversation is None:
            self.composer.setFocus()
        if visit is self._visit:
            return
        self._visit.draft = self.composer.draft()
        self._visit, self._messages, self._start, self._picked = visit, [], 0, None
        self._actions = []
        self.composer.show_draft(visit.draft)
        self.opened.emit(conversation)
        self._draw()
        self.transcript.follow()
        self._read()
        self._warm_up()

    def note_conversations(self, conversations: Mapping[int, Conversation]) -> None:
        """Keep up with renaming and deleting, wherever it was done."""
        gone, self._conversations = self._conversations.keys() - conversations.keys(), conversations
        if self.conversation in gone:
            self.open(None)
        for conversation in gone:
            self._visits.pop(conversation, None)
        for turn in [turn for turn in self.turns.awaited.values() if turn.message.conversation in gone]:
            self.turns.stop(turn.message.id)
        self._draw()

    def stop(self) -> None:
        turns = self.turns.in_conversation(self.conversation)
        if turn := next((turn for turn in turns if turn.phase != "stopping"), None):
            self.turns.stop(turn.message.id)

    def regenerate(self) -> None:
        if self._rows:
            self._act("answer", self._rows[-1])

    def copy_reply(self) -> None:
        if text := next((shown.text for shown in reversed(self._rows) if shown.role == "assistant" and shown.text), ""):
            QApplication.clipboard().setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing goes to the message box, even after a click on a reply."""
        command = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier
        if event.text() and event.text().isprintable() and not event.modifiers() & command:
            self.composer.setFocus()
            self.composer.editor.insertPlainText(event.text())
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self.header.setStretchFactor(self.title, 1)
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self.transcript)
        foot = centred(column(self.banner, self.composer, self.hint), READING_WIDTH, (24, 0, 24, 10))
        layout = column(self.header, self._pages, foot, spacing=0)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self.setMinimumWidth(400)

    def _connect(self) -> None:
        self._bridge.changed.connect(self._note_change)
        self._bridge.resumed.connect(self._warm_up)
        self.turns.changed.connect(self._draw)
        self.turns.grew.connect(self._draw_soon)
        self._redraw.timeout.connect(self._draw)
        self.composer.submitted.connect(self._send)
        self.composer.stop_wanted.connect(self.stop)
        self.welcome.started.connect(self._add_to_draft)
        self.transcript.requested.connect(self._act)
        self.transcript.earlier_wanted.connect(self._show_earlier)

    def _warm_up(self) -> None:
        self._bridge.warm_up(self.conversation)

    def _add_to_draft(self, text: str) -> None:
        self.composer.show_draft(self.composer.draft().followed_by(Draft.of(text)))
        self.composer.setFocus()

    def _send(self) -> None:
        visit, draft, ticket = self._visit, self.composer.draft(), next(self._tickets)
        text = visit.outgoing[ticket] = draft.text

        def store(assistant: Assistant) -> Message:
            message = assistant.send(text, visit.id)
            visit.id = message.conversation
            return message

        def stored(message: Message) -> None:
            del visit.outgoing[ticket]
            self._note_sent(visit, message)

        def failed(error: DesktopAgentError) -> None:
            del visit.outgoing[ticket]
            self._give_back(visit, draft)
            self.banner.tell(f"Your message was not sent. {error}")

        self.composer.show_draft(Draft())
        self.banner.hide()
        self._picked = None
        self._draw()
        self.transcript.follow()
        self._bridge.call(store, stored, failed)

    def _note_sent(self, visit: _Visit, message: Message) -> None:
        if self._visits.get(None) is visit:
            del self._visits[None]
        is_new = message.conversation not in self._visits
        self._visits[message.conversation] = visit
        if visit is self._visit:
            self._messages = [*self._messages, message]
            if is_new:
                self.opened.emit(message.conversation)
        self.turns.request(message)

    def _give_back(self, visit: _Visit, draft: Draft) -> None:
        if visit is not self._visit and visit in self._visits.values():
            visit.draft = draft.followed_by(visit.draft)
        else:
            self.composer.show_draft(draft.followed_by(self.composer.draft()))
        self._draw()

    def _act(self, request: Request, shown: Row) -> None:
        if request in ("select", "inspect") and shown.stored:
            self._picked = shown.stored.id
            self._draw()
            if request == "inspect":
                self.inspection_wanted.emit()
        elif request == "choose model":
            self.model_wanted.emit()
        elif request == "unfold":
            self.transcript.hold(shown.key)
        elif request == "answer" and shown.question:
            self.banner.hide()
            self._picked = None
            self.turns.request(shown.question)
        elif request == "stop" and shown.question:
            self.turns.stop(shown.question.id)
        elif request == "reword" and shown.question:
            self._add_to_draft(shown.question.text)
        elif request in ("helpful", "unhelpful") and shown.stored:
            self._rate(shown.stored, helpful=request == "helpful")
        elif request == "comment" and shown.stored:
            CommentDialog(self, self._bridge, shown.stored).open()

    def _rate(self, reply: Message, *, helpful: bool) -> None:
        """The same thumb again takes it back."""
        thumb = None if reply.helpful is helpful else helpful
        self._bridge.call(lambda assistant: assistant.give_feedback(reply.id, thumb))

    def _note_change(self, change: Change) -> None:
        if change.topic == "messages" and change.conversation in (None, self.conversation):
            self._read()
        elif change.topic == "memories":
            self._read_actions()

    def _read(self) -> None:
        visit = self._visit
        if (conversation := visit.id) is not None:
            self._reading.request(lambda assistant: (visit, assistant.messages(conversation)))
        self._read_actions()

    def _read_actions(self) -> None:
        visit = self._visit
        if (conversation := visit.id) is not None:
            self._actions_reading.request(lambda assistant: (visit, assistant.actions_in(conversation)))

    def _show_actions(self, read: tuple[_Visit, list[Action]]) -> None:
        visit, actions = read
        if visit is self._visit and actions != self._actions:
            self._actions = actions
            self._draw()

    def _show_messages(self, read: tuple[_Visit, list[Message]]) -> None:
        visit, messages = read
        if visit is not self._visit:
            return
        if not self._messages or not 0 <= len(messages) - len(self._messages) <= PAGE_MESSAGES:
            self._start = page_start(messages, len(messages))
        self._messages = messages
        self._draw()

    def _show_earlier(self) -> None:
        self._start = page_start(self._messages, self._start)
        self._draw()

    def _draw_soon(self, conversation: int) -> None:
        if conversation == self.conversation and not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        page = rows(self._messages[self._start :], self.turns.awaited, self.turns.unanswered)
        self._rows = with_actions(page, self._actions)
        self._rows += [Row(("outgoing", ticket), "user", text) for ticket, text in self._visit.outgoing.items()]
        self._pages.setCurrentWidget(self.transcript if self._rows or self.conversation else self.welcome)
        self.transcript.show_rows(self._rows, self._select_reply(), has_earlier=self._start > 0)
        self.composer.set_replying(bool(self.turns.in_conversation(self.conversation)))
        known = self._conversations.get(self.conversation or 0)
        self.title.setText(known.title if known else "New conversation")
        self.hint.setText(
            "Loading the model. You can write in the meantime."
            if self.turns.loading
            else "Enter to send  ·  Shift+Enter for a new line"
        )

    def _select_reply(self) -> int | None:
        """The reply that the user picked, or else the latest."""
        replies = {shown.stored.id: shown for shown in self._rows if shown.role == "assistant" and shown.stored}
        selected = self._picked if self._picked in replies else next(reversed(replies), None)
        # The question is compared too, because forgetting can change its words.
        inspected = (selected, replies[selected].question) if selected else None
        if inspected != self._inspected:
            self._inspected = inspected
            self.reply_selected.emit(replies[selected] if selected else None)
        return selected
