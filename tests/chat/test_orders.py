import pytest

from desktop_agent.chat.preparation import CANNOT_ACT
from desktop_agent.chat.reply_check.screen import NOT_DONE
from desktop_agent.inference.encoders.meaning import Meaning


def texts(memories):
    return [memory.text for memory in memories]


def test_remember_that_saves_at_once_and_only_once(assistant, model):
    reply = assistant.ask("Remember that I keep bees.")
    assert reply.text == "I'll remember that: “I keep bees.”"
    assert [(action.tool, texts(action.memories)) for action in reply.actions] == [("remember", ["I keep bees."])]
    assistant.catch_up()
    assert [(memory.text, len(memory.sources)) for memory in assistant.memories()] == [("I keep bees.", 1)]
    assert model.prompts == []


def test_an_order_beside_a_question_gets_both_answered(assistant, model):
    model.replies = ["Clover."]
    reply = assistant.ask("Remember that I keep bees. What should I plant?")
    assert reply.text == "I'll remember that: “I keep bees.”\n\nClover."


def test_a_secret_is_not_remembered_even_on_request(assistant):
    assert "I left that out" in assistant.ask("Remember that my password is hunter2.").text
    assistant.catch_up()
    assert assistant.memories() == []


def test_a_private_chat_says_that_it_cannot_remember(assistant):
    assert "private" in assistant.ask("Remember that I keep bees.", private=True).text
    assert assistant.memories() == []


def test_forget_only_asks_and_confirming_erases_the_order_too(assistant, model, data_dir):
    model.facts = {"I breed quetzals.": "other: I breed quetzals."}
    conversation = assistant.ask("I breed quetzals.").conversation
    reply = assistant.ask("Forget about the quetzals.", conversation)
    (memory,) = reply.actions[0].memories
    assert "until you confirm" in reply.text
    assistant.catch_up()
    assert assistant.memories() == [memory]
    assistant.forget(memory.id)
    assert assistant.history.actions_in(assistant.switcher.current, conversation)[0].memories == []
    assert b"quetzal" not in b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())


def test_forget_says_when_there_is_nothing_like_it(assistant):
    assistant.remember("I keep bees.")
    reply = assistant.ask("Forget my address.")
    assert (reply.actions, "nothing was erased" in reply.text) == ([], True)
    assert reply.text.endswith("until you delete that conversation.")


@pytest.mark.parametrize(
    "claim",
    ["I've sent it to her.", "I have just set a reminder.", "I'll remind you at six.", "Your alarm has been set."],
)
def test_a_reply_cannot_claim_what_was_not_done(assistant, model, claim):
    model.replies, pieces = [f"Sure. {claim} Anything else?"], []
    model.meanings[claim] = Meaning(stance="action")
    reply = assistant.ask("Sort that out for me", on_text=pieces.append)
    assert "".join(pieces) == reply.text == f"Sure. {NOT_DONE}"
    assert reply.status == "complete"


@pytest.mark.parametrize(
    ("request_text", "script"),
    [
        ("Hello", "I have seen the message, and I will say so. The time is now. I"),
        ("Draft a note", "I have sent the invoice."),
        ("How do I tell her?", 'Try: "I have sent the report."'),
    ],
)
def test_other_replies_pass_the_screen_whole(assistant, model, request_text, script):
    model.replies = [script]
    model.meanings = {"Draft a note": Meaning({"draft": 1.0}), "I have sent the invoice.": Meaning(stance="action")}
    assert assistant.ask(request_text).text == script


def test_a_request_to_send_something_is_told_that_it_cannot_be(assistant, model):
    assert assistant.ask(model.mark("[[act Email my boss that I'm ill]].")).text.startswith(CANNOT_ACT)


def test_a_file_that_turns_tool_use_on_still_loads_and_the_model_only_replies(assistant, model, data_dir):
    (data_dir / "settings.json").write_text('{"tools": "on", "theme": "dark"}')
    assert assistant.ask("Jot down that the taxi comes at six.").actions == []
    assert (assistant.settings.theme, list(model.caches), assistant.memories()) == ("dark", ["chat"], [])


def test_learning_does_not_replay_an_order_that_has_been_overtaken(assistant, model):
    model.facts = {text: f"home: {text}" for text in ("I live in Ghent.", "I moved to Porto.")}
    for text in model.facts:
        assistant.ask(f"Remember that {text}")
    assistant.catch_up()
    assert [memory.status for memory in assistant.memories(past=True)] == ["past", "current"]


def test_a_secret_that_opens_nothing_is_remembered(assistant):
    assert "left that out" not in assistant.ask("Remember my secret to good bread is a long cold rise").text
    assert [memory.text for memory in assistant.memories()] == ["My secret to good bread is a long cold rise."]
