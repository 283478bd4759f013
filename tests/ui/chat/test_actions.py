"""Orders and feedback, as the chat shows them."""

from desktop_agent.assistant import Assistant
from desktop_agent.errors import StoreError
from desktop_agent.text import MOST_COMMENT
from tests.ui.driver import cards


def remembered(ui):
    return [memory.text for memory in ui.read(Assistant.memories)]


def thumbs(ui):
    ui.settle()
    return [button.isChecked() for name in ("Helpful", "Not helpful") for button in ui.buttons(name)]


def test_what_was_done_is_shown_with_its_own_message_even_after_a_restart(start):
    ui = start()
    ui.ask("Remember that I keep bees.")
    ui.ask("Remember that I play chess.")
    ui.see("Remembered: I keep bees.", ui.views()[0])
    (title,) = ui.titles()
    ui.quit()
    ui = start()
    ui.open(title)
    ui.see("Remembered: I play chess.", ui.views()[2])
    assert "chess" not in ui.words(ui.views()[0]) and "bees" not in ui.words(ui.views()[2])


def test_asking_to_forget_erases_nothing_until_it_is_confirmed(ui):
    ui.read(lambda assistant: assistant.remember("I keep bees."))
    ui.ask("Forget that I keep bees.")
    ui.see("I keep bees.", ui.views()[1])
    ui.click("Forget…", ui.chat)
    ui.click("Cancel", ui.dialog())
    assert remembered(ui) == ["I keep bees."]
    ui.click("Forget…", ui.chat)
    ui.confirm("Forget")
    ui.see("Nothing is left to confirm", ui.chat)
    assert remembered(ui) == [] and not ui.buttons("Forget…")
    assert "bees" not in ui.words(ui.chat.transcript)


def test_a_thumb_is_kept_changed_and_taken_back(ui):
    ui.ask("Hello")
    assert thumbs(ui) == [False, False] and not ui.buttons("Say why")
    ui.click("Helpful")
    assert thumbs(ui) == [True, False]
    ui.click("Not helpful")
    ui.click("New conversation")
    ui.open("Hello")
    assert thumbs(ui) == [False, True]
    ui.click("Not helpful")
    assert thumbs(ui) == [False, False] and remembered(ui) == []


def test_a_thumb_that_cannot_be_saved_is_not_shown_as_given(ui, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    ui.ask("Hello")
    monkeypatch.setattr(Assistant, "give_feedback", full)
    ui.click("Helpful")
    ui.see("The disk is full.")
    assert thumbs(ui) == [False, False]


def test_a_comment_becomes_a_lesson_and_one_too_long_stays_in_its_dialog(ui):
    ui.ask("Explain how tides work.")
    ui.click("Not helpful")
    ui.click("Say why")
    ui.see("is remembered", ui.dialog())
    ui.dialog().field.rewrite("x" * (MOST_COMMENT + 1))
    ui.click("Save", ui.dialog())
    ui.see("at most 400", ui.dialog())
    ui.dialog().field.rewrite("Too long, use bullet points")
    ui.confirm("Save")
    ui.see("Lesson", ui.inspector.this_chat.learned)
    assert "use bullet points" in cards(ui.inspector.this_chat.learned)[0]
    assert thumbs(ui) == [False, True]
