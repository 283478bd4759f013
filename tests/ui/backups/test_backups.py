from datetime import timedelta

import pytest
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from desktop_agent.assistant import Assistant
from desktop_agent.local_time import local_now
from desktop_agent.store import Store
from desktop_agent.ui.backups.flow import restore_backup
from desktop_agent.ui.settings.backups import BackupsPage
from tests.disk import scribble
from tests.scripted import open_scripted


@pytest.fixture
def page(ui):
    ui.window.show_settings("Backups")
    return ui.window.findChild(BackupsPage)


def pick(ui, path):
    ui.until(lambda: any(picker.isVisible() for picker in ui.window.findChildren(QFileDialog)))
    (picker,) = (picker for picker in ui.window.findChildren(QFileDialog) if picker.isVisible())
    picker.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    picker.accept()


def showing(ui, title):
    def found():
        return [one for one in ui.window.findChildren(QDialog) if one.isVisible() and one.windowTitle() == title]

    ui.until(found)
    return found()[0]


def known(ui):
    return [memory.text for memory in ui.read(Assistant.memories)]


def test_back_up_now_and_name_a_second_place(ui, page, tmp_path):
    ui.see("There are none yet.", page)
    ui.click("Back up now", page)
    ui.see("You have 1 backup. The latest was made today", page)
    ui.click("Back up now", page)
    ui.see("latest backup is up to date", page)
    (usb := tmp_path / "usb").mkdir()
    ui.click("Choose a folder", page)
    pick(ui, usb)
    ui.see("The latest there was made today", page)
    assert len(list(usb.rglob("*.db"))) == 1
    ui.click("Stop using it", page)
    ui.see("have been left there", page)


def test_a_backup_file_is_saved_or_refused_with_the_reason(ui, page, tmp_path, data_dir):
    ui.click("Save a backup file", page)
    pick(ui, data_dir / "a.db")
    ui.see("inside the data folder", page)
    ui.click("Save a backup file", page)
    pick(ui, tmp_path / "all")
    ui.see("Saved as", page)
    assert (tmp_path / "all.db").is_file()


def test_another_memorys_backup_file_is_replaced_only_after_a_question(ui, page, tmp_path):
    with open_scripted(tmp_path / "old") as old:
        theirs = old.backup(tmp_path / "all.db").read_bytes()
    for answer, kept in (("Cancel", True), ("Replace", False)):
        ui.click("Save a backup file", page)
        pick(ui, tmp_path / "all.db")
        ui.see("a backup of another memory", question := showing(ui, "Replace that file?"))
        ui.click(answer, question)
        ui.settle() if kept else ui.see("Saved as", page)
        assert ((tmp_path / "all.db").read_bytes() == theirs) == kept


def test_a_backup_is_restored_from_settings(ui, page):
    ui.read(lambda assistant: (assistant.remember("I keep bees."), assistant.backup(), assistant.remember("A slip.")))
    ui.click("Restore a backup", page)
    ui.click("Restore", showing(ui, "Restore a backup"))
    ui.see("0 conversations and 1 memory", showing(ui, "Your backup has been restored"))
    assert known(ui) == ["I keep bees."]


def test_a_file_from_another_computer_is_restored_once_nothing_is_in_the_way(ui, tmp_path, data_dir):
    with open_scripted(tmp_path / "old") as old:
        old.ask("Hello from the old laptop")
        file = old.backup(tmp_path / "all.db")
    restore_backup(ui.window, ui.bridge)
    dialog = showing(ui, "Restore a backup")
    assert not dialog.confirm.isEnabled()
    ui.click("Choose a file", dialog)
    pick(ui, file)
    with Store(data_dir / "memory.db"):
        ui.click("Restore", dialog)
        ui.see("Another program has this memory open", dialog)
    ui.click("Restore", dialog)
    ui.click("OK", showing(ui, "Your backup has been restored"))
    ui.until(lambda: ui.titles() == ["Hello from the old laptop"])


@pytest.mark.parametrize(
    ("backed_up", "verb", "left"), [(True, "Restore", ["I keep bees."]), (False, "Start again", [])]
)
def test_a_damaged_memory_is_offered_a_way_back(launch, opener, data_dir, backed_up, verb, left):
    with opener() as assistant:
        assistant.remember("I keep bees.")
        if backed_up:
            assistant.backup()
    scribble(data_dir / "memory.db")
    ui = launch(opener)
    ui.click(verb, showing(ui, "Your memory file is damaged"))
    ui.until(lambda: ui.bridge.is_open)
    assert known(ui) == left
    assert len(list((data_dir / "backups").glob("damaged-*.db"))) == 1


@pytest.mark.parametrize("restored", [True, False])
def test_a_missing_memory_is_offered_its_backup_or_an_empty_start(launch, opener, data_dir, restored):
    with opener() as assistant:
        assistant.remember("I keep bees.")
        backup = assistant.backup()
    (data_dir / "memory.db").unlink()
    ui = launch(opener)
    ui.click("Restore" if restored else "Cancel", showing(ui, "Your memory file is missing"))
    if not restored:
        ui.click("Start with an empty memory")
        ui.click("Start empty", showing(ui, "Start with an empty memory?"))
    ui.until(lambda: ui.bridge.is_open)
    assert (known(ui), backup.exists()) == (["I keep bees."] * restored, True)


def test_an_old_second_place_is_mentioned_until_dismissed(start, data_dir, tmp_path):
    (usb := tmp_path / "usb").mkdir()
    with open_scripted(data_dir, clock=lambda: local_now() - timedelta(days=9)) as earlier:
        earlier.set_backup_folder(usb)
        earlier.backup()
    usb.rename(tmp_path / "drawer")
    ui = start()
    ui.see("Connect that disk")
    ui.click("Dismiss")
    ui.read(Assistant.backup)
    ui.settle()
    assert "Connect that disk" not in ui.words()


def test_a_full_disk_is_explained_and_keeps_what_was_typed(ui):
    ui.read(lambda assistant: assistant._store.db.rows("PRAGMA max_page_count = 1"))
    ui.send(typed := "A long letter. " * 2000)
    ui.see("The disk is full")
    assert ui.editor.toPlainText().strip() == typed.strip()
