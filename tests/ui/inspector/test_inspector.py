from PySide6.QtCore import Qt

from desktop_agent.text import MOST_MEMORY
from tests.scripted import open_scripted
from tests.ui.driver import cards


def remember(ui, *texts):
    ui.read(lambda assistant: [assistant.remember(text) for text in texts])
    ui.settle()


def test_it_shows_what_the_latest_reply_was_given_or_the_one_picked(ui):
    remember(ui, "My name is Odile.", "The greenhouse key hangs in the shed.")
    shown = ui.inspector.this_chat
    ui.ask("Where is the greenhouse key?")
    assert cards(shown.profile) == ["My name is Odile."]
    assert cards(shown.recalled) == ["The greenhouse key hangs in the shed."]
    ui.ask("What is the capital of Mongolia?")
    ui.see("Mongolia", shown)
    ui.click("Show or hide memory")
    assert not shown.isVisible()
    ui.click("Show memories", ui.views()[1])
    ui.see("Where is the greenhouse key?", shown)
    ui.click("New conversation")
    assert cards(shown.profile) == cards(shown.recalled) == []


def test_what_is_learned_appears_with_the_words_it_came_from(ui, model):
    model.facts = {"These days I live in Ghent.": "home: I live in Ghent."}
    ui.ask(model.mark("[[home~ These days I live in Ghent]]."))
    ui.see("You said: “These days I live in Ghent.”", ui.inspector)
    (learned,) = cards(ui.inspector.this_chat.learned)
    assert learned.endswith("I live in Ghent.")
    ui.click("New conversation")
    assert cards(ui.inspector.this_chat.learned) == []


def test_a_memory_that_is_added_and_edited_reaches_the_model(ui, model):
    ui.click("Add a memory")
    ui.dialog().field.insertPlainText("My name is Odile.")
    ui.confirm("Save")
    ui.click("Edit", ui.inspector)
    assert ui.dialog().field.written() == "My name is Odile."
    ui.dialog().field.rewrite("My name is Marguerite.")
    ui.confirm("Save")
    assert cards(ui.inspector.all.cards) == ["My name is Marguerite."]
    ui.ask("What is my name?")
    assert "Marguerite" in model.prompts[-1] and "Odile" not in model.prompts[-1]


def test_a_memory_that_cannot_be_saved_stays_in_its_dialog(ui):
    ui.click("Add a memory")
    ui.dialog().field.rewrite(text := "word " * MOST_MEMORY)
    ui.click("Save", ui.dialog())
    ui.see("at most 10,000 characters", ui.dialog())
    assert ui.dialog().field.written() == text


def test_forgetting_lists_what_goes_and_clears_it_from_the_whole_window(ui, model):
    model.facts = {"I live in Ghent.": "home: I live in Ghent."}
    ui.ask("I live in Ghent. Nice weather today.")
    ui.learn()
    ui.read(lambda assistant: assistant.backup())
    ui.click("Forget", ui.inspector.this_chat.learned)
    ui.see("You: “I live in Ghent.”", ui.dialog())
    ui.see("1 backup", ui.dialog())
    ui.click("Cancel", ui.dialog())
    ui.settle()
    assert cards(ui.inspector.this_chat.learned) == ["I live in Ghent."]
    ui.click("Forget", ui.inspector.this_chat.learned)
    ui.confirm("Forget")
    assert "Ghent" not in " ".join([ui.words(), *ui.texts(), *ui.titles()])
    assert "Nice weather" in ui.texts()[0]


def test_many_memories_are_shown_a_page_at_a_time_and_all_are_searched(start):
    ui = start(idle_seconds=600)
    remember(ui, "I like the Café Zoë.", *(f"Shelf {number} holds jars." for number in range(200)))
    ui.press(Qt.Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    everything = ui.inspector.all
    ui.see("201 memories")
    assert ui.window.focusWidget() is everything.filter
    page = len(cards(everything.cards))
    assert page < 50 and cards(everything.cards)[0] == "Shelf 199 holds jars."
    ui.click("Show more", everything)
    ui.until(lambda: len(cards(everything.cards)) == 2 * page)
    # Whether that click moved the focus depends on whether the list had been laid out yet.
    ui.qtbot.keyClicks(everything.filter, "zoe CAFE")
    ui.until(lambda: cards(everything.cards) == ["I like the Café Zoë."])
    ui.qtbot.keyClicks(everything.filter, "x")
    ui.see("No memory matches.")


def test_a_memory_added_by_another_program_appears(ui, data_dir):
    ui.inspector.find_memory()
    ui.see("Nothing is remembered yet")
    with open_scripted(data_dir) as other:
        other.remember("I keep <b>bees</b>.")
    ui.see("I keep <b>bees</b>.")
