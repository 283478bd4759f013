"""Undoing what was learned, editing a message, and writing a reply again."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_agent.errors import DesktopAgentError, InvalidInputError, NotFoundError, StoreError
from desktop_agent.records import Summary
from desktop_agent.store.tables.messages import MessageTable
from tests.scripted import Clock, ScriptedModel, open_scripted

HOMES = {f"I live in {town}.": f"home: I live in {town}." for town in ("Ghent", "Porto", "Lyon", "Turin")}
GHENT, PORTO, LYON, TURIN = HOMES
LONG_ANSWER = "Feed the starter twice daily with equal weights of rye flour and warm water, discarding half beforehand."


@pytest.fixture(autouse=True)
def _homes(model):
    model.facts = HOMES | {"I keep bees.": "hobby: I keep bees."}


def say(assistant, text, conversation=None):
    message = assistant.send(text, conversation)
    assistant.answer(message.id)
    assistant.catch_up()
    return message


def facts(assistant):
    return {memory.text: memory.status for memory in assistant.memories(past=True) if memory.kind != "episode"}


def episodes(assistant):
    return [memory for memory in assistant.memories() if memory.kind == "episode"]


def found(assistant, query):
    return " ".join(hit.text for hit in assistant.search(query, 100))


def test_undo_removes_a_fact_and_brings_back_the_one_it_replaced(assistant):
    say(assistant, GHENT)
    moved = say(assistant, PORTO)
    (learned,) = assistant.learned_by_message(moved.conversation)
    assert (learned.message, learned.text, learned.replaced) == (moved.id, PORTO, GHENT)
    assistant.undo_learning(learned.memory)
    assistant.catch_up()
    assert facts(assistant) == {GHENT: "current"}
    say(assistant, LYON)
    assert facts(assistant) == {GHENT: "past", LYON: "current"} and not assistant.questions()


def test_an_undone_fact_leaves_the_prompt(assistant, model):
    told = say(assistant, GHENT)
    other = say(assistant, "Where do I live?")
    assert "Ghent" in model.prompts[-1]
    assistant.undo_learning(assistant.learned_by_message(told.conversation)[0].memory)
    say(assistant, "Good day", other.conversation)
    assert "Ghent" not in model.prompts[-1]


def test_a_repeated_fact_is_shown_only_where_it_was_first_learned(assistant):
    first, second = say(assistant, GHENT), say(assistant, GHENT)
    assert [len(assistant.learned_by_message(one.conversation)) for one in (first, second)] == [1, 0]


def test_a_typed_memory_cannot_be_undone(assistant):
    with pytest.raises(InvalidInputError, match="not learned"):
        assistant.undo_learning(assistant.remember(GHENT).id)


def test_editing_drops_what_follows_and_what_only_that_taught(assistant, model):
    model.replies = ["Noted.", "Zebras are striped.", "Quinces are hard."]
    first = say(assistant, GHENT)
    wrong = say(assistant, PORTO, first.conversation)
    say(assistant, "I keep bees.", first.conversation)
    assistant.send(TURIN, first.conversation)
    new = assistant.edit_message(wrong.id, "What is the time?")
    assistant.answer(new.id)
    assistant.catch_up()
    texts = [message.text for message in assistant.messages(first.conversation)]
    assert texts == [GHENT, "Noted.", "What is the time?", "Noted."]
    assert facts(assistant) == {GHENT: "current"}
    for word in ("Porto", "Zebras", "Quinces", "bees", "Turin"):
        assert word not in found(assistant, word) + model.prompts[-1]


def test_editing_keeps_what_was_also_said_elsewhere_or_edited_by_the_user(assistant):
    first = say(assistant, GHENT)
    say(assistant, "I keep bees.", first.conversation)
    other = say(assistant, GHENT)
    assistant.edit(assistant.learned_by_message(first.conversation)[1].memory, "I keep ten hives of bees.")
    assistant.edit_message(first.id, "Hello")
    sources = {one.text: [source.message for source in one.sources] for one in assistant.memories()}
    assert sources == {GHENT: [other.id], "I keep ten hives of bees.": []}


def test_editing_renews_a_title_unless_the_user_chose_it(assistant):
    message = assistant.edit_message(say(assistant, PORTO).id, LYON)
    assert assistant.conversations()[0].title == LYON
    assistant.rename_conversation(message.conversation, "Home")
    assistant.edit_message(message.id, TURIN)
    assert assistant.conversations()[0].title == "Home"


@pytest.mark.parametrize("how", ["edit", "regenerate"])
def test_an_episode_and_a_summary_go_with_a_reply_that_they_cover(assistant, model, how):
    model.replies = [LONG_ANSWER]
    asked = say(assistant, "How do I keep a sourdough starter alive?")
    assistant._store.summaries.put(Summary(asked.conversation, asked.id, "Use rye flour."))
    assert episodes(assistant)
    assistant.edit_message(asked.id, "Hello") if how == "edit" else assistant.answer(asked.id)
    assert not episodes(assistant) and not assistant._store.summaries.get(asked.conversation)
    assert "rye" not in found(assistant, "rye flour") and assistant.work.backlog().to_reflect == 1


def test_an_episode_and_a_summary_of_earlier_turns_stay(assistant, model):
    model.replies = [LONG_ANSWER]
    asked = say(assistant, "How do I keep a sourdough starter alive?")
    assistant._store.summaries.put(Summary(asked.conversation, asked.id, "Use rye flour."))
    assistant.edit_message(assistant.send("Thnaks", asked.conversation).id, "Thanks")
    assert episodes(assistant) and assistant._store.summaries.get(asked.conversation)


def test_an_edit_that_cannot_be_saved_changes_nothing(assistant, monkeypatch):
    def full(*_, **__):
        raise StoreError("The disk is full.")

    message = say(assistant, GHENT)
    monkeypatch.setattr(MessageTable, "add", full)
    with pytest.raises(StoreError):
        assistant.edit_message(message.id, PORTO)
    assert assistant.messages(message.conversation)[0] == message and facts(assistant) == {GHENT: "current"}


def test_only_the_users_own_messages_in_this_space_can_be_edited(assistant):
    reply = assistant.ask("Hello")
    asked = assistant.messages(reply.conversation)[0]
    with pytest.raises(NotFoundError):
        assistant.edit_message(reply.id, "Hi")
    assistant.switch_space("Work")
    with pytest.raises(NotFoundError):
        assistant.edit_message(asked.id, "Hi")


@pytest.mark.parametrize("private", [False, True])
def test_a_reply_to_a_message_edited_meanwhile_is_not_stored(assistant, model, monkeypatch, private):
    message, generate = assistant.send("Helo", private=private), model.generate

    def edit_first(*arguments):
        assistant.edit_message(message.id, "Hello")
        return generate(*arguments)

    monkeypatch.setattr(model, "generate", edit_first)
    with pytest.raises(DesktopAgentError):
        assistant.answer(message.id)
    assert [one.text for one in assistant.messages(message.conversation)] == ["Hello"]


@settings(max_examples=8)
@given(st.permutations(range(4)), st.integers(1, 4))
def test_whichever_moves_are_taken_back_the_latest_one_left_is_current(tmp_path_factory, order, how_many):
    with open_scripted(tmp_path_factory.mktemp("moves"), ScriptedModel(facts=HOMES), clock=Clock()) as assistant:
        said = [say(assistant, home) for home in HOMES]
        for place in order[:how_many]:
            assistant.edit_message(said[place].id, "Hello")
        left = [said[place].text for place in sorted(order[how_many:])]
        assert facts(assistant) == dict.fromkeys(left[:-1], "past") | dict.fromkeys(left[-1:], "current")
