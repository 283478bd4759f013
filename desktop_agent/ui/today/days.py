"""The agenda: what is overdue, on today and tomorrow, and still to come."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from itertools import groupby

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.records import Reminder
from desktop_agent.ui.today.parts import Act, MenuButton, Tick
from desktop_agent.ui.today.sections import OVERDUE, TODAY, Line
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import Scrolling, column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt
from desktop_agent.ui.widgets.rows import Post, Rows

_PAGE = 40
_SNOOZES = {"10 minutes": timedelta(minutes=10), "an hour": timedelta(hours=1), "a day": timedelta(days=1)}
_NOTHING_TODAY = "Nothing is on today."
_HOW = "To set a reminder, just ask: “Remind me on Friday at 3 to call the dentist.”"


class DaysPage(Scrolling):
    edit_wanted = Signal(object)
    """A `Reminder`."""
    memory_wanted = Signal(object)

    def __init__(self, act: Act, post: Post) -> None:
        box = column(spacing=6)
        more = Button("Show more", lambda: self._show_more(), "quiet")
        super().__init__(column(box, row(None, more, None), None, margins=(12, 4, 12, 12)))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._act = act
        self._more = more
        self._rows: Rows[Line | str] = Rows(box, self._make, post)
        self._lines: Sequence[Line] = ()
        self._most = _PAGE
        more.hide()

    def show_lines(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        groups: dict[str, list[Line | str]] = {OVERDUE: [], TODAY: [_NOTHING_TODAY]}
        groups |= {heading: list(under) for heading, under in groupby(lines[: self._most], lambda line: line.heading)}
        if groups[TODAY] == [_NOTHING_TODAY] and any(line.heading == TODAY for line in lines):
            del groups[TODAY]
        keys = [key for heading, under in groups.items() if under for key in (heading, *under)]
        self._rows.show(keys if lines else [*keys, _HOW])
        self._more.setVisible(len(lines) > self._most)

    def _show_more(self) -> None:
        self._most += _PAGE
        self.show_lines(self._lines)

    def _make(self, line: Line | str) -> QWidget:
        if isinstance(line, str):
            look = "muted" if line in (_NOTHING_TODAY, _HOW) else "caution" if line == OVERDUE else "kind"
            return holding(row(Label(line, look), margins=(2, 0 if line == _NOTHING_TODAY else 8, 0, 0)))
        text = excerpt(line.text, 280)
        said = column(Label(text), spacing=1)
        if line.detail:
            said.addWidget(Label(line.detail, "caution" if line.late else "small"))
        button: Button
        if reminder := line.reminder:
            lead: QWidget = Tick(f"Tick off {text}", False, partial(self._tick, reminder, line))
            button = MenuButton(f"More for {text}", self._choices(reminder, line))
        else:
            lead = QWidget()
            button = Button(f"Show the memory {text}", partial(self.memory_wanted.emit, line.memory), "icon", "memory")
        lead.setFixedWidth(19)
        layout = row(lead, said, button, margins=(10, 8, 4, 8))
        layout.setStretchFactor(said, 1)
        card = QFrame()
        card.setObjectName("card")
        card.setLayout(layout)
        return card

    def _choices(self, reminder: Reminder, line: Line) -> dict[str, Callable[[], object]]:
        choices: dict[str, Callable[[], object]] = {"Change…": partial(self.edit_wanted.emit, reminder)}
        if line.late:
            choices |= {f"Snooze for {words}": partial(self._snooze, reminder, by) for words, by in _SNOOZES.items()}
        return choices | {f"Cancel {'every time' if reminder.repeats else 'it'}": partial(self._cancel, reminder)}

    def _tick(self, reminder: Reminder, line: Line) -> None:
        self._act(f"Done: {line.text}", lambda planner, space: planner.reminders.complete(space, reminder.id, line.at))

    def _snooze(self, reminder: Reminder, by: timedelta) -> None:
        self._act(f"Snoozed: {reminder.text}", lambda planner, space: planner.reminders.snooze(space, reminder.id, by))

    def _cancel(self, reminder: Reminder) -> None:
        self._act(f"Cancelled: {reminder.text}", lambda planner, space: planner.reminders.cancel(space, reminder.id))
