"""Keeping memories true from the panel: kinds, old and past memories, pins, and the things to check."""

from datetime import date, datetime, timedelta

import pytest
from PySide6.QtCore import Qt

from desktop_agent.assistant import Assistant
from desktop_agent.local_time import local_now
from desktop_agent.memory.profile import BUDGET
from desktop_agent.ui.widgets.phrases import moment, today
from tests.scripted import open_scripted
from tests.ui.driver import cards

HOMES = ["I live in Ghent.", "I live in Porto."]
REQUESTS = [f"Why is my sourdough starter {fault}?" for fault in ("flat", "sour", "grey")]
ADVICE = "Feed equal weights rye flour, warm water, twice daily; discard half, stir well, cover loosely."


def texts(ui, read=Assistant.memories):
    return [memory.text for memory in ui.read(read)]


def talk(assistant, model, request):
    model.replies = [ADVICE]
    assistant.ask(request)
    assistant.catch_up()


def test_each_kind_is_named_and_a_note_says_when_it_ends(start, data_dir, model):
    with open_scripted(data_dir, model) as earlier:
        talk(earlier, model, REQUESTS[0])
        earlier.remember("We chose oak.", "decision")
        ends = earlier.write_note("taxi", "six", hours=24 * 5).expires_at.astimezone()
    ui = start()
    ui.inspector.find_memory()
    for label in ("Conversation summary", "Decision", f"Note, kept until {moment(ends, today())}"):
        ui.see(label, ui.inspector.all)


def test_a_note_that_ends_at_midnight_is_kept_to_the_end_of_the_day_before():
    ends = [datetime(2026, 3, day, hour).astimezone() for day, hour in ((3, 17), (4, 0), (6, 0), (6, 9))]
    said = [moment(end, date(2026, 3, 2)) for end in ends]
    assert said == ["17:00 tomorrow", "the end of tomorrow", "the end of 5 March", "09:00 on 6 March"]


@pytest.mark.parametrize(("answer", "left"), [("Still true", 1), ("No longer true", 0)])
def test_an_old_memory_is_flagged_until_the_user_answers(start, data_dir, answer, left):
    with open_scripted(data_dir, clock=lambda: local_now() - timedelta(days=200)) as earlier:
        earlier.remember("I am currently learning Dutch.")
    ui = start()
    ui.inspector.find_memory()
    ui.see("May be out of date")
    ui.click(answer)
    ui.until(lambda: "May be out of date" not in ui.words())
    assert len(cards(ui.inspector.all.cards)) == left
    assert len(texts(ui, lambda assistant: assistant.memories(past=True))) == 1


def test_past_memories_are_shown_on_request_and_can_be_restored(ui):
    ui.read(lambda assistant: assistant.retire(assistant.remember("I keep bees.").id))
    ui.inspector.find_memory()
    ui.see("Nothing is remembered yet")
    ui.qtbot.keyClick(ui.inspector.all.past, Qt.Key.Key_Space)
    ui.see("Ended ")
    ui.click("Restore")
    ui.until(lambda: "Ended " not in ui.words())
    assert texts(ui) == ["I keep bees."]


def test_a_pinned_memory_goes_into_every_reply_until_it_is_unpinned(ui):
    ui.read(lambda assistant: assistant.remember("I keep bees."))
    ui.inspector.find_memory()
    ui.click("Pin")
    ui.ask("What is the capital of Mongolia?")
    ui.click("Show memories")
    ui.click("Unpin", ui.inspector.this_chat.profile)
    assert texts(ui, Assistant.profile) == []


@pytest.mark.parametrize("kept", [HOMES[:1], HOMES[1:], HOMES])
def test_memories_that_disagree_are_put_to_the_user(ui, model, kept):
    model.facts = {home: f"home: {home}" for home in HOMES}
    for home in HOMES:
        ui.ask(home)
        ui.learn()
    assert "to check" not in " ".join(button.text() for button in ui.buttons(""))
    ui.read(lambda assistant: assistant.restore(assistant.memories(past=True)[0].id))
    ui.click("1 thing to check")
    if kept == HOMES:
        ui.click("Both are true")
    else:
        (keep,) = [button for button in ui.buttons("Keep this one") if [button.accessibleDescription()] == kept]
        keep.click()
    ui.until(ui.inspector.this_chat.isVisible)
    assert texts(ui) == kept and not ui.buttons("1 thing to check")


@pytest.mark.parametrize(("answer", "kept"), [("Remember it", True), ("No thanks", False)])
def test_a_suggestion_cites_its_sources_and_waits_for_an_answer(start, data_dir, model, answer, kept):
    with open_scripted(data_dir, model) as earlier:
        for request in REQUESTS:
            talk(earlier, model, request)
        (suggestion,) = earlier.suggestions()
    ui = start()
    ui.click("1 thing to check")
    for request in REQUESTS:
        ui.see(request, ui.inspector.to_check)
    ui.click(answer)
    ui.until(ui.inspector.this_chat.isVisible)
    assert (suggestion.text in texts(ui)) == kept


def test_what_no_longer_fits_is_listed_until_there_is_room(ui):
    first, second = (f"{word} " * (BUDGET // 8) + "end." for word in ("oaks", "elms"))
    ui.read(lambda assistant: [assistant.pin(assistant.remember(text).id) for text in (first, second)])
    ui.click("1 thing to check")
    assert cards(ui.inspector.to_check.overflow) == [first]
    ui.click("Back to memories")
    ui.click("1 thing to check")
    ui.click("Unpin")
    ui.until(ui.inspector.this_chat.isVisible)
    assert not ui.buttons("1 thing to check")


def test_forgetting_lists_the_memories_that_go_with_it(start, data_dir, model):
    model.facts = {HOMES[0]: f"home: {HOMES[0]}"}
    with open_scripted(data_dir, model) as earlier:
        reply = earlier.ask(HOMES[0])
        earlier.catch_up()
        (home,) = [memory for memory in earlier.memories() if memory.kind == "fact"]
        earlier.give_feedback(reply.id, False, "I live in Ghent, so suggest trams")
    ui = start()
    ui.inspector.forget(home.id)
    ui.see("so they go as well", ui.dialog())
    ui.see("so suggest trams", ui.dialog())
