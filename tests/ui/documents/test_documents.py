import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QPlainTextEdit

from desktop_agent.assistant import Assistant
from desktop_agent.documents import reading, watching
from desktop_agent.records import Change
from desktop_agent.ui.documents.adding import AddingDialog, add_documents
from desktop_agent.ui.documents.listing import DocumentModel, state
from tests.disk import holding
from tests.document_files import SCAN, write_pdf


@pytest.fixture
def ui(start):
    """Indexing waits until a test asks for it."""
    return start(idle_seconds=600)


@pytest.fixture
def page(ui):
    # The driver looks for labels and dialogs under the main window.
    ui.window.memory.setParent(ui.window, Qt.WindowType.Window)
    ui.window.show_memory("documents")
    return ui.window.memory.pages["documents"]


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "papers").mkdir()
    write_pdf(folder / "lease.pdf", ["The rent is due monthly.", "No zebras."])
    (folder / "notes.md").write_text("The boiler is in the attic.")
    return folder


def rows(page):
    return [(document.name, state(document)) for document in page.list.rows.documents]


def choose(ui, path):
    picker = ui.dialog()
    assert isinstance(picker, QFileDialog)
    picker.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    picker.accept()


def filled(ui, page, folder):
    ui.read(lambda assistant: assistant.add_documents(folder))
    ui.until(lambda: len(rows(page)) == 2)


def test_a_chosen_file_is_added_and_then_indexed(ui, page, folder):
    ui.see("No documents yet", page)
    ui.click("Add files", page)
    choose(ui, folder / "lease.pdf")
    ui.see("Added lease.pdf")
    ui.confirm("Close")
    assert rows(page) == [("lease.pdf", "Getting ready, 0%")] and page.bar.isVisible()
    ui.bridge.resume()
    ui.until(lambda: rows(page) == [("lease.pdf", "Ready")])
    assert not page.bar.isVisible() and "No documents yet" not in ui.words(page)


def test_a_folder_is_added_and_every_skipped_file_is_named(ui, page, folder):
    for number in range(30):
        (folder / f"photo {number}.heic").touch()
    write_pdf(folder / "scan.pdf", [SCAN])
    ui.click("Add a folder", page)
    choose(ui, folder)
    ui.see("2 added, 31 skipped.")
    details = ui.dialog().details.toPlainText()
    assert details.count("is a picture") == 30 and "scan.pdf has no words" in details


def test_a_file_can_be_dropped_on_the_page(ui, page, folder):
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(folder / "notes.md")])
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(9, 9), offered, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        QApplication.sendEvent(page, event)
    ui.see("Added notes.md")
    assert event.dropAction() == Qt.DropAction.CopyAction


def test_a_locked_file_names_the_cause(ui, folder):
    add_documents(ui.window, ui.bridge, [write_pdf(folder / "bank.pdf", ["Balance"], password="sesame")])
    ui.see("Nothing was added")
    ui.see("bank.pdf is locked with a password.")


def test_stop_keeps_the_finished_files_and_the_window_works_meanwhile(ui, page, folder, monkeypatch):
    go_on, load = threading.Event(), reading.load
    monkeypatch.setattr(reading, "load", lambda path: (path.suffix == ".pdf" or go_on.wait(30)) and load(path))
    add_documents(ui.window, ui.bridge, [folder])
    dialog = ui.window.findChild(AddingDialog)
    ui.until(lambda: dialog.bar.value() == dialog.bar.maximum() // 2 > 0)
    assert not dialog.isModal() and ui.ask("Hello") == "Noted."
    ui.click("Stop", dialog)
    go_on.set()
    ui.see("1 added. Add the same files again to carry on.")
    ui.until(lambda: [name for name, _ in rows(page)] == ["lease.pdf"])


def test_refresh_reads_the_selected_file_again_and_keeps_it_selected(ui, page, folder):
    filled(ui, page, folder)
    assert not ui.buttons("Refresh", page)[0].isEnabled()
    write_pdf(folder / "lease.pdf", ["One.", "Two.", "Three."])
    ui.qtbot.keyClicks(page.list, "l")
    ui.click("Refresh", page)
    ui.see("Refreshed lease.pdf")
    ui.confirm("Close")
    assert [document.pages for document in page.list.chosen()] == [3]


def test_removing_asks_first(ui, page, folder):
    filled(ui, page, folder)
    page.list.selectAll()
    ui.click("Remove", page)
    ui.confirm("Cancel")
    assert len(rows(page)) == 2
    page.activateWindow()
    page.list.setFocus()
    ui.until(page.list.hasFocus)
    ui.qtbot.keyClick(page.list, Qt.Key.Key_Delete)
    ui.see("Remove these 2 documents?")
    ui.confirm("Remove")
    ui.see("No documents yet", page)
    assert ui.read(Assistant.documents) == []


@pytest.mark.parametrize("from_backups", [True, False])
def test_a_removed_document_is_erased_from_the_backups_by_choice(ui, page, tmp_path, data_dir, from_backups):
    (file := tmp_path / "pets.txt").write_text("I keep axolotls.")
    ui.read(lambda assistant: (assistant.add_documents(file), assistant.backup()))
    ui.until(lambda: rows(page))
    page.list.selectAll()
    ui.click("Remove", page)
    assert ui.dialog().from_backups.isChecked()
    ui.dialog().from_backups.setChecked(from_backups)
    ui.confirm("Remove")
    assert bool(holding(data_dir, "axolotl")) != from_backups


def test_a_watched_folder_is_taken_in_until_it_is_no_longer_watched(ui, page, folder, monkeypatch):
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
    (folder / "song.mp3").touch()
    ui.click("Watch a folder", page)
    choose(ui, folder)
    ui.see("2 files still to read. 1 file left out.", page)
    ui.bridge.resume()
    ui.see("Up to date.", page)
    ui.until(lambda: len(rows(page)) == 2)
    ui.click("See which", page)
    assert ui.dialog().findChild(QPlainTextEdit).toPlainText().startswith("song.mp3 is not")
    ui.confirm("OK")
    ui.click("Stop watching", page)
    ui.see("No watched folder", page)
    assert len(rows(page)) == 2


def test_reading_old_documents_again_is_offered_once_and_then_on_their_page(ui, page, folder, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(reading, "VERSION", 0)
        filled(ui, page, folder)
    ui.read(lambda assistant: assistant.changes.announce(Change("documents")))
    ui.see("An earlier version read 2 documents", ui.chat)
    ui.click("Not now", ui.chat)
    ui.until(lambda: "An earlier version" not in ui.words(ui.chat))
    ui.click("Read again", page)
    ui.see("2 refreshed.")
    ui.until(lambda: "An earlier version" not in ui.words(page))


def test_another_space_shows_its_own_documents(ui, page, folder):
    filled(ui, page, folder)
    ui.read(lambda assistant: assistant.switch_space("Work"))
    ui.until(lambda: rows(page) == [])


def test_the_list_is_a_sound_model(qtmodeltester, assistant, folder):
    model = DocumentModel()
    model.hold(assistant.add_documents(folder).added)
    qtmodeltester.check(model)
