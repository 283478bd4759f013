"""Older memories are tidied only as the preview showed, in one step that can be undone."""

import threading

import pytest

from desktop_agent.errors import InvalidInputError, OutdatedPreviewError
from tests.older_memories import TIDIED, said_before, untidy


def texts(assistant):
    return {memory.text for memory in assistant.memories()}


@pytest.fixture
def before(assistant, model):
    untidy(assistant, model)
    return assistant.memories()


def test_tidying_rewords_splits_replaces_and_retires_and_undo_takes_it_all_back(assistant, before):
    preview = assistant.tidy_preview()
    assert [one.action for one in preview.proposals] == ["replace", "retire", "split", "reword"]
    assert assistant.memories() == before
    assert (assistant.tidy(preview), texts(assistant), assistant.untidied()) == (4, TIDIED, [])
    assert {one.id for one in before} <= {one.id for one in assistant.memories(past=True)}
    assert [one.text for one in assistant.detail(before[1].id).history] == [before[1].text, "I am a roofer."]
    assert assistant.detail(before[-1].id).entry.successor.text == "I drive a Corsa."
    assert [one.text for one in assistant.profile()] == ["I am Priya."]
    quotes = {one.text: one.sources for one in assistant.memories()}
    assistant.catch_up()
    assert assistant.undo().left == 0
    assert [(one.id, one.text) for one in assistant.memories(past=True)] == [(one.id, one.text) for one in before]
    assert len(assistant.untidied()) == 4
    assert assistant.redo().left == 0
    assert {one.text: one.sources for one in assistant.memories()} == quotes


def test_only_what_is_ticked_and_unchanged_is_tidied(assistant, before):
    preview = assistant.tidy_preview()
    _, retire, split, reword = preview.proposals
    assistant.edit(reword.memory.id, "I am a thatcher.")
    assistant.pin(split.memory.id)
    assert assistant.tidy(preview, [retire, split, reword]) == 1
    assert texts(assistant) == {"I keep bees.", "I am a thatcher.", split.memory.text, "I drive a Fiesta."}
    assert assistant.tidy(preview) == 0
    with pytest.raises(InvalidInputError, match="own proposals"):
        assistant.tidy(preview, [retire.memory.id])


def test_what_was_typed_ordered_or_learned_today_is_left_alone(assistant, tell):
    assistant.remember("lol whatever")
    tell("I keep bees.")
    said_before(assistant, "Remember that the sky was pink.", "The sky was pink.")
    preview = assistant.tidy_preview()
    assert (len(preview.read), preview.proposals) == (1, [])


def test_a_fragment_starts_out_unticked_and_a_longer_wording_of_the_same_is_not_proposed(assistant, model):
    said_before(assistant, model.mark("[[age I am 78]], ask [[people~ my grandson]]"), "I am 78, ask my grandson.")
    said_before(assistant, model.mark("[[job I am a roofer and]] so on"), "I am a roofer.")
    assert [(one.action, one.sure) for one in assistant.tidy_preview().proposals] == [("split", False)]


def test_dropping_an_allergy_starts_out_unticked_and_an_empty_episode_goes(assistant):
    said_before(assistant, "Allergic to nuts, me.", "Allergic to nuts, me.")
    said_before(assistant, "Hello", "Goal: Book a flight to Rome.", kind="episode")
    assert assistant.tidy(assistant.tidy_preview()) == 1
    assert texts(assistant) == {"Allergic to nuts, me."}


@pytest.mark.usefixtures("before")
def test_a_stopped_preview_covers_what_it_read_and_the_rest_waits(assistant):
    stop = threading.Event()
    preview = assistant.tidy_preview(lambda progress: progress.done == 2 and stop.set(), stop)
    assert (assistant.tidy(preview), preview.left, len(assistant.untidied())) == (2, 3, 3)


def test_a_preview_cannot_bring_back_what_was_erased_or_reach_another_space(assistant, before):
    preview = assistant.tidy_preview()
    assistant.switch_space("Work")
    with pytest.raises(OutdatedPreviewError):
        assistant.tidy(preview)
    assistant.switch_space("Personal")
    assistant.delete_conversation(assistant.conversations()[0].id)
    with pytest.raises(OutdatedPreviewError):
        assistant.tidy(preview)
    assert assistant.memories() == before
