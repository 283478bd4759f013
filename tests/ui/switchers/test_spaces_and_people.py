import pytest
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextBrowser

from desktop_agent import paths
from desktop_agent.folders import people


def everything_shown(ui):
    typed = [field.text() for field in ui.window.findChildren(QLineEdit) if field.isVisible()]
    boxes = [box for kind in (QPlainTextEdit, QTextBrowser) for box in ui.window.findChildren(kind) if box.isVisible()]
    return "\n".join([ui.words(), *ui.titles(), *typed, *(box.toPlainText() for box in boxes)])


def new_space(ui, name):
    ui.choose("File", "Space", "New space…")
    ui.dialog().field.setText(name)
    ui.confirm("Create")


def become(ui, act):
    act()
    ui.until(lambda: ui.host.window is not ui.window)
    ui.take_window()
    ui.settle()


def add_ben(ui):
    ui.choose("File", "People", "Add a person…")
    ui.see("This is not a lock", dialog := ui.dialog())
    dialog.mine.setText("Ana")
    dialog.theirs.setText("Ben")
    become(ui, dialog.confirm.click)


def test_a_new_space_shows_nothing_of_the_old_one_until_it_is_switched_back(ui):
    ui.read(lambda assistant: assistant.remember("My name is Quillon."))
    ui.ask("Quillon keeps bees.")
    ui.choose("Memory", "Find a memory")
    ui.qtbot.keyClicks(ui.window.focusWidget(), "Quillon")
    ui.chat.open(None)
    ui.editor.insertPlainText("An unsent word from Quillon")
    ui.open("Quillon keeps bees.")
    new_space(ui, "R&D <b>")
    assert ui.buttons("Space: R&D <b>") and ui.window.windowTitle() == "R&D <b> – Desktop Agent"
    assert "Quillon" not in everything_shown(ui)
    ui.choose("File", "Space", "Personal")
    assert ui.titles() == ["Quillon keeps bees."]


def test_a_space_is_renamed_and_is_the_one_opened_next_time(start):
    new_space(ui := start(), "Wrok")
    ui.choose("File", "Space", "Rename this space…")
    ui.dialog().field.setText("personal")
    ui.click("Rename", ui.dialog())
    ui.see("already a space called personal", ui.dialog())
    ui.dialog().field.setText("Work")
    ui.confirm("Rename")
    ui.quit()
    assert start().buttons("Space: Work")


def test_pausing_learning_is_shown_until_it_is_resumed_even_after_a_restart(start, model):
    model.facts = {"I live in Ghent.": "home: I live in Ghent.", "I keep bees.": "hobby: I keep bees."}
    ui = start()
    assert "paused" not in ui.words()
    ui.choose("Memory", "Pause learning")
    ui.quit()
    ui = start()
    ui.see("Learning is paused")
    assert "Learning paused" in ui.window.windowTitle()
    ui.ask("I live in Ghent.")
    ui.click("Resume learning")
    ui.settle()
    assert "paused" not in ui.words()
    ui.ask("I keep bees.")
    ui.learn()
    assert [memory.text for memory in ui.read(lambda assistant: assistant.memories())] == ["I keep bees."]


@pytest.mark.usefixtures("unnamed")
def test_each_person_has_a_memory_of_their_own_and_the_window_returns_to_the_last(start, data_dir, model):
    ui = start()
    assert not ui.buttons("Person")
    ui.read(lambda assistant: assistant.remember("My name is Quillon."))
    ui.ask("Quillon keeps bees.")
    ui.editor.insertPlainText("Quillon's draft")
    add_ben(ui)
    assert ui.buttons("Person: Ben") and not people.nested(ui.bridge.data_dir, data_dir)
    ui.ask("What is my name?")
    assert "Quillon" not in everything_shown(ui) + model.prompts[-1]
    assert paths.data_dir() == data_dir
    ui.quit()
    ui = start()
    assert ui.titles() == ["What is my name?"]
    become(ui, lambda: ui.window.people.actions()[0].trigger())
    assert ui.buttons("Person: Ana") and ui.titles() == ["Quillon keeps bees."]


@pytest.mark.usefixtures("unnamed")
def test_a_person_is_renamed_and_removed_and_their_folder_stays(start):
    add_ben(ui := start())
    bens = ui.bridge.data_dir
    ui.choose("File", "People", "Change my name…")
    ui.dialog().field.setText("ANA")
    ui.click("Change", ui.dialog())
    ui.see("already someone called ANA", ui.dialog())
    ui.dialog().field.setText("Benoît")
    ui.confirm("Change")
    assert ui.buttons("Person: Benoît")
    become(ui, lambda: ui.window.people.actions()[0].trigger())
    ui.choose("File", "People", "Remove a person…")
    ui.see(f"stays in {bens}", ui.dialog())
    ui.confirm("Remove")
    assert not ui.buttons("Person") and paths.database(bens).exists()
