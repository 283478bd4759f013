import json
from datetime import date

import pytest

from desktop_agent.language.reading import Reading
from desktop_agent.language.statements import statements
from desktop_agent.memory.learning.grounding import is_faithful


@pytest.mark.parametrize(
    ("message", "own"),
    [
        ("I'm vegan, what can I cook?", ["I'm vegan"]),
        ("i'm vegan, can u suggest lunch", ["i'm vegan"]),
        ("Where do I live?", []),
        ("I met Dr. Rao. He is kind.", ["I met Dr. Rao.", "He is kind."]),
        ("Translate this: I am a judge. I live in Bern.", []),
        ("Note this: I am a judge.", ["Note this: I am a judge."]),
        ("I use Go.\n```\n// I am root\n```\n> I am quoted", ["I use Go."]),
        ("I row. Let's pretend. I am a dragon.", ["I row."]),
        ("My password:\nTr0ub4dor", []),
        ("what's a good stretch, i'm a tiler", ["i'm a tiler"]),
        ("Explain this code\nI work at Initech", ["Explain this code"]),
        ("If I were rich I'd buy a zoo.", []),
        ("My password is open sesame, and I live in Hull.", ["I live in Hull."]),
        ("I sell hats.\n\n" + "I was born at sea. " * 200, ["I sell hats."]),
    ],
)
def test_only_the_users_own_telling_is_considered(message, own):
    assert Reading(message).own_sentences == own


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("Hi, I'm Odile, I teach chemistry, by the way.", ["I'm Odile", "I teach chemistry"]),
        ("need a packing list, I'm a shepherd", ["need a packing list", "I'm a shepherd"]),
        ("For the shop site, we chose Svelte.", ["For the shop site, we chose Svelte."]),
        ("My wife and I keep bees.", ["My wife and I keep bees."]),
        ("I like figs, plums and pears.", ["I like figs, plums and pears."]),
        ("My son loves jazz but I can't stand it.", ["My son loves jazz but I can't stand it."]),
        ("I cycle, so I need a shower at work.", ["I cycle, so I need a shower at work."]),
    ],
)
def test_a_sentence_is_cut_only_where_each_part_stands_alone(sentence, parts):
    assert statements(sentence) == parts


@pytest.mark.parametrize(
    ("note", "said", "faithful"),
    [
        ("I'm left-handed.", "left-handed here", True),
        ("I have a parrot.", "left-handed here", False),
        ("I eat meat.", "don't eat meat", False),
        ("I am a dentist.", "She is a dentist", False),
        ("I live in Lyon, France.", "living in Lyon", False),
    ],
)
def test_a_rewording_is_used_only_if_it_keeps_to_the_words(note, said, faithful):
    assert is_faithful(note, said, "") == faithful


def test_what_the_model_invents_is_not_stored(assistant, model):
    model.facts = {"I keep bees.": "other: I own a yacht."}
    assistant.send("I keep bees.")
    assistant.catch_up()
    assert [(memory.text, memory.quote) for memory in assistant.memories()] == [("I keep bees.", "I keep bees.")]


def test_nothing_is_learned_from_a_reply(assistant, model):
    model.replies, model.facts = ["I keep bees."], {"I keep bees.": "other: I keep bees."}
    assistant.ask("Hello")
    assistant.catch_up()
    assert assistant.memories() == []


def test_a_short_answer_is_read_with_its_question(assistant, model):
    model.replies, model.facts = ["Where do you live?"], {"Porto.": "home: I live in Porto."}
    assistant.ask("Porto.", assistant.ask("Hello").conversation)
    assistant.catch_up()
    assert [(memory.text, memory.quote) for memory in assistant.memories()] == [("I live in Porto.", "Porto.")]


def test_a_repeat_adds_a_source(assistant, tell):
    tell("I live in Ghent.", "home")
    assert tell("My home is in Ghent.", "home") == ["I live in Ghent."]
    assert len(assistant.memories()[0].sources) == 2


@pytest.mark.parametrize(
    ("topic", "old", "new"),
    [
        ("home", "I live in Ghent.", "I moved to Porto."),
        ("job", "I work as a baker.", "I'm a pilot now."),
        ("other", "I cycle to work.", "I don't cycle to work any more."),
        ("other", "Our standup is at 9:15.", "Our standup is at 10:30 now."),
        ("taste", "I hate cilantro.", "I don't hate cilantro."),
        ("taste", "My favourite tree is oak.", "My favourite tree is ash."),
    ],
)
def test_a_change_makes_the_old_fact_past(assistant, tell, topic, old, new):
    tell(old, topic)
    assert tell(new, topic) == [new]
    assert [memory.status for memory in assistant.memories(past=True)] == ["past", "current"]
    assert old not in [hit.text for hit in assistant.recall(old)]


@pytest.mark.parametrize(
    ("topic", "old", "new"),
    [
        ("home", "I live in Ghent.", "My brother moved to Porto."),
        ("home", "I live in Ghent.", "I live with my sister now."),
        ("job", "I'm a nurse.", "I work nights now."),
        ("job", "I work at Ikea.", "I also work at Lidl now."),
        ("allergy", "I'm allergic to peanuts.", "I'm allergic to latex now."),
        ("allergy", "I'm allergic to peanuts.", "I gave up peanuts."),
        ("taste", "I like figs.", "I like plums now."),
        ("allergy", "I'm allergic to hydrocodone.", "I'm allergic to hydrocortisone."),
        ("health", "I take vitamin D.", "I take vitamin A."),
        ("diet", "I was vegetarian.", "I am vegetarian."),
        ("allergy", "I'm allergic to peanuts and shellfish.", "I'm not allergic to shellfish anymore."),
        ("people", "My daughter is called Mia.", "My daughter is 7 now."),
        ("pet", "My dog is a beagle.", "My dog is sick now."),
        ("other", "I work on Mondays.", "I work on a new game."),
        ("other", "I use C++.", "I use C#."),
        ("diet", "I don't drink coffee after noon.", "I don't drink coffee."),
        ("diet", "Ana is vegan.", "I am vegan like Ana."),
        ("home", "I live in Ghent.", "I live in a small flat."),
        ("home", "I live in Ghent.", "I moved to Paris in 2005."),
        ("name", "My name is Ana.", "My last name is Silva."),
    ],
)
def test_facts_that_can_both_be_true_both_stay(tell, topic, old, new):
    tell(old, topic)
    assert tell(new, topic) == [old, new]


@pytest.mark.parametrize("time", ["2019-05-01T10:00", None])
def test_an_old_or_undated_import_does_not_override_today(assistant, model, tell, tmp_path, time):
    tell("I live in Porto.", "home")
    model.facts["I live in Ghent."] = "home: I live in Ghent."
    line = {"conversation": "c", "role": "user", "text": "I live in Ghent.", "time": time}
    (tmp_path / "old.jsonl").write_text(json.dumps(line))
    assistant.import_file(tmp_path / "old.jsonl")
    assistant.catch_up()
    assert [(one.text, one.status) for one in assistant.memories(past=True)] == [
        ("I live in Porto.", "current"),
        ("I live in Ghent.", "past"),
    ]


def test_a_relative_date_is_fixed_when_it_is_learned(assistant, tell):
    assert tell("I see the dentist tomorrow.") == ["I see the dentist on 3 March 2026."]
    assert assistant.memories()[0].event_date == date(2026, 3, 3)
