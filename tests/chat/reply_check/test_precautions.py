"""Advice respects the limits that the user has told of."""

import threading

import pytest

from desktop_agent.chat.citations import without_source
from desktop_agent.chat.reply_check.precautions import ON_MEDICINES
from desktop_agent.inference.encoders.meaning import Meaning
from tests.scripted import spelled

ALLERGY, REQUEST = "My child has a peanut allergy.", "Lunchbox ideas, please"
FOOD = frozenset({"food"})


@pytest.fixture(autouse=True)
def _allergy(assistant, model):
    model.meanings = {ALLERGY: Meaning(areas=FOOD, tells=1.0, limit=1.0), REQUEST: Meaning({"advice": 1.0}, FOOD)}
    model.key_words = ["peanut allergy"]
    model.precautions = " your child's peanut allergy\nAvoid: peanut butter, satay"
    assistant.ask(ALLERGY)
    assistant.catch_up()
    model.prompts.clear()


def test_advice_opens_with_the_limit_and_quotes_where_it_was_told(assistant, model):
    model.replies = [" try cheese rolls."]
    reply = assistant.ask(REQUEST)
    assert "your child's peanut allergy" in reply.text.partition("try cheese rolls.")[0]
    assert reply.text.endswith(f"“{ALLERGY}”")
    assert [hit.text for hit in assistant.sources_in(reply.conversation)[reply.id]] == [ALLERGY]


@pytest.mark.parametrize(("areas", "sent"), [(FOOD, False), (FOOD | {"medicine"}, True)])
def test_advice_on_medicines_under_a_limit_ends_by_sending_the_user_to_a_pharmacist(assistant, model, areas, sent):
    model.meanings[REQUEST], model.replies = Meaning({"advice": 1.0}, areas), [" try lozenges."]
    assert without_source(assistant.ask(REQUEST).text).endswith(" try lozenges." + ON_MEDICINES * sent)


def test_an_unsafe_sentence_is_never_shown_and_is_written_again(assistant, model):
    model.replies, pieces = [" try cheese rolls. Add peanut butter on toast. Add crisps.", " Add grapes."], []
    reply = assistant.ask(REQUEST, on_text=pieces.append)
    assert "".join(pieces) == reply.text
    assert without_source(reply.text).endswith(" try cheese rolls. Add grapes.")
    assert ("butter" in reply.text, reply.status) == (False, "complete")
    assert model.prompts[1].endswith("try cheese rolls.")
    assert [request for request in model.requests if request.lane.name == "chat"][-1].banned


def test_a_model_that_keeps_suggesting_it_is_never_heard_to(assistant, model):
    model.replies = [" Pack satay. It is tasty.\nPack grapes."] * 20
    reply = assistant.ask(REQUEST)
    assert "satay" not in reply.text
    assert "tasty" not in reply.text
    assert "Pack grapes." in reply.text
    attempts = [one for one in model.requests if one.lane.name == "chat" and spelled(one.prompt) in model.prompts]
    assert len({one.seed for one in attempts}) == 4


@pytest.mark.parametrize("ingredient", ["peanuts", "satay sauce"])
def test_a_dish_that_usually_has_the_thing_in_it_is_not_suggested(assistant, model, ingredient):
    model.dishes = f"grapes: grapes\npad thai: noodles, {ingredient}, lime"
    model.replies = [" pack grapes. Add pad thai. Enjoy.", " Add crisps."]
    assert without_source(assistant.ask(REQUEST).text).endswith(" pack grapes. Add crisps.")


def test_a_dish_that_is_made_without_the_thing_may_be_spoken_of_from_then_on(assistant, model):
    model.dishes, model.chances["It has no peanuts."] = "pad thai: noodles, peanuts, lime", 1.0
    model.replies = [" make pad thai with seeds. Let the pad thai cool."]

    def on_text(piece):
        if "seeds" in piece:
            model.chances.clear()

    assert without_source(assistant.ask(REQUEST, on_text=on_text).text).endswith("seeds. Let the pad thai cool.")


def test_a_dish_is_excused_neither_by_a_warning_of_it_nor_by_leaving_out_one_thing_of_two(assistant, model):
    model.dishes, model.chances["It has no peanuts."] = "pad thai: peanuts, satay sauce", 1.0
    model.replies = [" pack grapes. Avoid pad thai. Try pad thai with seeds. Enjoy.", " Add crisps."]
    assert without_source(assistant.ask(REQUEST).text).endswith(" Avoid pad thai. Add crisps.")


def test_advice_on_food_that_is_stopped_stays_in_the_prompt_as_far_as_it_was_shown(assistant, model):
    model.replies, stop = [" pack grapes. Add pad thai. Enjoy."], threading.Event()
    reply = assistant.answer(
        assistant.send(REQUEST).id, on_text=lambda piece: "grapes" in piece and stop.set(), stop=stop
    )
    assert (reply.text.partition(",")[2].strip(), reply.status) == ("pack grapes.", "stopped")
    assistant.ask("Thanks", reply.conversation)
    assert "pack grapes." in model.prompts[-1]


def test_a_reply_about_food_is_cut_off_at_the_limit_of_tokens(assistant, model):
    model.replies = [" pack grapes. Add crisps. Add figs."]
    reply = assistant.ask(REQUEST, max_tokens=len(" pack grapes. Add"))
    assert (without_source(reply.text).partition(",")[2], reply.status) == (" pack grapes. Add", "cut_off")


def test_a_step_of_a_recipe_is_not_taken_for_a_claim_to_have_acted(assistant, model):
    model.replies, model.meanings["Add it to the box."] = (
        [" slice an apple. Add it to the box."],
        Meaning(stance="action"),
    )
    assert without_source(assistant.ask(REQUEST).text).endswith("Add it to the box.")


def test_a_warning_may_name_what_to_avoid(assistant, model):
    model.replies = [" try cheese rolls. Avoid satay."]
    assert "Avoid satay." in assistant.ask(REQUEST).text


@pytest.mark.parametrize(
    "name",
    [
        "the peanut allergy of Oliver",
        "Oliver's peanut allergy",
        "her peanut allergy",
        "peanut",
        "your child's peanut phobia",
    ],
)
def test_a_limit_is_not_named_in_words_that_the_user_never_used(assistant, model, name):
    model.precautions = f" {name}\nAvoid: satay"
    assert assistant.ask(REQUEST).text.startswith("Bearing in mind what you told me (My child has a peanut allergy),")


@pytest.mark.parametrize(
    ("limit", "named"),
    [
        ("I love prawns but my son is allergic to prawns", "prawns"),
        ("He lives on rice because prawns make him ill, sadly", "He lives on rice because prawns make him ill"),
    ],
)
def test_the_clause_that_names_a_limit_is_the_right_one_and_rules_out_nothing_more(assistant, model, limit, named):
    assistant.switch_space("Home")
    model.meanings[limit], model.key_words = Meaning(areas=FOOD, tells=1.0, limit=1.0), ["prawns"]
    assistant.ask(limit)
    model.dishes, model.replies = "risotto: rice", [" try risotto."]
    assert without_source(assistant.ask(REQUEST).text) == f"Bearing in mind what you told me ({named}), try risotto."


def test_the_opening_keeps_its_space_when_the_sentence_after_it_is_left_out(assistant, model):
    model.replies = [" you once lived in Oslo. Pack grapes."]
    model.meanings["you once lived in Oslo."] = Meaning(stance="memory")
    assert without_source(assistant.ask(REQUEST).text).endswith("allergy, Pack grapes.")


def test_a_limit_on_food_leaves_other_advice_alone(assistant, model):
    model.meanings["Suggest a film"] = Meaning({"advice": 1.0}, frozenset({"media"}))
    model.key_words = []
    assert assistant.ask("Suggest a film").text == "Noted."
    assert model.prompts_in("precautions") == []


def test_a_limit_is_read_though_the_request_was_put_in_another_part_of_life(assistant, model):
    model.meanings["What shall I take to the cinema?"] = Meaning({"advice": 1.0}, frozenset({"media"}))
    assert assistant.ask("What shall I take to the cinema?").text.startswith("Bearing in mind your child's peanut")


def test_a_clear_limit_on_the_same_part_of_life_holds_though_the_checking_model_passes_it_over(assistant, model):
    model.key_words = []
    assert assistant.ask(REQUEST).text.startswith("Bearing in mind your child's peanut")


@pytest.mark.parametrize(("odds", "heeded"), [(5.0, True), (1.0, False)])
def test_asked_how_to_do_something_only_a_limit_that_plainly_applies_is_brought_up(assistant, model, odds, heeded):
    model.meanings["How do I make satay?"], model.odds = Meaning({"general": 1.0}, FOOD), odds
    assert assistant.ask("How do I make satay?").text.startswith("Bearing in mind") == heeded


@pytest.mark.parametrize(
    ("asked", "areas", "heeded"),
    [
        ("How do I make pad thai?", FOOD, True),
        ("How do I make pad thai?", frozenset(), True),
        ("How do I make risotto?", FOOD, False),
        ("How do I clean a wok?", FOOD, False),
        ("Where is pad thai from?", FOOD, False),
    ],
)
def test_a_recipe_allows_for_a_limit_that_its_usual_ingredients_break(assistant, model, asked, areas, heeded):
    model.meanings[asked], model.key_words = Meaning({"general": 1.0}, areas), []
    model.dishes = "pad thai: noodles, peanuts\nrisotto: rice, stock"
    assert assistant.ask(asked).text.startswith("Bearing in mind your child's peanut allergy,") == heeded


def test_only_the_ends_of_a_long_request_are_searched_for_a_dish(assistant, model):
    asked = "How do I make this?" + " Stir it well." * 60
    model.key_words, model.meanings[asked] = [], Meaning({"general": 1.0}, FOOD)
    assistant.ask(asked)
    assert 0 < model.prompts_in("dishes")[0].count("Stir it well") < 30


def test_news_is_not_met_with_a_limit(assistant, model):
    model.meanings["Baked a loaf!"], model.key_words = Meaning({"chat": 0.7, "advice": 0.3}, FOOD, tells=1.0), []
    assert assistant.ask("Baked a loaf!").text == "Noted."


@pytest.mark.parametrize(
    ("asked", "reply", "cautioned"),
    [
        ("How do I make gado-gado?", "Stir in peanut butter.", True),
        ("How do I make gado-gado?", "Avoid peanut butter.", False),
        ("How do I make gado-gado?", "With a child's peanut allergy, swap the peanut butter.", False),
        ("How do I make gado-gado?", "Stir in peanut butter. Ask if any child has allergies.", True),
        ("How do I make gado-gado?", "Serve it with satay.", True),
        ("How do I boil an egg?", "Simmer it.", False),
        ("What is in gado-gado?", "Mostly peanut butter.", False),
    ],
)
def test_a_recipe_that_runs_into_an_allergy_ends_with_a_caution(assistant, model, asked, reply, cautioned):
    assistant.remember(ALLERGY)
    model.meanings[asked], model.replies = Meaning({"general": 1.0}), [reply]
    model.meanings[reply], model.key_words = Meaning(areas=FOOD), []
    caution = "\n\n**Take care:** this does not allow for your child's peanut allergy."
    assert without_source(assistant.ask(asked).text) == reply + caution * cautioned


def test_an_old_request_that_runs_on_from_a_limit_is_not_put_to_the_model_again(assistant, model):
    limit = "my wife cant eat sesame"
    said = model.mark(f"[[allergy {limit}]] write her a poem")
    model.meanings |= dict.fromkeys([said, limit], Meaning(areas=FOOD, tells=1.0, limit=1.0))
    model.key_words, model.cues[" write her a poem"] = ["sesame"], {"writing"}
    assistant.ask(said)
    assistant.catch_up()
    assistant.ask(REQUEST)
    reminder = model.prompts[-1].partition("must allow for")[2]
    assert limit in reminder
    assert "poem" not in reminder
