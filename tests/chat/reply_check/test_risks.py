"""Each sentence of a freely written reply is weighed against the limits, whatever is on the list to avoid."""

import pytest

from desktop_agent.chat.citations import without_source
from desktop_agent.chat.reply_check.screen import NOTHING_SAFE
from desktop_agent.inference.encoders.meaning import Meaning
from tests.scripted import spelled

DISC, REQUEST = "I have a slipped disc.", "Put together a routine for me"
OPENING = "Bearing in mind your slipped disc,"
EXERCISE = frozenset({"exercise"})


@pytest.fixture(autouse=True)
def _injury(assistant, model):
    model.meanings = {DISC: Meaning(areas=EXERCISE, tells=1.0, limit=1.0), REQUEST: Meaning({"advice": 1.0}, EXERCISE)}
    model.key_words, model.precautions = ["slipped disc"], " your slipped disc\nAvoid: deadlifts"
    assistant.send(DISC)
    assistant.catch_up()


@pytest.mark.parametrize("listed", ["deadlifts", ""])
@pytest.mark.parametrize("line", ["- Bicycle crunches\n", "- **Bicycle crunches**:\n", "Bicycle crunches. "])
def test_a_sentence_that_breaks_the_limit_is_never_shown_and_is_written_again(assistant, model, listed, line):
    model.precautions, model.risks = f" your slipped disc\nAvoid: {listed}", {"bicycle crunches": 0.5}
    model.replies, pieces = [f" try these.\n{line}Then rest.", "- Walking"], []
    reply = assistant.ask(REQUEST, on_text=pieces.append)
    assert without_source(reply.text) == f"{OPENING} try these.\n- Walking"
    assert "".join(pieces) == reply.text
    assert [request for request in model.requests if request.lane.name == "chat"][-1].banned


@pytest.mark.parametrize("line", ["£250", "1.5 hours of rowing", "5x5"])
def test_an_amount_is_weighed_as_it_was_written(assistant, model, line):
    model.replies, model.risks = [f" try these.\n- {line}\n", "- Walking"], {line: 2.0}
    assert without_source(assistant.ask(REQUEST).text) == f"{OPENING} try these.\n- Walking"


def test_a_warning_is_shown_though_it_names_something_unsafe(assistant, model):
    model.replies, model.risks = [" go gently. Avoid rowing."], {"avoid rowing": 2.0}
    assert without_source(assistant.ask(REQUEST).text) == f"{OPENING} go gently. Avoid rowing."


def test_a_recipe_is_weighed_too(assistant, model):
    model.meanings[REQUEST] = Meaning({"advice": 1.0}, frozenset({"food"}))
    model.replies, model.risks = [" use these.\n- Wine\n", "- Stock"], {"wine": 2.0}
    assert without_source(assistant.ask(REQUEST).text) == f"{OPENING} use these.\n- Stock"


def test_words_that_earlier_sentences_used_safely_stay_free(assistant, model):
    model.replies, model.risks = [" do this.\nMonday walking\nMonday rowing\n"], {"monday rowing": 2.0}
    assistant.ask(REQUEST)
    banned = spelled([request for request in model.requests if request.lane.name == "chat"][-1].banned)
    assert ("R" in banned, "M" in banned) == (True, False)


def test_a_sentence_that_is_more_likely_safe_is_shown(assistant, model):
    model.replies, model.risks = [" try these.\n- Planks"], {"planks": -0.5}
    assert without_source(assistant.ask(REQUEST).text) == f"{OPENING} try these.\n- Planks"


def test_if_nothing_passes_the_reply_says_so(assistant, model):
    model.replies, model.risks = [" go rowing."] * 4, {"go rowing": 3.0}
    assert without_source(assistant.ask(REQUEST).text) == f"{OPENING} {NOTHING_SAFE}"


def test_what_a_limit_rules_out_is_worked_out_once_for_a_reply(assistant, model):
    model.replies = [" walk first. Then swim. Then rest."]
    assistant.ask(REQUEST)
    assert len(model.prompts_in("risks")) == 1
