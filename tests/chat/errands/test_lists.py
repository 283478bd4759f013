import pytest

from desktop_agent.chat.errands.replies import PRIVATE
from desktop_agent.inference.encoders.meaning import Meaning


@pytest.fixture
def shopping(talk):
    return talk("add", "Add [what milk], [what oat milk] and [what eggs] to my [name shopping] list")


def test_adding_ticking_removing_and_showing(talk, assistant, shopping):
    assert shopping == "Added “milk”, “oat milk” and “eggs” to your shopping list, which is new."
    assert talk("add", "Add [what tea] and [what eggs]") == (
        "Added “tea” to your shopping list. “eggs” was already on it."
    )
    assert talk("done", "Tick off [what milk]") == "Ticked “milk” off your shopping list, which has 3 left."
    talk("did", "got the [what egg]")
    assert talk("remove", "Take [what tea] and [what jam] off the list").endswith("“jam” isn't on any of your lists.")
    assert talk("show", "Show my [name Shopping] list") == "On your shopping list:\n\n- oat milk"
    assert talk("show", "Is [what tea] on the list?").startswith("No, “tea” isn't there.")
    assert assistant.lists() == {"shopping": ["oat milk"]}


def test_one_list_has_one_name_however_it_is_spelled(talk, assistant):
    for name, item in (("to do", "dust"), ("todo", "mop"), ("To-Do", "iron")):
        talk("add", f"Add [what {item}] to my [name {name}] list")
    assert assistant.lists() == {"to-do": ["dust", "mop", "iron"]}


def test_a_new_list_asks_for_its_name_and_its_items(talk, assistant):
    talk("add", "Start a new list")
    talk.say("Camping")
    talk.say("tent, pegs and a stove")
    assert assistant.lists() == {"Camping": ["tent", "pegs", "a stove"]}


def test_lines_under_the_request_are_items_and_never_orders(talk, assistant):
    order = talk.script("remind", "Remind me [when Friday] to [what pay]")
    talk.say(talk.script("add", "Add these to my [name packing] list:") + f"\n- socks\n- {order}")
    assert (assistant.lists(), talk.due) == ({"packing": ["socks", order]}, {})


def test_it_is_what_was_told_just_before(talk, assistant):
    talk.script("add", "We're out of [what rice], Add it to my [name shopping] list.")
    talk.say("We're out of rice. " + talk.script("add", "Add it to my [name shopping] list."))
    assert assistant.lists() == {"shopping": ["rice"]}


def test_an_item_in_doubt_is_left(talk, assistant):
    talk("add", "Add [what red wine] and [what white wine] to my [name shopping] list")
    assert "could be “red wine”" in talk("remove", "Remove the [what wine]")
    assert len(assistant.lists()["shopping"]) == 2


def test_deleting_a_list_says_what_it_held_and_can_be_undone(talk, assistant, shopping):
    assert "no list called “packing”" in talk("clear", "Clear my [name packing] list")
    assert "“oat milk”" in talk("clear", "Clear my [name shopping] list") and assistant.lists() == {}
    talk("undo", "undo that")
    assert len(assistant.lists()["shopping"]) == 3


def test_clearing_the_ticked_items_leaves_the_others(talk, assistant, shopping):
    talk("done", "Tick [what eggs] off my [name shopping] list")
    assert "still has 2" in talk("clear", "Clear the ticked items on my [name shopping] list")
    assert len(assistant.lists()["shopping"]) == 2


@pytest.mark.parametrize(
    "said", [("add", "Add [what garlic]"), ("remove", "Remove the [what chilli]"), ("did", "got the [what job]")]
)
def test_words_that_name_no_list_and_follow_other_talk_go_to_the_model(talk, assistant, shopping, said):
    talk.say("Give me a soup recipe")
    assert talk(*said) == "Noted." and len(assistant.lists()["shopping"]) == 3


def test_news_that_looks_like_a_request_starts_no_list(talk, assistant, model):
    said = talk.script("add", "put [what £40] in [name savings]")
    model.meanings[said] = Meaning(tells=1.0)
    assert (talk.say(said), assistant.lists()) == ("Noted.", {})


def test_a_private_chat_shows_a_list_but_does_not_change_it(talk, assistant, shopping):
    talk.conversation, talk.private = None, True
    assert "- eggs" in talk("show", "What's on my list?")
    for kind in ("add", "done", "remove", "clear"):
        assert talk(kind, f"{kind} [what eggs] on my [name shopping] list") == PRIVATE
    assert len(assistant.lists()["shopping"]) == 3
