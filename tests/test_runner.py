import queue

import pytest

from desktop_agent.errors import ModelCrashedError, ModelError
from desktop_agent.runner import Activity, ReplyText, Runner, Trouble, TurnEnded


@pytest.fixture
def events():
    return queue.SimpleQueue()


@pytest.fixture
def runner(assistant, events):
    runner = Runner(assistant, events.put, idle_seconds=0)
    yield runner
    runner.close()


def await_event(events, kind):
    while not isinstance(event := events.get(timeout=30), kind):
        pass
    return event


def test_messages_sent_while_loading_are_answered_in_order(assistant, model, runner, events):
    model.loading.clear()
    model.replies = ["First.", "Second."]
    one = assistant.send("One")
    two = assistant.send("Two", one.conversation)
    runner.reply_to(one)
    runner.reply_to(two)
    model.loading.set()
    ended = [await_event(events, TurnEnded) for _ in range(2)]
    assert [(event.message, event.reply.text) for event in ended] == [(one, "First."), (two, "Second.")]


def test_stop_ends_a_reply_and_takes_a_waiting_message_out(assistant, model, runner, events):
    model.replies = ["One two three"]
    model.writing.clear()
    one, two = assistant.send("One"), assistant.send("Two")
    runner.reply_to(one)
    runner.reply_to(two)
    await_event(events, ReplyText)
    runner.stop(two.id)
    assert await_event(events, TurnEnded) == TurnEnded(two)
    runner.stop(one.id)
    assert await_event(events, TurnEnded).reply.status == "stopped"


def test_a_crash_is_reported_and_the_next_try_works(assistant, model, runner, events):
    model.replies = [ModelCrashedError("It stopped."), "Back."]
    message = assistant.send("Hello")
    runner.reply_to(message)
    assert isinstance(await_event(events, TurnEnded).error, ModelCrashedError)
    runner.reply_to(message)
    assert await_event(events, TurnEnded).reply.text == "Back."


def test_learning_runs_when_idle_and_rests_after_trouble(assistant, model, runner, events):
    model.facts = {"I keep bees.": "other: I keep bees."}
    model.load_error = ModelError("No model.")
    assistant.send("I keep bees.")
    assert str(await_event(events, Trouble).error) == "No model."
    assert assistant.memories() == []
    model.load_error = None
    runner.resume()
    while assistant.has_work() or not assistant.memories():
        await_event(events, Activity)
    assert [memory.text for memory in assistant.memories()] == ["I keep bees."]
