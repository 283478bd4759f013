import queue
import threading

import pytest

from desktop_agent.background.attachments import Attachment
from desktop_agent.background.events import Activity, ReplyStep, ReplyText, Trouble, TurnEnded
from desktop_agent.chat.prompt.wording import BEFORE
from desktop_agent.documents import reading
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
    runner = assistant.start_runner(events.put, idle_seconds=0, unload_seconds=lambda: 0.05)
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


@pytest.fixture
def attach(assistant, tmp_path, monkeypatch):
    """Reading waits for `attach.go_on`."""

    def attach(name, text):
        (file := tmp_path / name).write_text(text)
        assistant.attachments.read(assistant.switcher.current, attachment := Attachment(file), lambda: None)
        return attachment

    attach.go_on, load = threading.Event(), reading.load
    monkeypatch.setattr(reading, "load", lambda path: attach.go_on.wait(30) and load(path))
    yield attach
    attach.go_on.set()


def test_a_message_waits_for_its_attachment_and_is_given_no_other_document(assistant, runner, events, attach, tmp_path):
    attach.go_on.set()
    (other := tmp_path / "old.txt").write_text("Write a reply to this letter about the gutter.")
    assistant.add_documents(other)
    attach.go_on.clear()
    attached = [attach("new.txt", "Your hedge blocks my light.")]
    assistant.attachments.send_with(message := assistant.send("Write a reply to this letter"), attached)
    runner.reply_to(message)
    assert await_event(events, ReplyStep).step == "Reading new.txt"
    runner.stop(message.id)
    assert await_event(events, TurnEnded) == TurnEnded(message)
    runner.reply_to(message)
    attach.go_on.set()
    assert [hit.file for hit in await_event(events, TurnEnded).reply.recalled] == ["new.txt"]
    reworded = assistant.edit_message(message.id, "What does this say?")
    assert [hit.file for hit in assistant.answer(reworded.id).recalled] == ["new.txt"]


def test_a_reply_fails_with_the_cause_if_its_attachment_cannot_be_read(assistant, runner, events, attach):
    assistant.attachments.send_with(message := assistant.send("How much?"), [attach("bill.txt", "")])
    runner.reply_to(message)
    attach.go_on.set()
    assert str(await_event(events, TurnEnded).error) == "bill.txt is empty."


def test_an_attachment_is_indexed_before_any_other_queued_work(assistant, attach, tmp_path):
    attach.go_on.set()
    assistant.attachments.send_with(message := assistant.send("I keep bees."), [attach("bill.txt", "Pay 40.")])
    assistant.attachments.wait_for(message, threading.Event(), lambda _: None)
    (later := tmp_path / "later.txt").write_text("Added later.")
    assistant.add_documents(later)
    assistant.work.step()
    assert {one.name: one.to_index for one in assistant.documents()} == {"bill.txt": 0, "later.txt": 1}
    assert assistant.work.backlog().to_learn == 1
