"""How a reply stands, unless it is simply complete, and what can be done about it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_agent.errors import DesktopAgentError, ModelCrashedError, ModelError
from desktop_agent.ui.chat.state.rows import UNDER_WAY, Request, Row, State
from desktop_agent.ui.widgets.controls import Button, Label, Notice, Pulse
from desktop_agent.ui.widgets.layouts import column, holding, row

_NOTES: dict[State, str] = {
    "waiting": "Waiting for an earlier reply to finish",
    "loading": "Loading the model. Your message is next.",
    "thinking": "Thinking",
    "stopping": "Stopping",
    "stopped": "Stopped",
    "cut_off": "This reply reached its length limit and was cut off.",
    "interrupted": "This reply was interrupted before it finished.",
    "unanswered": "This message has not been answered.",
    "cancelled": "Stopped before the reply began.",
}


def another_model_may_help(error: DesktopAgentError | None) -> bool:
    return isinstance(error, ModelError) and not isinstance(error, ModelCrashedError)


class ReplyStatus(QWidget):
    def __init__(self, ask: Callable[[Request], object]) -> None:
        super().__init__()
        self._note = Label(look="muted")
        self._pulse = Pulse()
        self._cancel = Button("Cancel", lambda: ask("stop"), "quiet")
        self._stop_reading = Button("Stop reading", lambda: ask("stop"), "compact")
        self._retry = Button("Try again", lambda: ask("answer"), "quiet", "again")
        self._continue = Button("Continue", lambda: ask("continue"), "compact")
        line = row(self._pulse, self._note, self._cancel, self._stop_reading, self._retry, self._continue)
        line.setStretchFactor(self._note, 1)
        self._line = holding(line)
        self._choose_model = Button("Choose a model", lambda: ask("choose model"))
        self._problem = Notice(Button("Try again", lambda: ask("answer")), self._choose_model)
        self.setLayout(column(self._line, self._problem, spacing=6))

    def show_row(self, shown: Row) -> None:
        under_way = shown.state in UNDER_WAY
        reading = shown.progress if shown.state == "reading" else None
        note = shown.step if shown.state == "thinking" and shown.step else _NOTES.get(shown.state, "")
        self._note.setText(f"Reading part {reading[0]} of {reading[1]}…" if reading else note)
        self._line.setVisible(under_way or shown.state in _NOTES or shown.can_continue)
        self._pulse.setVisible(under_way)
        self._cancel.setVisible(shown.state == "waiting")
        self._stop_reading.setVisible(bool(reading))
        self._retry.setVisible(shown.state in ("interrupted", "unanswered", "cancelled"))
        self._continue.setVisible(shown.can_continue)
        self._problem.say(str(shown.error or ""))
        self._choose_model.setVisible(another_model_may_help(shown.error))
