"""A quiet account of background work, and whether learning is paused."""

import time

from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.background.events import Activity, Event, Trouble
from desktop_agent.records import Backlog, Change
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.sidebar.time_left import TimeLeftEstimator, time_left
from desktop_agent.ui.widgets.controls import Button, Label, Notice, Pulse, plain_tip
from desktop_agent.ui.widgets.layouts import column, holding, row
from desktop_agent.ui.widgets.phrases import count


def _read(assistant: Assistant) -> tuple[Backlog, bool]:
    return assistant.work.backlog(), assistant.learning


class Status(QWidget):
    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._backlog = Backlog(0, 0, [])
        self._working = False
        self._learning = True
        self._pace = TimeLeftEstimator()
        self._reading = ViewQuery(bridge, self._show_backlog)
        self._pulse = Pulse()
        self.work = Label(look="small")
        line = row(self._pulse, self.work, margins=(10, 2), spacing=6)
        line.setStretchFactor(self.work, 1)
        self._line = holding(line)
        self.set_aside = Notice(Button("Try again", self._retry))
        self.paused = Notice(Button("Resume learning", self._resume, "compact"))
        self.setLayout(column(self.set_aside, self.paused, self._line, spacing=4))
        bridge.changed.connect(self._note_change)
        bridge.heard.connect(self._hear)
        bridge.closed.connect(lambda: self._hear(Activity("idle")))
        self.hide()

    def _note_change(self, change: Change) -> None:
        if change.topic == "backlog":
            self._reading.request(_read)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Activity | Trouble):
            self._working = isinstance(event, Activity) and event.doing == "learning"
            self._pace.rest()
            self._reading.request(_read)
            self._draw()

    def _show_backlog(self, read: tuple[Backlog, bool]) -> None:
        self._backlog, self._learning = read
        if self._working:
            self._pace.note((self._backlog.to_index, self._backlog.to_learn), time.monotonic())
        self._draw()

    def _retry(self) -> None:
        self._bridge.call(lambda assistant: assistant.work.retry_set_aside(), lambda _: self._bridge.resume())

    def _resume(self) -> None:
        self._bridge.call(lambda assistant: assistant.set_learning(True))

    def _draw(self) -> None:
        set_aside = self._backlog.set_aside
        self.work.setText("\n".join(self._lines()))
        self._line.setVisible(bool(self.work.text()))
        self._pulse.setVisible(self._working)
        self.paused.say("" if self._learning else "Learning is paused")
        self.set_aside.say(f"Could not learn from {count(len(set_aside), 'message')}." if set_aside else "")
        self.setVisible(not all(part.isHidden() for part in (self.set_aside, self.paused, self._line)))
        self.set_aside.setToolTip(plain_tip("\n".join(list(dict.fromkeys(set_aside))[:3])))

    def _lines(self) -> list[str]:
        to_index, to_learn = self._backlog.to_index, self._backlog.to_learn
        if not self._working:
            return [f"{count(to_learn, 'message')} to learn from"] if to_learn and self._learning else []
        indexing, learning = map(time_left, self._pace.seconds_left((to_index, to_learn)))
        lines = [f"Preparing search ({to_index:,}\u00a0to\u00a0go)", indexing] if to_index else []
        lines += [f"Learning ({to_learn:,} to go)", learning] if to_learn and self._learning else []
        return list(filter(None, lines)) or ["Organising memories"]
