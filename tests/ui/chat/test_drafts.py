"""What the chat keeps, and what it must not: drafts, private chats, and other spaces."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent

from desktop_agent.assistant import Assistant
from desktop_agent.errors import StoreError
from desktop_agent.ui.chat.message_box import MessageDraft
from desktop_agent.ui.chat.state import open_conversations


@pytest.fixture
def _saved_at_once(monkeypatch):
    monkeypatch.setattr(open_conversations, "SAVE_MILLISECONDS", 0)


def on_disk(data_dir):
    return b"".join(file.read_bytes() for file in data_dir.rglob("*") if file.is_file()).lower()


def switch(ui, space):
    ui.read(lambda assistant: assistant.switch_space(space))
    ui.settle()


def test_drafts_survive_quitting_straight_after_typing(start):
    ui = start()
    ui.ask("Hello")
    ui.editor.insertPlainText("Half a thought")
    ui.click("New conversation")
    ui.editor.insertPlainText("Read this")
    ui.editor.pasted_long.emit(pasted := "many words " * 5000)
    ui.quit()
    ui = start()
    assert ui.chat.message_box.draft() == MessageDraft("Read this", pasted)
    ui.open("Hello")
    assert ui.editor.written() == "Half a thought"


def test_a_draft_is_saved_while_typing_and_goes_when_it_is_sent(_saved_at_once, ui):
    ui.editor.insertPlainText("Hello")
    ui.until(lambda: ui.read(Assistant.drafts) == {None: "Hello"})
    ui.ask("")
    assert ui.read(Assistant.drafts) == {}
    ui.click("New conversation")
    assert ui.editor.written() == ""


def test_a_draft_that_forgetting_has_changed_is_not_written_back(_saved_at_once, ui):
    memory = ui.read(lambda assistant: assistant.remember("I keep bees."))
    ui.editor.insertPlainText("I keep bees. Is it swarming season?")
    ui.until(lambda: ui.read(Assistant.drafts))
    ui.read(lambda assistant: assistant.forget(memory.id))
    ui.until(lambda: "bees" not in ui.editor.written())
    ui.window.hide()
    assert "bees" not in str(ui.read(Assistant.drafts))


def test_a_file_that_cannot_be_written_costs_no_words(_saved_at_once, ui):
    ui.read(lambda assistant: assistant._store.db.rows("PRAGMA query_only = ON"))
    ui.send("Precious words")
    ui.see("Your message was not sent.")
    ui.see("This draft could not be saved")
    assert ui.editor.written() == "Precious words"
    ui.read(lambda assistant: assistant._store.db.rows("PRAGMA query_only = OFF"))
    ui.ask("")
    assert ui.texts() == ["Precious words", "Noted."] and "not" not in ui.words(ui.chat.footer)


def test_a_private_chat_is_marked_and_leaves_nothing_on_the_disk(_saved_at_once, ui, model, data_dir):
    model.replies = ["Zebras, then.", "Quinces, then."]
    model.facts = {"I live in Porto.": "home: I live in Porto."}
    ui.editor.insertPlainText("An ordinary draft")
    ui.click("Private chat", ui.sidebar)
    ui.see("Nothing here is saved")
    assert (ui.chat.title.text(), ui.editor.written()) == ("Private chat", "")
    ui.ask("I live in Ghent.")
    ui.click("Edit and resend")
    ui.dialog().field.rewrite("I live in Porto.")
    ui.confirm("Send")
    ui.answer()
    ui.editor.insertPlainText("Marmalade")
    ui.learn()
    assert ui.texts() == ["I live in Porto.", "Quinces, then."] and not ui.buttons("Helpful")
    private = ui.chat.conversation
    ui.click("End private chat")
    assert "no conversation" in str(ui.read(lambda assistant: assistant.messages(private)))
    assert (ui.texts(), ui.titles(), ui.editor.written()) == ([], [], "An ordinary draft")
    written = on_disk(data_dir)
    assert b"ordinary" in written
    assert not [word for word in (b"ghent", b"porto", b"zebra", b"quince", b"marmalade") if word in written]


def test_a_private_reply_shows_what_it_was_given_until_that_is_forgotten(ui):
    memory = ui.read(lambda assistant: assistant.remember("The greenhouse key hangs in the shed."))
    ui.chat.open_private()
    ui.ask("Where is the greenhouse key?")
    ui.click("Show memories")
    ui.see(memory.text, ui.inspector.this_chat)
    reply = ui.views()[1].row.stored.id
    ui.read(lambda assistant: assistant.forget(memory.id))
    assert ui.read(lambda assistant: assistant.given_to(reply)).recalled == []


def test_a_private_message_that_fails_stays_private(_saved_at_once, ui, monkeypatch):
    def fail(*_):
        raise StoreError("No room.")

    monkeypatch.setattr(Assistant, "send", fail)
    ui.chat.open_private()
    ui.send("Marmalade")
    ui.chat.open(None)
    ui.see("No room.")
    assert ui.editor.written() == "" and ui.read(Assistant.drafts) == {}


def test_another_space_shows_nothing_of_the_last_and_its_reply_carries_on(ui, model):
    model.replies = ["Dragons ruled the land"]
    model.writing.clear()
    ui.editor.insertPlainText("A story")
    ui.send("")
    ui.until(lambda: ui.texts() == ["A story", "Dragons"])
    ui.click("New conversation")
    ui.editor.insertPlainText("Unbegun")
    ui.open("A story")
    ui.editor.insertPlainText("Unsent")
    ui.sidebar.search.field.setText("story")
    ui.see("1 result")
    switch(ui, "Work")
    assert (ui.texts(), ui.titles(), ui.editor.written(), ui.sidebar.search.field.text()) == ([], [], "", "")
    assert "story" not in ui.words() and ui.read(Assistant.drafts) == {}
    model.writing.set()
    ui.until(lambda: not ui.chat.turns.awaited)
    switch(ui, "Personal")
    assert ui.editor.written() == "Unbegun"
    ui.open("A story")
    assert (ui.texts(), ui.editor.written()) == (["A story", "Dragons ruled the land"], "Unsent")


def test_a_private_chat_outlasts_renaming_the_space_but_not_leaving_it(ui):
    ui.chat.open_private()
    ui.ask("Hello")
    ui.read(lambda assistant: assistant.rename_space("Home"))
    ui.settle()
    assert ui.texts() == ["Hello", "Noted."]
    switch(ui, "Work")
    assert ui.texts() == [] and not ui.chat.is_private


@pytest.mark.parametrize("erase", [Assistant.erase_space, Assistant.erase_everything])
def test_erasing_takes_the_drafts_and_the_private_chat_off_the_screen(ui, erase):
    ui.editor.insertPlainText("Unsent")
    ui.chat.open_private()
    ui.ask("Hello")
    ui.read(erase)
    ui.settle()
    ui.window.hide()
    assert (ui.texts(), ui.editor.written(), ui.read(Assistant.drafts)) == ([], "", {})


def test_reopening_the_file_keeps_the_draft_and_waits_for_no_reply(ui, model):
    model.replies = ["Dragons ruled the land"]
    model.writing.clear()
    ui.send("A story")
    ui.until(lambda: ui.texts() == ["A story", "Dragons"])
    ui.editor.insertPlainText("Unsent")
    ui.bridge.reopen()
    assert (ui.texts(), ui.editor.written(), ui.chat.turns.awaited) == ([], "", {})
    ui.open("A story")
    assert (ui.states(), ui.editor.written()) == (["stopped"], "Unsent")


@pytest.mark.parametrize(("address", "taken"), [("file:///notes.pdf", False), ("https://example.org", True)])
def test_the_message_box_leaves_dragged_files_to_the_window(ui, address, taken):
    data = QMimeData()
    data.setUrls([QUrl(address)])
    buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    ui.editor.dragEnterEvent(drag := QDragEnterEvent(QPointF(5, 5), Qt.DropAction.CopyAction, data, *buttons))
    assert drag.isAccepted() == taken
