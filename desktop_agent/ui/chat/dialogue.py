"""The messages and replies of the open conversation: keeping them drawn, and acting on them."""

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from desktop_agent.records import Message
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.row_actions import RowActions
from desktop_agent.ui.chat.state.contents import ConversationContents
from desktop_agent.ui.chat.state.open_conversations import OpenConversations
from desktop_agent.ui.chat.state.rows import Row, rows, with_footnotes
from desktop_agent.ui.chat.state.turns import Turns
from desktop_agent.ui.chat.transcript import Transcript

REDRAW_MILLISECONDS = 70


class Dialogue(QObject):
    changed = Signal()
    """It is time to `draw`."""
    reply_selected = Signal(object)
    missed = Signal()
    """The message that was sought is not there."""

    def __init__(self, bridge: Bridge, chats: OpenConversations, pane: QWidget) -> None:
        super().__init__(pane)
        self._chats = chats
        self._picked: int | None = None
        self._inspected: tuple[int, Message | None] | None = None
        self._redraw = QTimer(self, interval=REDRAW_MILLISECONDS, singleShot=True)
        self.contents = ConversationContents(bridge, chats.current, self)
        self.turns = Turns(bridge, self)
        self.actions = RowActions(bridge, self.turns, self.contents, pane)
        self.transcript = Transcript()
        self._connect()

    def stop(self) -> None:
        turns = self.turns.in_conversation(self._chats.current.id)
        if turn := next((turn for turn in turns if turn.phase != "stopping"), None):
            self.turns.stop(turn.message.id)

    def regenerate(self) -> None:
        if last := rows(self.contents.messages[-2:], self.turns.awaited, self.turns.unanswered):
            self.actions.act("answer", last[-1])

    def copy_reply(self) -> None:
        shown = reversed(rows(self.contents.messages, self.turns.awaited, self.turns.unanswered))
        if text := next((one.text for one in shown if one.role == "assistant" and one.text), ""):
            QApplication.clipboard().setText(text)

    def show_latest(self) -> None:
        self.contents.show_latest()
        self.transcript.follow()

    def unpick(self) -> None:
        self._picked = None

    def draw(self) -> None:
        chat, contents, turns = self._chats.current, self.contents, self.turns
        stretch = contents.stretch
        drawn = contents.messages[stretch.start : stretch.stop]
        shown = rows(drawn, turns.awaited, turns.unanswered, goes_on=bool(stretch.stop))
        shown = with_footnotes(shown, contents.footnotes, private=chat.private)
        shown += [Row(("outgoing", ticket), "user", text) for ticket, text in chat.outgoing.items()]
        self.transcript.show_rows(shown, self._select_reply(shown), stretch, contents.use)

    def _connect(self) -> None:
        for signal in (self.contents.changed, self.turns.changed, self._redraw.timeout):
            signal.connect(self.changed)
        self.contents.reached.connect(self._reveal)
        self.turns.grew.connect(self._draw_soon)
        self.turns.ended.connect(self.contents.read_use)
        self.actions.picked.connect(self._pick)
        self.actions.resent.connect(self.show_latest)
        self.transcript.requested.connect(self.actions.act)
        self.transcript.undo_wanted.connect(self.actions.undo)
        self.transcript.settle_wanted.connect(self.actions.settle)
        self.transcript.summary_wanted.connect(self.actions.open_summary)
        self.transcript.earlier_wanted.connect(self.contents.show_earlier)
        self.transcript.later_wanted.connect(self.contents.show_later)
        self.transcript.latest_wanted.connect(self.show_latest)

    def _reveal(self, message: Message | None, offset: int) -> None:
        if message:
            self._pick(message.id)
            self.transcript.reveal(message.id, offset)
        else:
            self.missed.emit()

    def _pick(self, reply: int) -> None:
        self._picked = reply
        self.changed.emit()

    def _draw_soon(self, conversation: int) -> None:
        if conversation == self._chats.current.id and not self._redraw.isActive():
            self._redraw.start()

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
