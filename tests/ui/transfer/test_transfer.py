import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from desktop_agent.assistant import Assistant
from desktop_agent.transfer.chats.importer import Importer
from desktop_agent.ui.transfer import importing
from tests.transfer.exports import chatgpt, zipped


@pytest.fixture
def export(tmp_path):
    chats = [chatgpt("bees", "I keep bees.", "Nice."), chatgpt("blank")]
    return zipped(tmp_path / "chats.zip", {"conversations.json": chats})


def test_an_import_is_previewed_then_made_then_undone(ui, export, tmp_path, monkeypatch):
    (broken := tmp_path / "broken.json").write_text("[{")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(broken), str(export)], ""))
    ui.choose("File", "Import", "Chats or memories from a file…")
    for words in ("Will add 1 conversation and 2 messages.", "From ChatGPT", "1 conversation was empty.", "cut short"):
        ui.see(words, ui.dialog())
    assert ui.read(Assistant.conversations) == []
    ui.click("Import", ui.dialog())
    ui.see("Added 1 conversation and 2 messages.", ui.dialog())
    ui.confirm("Close")
    ui.until(lambda: ui.titles() == ["About bees"])

    importing.import_files(ui.window, ui.bridge, [export])
    ui.see("There is nothing new to add.", ui.dialog())
    assert not ui.buttons("Import", ui.dialog())
    ui.confirm("Close")

    ui.choose("File", "Import", "Earlier imports…")
    ui.click("Undo the import of chats.zip", ui.dialog())
    ui.click("Undo import", ui.dialog())
    ui.see("There are no imports in this space.", ui.dialog())
    ui.until(lambda: ui.titles() == [])


def test_stop_keeps_the_dialog_open_to_say_how_far_it_got(ui, export, monkeypatch):
    importing.import_files(ui.window, ui.bridge, [export])
    ui.see("Will add", ui.dialog())
    add, released = Importer.add, threading.Event()
    monkeypatch.setattr(Importer, "add", lambda *arguments: released.wait(20) and add(*arguments))
    ui.click("Import", ui.dialog())
    ui.click("Stop", ui.dialog())
    released.set()
    ui.see("Stopped. Nothing was added.", ui.dialog())
    assert ui.read(Assistant.conversations) == []


def test_pasted_memories_become_suggestions_and_a_failure_keeps_the_text(ui):
    ui.choose("File", "Import", "A pasted list of memories…")
    dialog = ui.dialog()
    dialog.field.setPlainText("# Memories\n")
    ui.click("Add as suggestions", dialog)
    ui.see("No memories were found", dialog)
    dialog.field.appendPlainText("- Keeps <b>bees</b>.")
    dialog.origin.setText("Gemini")
    ui.click("Add as suggestions", dialog)
    ui.see("Added 1 suggested memory.", dialog)
    (suggestion,) = ui.read(Assistant.suggestions)
    assert (suggestion.text, suggestion.origin) == ("Keeps <b>bees</b>.", "Gemini")


def test_each_export_is_saved_where_the_user_chooses(ui, export, tmp_path, monkeypatch):
    ui.read(lambda assistant: (assistant.import_file(export), assistant.remember("I own a kayak.")))
    ui.open("About bees")
    (folder := tmp_path / "out").mkdir()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, name, ___: (str(folder / Path(name).stem), ""))
    for entry in ("This conversation…", "This space's memory…", "Everything…"):
        ui.choose("File", "Export", entry)
        ui.see("Saved as", ui.dialog())
        ui.confirm("Close")
    assert "I keep bees." in (folder / "About bees.md").read_text()
    assert "I own a kayak." in (folder / "MEMORY.md").read_text()
    assert ui.read(lambda assistant: assistant.preview_import(next(folder.glob("*.json")))).known >= 3


def test_an_export_that_cannot_be_written_says_so(ui, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "absent" / "all.json"), ""))
    ui.choose("File", "Export", "Everything…")
    ui.see("cannot be written", ui.dialog())


def test_an_export_asks_about_a_file_that_the_file_dialog_did_not(ui, tmp_path, monkeypatch):
    (own := tmp_path / "thesis.md").write_text("# Mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "thesis"), ""))
    ui.choose("File", "Export", "This space's memory…")
    ui.see("thesis.md is there already", ui.dialog())
    assert own.read_text() == "# Mine"
    ui.click("Replace it", ui.dialog())
    ui.see("Saved as", ui.dialog())
    ui.confirm("Close")
    assert own.read_text().startswith("# Memory")

    own.write_text("# Mine")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(own), ""))
    ui.choose("File", "Export", "This space's memory…")
    ui.see("Saved as", ui.dialog())
