"""What the buttons in a conversation do."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.errors import DesktopAgentError, NotFoundError
from desktop_agent.records import Message
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.chat.context_meter import SummaryDialog
from desktop_agent.ui.chat.feedback import CommentDialog
from desktop_agent.ui.chat.rewording import RewordDialog
from desktop_agent.ui.chat.state.contents import ConversationContents
from desktop_agent.ui.chat.state.rows import Request, Row
from desktop_agent.ui.chat.state.turns import Turns
from desktop_agent.ui.today.dialogs import edit_reminder


class RowActions(QObject):
    picked = Signal(object)
    """The id of the reply to inspect."""
    inspection_wanted = Signal()
    model_wanted = Signal()
    asked_again = Signal()
    resent = Signal()

    def __init__(self, bridge: Bridge, turns: Turns, contents: ConversationContents, pane: QWidget) -> None:
        super().__init__(pane)
        self._bridge = bridge
        self._turns = turns
        self._contents = contents
        self._pane = pane

    def act(self, request: Request, shown: Row) -> None:
        if request in ("select", "inspect") and shown.stored:
            self.picked.emit(shown.stored.id)
            if request == "inspect":
                self.inspection_wanted.emit()
        elif request == "choose model":
            self.model_wanted.emit()
        elif request in ("answer", "continue") and shown.question:
            self.asked_again.emit()
            self._turns.request(shown.question, shown.text if request == "continue" else "")
        elif request == "stop" and shown.question:
            self._turns.stop(shown.question.id)
        elif request == "edit" and shown.stored:
            self._edit(shown.stored, private=shown.private)
        elif request in ("helpful", "unhelpful") and shown.stored:
            self._rate(shown.stored, helpful=request == "helpful")
        elif request == "comment" and shown.stored:
            CommentDialog(self._pane, self._bridge, shown.stored).open()
        elif request == "undo" and (asked := shown.question):
            self._bridge.call(lambda assistant: assistant.planner.undo(asked.space_id, asked.id))
        elif request == "change" and shown.arranged and shown.arranged.reminder:
            edit_reminder(self._pane, self._bridge, shown.arranged.reminder)

    def undo(self, memory: int) -> None:
        self._bridge.call(lambda assistant: assistant.undo_learning(memory), otherwise=self._fail)

    def settle(self, question: int, keep: int | None) -> None:
        self._bridge.call(lambda assistant: assistant.settle(question, keep), otherwise=self._fail)

    def open_summary(self) -> None:
        if (use := self._contents.use) and use.summary:
            SummaryDialog(self._pane, self._bridge, use.summary).open()

    def _fail(self, error: DesktopAgentError) -> None:
        # The second click of a double click finds it gone.
        if not isinstance(error, NotFoundError):
            self._bridge.failed.emit(error)

    def _edit(self, message: Message, *, private: bool) -> None:
        later = sum((one.reply_to or one.id) > message.id for one in self._contents.messages)
        dialog = RewordDialog(self._pane, self._bridge, message, later, private=private)
        dialog.resent.connect(self._answer_anew)
        dialog.open()

    def _answer_anew(self, old: Message, new: Message) -> None:
        self._turns.stop_from(old.conversation, old.id)
        self.asked_again.emit()
        self._turns.request(new)
        self.resent.emit()

    def _rate(self, reply: Message, *, helpful: bool) -> None:
        """The same thumb again takes it back."""
        thumb = None if reply.helpful is helpful else helpful
        self._bridge.call(lambda assistant: assistant.give_feedback(reply.id, thumb))
