"""Set or change a reminder, and name a list."""

from collections.abc import Callable
from datetime import datetime, timedelta

from PySide6.QtCore import QDate, QTime
from PySide6.QtWidgets import QDateEdit, QLineEdit, QTimeEdit, QWidget

from desktop_agent.agenda import repeats, wording
from desktop_agent.agenda.reminders import KEEP
from desktop_agent.assistant import Assistant
from desktop_agent.errors import InvalidInputError
from desktop_agent.local_time import on_the_clock
from desktop_agent.records import NamedList, Reminder
from desktop_agent.text import MOST_LINE, MOST_NAME
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import row

_REPEATS = {
    "Does not repeat": None,
    "Every day": "FREQ=DAILY",
    "Every weekday": "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    "Every week": "FREQ=WEEKLY",
    "Every other week": "FREQ=WEEKLY;INTERVAL=2",
    "Every month": "FREQ=MONTHLY",
    "Every year": "FREQ=YEARLY",
}


def line_field(name: str, text: str = "", most: int = MOST_LINE) -> QLineEdit:
    field = QLineEdit(text, placeholderText=name, maxLength=most)
    field.setAccessibleName(name)
    return field


def edit_reminder(
    parent: QWidget, bridge: Bridge, reminder: Reminder | None, then: Callable[[], object] = lambda: None
) -> None:
    """With no reminder, it sets a new one."""
    window = parent.window()

    def ask(now: datetime) -> None:
        dialog = ReminderDialog(window, bridge, reminder, now)
        dialog.accepted.connect(then)
        dialog.open()

    bridge.call(lambda assistant: assistant.planner.now(), ask)


class ReminderDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, old: Reminder | None, now: datetime) -> None:
        due = old.due if old and old.due else (now + timedelta(minutes=75)).replace(minute=0)
        text = line_field("What to remind you of", old.text if old else "")
        day = QDateEdit(QDate(due.year, due.month, due.day))
        day.setCalendarPopup(True)
        day.setDisplayFormat("dddd d MMMM yyyy")
        day.setDateRange(QDate(repeats.YEARS[0], 1, 1), QDate(repeats.YEARS[-1], 12, 31))
        day.setAccessibleName("Day")
        hour = QTimeEdit(QTime(due.hour, due.minute))
        hour.setDisplayFormat("HH:mm")
        hour.setButtonSymbols(QTimeEdit.ButtonSymbols.NoButtons)
        hour.setAccessibleName("Time")
        rule = DropDown("Repeats", _REPEATS)
        if old and old.repeats:
            words = wording.repetition(old)
            rule.choose(old.repeats, words[0].upper() + words[1:])
        when = row(day, hour)
        when.setStretchFactor(day, 1)
        super().__init__(parent, bridge, "Change this reminder" if old else "New reminder", "Save", text, when, rule)
        self.text, self.day, self.hour, self.rule = text, day, hour, rule
        self._old = old
        self._as_opened = self._chosen()
        (hour if old else text).setFocus()

    def write(self) -> Callable[[Assistant], object]:
        old, text, (when, rule) = self._old, self.text.text(), self._chosen()
        same_time = (when, rule) == self._as_opened

        def save(assistant: Assistant) -> Reminder:
            reminders, space_id, now = assistant.planner.reminders, assistant.space_id, assistant.planner.now()
            if old and old.due and same_time:
                return reminders.reword(space_id, old.id, text)
            if not rule and on_the_clock(when, now) <= now:
                raise InvalidInputError("That time has already passed. Choose a later one.")
            if old:
                return reminders.move(space_id, old.id, when, KEEP if rule == old.repeats else rule, text=text)
            return reminders.set(space_id, text, when, rule)

        return save

    def _chosen(self) -> tuple[datetime, str | None]:
        reading = f"{self.day.date().toString('yyyy-MM-dd')} {self.hour.time().toString('HH:mm')}"
        return datetime.fromisoformat(reading), self.rule.value()


class ListDialog(Dialog):
    def __init__(self, parent: QWidget, bridge: Bridge, old: NamedList | None) -> None:
        field = line_field("Name of the list", old.name if old else "", MOST_NAME)
        title, verb = ("Rename this list", "Rename") if old else ("New list", "Create")
        super().__init__(parent, bridge, title, verb, field)
        self.field = field
        self._old = old
        field.setFocus()

    def write(self) -> Callable[[Assistant], object]:
        old, name = self._old, self.field.text()
        if old:
            return lambda assistant: assistant.planner.lists.rename(assistant.space_id, old.id, name)
        return lambda assistant: assistant.planner.lists.add(assistant.space_id, name, [])
