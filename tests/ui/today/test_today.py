from PySide6.QtCore import QDate, Qt, QTime
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu

from desktop_agent.assistant import Assistant
from desktop_agent.ui.today import sections
from tests.moved_clock import at, shown


def tick(ui, name):
    (box,) = [
        one for one in ui.inspector.today.findChildren(QCheckBox) if one.isVisible() and name in one.accessibleName()
    ]
    box.click()
    ui.settle()


def pick(ui, button, entry):
    ui.click(button)
    (menu,) = [one for one in ui.window.findChildren(QMenu) if one.isVisible()]
    next(action for action in menu.actions() if action.text() == entry).trigger()
    menu.close()
    ui.settle()


def pending(ui):
    return [(one.text, shown(one.due), one.repeats) for one in ui.read(Assistant.reminders)]


def test_the_agenda_sorts_reminders_and_plans_under_its_headings(timed):
    timed.remind("Tax", "2026-03-20 12:00")
    timed.remind("Pill", "2026-03-25 20:00", "FREQ=DAILY")
    timed.remind("Bins", "2026-04-02 07:00", "FREQ=WEEKLY")
    timed.read(lambda assistant: assistant.remember("I fly to Oslo on 27 March."))
    assert [(line.heading, line.text[:5], line.detail) for line in timed.read(sections.read)] == [
        ("Overdue", "Tax", "Friday 20 March, 12:00"),
        ("Today", "Pill", "20:00 · every day"),
        ("Tomorrow", "Pill", "20:00 · every day"),
        ("Later", "I fly", "Friday 27 March · a plan you mentioned"),
        ("Later", "Bins", "Thursday 2 April, 07:00 · every week"),
    ]
    timed.click("Today · 2")
    timed.see("Thursday 2 April, 07:00", timed.inspector)
    timed.read(lambda assistant: assistant.switch_space("Work"))
    timed.see("Nothing is on today.", timed.inspector)
    assert "Tax" not in timed.words(timed.inspector)


def test_a_reminder_is_set_changed_ticked_off_and_brought_back(timed):
    timed.choose("View", "Today")
    timed.click("Add a reminder")
    dialog = timed.dialog()
    dialog.text.setText("<b>Vet</b>")
    dialog.hour.setTime(QTime(8, 0))
    timed.click("Save", dialog)
    timed.see("already passed", dialog)
    dialog.day.setDate(QDate(2026, 4, 1))
    timed.confirm("Save")
    assert pending(timed) == [("<b>Vet</b>", "2026-04-01 08:00+01:00", None)]
    pick(timed, "More for <b>Vet", "Change…")
    timed.dialog().rule.choose("FREQ=WEEKLY")
    timed.confirm("Save")
    tick(timed, "Vet")
    assert pending(timed) == [("<b>Vet</b>", "2026-04-08 08:00+01:00", "FREQ=WEEKLY")]
    pick(timed, "More for <b>Vet", "Cancel every time")
    timed.see("Cancelled: <b>Vet</b>")
    timed.click("Undo")
    assert len(pending(timed)) == 1


def test_a_list_is_made_filled_ticked_and_cleared(timed):
    timed.choose("View", "Today")
    timed.inspector.today.tabs.setCurrentIndex(1)
    timed.click("Add a reminder or a list")
    timed.dialog().field.setText("Shopping")
    timed.confirm("Create")
    field = timed.inspector.today.findChild(QLineEdit)
    for item in ("milk", "eggs"):
        timed.qtbot.keyClicks(field, item)
        timed.qtbot.keyClick(field, Qt.Key.Key_Return)
        timed.settle()
    tick(timed, "milk")
    assert timed.read(Assistant.lists) == {"Shopping": ["eggs"]}
    pick(timed, "More for the list", "Remove what is ticked")
    assert "milk" not in timed.words(timed.inspector.today.lists)


def test_a_confirmation_offers_to_change_or_undo_what_its_message_did(timed):
    timed.ask("Hello")
    asked = timed.views()[0].row.stored
    timed.read(lambda a: a.planner.reminders.set(a.space_id, "Vet", at("2026-03-27 09:00"), message=asked.id))
    timed.click("Change…", timed.chat)
    assert timed.dialog().text.text() == "Vet"
    timed.confirm("Cancel")
    timed.click("Undo", timed.chat)
    timed.see("You undid this.", timed.chat)
    assert pending(timed) == []
