import threading

import pytest
from PySide6.QtCore import QMimeData, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit

from desktop_agent.assistant import Assistant
from desktop_agent.documents import adding, reading


@pytest.fixture
def letter(tmp_path):
    (letter := tmp_path / "letter.txt").write_text("Your hedge blocks my light.")
    return letter


def paste(ui, *, text="", picture=False, files=()):
    copied = QMimeData()
    if files:
        copied.setUrls([QUrl.fromLocalFile(file) for file in files])
    if text:
        copied.setText(text)
    if picture:
        (image := QImage(30, 20, QImage.Format.Format_RGB32)).fill(Qt.GlobalColor.white)
        copied.setImageData(image)
    assert ui.editor.canInsertFromMimeData(copied)
    ui.editor.insertFromMimeData(copied)


def names(ui):
    return [document.name for document in ui.read(Assistant.documents)]


def test_a_question_sent_straight_after_attaching_waits_for_the_file_and_is_about_it(ui, letter, monkeypatch):
    go_on, load = threading.Event(), reading.load
    monkeypatch.setattr(reading, "load", lambda path: go_on.wait(30) and load(path))
    ui.click("Attach a file")
    (picker := ui.dialog()).findChild(QLineEdit, "fileNameEdit").setText(str(letter))
    picker.accept()
    ui.see("Reading, 0%")
    ui.send("Write a polite reply")
    ui.see("Reading letter.txt")
    assert not ui.buttons("Remove letter.txt")
    go_on.set()
    ui.answer()
    ui.see("Attached: letter.txt")
    reply = ui.views()[-1].row.stored.id
    assert [hit.file for hit in ui.read(lambda assistant: assistant.given_to(reply)).recalled] == ["letter.txt"]


def test_taking_an_attachment_off_removes_its_document_unless_that_was_here_before(ui, letter, tmp_path):
    (old := tmp_path / "old.txt").write_text("Added long ago.")
    ui.read(lambda assistant: assistant.add_documents(old))
    paste(ui, files=[old, letter])
    ui.until(lambda: ui.words().count("Ready") == 2)
    ui.click("Remove old.txt")
    ui.click("Remove letter.txt")
    ui.until(lambda: names(ui) == ["old.txt"])


def test_a_file_that_cannot_be_read_says_why_and_stays_with_its_conversation(ui, letter):
    ui.ask("Hello")
    letter.write_text("")
    paste(ui, files=[letter])
    ui.see("letter.txt is empty.")
    ui.click("New conversation")
    assert "letter.txt" not in ui.words()
    ui.open("Hello")
    ui.see("letter.txt is empty.")
    assert ui.ask("Never mind") == "Noted."


def test_a_pasted_picture_is_attached_but_copied_cells_are_text(ui, monkeypatch):
    given, add = [], adding.add
    monkeypatch.setattr(adding, "add", lambda *arguments: given.extend(arguments[2]) or add(*arguments))
    paste(ui, text="12\t14", picture=True)
    paste(ui, picture=True)
    ui.see("Pasted picture")
    ui.until(lambda: given)
    assert [QImage.fromData(one.data).width() for one in given] == [30] and ui.editor.written() == "12\t14"


def test_nothing_is_attached_to_a_private_chat(ui, letter):
    ui.chat.open_private()
    paste(ui, files=[letter])
    paste(ui, picture=True)
    ui.see("A private chat saves nothing")
    ui.settle()
    assert names(ui) == [] and not ui.buttons("Remove")
