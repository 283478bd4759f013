import queue

import pytest

from desktop_agent.background.events import Activity, ReplyText, Trouble, TurnEnded
from desktop_agent.chat.prompt.wording import BEFORE
from desktop_agent.errors import ModelCrashedError, ModelError
from tests.scripted import spelled


@pytest.fixture
def events():
    return queue.SimpleQueue()


@pytest.fixture
def runner(assistant, events):
    runner = assistant.start_runner(events.put, idle_seconds=0)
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
    while assistant.work.is_waiting() or not assistant.memories():
        await_event(events, Activity)
    assert [memory.text for memory in assistant.memories()] == ["I keep bees."]


def test_typing_is_read_ahead(assistant, model, runner, events, qtbot):
    runner.read_ahead(None, "Hel")
    runner.read_ahead(None, "Hello there")
    qtbot.waitUntil(lambda: "Hello there" in spelled(model.caches.get("chat", [])), timeout=30_000)
    runner.reply_to(assistant.send("Hello there"))
    assert await_event(events, TurnEnded).reply.evaluated_tokens == 0


def test_after_a_reply_it_gets_ready_for_the_next_message(assistant, model, runner, events, qtbot):
    runner.reply_to(assistant.send("Hello"))
    await_event(events, TurnEnded)
    qtbot.waitUntil(lambda: spelled(model.caches["chat"]).endswith(f"Noted.<user>{BEFORE}<assistant>"), timeout=30_000)


def test_a_warming_up_that_a_message_has_overtaken_does_not_evict_its_conversation(
    assistant, model, runner, events, qtbot
):
    model.replies = ["One two", "Second."]
    model.writing.clear()
    runner.reply_to(assistant.send("Count"))
    await_event(events, ReplyText)
    runner.warm_up(None)
    runner.reply_to(assistant.send("Hello"))
    model.writing.set()
    qtbot.waitUntil(lambda: spelled(model.caches["chat"]).endswith(f"Second.<user>{BEFORE}<assistant>"), timeout=30_000)


def test_the_models_are_unloaded_after_a_long_idle_and_come_back(assistant, model, events, qtbot):
    runner = assistant.start_runner(events.put, idle_seconds=0, unload_seconds=0.05)
    for _ in range(2):
        runner.reply_to(assistant.send("Hello"))
        assert await_event(events, TurnEnded).reply.text == "Noted."
        qtbot.waitUntil(lambda: not model.ready, timeout=30_000)
    runner.close()


def test_on_battery_imported_chats_wait_and_new_ones_do_not(assistant, model, events, tmp_path, qtbot):
    model.facts = {said: f"other: {said}" for said in ("I own a yak.", "I keep bees.")}
    (file := tmp_path / "old.jsonl").write_text('{"conversation": "c", "role": "user", "text": "I own a yak."}')
    assistant.import_file(file)
    assistant.send("I keep bees.")
    unplugged = [True]
    runner = assistant.start_runner(events.put, idle_seconds=0, on_battery=lambda: unplugged[0])
    while await_event(events, Activity).doing != "idle" or assistant.work.is_waiting(imported=False):
        pass
    assert [memory.text for memory in assistant.memories()] == ["I keep bees."]
    unplugged[0] = False
    runner.resume()
    qtbot.waitUntil(lambda: len(assistant.memories()) == 2, timeout=30_000)
    runner.close()
