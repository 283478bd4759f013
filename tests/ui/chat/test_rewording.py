"""Taking things back in the chat: Undo, Edit and resend, and Continue."""

import pytest
from PySide6.QtCore import Qt

from desktop_agent.assistant import Assistant
from desktop_agent.background.queued_work import QueuedWork
from desktop_agent.errors import StoreError

GHENT, PORTO = "I live in Ghent.", "I live in Porto."


@pytest.fixture(autouse=True)
def _homes(model):
    model.facts = {home: f"home: {home}" for home in (GHENT, PORTO)}


def remembered(ui):
    return [memory.text for memory in ui.read(lambda assistant: assistant.memories(past=True))]


def edit(ui, place, text):
    ui.click("Edit and resend", ui.views()[place])
    ui.dialog().field.rewrite(text)


def test_what_was_learned_is_shown_and_undo_brings_back_what_it_replaced(ui):
    ui.ask(GHENT)
    ui.see(f"Remembered: {GHENT}", ui.views()[0])
    ui.ask(PORTO)
    ui.see(f"Remembered: {PORTO}\nIn place of: {GHENT}", ui.views()[2])
    ui.click("Undo", ui.chat)
    ui.see(f"Remembered: {GHENT}", ui.views()[0])
    assert remembered(ui) == [GHENT] and "Remembered" not in ui.words(ui.views()[2])


@pytest.mark.parametrize(("answer", "kept"), [("The new", [PORTO]), ("The old", [GHENT]), ("Both", [GHENT, PORTO])])
def test_the_chat_asks_which_is_true_when_learning_is_unsure(ui, answer, kept):
    ui.read(lambda assistant: assistant.remember(GHENT))
    ui.ask(PORTO)
    ui.see(f"I also have: {GHENT} Which is true?", ui.views()[0])
    ui.click(answer, ui.chat)
    ui.until(lambda: "Which is true?" not in ui.words(ui.chat))
    assert [memory.text for memory in ui.read(Assistant.memories)] == kept
    assert (f"In place of: {GHENT}" in ui.words(ui.chat)) == (kept == [PORTO])
    assert ui.read(Assistant.questions) == []


def test_an_order_that_was_undone_is_not_carried_out_by_learning_or_regenerating(start, monkeypatch):
    with monkeypatch.context() as held_up:
        held_up.setattr(QueuedWork, "step", lambda *_, **__: False)
        ui = start(idle_seconds=600)
        ui.ask("Remember that I keep bees.")
        ui.click("Undo", ui.chat)
        ui.see("no longer remembered")
    assert ui.read(lambda assistant: assistant.work.backlog()).to_learn == 1
    ui.read(Assistant.catch_up)
    ui.click("Regenerate")
    assert "took that back" in ui.answer()
    assert remembered(ui) == []


def test_editing_the_last_message_answers_it_again_and_retracts_what_it_taught(ui, model):
    model.replies = ["Lovely canals.", "Lovely bridges."]
    ui.ask(GHENT)
    ui.learn()
    edit(ui, 0, PORTO)
    assert "later message" not in ui.words(ui.dialog())
    ui.qtbot.keyClick(ui.dialog().field, Qt.Key.Key_Return)
    ui.see(f"Remembered: {PORTO}", ui.chat)
    ui.until(lambda: ui.texts() == [PORTO, "Lovely bridges."])
    assert remembered(ui) == ui.titles() == [PORTO]


def test_editing_an_earlier_message_warns_and_enter_alone_deletes_nothing(ui):
    ui.ask("One")
    ui.ask("Two")
    edit(ui, 0, " ")
    ui.see("2 later messages will be deleted", ui.dialog())
    ui.click("Delete and send", ui.dialog())
    ui.see("cannot be empty", ui.dialog())
    ui.dialog().field.rewrite("Uno")
    ui.qtbot.keyClick(ui.dialog().field, Qt.Key.Key_Return)
    ui.settle()
    assert len(ui.texts()) == 4
    ui.confirm("Delete and send")
    ui.answer()
    assert ui.texts() == ["Uno", "Noted."]


def test_editing_stops_the_replies_that_were_under_way(ui, model):
    model.replies = ["Dragons ruled the land", "Fresh"]
    model.writing.clear()
    ui.send("A story")
    ui.send("And another")
    ui.until(lambda: ui.texts()[:2] == ["A story", "Dragons"] and ui.buttons("Edit and resend"))
    edit(ui, 0, "A poem")
    ui.confirm("Delete and send")
    ui.answer()
    assert ui.texts() == ["A poem", "Fresh"] and not ui.chat.banner.isVisible()


def test_an_edit_that_cannot_be_saved_stays_in_its_dialog(ui, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    ui.ask("Helo")
    monkeypatch.setattr(Assistant, "edit_message", full)
    edit(ui, 0, "Hello")
    ui.click("Send", ui.dialog())
    ui.see("The disk is full.", ui.dialog())
    assert ui.dialog().field.written() == "Hello" and ui.texts()[0] == "Helo"


def test_a_stopped_reply_is_continued_from_where_it_ended(ui, model):
    model.replies = ["Dragons ruled the land", ", long ago."]
    model.writing.clear()
    ui.send("A story")
    ui.until(lambda: ui.texts() == ["A story", "Dragons"])
    ui.chat.stop()
    ui.answer()
    model.writing.set()
    ui.click("Continue")
    assert ui.answer() == "Dragons, long ago."
    assert ui.states() == ["complete"] and not ui.buttons("Continue")
