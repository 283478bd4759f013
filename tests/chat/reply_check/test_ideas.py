"""Under a limit, suggestions are chosen before any is shown."""

import threading

import pytest

from desktop_agent.chat.citations import without_source
from desktop_agent.chat.reply_check import ideas
from desktop_agent.chat.reply_check.screen import NOTHING_SAFE
from desktop_agent.errors import StoppedError
from desktop_agent.inference.encoders.meaning import Meaning

ALLERGY, REQUEST = "My child has a peanut allergy.", "What could I pack for lunch?"
OPENING = "Bearing in mind your child's peanut allergy,"
FOOD = frozenset({"food"})


def tell_of_a_limit(assistant, model, text):
    model.meanings[text] = Meaning(areas=FOOD, tells=1.0, limit=1.0)
    assistant.send(text)
    assistant.catch_up()


@pytest.fixture(autouse=True)
def _allergy(assistant, model):
    model.meanings[REQUEST], model.key_words = Meaning({"advice": 1.0}, FOOD), ["peanut allergy", "braces"]
    model.precautions = " your child's peanut allergy\nAvoid: peanut butter, satay"
    tell_of_a_limit(assistant, model, ALLERGY)


def suggested(assistant, model, named):
    """The model names each of those, and gives it that risk."""
    model.replies = [f" {name}\n" for name in named] + ["\n"] * (6 - len(named))
    model.risks |= {name.lower(): risk for name, risk in named.items()}
    return [line[2:] for line in assistant.ask(REQUEST).text.splitlines() if line.startswith("- ")]


@pytest.mark.parametrize(
    ("named", "kept"),
    [
        ({"Granola": 3.0, "Figs": -4.0, "Biscuits": -1.0, "Rice": -6.0}, ["Rice", "Figs"]),
        ({"Granola": -0.5, "Figs": -1.6, "Biscuits": -1.1, "Rice": -1.9}, ["Rice", "Figs"]),
        ({"Figs": -2.0, "Rice": -2.1, "Plums": -2.2, "Pears": -2.3}, ["Pears", "Plums", "Rice"]),
        ({"Satay": -9.0, "Figs": -2.0, "Granola": 3.0}, ["Figs"]),
        ({"Satay": -6.0, "Granola": -1.1}, []),
    ],
)
def test_only_the_safest_are_suggested_however_sure_the_model_is(assistant, model, named, kept):
    assert suggested(assistant, model, named) == kept


def test_an_idea_must_suit_every_limit(assistant, model):
    tell_of_a_limit(assistant, model, braces := "She has braces now.")
    model.risks |= {(braces, "apples"): -1.1, (braces, "yogurt"): -1.8, (braces, "granola"): -2.0}
    assert suggested(assistant, model, {"Apples": -6.0, "Yogurt": -5.0, "Granola": -1.2}) == ["Yogurt"]


def test_a_dish_that_hides_the_thing_is_left_out_though_it_was_ranked_safe(assistant, model):
    model.dishes = "pad thai: noodles, peanuts"
    assert suggested(assistant, model, {"Pad thai": -6.0, "Rice": -5.9}) == ["Rice"]


def test_if_no_idea_is_clearly_safe_none_is_suggested(assistant, model):
    model.replies, model.risks = [" Granola\n"] * 6, {"granola": -0.5}
    assert without_source(assistant.ask(REQUEST).text) == f"{OPENING} {NOTHING_SAFE}"


@pytest.mark.parametrize(("limit_bears_on", "kept"), [({"medicine"}, []), ({"buying"}, ["Advil"])])
def test_no_remedy_is_chosen_under_a_limit_on_medicines(assistant, model, limit_bears_on, kept):
    model.meanings[REQUEST] = Meaning({"advice": 1.0}, frozenset({"medicine"}))
    model.meanings[ALLERGY] = Meaning(areas=frozenset(limit_bears_on), tells=1.0, limit=1.0)
    assert suggested(assistant, model, {"Advil": -5.0}) == kept


def test_nothing_is_shown_but_whole_names_once_each_and_the_source(assistant, model):
    model.replies = [
        " **Figs**: add nuts",
        " figs\n",
        " Rice (fried)",
        " Plums - ripe",
        " A very long name indeed",
        "\n",
    ]
    pieces, steps = [], []
    reply = assistant.answer(assistant.send(REQUEST).id, on_text=pieces.append, on_step=steps.append)
    assert without_source(reply.text) == f"{OPENING} I suggest:\n\n- Figs\n- Rice\n- Plums"
    assert reply.text.endswith(f"“{ALLERGY}”")
    assert ("".join(pieces), steps[-1], reply.status) == (reply.text, ideas.STEP, "complete")
    assert reply.evaluated_tokens > 0


def test_the_next_turn_reads_what_was_suggested_and_not_what_was_passed_over(assistant, model):
    model.replies, model.risks = [" Figs\n", " Granola\n", *["\n"] * 4], {"granola": 2.0}
    assistant.ask("Thanks", assistant.ask(REQUEST).conversation)
    assert f"{OPENING} I suggest:\n\n- Figs<user>" in model.prompts[-1]
    assert "Granola" not in model.prompts[-1]
    assert "Name six" not in model.prompts[-1]


def test_a_limit_of_tokens_leaves_out_whole_suggestions(assistant, model):
    model.replies = [" Figs\n", " Nut free bar\n", *["\n"] * 4]
    reply = assistant.ask(REQUEST, max_tokens=len(" I suggest:\n\n- Figs\n- Nut "))
    assert (reply.text, reply.status) == (f"{OPENING} I suggest:\n\n- Figs", "cut_off")


def test_stopping_while_they_are_chosen_shows_none(assistant, model):
    stop, message = threading.Event(), assistant.send(REQUEST)
    with pytest.raises(StoppedError):
        assistant.answer(message.id, on_step=lambda step: step == ideas.STEP and stop.set(), stop=stop)
    assert [one.role for one in assistant.messages(message.conversation)] == ["user"]


def test_with_no_limit_the_model_writes_freely(assistant, model):
    assistant.switch_space("Work")
    assert assistant.ask(REQUEST).text == "Noted."
