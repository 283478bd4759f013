"""What a turn costs, counted in the tokens that were not in the cache. A scripted token is one character."""

import threading

import pytest

MESSAGE = "And what happens next?"
ONLY_THE_MESSAGE = len(MESSAGE) + 2
"""With the marks that open and close it."""


@pytest.fixture
def begun(assistant, model):
    model.facts = {"I keep bees.": "other: I keep bees."}
    assistant.remember("My name is Odile.")
    return assistant.ask("I keep bees.").conversation


def test_after_background_learning(assistant, begun):
    assistant.catch_up()
    assert "I keep bees." in [memory.text for memory in assistant.memories()]
    assert assistant.ask(MESSAGE, begun).evaluated_tokens == ONLY_THE_MESSAGE


def test_after_stop(assistant, model, begun):
    model.replies, stop = ["One two three"], threading.Event()
    stopped = assistant.answer(assistant.send("Count", begun).id, on_text=lambda _: stop.set(), stop=stop)
    assert stopped.status == "stopped"
    assert assistant.ask(MESSAGE, begun).evaluated_tokens == ONLY_THE_MESSAGE


def test_during_and_after_regenerating(assistant, model, begun):
    model.replies = ["First try.", "Second try."]
    message = assistant.send("Count", begun)
    assistant.answer(message.id)
    assert assistant.answer(message.id).evaluated_tokens == 0
    assert assistant.ask(MESSAGE, begun).evaluated_tokens == ONLY_THE_MESSAGE


def test_a_new_conversation_starts_from_the_warm_profile(assistant, begun):
    assert assistant.ask(MESSAGE).evaluated_tokens <= ONLY_THE_MESSAGE


@pytest.mark.parametrize("place", ["new", "begun", "private"])
def test_what_was_read_while_typing_is_not_read_again_and_is_not_stored(assistant, begun, data_dir, place):
    assistant.remember("I drive a red tractor.")
    conversation = begun if place == "begun" else None
    if place == "private":
        conversation = assistant.ask("Hello", private=True).conversation
    assistant.messaging.read_ahead(assistant.switcher.current, "Which zither suits a red tractor", conversation)
    assert b"zither" not in b"".join(file.read_bytes() for file in data_dir.glob("*.db*"))
    reply = assistant.ask("Which zither suits a red tractor?", conversation)
    assert (len(reply.recalled), reply.evaluated_tokens) == (1, 2)


def test_between_messages_it_reads_up_to_where_a_memory_would_go(assistant, begun):
    assistant.remember("I drive a red tractor.")
    assistant.messaging.read_ahead(assistant.switcher.current, "", begun)
    reply = assistant.ask(message := "Which oil suits a red tractor?", begun)
    assert reply.evaluated_tokens == len("You drive a red tractor.") + len(message) + 2


def test_a_wrong_guess_at_a_memory_costs_nothing(assistant, begun):
    assistant.messaging.read_ahead(assistant.switcher.current, "", begun)
    assert assistant.ask(MESSAGE, begun).evaluated_tokens == len(MESSAGE) + 1


def test_turns_in_view_are_not_indexed_while_the_user_waits(assistant, begun):
    assistant.remember("I drive a red tractor.")
    for _ in range(3):
        assistant.ask(MESSAGE, begun)
    assert assistant.work.backlog().to_index == 8
