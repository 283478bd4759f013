"""The Today view: its two tabs, and the last change, which can be undone."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QTabWidget, QWidget

from desktop_agent.agenda.planner import Planner
from desktop_agent.assistant import Assistant
from desktop_agent.records import Change, NamedList, Reminder
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.today import sections
from desktop_agent.ui.today.days import DaysPage
from desktop_agent.ui.today.dialogs import ListDialog, edit_reminder
from desktop_agent.ui.today.lists import ListsPage
from desktop_agent.ui.today.sections import OVERDUE, TODAY, Line
from desktop_agent.ui.widgets.controls import Button, ElidedLabel
from desktop_agent.ui.widgets.layouts import column, row

_MINUTE_MILLISECONDS = 60_000


class _Contents(NamedTuple):
    lines: list[Line]
    lists: list[NamedList]
    last_touched: list[int]
    """What the last change made outside the chat touched, if that can be undone."""


def _read(assistant: Assistant) -> _Contents:
    planner, space_id = assistant.planner, assistant.space_id
    touched = planner.touched(space_id, None) if planner.can_undo(space_id, None) else []
    return _Contents(sections.read(assistant), planner.lists.all(space_id), touched)


class TodayView(QWidget):
    counted = Signal(int)
    """How many things are on today or overdue."""
    memory_wanted = Signal(object)

    def __init__(self, bridge: Bridge) -> None:
        super().__init__()
        self._bridge = bridge
        self._reading = ViewQuery(bridge, self._take)
        self._contents = _Contents([], [], [])
        self._described: list[int] = []
        self.days = DaysPage(self._act, bridge.post)
        self.lists = ListsPage(self._act, bridge.post)
        self.tabs = QTabWidget(usesScrollButtons=False)
        self.tabs.addTab(self.days, "Agenda")
        self.tabs.addTab(self.lists, "Lists")
        self.tabs.tabBar().setAccessibleName("The agenda or the lists")
        self._said = ElidedLabel("small")
        self._last = QFrame()
        self._last.setObjectName("last-change")
        self._last.setLayout(line := row(self._said, Button("Undo", self._undo, "link"), margins=(14, 6, 8, 6)))
        line.setStretchFactor(self._said, 1)
        self._last.hide()
        self.setLayout(column(self.tabs, self._last, spacing=0))
        self.tabs.currentChanged.connect(self._draw)
        self.days.edit_wanted.connect(self._edit)
        self.days.memory_wanted.connect(self.memory_wanted)
        self.lists.rename_wanted.connect(self._name_list)
        bridge.changed.connect(self._note_change)
        bridge.left.connect(self._clear)
        # Midnight announces nothing.
        clock = QTimer(self, interval=_MINUTE_MILLISECONDS)
        clock.timeout.connect(self._refresh)
        clock.start()

    def add(self) -> None:
        """A reminder or a list, whichever is in view."""
        if self.tabs.currentWidget() is self.lists:
            self._name_list(None)
        else:
            self._edit(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _note_change(self, change: Change) -> None:
        if change.topic in ("agenda", "memories"):
            self._refresh()

    def _refresh(self) -> None:
        self._reading.request(_read)

    def _clear(self) -> None:
        self._take(_Contents([], [], []))
        self.days.show_lines([])
        self.lists.show_lists([])
        self._refresh()

    def _take(self, contents: _Contents) -> None:
        self._contents = contents
        self.counted.emit(sum(line.heading in (OVERDUE, TODAY) for line in contents.lines))
        if self.isVisible():
            self._draw()

    def _draw(self) -> None:
        lines, lists, touched = self._contents
        if self.tabs.currentWidget() is self.lists:
            self.lists.show_lists(lists)
        else:
            self.days.show_lines(lines)
        # A button in a notification makes a change too, which these words would not describe.
        self._last.setVisible(bool(touched) and touched == self._described)

    def _act(self, said: str, change: Callable[[Planner, int], object]) -> None:
        def describe(touched: list[int]) -> None:
            self._described = touched
            self._said.setText(said)
            self._refresh()

        def make(assistant: Assistant) -> list[int]:
            planner, space_id = assistant.planner, assistant.space_id
            change(planner, space_id)
            return planner.touched(space_id, None)

        self._bridge.call(make, describe)

    def _undo(self) -> None:
        self._last.hide()
        self._bridge.call(lambda assistant: assistant.planner.undo(assistant.space_id, None))

    def _edit(self, reminder: Reminder | None) -> None:
        edit_reminder(self, self._bridge, reminder, lambda: self._act("Saved the reminder.", lambda *_: None))

    def _name_list(self, old: NamedList | None) -> None:
        dialog = ListDialog(self, self._bridge, old)
        dialog.accepted.connect(lambda: self._act("Saved the list.", lambda *_: None))
        dialog.open()
