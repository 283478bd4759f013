import json
from datetime import date, datetime, timedelta

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop_agent.background.queued_work import QueuedWork
from desktop_agent.errors import ModelCrashedError
from desktop_agent.records import Conversation
from desktop_agent.ui.sidebar.listing import under_headings
from tests.scripted import open_scripted


def test_conversations_are_grouped_by_age():
    noon = datetime(2026, 3, 20, 12).astimezone()
    listed = [Conversation(ago, 1, "", noon - timedelta(days=ago)) for ago in (0, 1, 2, 7, 8, 60)]
    entries = [getattr(entry, "id", entry) for entry in under_headings(listed, date(2026, 3, 20))]
    assert entries == ["Today", 0, "Yesterday", 1, "Last 7 days", 2, 7, "Last 30 days", 8, "January 2026", 60]


def test_the_list_is_a_sound_model_as_it_changes(ui, qtmodeltester):
    qtmodeltester.check(ui.sidebar.model)
    ui.ask("One")
    ui.click("New conversation")
    ui.ask("Two")
    assert ui.titles() == ["Two", "One"]
    qtmodeltester.check(ui.sidebar.model)


def test_renaming_refuses_a_blank_title_and_takes_another(ui):
    ui.ask("Hello")
    ui.press(Qt.Key.Key_F2)
    ui.dialog().field.setText(" ")
    ui.click("Rename", ui.dialog())
    ui.see("cannot be empty", ui.dialog())
    ui.dialog().field.setText("<i>Plans</i>")
    ui.confirm("Rename")
    assert ui.titles() == [ui.chat.title.text()] == ["<i>Plans</i>"]


@pytest.mark.parametrize("forget", [False, True])
def test_deleting_asks_first_and_can_forget_what_was_learned(ui, model, forget):
    model.facts = {"I live in Ghent.": "home: I live in Ghent."}
    ui.ask("I live in Ghent.")
    ui.learn()
    ui.sidebar.delete_open()
    ui.qtbot.keyClick(ui.dialog(), Qt.Key.Key_Return)
    ui.settle()
    assert len(ui.titles()) == 1
    ui.sidebar.delete_open()
    ui.see("here and in your automatic backups. This cannot be undone.", ui.dialog())
    ui.dialog().forget.setChecked(forget)
    if forget:
        ui.click("Delete", ui.dialog())
        ui.see("I live in Ghent.", ui.dialog())
    ui.confirm("Delete")
    assert ui.titles() == [] and ui.chat.welcome.isVisible()
    assert len(ui.read(lambda assistant: assistant.memories())) == (0 if forget else 1)


def test_a_conversation_can_be_deleted_from_its_menu_in_the_middle_of_its_reply(ui, model):
    model.replies = ["Dragons ruled the land"]
    model.writing.clear()
    ui.send("A story")
    ui.until(lambda: ui.texts() == ["A story", "Dragons"])
    ui.click("New conversation")
    place = ui.place_of("A story")
    dots = QPoint(place.right() - 12, place.center().y())
    ui.qtbot.mouseClick(ui.sidebar.list.viewport(), Qt.MouseButton.LeftButton, pos=dots)
    menu = QApplication.activePopupWidget()
    ui.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[-1]).center())
    assert ui.chat.conversation is None
    ui.confirm("Delete")
    assert ui.ask("Hello") == "Noted."
    assert ui.titles() == ["Hello"] and not ui.chat.banner.isVisible()


def test_a_conversation_is_exported_from_its_menu(ui, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "chat.md"), ""))
    ui.ask("A story")
    ui.sidebar.list.menu_wanted.emit(ui.sidebar.list.currentIndex(), QPoint())
    menu = QApplication.activePopupWidget()
    (export,) = [action for action in menu.actions() if action.text() == "Export as Markdown…"]
    ui.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(export).center())
    ui.until((tmp_path / "chat.md").exists)
    assert "Noted." in (tmp_path / "chat.md").read_text(encoding="utf-8")


def test_a_refresh_leaves_a_long_list_where_it_was_scrolled(start, data_dir, tmp_path):
    lines = (json.dumps({"conversation": str(n), "role": "user", "text": f"Topic {n}"}) for n in range(300))
    (path := tmp_path / "many.jsonl").write_text("\n".join(lines))
    with open_scripted(data_dir) as earlier:
        earlier.import_file(path)
    ui = start(idle_seconds=600)
    ui.open(ui.titles()[0])
    bar = ui.sidebar.list.verticalScrollBar()
    bar.setValue(4000)
    ui.read(lambda assistant: assistant.rename_conversation(assistant.conversations()[0].id, "Renamed"))
    ui.settle()
    assert ui.sidebar.list.currentIndex().data() == "Renamed"
    assert bar.value() == 4000


def test_learning_that_was_set_aside_is_shown_and_can_be_retried(ui, model):
    model.facts = {"I live in Ghent.": ModelCrashedError("Gone.")}
    ui.ask("I live in Ghent.")
    ui.see("Could not learn from 1 message.")
    model.facts = {"I live in Ghent.": "home: I live in Ghent."}
    ui.click("Try again", ui.sidebar)
    ui.see("I live in Ghent.", ui.inspector.this_chat.learned)
    ui.until(lambda: "learn" not in ui.words(ui.sidebar).lower())


def test_learning_that_is_still_to_do_is_shown(start, monkeypatch):
    # However long the idle time, the runner looks for work once as the window opens, and could find this message.
    monkeypatch.setattr(QueuedWork, "step", lambda *_, **__: False)
    ui = start(idle_seconds=600)
    ui.ask("I live in Ghent.")
    ui.see("1 message to learn from")
