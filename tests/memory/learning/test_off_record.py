import pytest

from desktop_agent.chat.orders import OFF_RECORD, OFF_RECORD_CHAT
from desktop_agent.store.tables.jobs import READ
from tests.scripted import LOOKUP, open_scripted

HUSHED = "[[hush Don't remember this]], but [[other I'm seeing a divorce lawyer]]. What should I bring?"
ADVICE = (
    "Bring the divorce lawyer your bank statements, pension papers, deeds, payslips, tax returns and marriage lines."
)
QUESTION = "Which lawyer am I seeing?"


def traces(assistant):
    assistant.catch_up()
    found = [*assistant.search("divorce lawyer"), *assistant.recall("What did we talk about?"), *assistant.memories()]
    return [one.text for one in found if "divorce" in one.text]


@pytest.fixture
def hushed(assistant, model):
    model.replies, model.meanings[QUESTION], model.key_words = [ADVICE], LOOKUP, ["divorce"]
    return assistant.ask(model.mark(HUSHED))


def test_a_message_off_the_record_is_answered_and_neither_it_nor_its_reply_comes_up_elsewhere(assistant, hushed):
    assert hushed.text == f"{OFF_RECORD}\n\n{ADVICE}"
    assert "divorce" not in assistant.ask(QUESTION).text
    assert traces(assistant) == []


def test_a_confidence_that_asks_for_nothing_is_only_acknowledged(assistant, model):
    assert assistant.ask(model.mark("[[hush off the record]], [[job i might quit]]")).text == OFF_RECORD


def test_its_own_conversation_still_knows_it_and_still_learns(assistant, model, hushed):
    assert "divorce" in assistant.ask(QUESTION, hushed.conversation).text
    assistant.ask(model.mark("[[other I keep bees]]."), hushed.conversation)
    assistant.catch_up()
    assert [memory.text for memory in assistant.memories()] == ["I keep bees."]


def test_it_stays_off_the_record_in_an_export(assistant, hushed, tmp_path):
    assistant.catch_up()
    assistant.export_everything(tmp_path / "all.json")
    with open_scripted(tmp_path / "other") as other:
        other.import_file(tmp_path / "all.json")
        assert len(other.conversations()) == 1
        assert traces(other) == []


def test_a_message_from_before_this_was_understood_is_read_again(assistant, model):
    message = assistant.send(HUSHED.replace("[[hush ", "").replace("[[other ", "").replace("]]", ""))
    assert traces(assistant)
    model.mark(HUSHED)
    assistant._store.jobs.add(READ, message.id, bulk=True)
    assert traces(assistant) == []


def test_a_whole_chat_can_be_taken_off_the_record_and_what_it_taught_is_offered_for_forgetting(assistant, model):
    conversation = assistant.ask(model.mark("[[other I keep bees]].")).conversation
    assistant.catch_up()
    reply = assistant.ask(model.mark("[[hushall Keep nothing from this chat]]."), conversation)
    assert reply.text.startswith(OFF_RECORD_CHAT)
    assert [(action.tool, action.memories) for action in reply.actions] == [("forget", assistant.memories())]
    assistant.ask(model.mark("[[other I'm seeing a divorce lawyer]]."), conversation)
    assert traces(assistant) == []


def test_a_short_answer_does_not_take_in_a_question_about_what_is_off_the_record(assistant, model):
    model.replies = ["Is the divorce lawyer any good?"]
    conversation = assistant.ask(model.mark(HUSHED)).conversation
    assistant.ask(model.mark("[[other? yes, very thorough]]"), conversation)
    assert traces(assistant) == []


def test_a_comment_on_a_reply_does_not_quote_a_chat_that_is_off_the_record(assistant, model):
    conversation = assistant.ask(model.mark("[[hushall Keep nothing from this chat]].")).conversation
    assistant.give_feedback(assistant.ask("How do I find a divorce lawyer?", conversation).id, False, "too long")
    assert traces(assistant) == []
