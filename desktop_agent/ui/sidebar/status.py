"""A quiet account of background work, and the model in use."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Backlog, Change
from desktop_agent.runner import Activity, Event, Trouble
from desktop_agent.ui.bridge import Bridge, Reading
from desktop_agent.ui.controls import Button, Label, Notice, Pulse, plain_tip
from desktop_agent.ui.layouts import column, holding, row
from desktop_agent.ui.phrases import count


def _model_name(assistant: Assistant) -> str:
    if not (path := assistant.models.chat_path()):
        return "Choose a model"
    return next((choice.name for choice in assistant.models.choices() if choice.path == str(path)), path.stem)


class Status(QWidget):
    model_wanted = Signal()

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._backlog = Backlog(0, 0, [])
        self._learning = False
        self._reading = Reading(bridge, self._show_backlog)
        self._pulse = Pulse()
        self.work = Label(look="small")
        line = row(self._pulse, self.work, margins=(10, 2), spacing=6)
        line.setStretchFactor(self.work, 1)
        self._line = holding(line)
        self.set_aside = Notice(Button("Try again", self._retry))
        self._model = Button("Model", self.model_wanted.emit, "row", "model")
        self._model.setToolTip("Choose a model")
        self.setLayout(column(self.set_aside, self._line, self._model, spacing=4))
        bridge.changed.connect(self._note_change)
        bridge.heard.connect(self._hear)
        bridge.resumed.connect(self._read_model)
        self._draw()

    def _read_model(self) -> None:
        self._bridge.call(_model_name, self._show_model)

    def _show_model(self, name: str) -> None:
        self._model.rename(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 150))
        self._model.setAccessibleName(f"Model: {name}")

    def _note_change(self, change: Change) -> None:
        if change.topic == "backlog":
            self._reading.request(Assistant.backlog)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Activity | Trouble):
            self._learning = isinstance(event, Activity) and event.doing == "learning"
            self._reading.request(Assistant.backlog)
            self._draw()

    def _show_backlog(self, backlog: Backlog) -> None:
        self._backlog = backlog
        self._draw()

    def _retry(self) -> None:
        self._bridge.call(Assistant.retry_set_aside, lambda _: self._bridge.resume())

    def _draw(self) -> None:
        waiting, set_aside = self._backlog.to_learn, self._backlog.set_aside
        if self._learning:
            self.work.setText(f"Learning ({waiting:,} to go)" if waiting else "Organising memories")
        else:
            self.work.setText(f"{count(waiting, 'message')} to learn from" if waiting else "")
        self._line.setVisible(bool(self.work.text()))
        self._pulse.setVisible(self._learning)
        self.set_aside.say(f"Could not learn from {count(len(set_aside), 'message')}." if set_aside else "")
        self.set_aside.setToolTip(plain_tip("\n".join(list(dict.fromkeys(set_aside))[:3])))
