"""An ordinary reply streams, but for the sentences that invent a memory or claim an action."""

import pytest

from desktop_agent.chat.reply_check.screen import NOT_DONE
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.inference.encoders.meaning import Meaning

MEMORY, ACTION = Meaning(stance="memory"), Meaning(stance="action")


def streamed(assistant, text, conversation=None):
    pieces = []
    reply = assistant.ask(text, conversation, on_text=pieces.append)
    assert "".join(pieces).strip() == reply.text
    assert reply.status == "complete"
    return pieces


@pytest.mark.parametrize(
    "invented", ["Your husband Tom is a chef.", "You own 3 ovens.", 'You said "soup bores me".', "You adore turnips."]
)
def test_an_invented_memory_is_left_out_while_the_other_words_stream(assistant, model, invented):
    model.replies, model.meanings = [f"Soup suits cold days. {invented} Bread goes well."], {invented: MEMORY}
    pieces = streamed(assistant, "Dinner ideas, please")
    assert "".join(pieces) == "Soup suits cold days. Bread goes well."
    assert pieces[:2] == ["Soup", " suits"]


@pytest.mark.parametrize("quoted", ['"Da Vinci painted it."', "“Da Vinci painted it"])
def test_an_invented_quote_is_left_out_though_its_words_are_common_knowledge(assistant, model, quoted):
    model.replies, model.meanings = [f"You said: {quoted}", "Da Vinci did."], {'You said: "it"': MEMORY}
    assert "".join(streamed(assistant, "who painted mona lisa")) == "Da Vinci did."


def test_a_true_memory_is_shown(assistant, model):
    conversation = assistant.ask("I adore turnips.").conversation
    model.replies, model.meanings = ["You adore turnips. Roast some."], {"You adore turnips.": MEMORY}
    assert "".join(streamed(assistant, "Dinner ideas, please", conversation)) == "You adore turnips. Roast some."


def test_the_assistants_own_earlier_words_do_not_make_a_memory_true(assistant, model):
    model.replies = ["Tom is a chef.", "Your husband Tom is a chef. Try soup."]
    model.meanings = {"Your husband Tom is a chef.": MEMORY}
    assert "".join(streamed(assistant, "Dinner ideas, please", assistant.ask("Hello").conversation)) == "Try soup."


def test_a_reply_that_is_all_invention_says_that_nothing_was_told(assistant, model):
    model.replies, model.meanings = ["Your dog is Rex."] * 2, {"Your dog is Rex.": MEMORY}
    assert "".join(streamed(assistant, "Dog name?")) == NOT_TOLD


def test_a_claimed_action_ends_the_reply_and_none_of_it_is_shown(assistant, model):
    model.replies, model.meanings = ["Good plan. I booked the table. Enjoy!"], {"I booked the table.": ACTION}
    pieces = streamed(assistant, "Dinner at eight, then")
    assert "".join(pieces) == f"Good plan. {NOT_DONE}"
    assert pieces[0] == "Good"


def test_words_that_only_sound_like_an_action_are_shown(assistant, model):
    model.replies = ["I ordered the numbers from least to most."]
    assert "".join(streamed(assistant, "Sort 3, 1, 2")) == "I ordered the numbers from least to most."


def test_an_opening_grammar_word_waits_for_a_word_of_substance(assistant, model):
    model.replies = ["On the hill stood castles"]
    assert streamed(assistant, "A story") == ["On the hill", " stood", " castles"]


def test_code_is_not_judged(assistant, model):
    line = "print('Your dog is Rex')"
    model.replies, model.meanings = [code := f"```python\n{line}\n```"], {line: MEMORY}
    assert "".join(streamed(assistant, "A line of Python")) == code


def test_a_recap_cannot_make_up_what_the_assistant_suggested(assistant, model):
    assistant.ask("Help me name my new sailing boat.")
    model.replies = ['You wanted a name for your boat. I suggested "Sea Sprite".']
    assert assistant.ask("What did we discuss last time?").text.startswith("You wanted a name for your boat.")
    assert "Sprite" not in assistant.messages(assistant.conversations()[0].id)[-1].text
