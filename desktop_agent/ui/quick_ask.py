"""A small box for one question. What is said in it is an ordinary conversation, in the open space."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QDialog

from desktop_agent.background.events import Event, TurnEnded
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change, Message
from desktop_agent.text import MOST_MESSAGE
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.dialogue import REDRAW_MILLISECONDS
from desktop_agent.ui.chat.state.turns import Turns
from desktop_agent.ui.chat.text.views import MarkdownView
from desktop_agent.ui.today.dialogs import line_field
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, ElidedLabel, Emblem, Label, Pulse
from desktop_agent.ui.widgets.layouts import Scrolling, column, holding, row
from desktop_agent.ui.widgets.phrases import TITLE, excerpt

_WIDTH, _HEIGHT = 560, 280


class QuickAsk(QDialog):
    conversation_wanted = Signal(object)

    def __init__(self, bridge: Bridge, turns: Turns) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(f"Quick ask – {TITLE}")
        self._bridge = bridge
        self._turns = turns
        self._asked: Message | None = None
        self._sending = False
        self.field = line_field("Ask something, or set a reminder", most=MOST_MESSAGE)
        self.answer = MarkdownView()
        self._question = ElidedLabel("muted")
        self._pulse = Pulse()
        self._note = Label(look="small")
        self._space = Label(look="badge", wrap=False)
        self._undo = Button("Undo", self._take_back, "link")
        page = Scrolling(column(self.answer, None))
        page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        foot = row(self._pulse, self._undo, self._note, Button("Open in the window", self._hand_over, "compact"))
        foot.setStretchFactor(self._note, 1)
        self._reply = holding(column(self._question, page, foot))
        top = row(Emblem(26), self.field, self._space, spacing=10)
        top.setAlignment(self._space, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(top, self._reply, margins=(16, 14), spacing=12))
        self._redraw = QTimer(self, interval=REDRAW_MILLISECONDS, singleShot=True)
        self._redraw.timeout.connect(self._draw)
        self.field.returnPressed.connect(self._send)
        turns.changed.connect(self._draw)
        turns.grew.connect(self._draw_soon)
        bridge.heard.connect(self._hear)
        bridge.changed.connect(self._note_change)
        bridge.left.connect(self.hide)
        self._clear()

    @property
    def _conversation(self) -> int | None:
        return self._asked.conversation if self._asked else None

    def present(self) -> None:
        self._bridge.call(lambda assistant: assistant.space if len(assistant.spaces()) > 1 else "", self._name_space)
        self._bridge.warm_up(self._conversation)
        self.show()
        self.raise_()
        self.activateWindow()
        self.field.setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        """A reply that is under way carries on, in its conversation."""
        if not event.spontaneous():
            self.field.clear()
            self._clear()

    def _name_space(self, name: str) -> None:
        self._space.say(excerpt(name, 20))

    def _clear(self) -> None:
        self._asked = None
        self._question.clear()
        self.answer.show_markdown("")
        self._reply.hide()
        self._resize(0)

    def _resize(self, height: int) -> None:
        if layout := self.layout():
            layout.activate()
        self.resize(theme.dialog_width(_WIDTH), round(height * theme.growth()))

    def _send(self) -> None:
        # A second message carries the conversation on, as the reply may have been "When?".
        text, conversation = self.field.text(), self._conversation
        if text.strip() and not self._sending:
            self._sending = True
            self._bridge.call(lambda assistant: assistant.send(text, conversation), self._note_sent, self._fail)

    def _note_sent(self, message: Message) -> None:
        self._sending = False
        self._turns.request(message)
        if self.isVisible():
            self._asked = message
            self.field.clear()
            self._begin(excerpt(message.text, 200))
            self._draw()

    def _fail(self, error: DesktopAgentError) -> None:
        self._sending = False
        self._begin("")
        self._note.setText(f"Your message was not sent. {error}")

    def _begin(self, question: str) -> None:
        self._question.setText(question)
        self.answer.show_markdown("")
        self._note.clear()
        self._undo.hide()
        self._pulse.hide()
        if self._reply.isHidden():
            self._reply.show()
            self._resize(_HEIGHT)

    def _draw_soon(self) -> None:
        if self._asked and not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        turn = self._turns.awaited.get(self._asked.id) if self._asked else None
        self._pulse.setVisible(bool(turn))
        if turn:
            self.answer.show_markdown(turn.text)
            self._note.setText("Loading the model…" if turn.phase == "loading" else "" if turn.text else turn.step)

    def _hear(self, event: Event) -> None:
        if isinstance(event, TurnEnded) and self._asked and event.message.id == self._asked.id:
            # Behind the reading by which `Turns` lets the turn go.
            self._bridge.call(
                lambda assistant: assistant.planner.can_undo(event.message.space_id, event.message.id),
                lambda can_undo: self._end(event, can_undo),
            )

    def _end(self, ended: TurnEnded, can_undo: bool) -> None:
        if self._asked and ended.message.id == self._asked.id:
            self.answer.show_markdown(ended.reply.text if ended.reply else "")
            forgets = ended.reply and any(action.tool == "forget" for action in ended.reply.actions)
            self._note.setText(str(ended.error or ("You can confirm that in the window." if forgets else "")))
            self._undo.setVisible(can_undo)

    def _note_change(self, change: Change) -> None:
        """Forgetting is announced for messages anywhere, and may have taken words that are shown here."""
        if (asked := self._asked) and change == Change("messages"):
            self._bridge.call(
                lambda assistant: assistant.messages(asked.conversation), self._reread, lambda _: self._clear()
            )

    def _reread(self, messages: list[Message]) -> None:
        for message in messages:
            if self._asked and message.id == self._asked.id:
                self._question.setText(excerpt(message.text, 200))
            elif self._asked and message.reply_to == self._asked.id and message.status != "writing":
                self.answer.show_markdown(message.text)

    def _take_back(self) -> None:
        if asked := self._asked:
            self._undo.hide()
            self._bridge.call(
                lambda assistant: assistant.planner.undo(asked.space_id, asked.id),
                lambda _: self._note.setText("You undid that."),
                lambda error: self._note.setText(str(error)),
            )

    def _hand_over(self) -> None:
        self.conversation_wanted.emit(self._conversation)
        self.hide()
