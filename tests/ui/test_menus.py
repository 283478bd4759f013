"""Each part of the program can be reached from the window."""

from datetime import timedelta

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from desktop_agent import Assistant, paths
from desktop_agent.errors import DamagedStoreError
from desktop_agent.local_time import local_now
from desktop_agent.ui.documents.adding import AddingDialog
from desktop_agent.ui.transfer.importing import ImportDialog
from tests.scripted import open_scripted

TRANSCRIPT = '{"conversation": "c", "role": "user", "text": "I moved to Porto."}'


def drop(target, *urls):
    """Whether it was taken, and as what."""
    dragged = QMimeData()
    dragged.setUrls(list(urls))
    rest = (Qt.DropAction.MoveAction | Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton)
    entering = QDragEnterEvent(QPointF(5, 5), *rest, Qt.KeyboardModifier.ShiftModifier)
    QApplication.sendEvent(target, entering)
    if not entering.isAccepted():
        return None
    QApplication.sendEvent(target, dropping := QDropEvent(QPointF(5, 5), *rest, Qt.KeyboardModifier.ShiftModifier))
    return dropping.dropAction()


@pytest.mark.parametrize("place", ["message box", "search box", "memory panel"])
def test_dropped_files_are_added_or_imported_and_never_moved(ui, tmp_path, place):
    (folder := tmp_path / "notes").mkdir()
    (folder / "boiler.txt").write_text("The boiler was serviced in May.")
    (chat := tmp_path / "chat.jsonl").write_text(TRANSCRIPT)
    search = ui.sidebar.findChild(QLineEdit)
    target = {"message box": ui.editor.viewport(), "search box": search, "memory panel": ui.inspector}[place]
    assert drop(target, QUrl.fromLocalFile(folder), QUrl.fromLocalFile(chat)) == Qt.DropAction.CopyAction
    ui.until(lambda: ui.window.findChild(ImportDialog))
    ui.see("Added boiler.txt", ui.window.findChild(AddingDialog))
    ui.click("Import", ui.window.findChild(ImportDialog))
    ui.until(lambda: ui.titles())
    assert ui.editor.toPlainText() == search.text() == ""


def test_a_dropped_web_address_is_not_taken(ui):
    assert drop(ui.inspector, QUrl("https://example.com/a.pdf")) is None


@pytest.mark.parametrize(
    ("path", "title"),
    [
        (("Add documents…",), "Add documents"),
        (("Import", "Chats or memories from a file…"), "Import"),
        (("Import", "A pasted list of memories…"), "Paste"),
        (("Import", "Earlier imports…"), "mports"),
        (("Export", "This conversation…"), "Export conversation"),
        (("Export", "This space's memory…"), "Export memory"),
        (("Export", "Everything…"), "Export everything"),
        (("Backups…",), "Settings"),
        (("Restore a backup…",), "Restore a backup"),
    ],
)
def test_the_file_menu_leads_to(ui, monkeypatch, tmp_path, path, title):
    (chat := tmp_path / "chat.jsonl").write_text(TRANSCRIPT)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(chat)], ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "saved"), ""))
    ui.ask("Hello")
    ui.choose("File", *path)
    assert title in ui.dialog().windowTitle()


def test_a_space_is_deleted_but_the_default_one_is_only_emptied(ui):
    ui.ask("At home")
    ui.read(lambda assistant: assistant.create_space("Work"))
    ui.settle()
    ui.ask("At work")
    ui.choose("File", "Space", "Delete this space…")
    ui.confirm("Erase")
    assert ui.titles() == ["At home"] and ui.read(Assistant.spaces) == ["Personal"]
    ui.choose("File", "Space", "Empty this space…")
    ui.confirm("Erase")
    assert ui.titles() == [] and ui.buttons("Space: Personal") and not ui.chat.banner.isVisible()


def test_erasing_everything_leaves_nothing_on_screen_or_on_disk_even_after_quitting(ui, data_dir):
    ui.read(lambda assistant: assistant.change_settings(instructions="Call me Quillon."))
    ui.window.show_settings()
    ui.confirm("Close")
    ui.ask("Quillon keeps bees.")
    ui.chat.open(None)
    ui.editor.insertPlainText("An unsent word from Quillon")
    ui.until(lambda: ui.read(Assistant.drafts))
    ui.choose("File", "Erase everything…")
    ui.dialog().field.setText("erase")
    ui.confirm("Erase everything")
    assert ui.titles() == []
    assert (
        "Quillon" not in ui.words() + ui.editor.toPlainText() + ui.window.settings.assistant.instructions.toPlainText()
    )
    ui.quit()
    assert [file.name for file in data_dir.rglob("*") if file.is_file() and b"Quillon" in file.read_bytes()] == []


def test_a_backup_is_restored_from_the_first_screen(launch, opener, data_dir, tmp_path):
    with opener(tmp_path / "old computer") as old:
        old.ask("From the old computer")
        file = old.backup(tmp_path / "backup.db")
    ui = launch(lambda: open_scripted(data_dir))
    ui.click("Used it before?")
    ui.click("Choose a file", dialog := ui.dialog())
    (picker := dialog.findChild(QFileDialog)).selectFile(str(file))
    picker.accept()
    ui.click("Restore", dialog)
    ui.see("You now have 1 conversation")
    assert ui.titles() == ["From the old computer"]


def test_a_damaged_file_brings_the_offer_of_a_backup_which_can_be_asked_for_again(start, opener, data_dir):
    with opener() as assistant:
        assistant.ask("Before the damage")
        assistant.backup()
    with paths.database(data_dir).open("r+b") as file:
        file.seek(4096)
        file.write(b"\xff" * 20_000)
    ui = start()
    ui.see("The latest good backup", ui.dialog())
    ui.confirm("Cancel")
    ui.click("Restore from a backup")
    ui.click("Restore", ui.dialog())
    ui.until(lambda: ui.titles() == ["Before the damage"] and ui.chat.isVisible())


def test_damage_found_later_brings_the_offer_once(ui):
    ui.bridge.failed.emit(DamagedStoreError("It is damaged."))
    assert ui.dialog().windowTitle() == "Your memory file is damaged"
    ui.confirm("Cancel")
    ui.bridge.failed.emit(DamagedStoreError("It is damaged."))
    ui.settle()
    assert not ui.buttons("Cancel")


def test_an_old_second_backup_is_mentioned_above_the_chat(start, data_dir, tmp_path, clock):
    clock.now = local_now() - timedelta(days=30)
    with open_scripted(data_dir, clock=clock) as month_ago:
        month_ago.remember("I keep bees.")
        place = month_ago.set_backup_folder(tmp_path)
        month_ago.keep_safe()
    place.rename(tmp_path / "unplugged")
    ui = start()
    ui.click("Backup settings", ui.chat)
    ui.see("A second place", ui.dialog())
