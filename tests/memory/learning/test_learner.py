import json
from datetime import date

import pytest

from desktop_agent.inference.encoders.parts import Bearing
from desktop_agent.memory.learning.claims import Claim
from desktop_agent.memory.learning.grounding import keeps_to


def texts(assistant):
    assistant.catch_up()
    return [memory.text for memory in assistant.memories() if memory.kind != "episode"]


@pytest.mark.parametrize(
    ("note", "claim", "before", "kept"),
    [
        ("I'm left-handed.", Claim("", "left-handed here"), "", True),
        ("I've quit apologising to me.", Claim("", "quit apologising to me", attribute="instruction"), "", False),
        ("I'm a translator.", Claim("", "im a translater"), "", True),
        ("I take 50 mg of it.", Claim("", "i take 50mg"), "", True),
        ("I have a parrot.", Claim("", "left-handed here"), "", False),
        ("I eat meat.", Claim("", "don't eat meat"), "", False),
        ("I live in Lyon, France.", Claim("", "living in lyon"), "", False),
        ("I have 3 dogs.", Claim("", "2 dogs"), "", False),
        ("I like figs.", Claim("", "i like figs and plums"), "", False),
        ("I built a house on a farm.", Claim("", "i built a house on a horse farm"), "", False),
        ("I take hydrocortisone.", Claim("", "i take hydrocodone", attribute="health"), "", False),
        ("I am vegan.", Claim("", "my sis is vegan", subject="my sis"), "", False),
        ("My son is 8.", Claim("", "hes 8 not 7"), "My son is 7.", True),
        ("My son is 7.", Claim("", "hes 8 not 7"), "My son is 7.", False),
        ("I drive a Fiesta.", Claim("", "its a Corsa"), "I drive a Fiesta.", False),
    ],
)
def test_a_rewording_is_used_only_if_it_keeps_to_the_words(note, claim, before, kept):
    assert keeps_to(note, claim, before) == kept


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


@pytest.mark.parametrize(
    ("note", "stored"), [("I live in Porto.", "I live in Porto."), ("I live in Oslo.", "Where do you live? Porto.")]
)
@pytest.mark.parametrize("form", "?~")
def test_a_short_answer_is_read_with_its_question(assistant, model, note, stored, form):
    model.replies, model.facts = ["Where do you live?"], {"Porto.": f"home: {note}"}
    assistant.ask(model.mark(f"[[home{form} Porto]]."), assistant.ask("Hello").conversation)
    assert (texts(assistant), assistant.memories()[0].quote) == ([stored], "Porto.")


def test_what_is_said_of_a_pet_does_not_become_the_users(assistant, model):
    model.facts = {"takes phenobarbital": "vital: I take phenobarbital."}
    model.chances = {"I take phenobarbital.": 0.0}
    assistant.send(model.mark("[[pet My dog has fits]] and [[vital~ takes phenobarbital]]"))
    assert texts(assistant) == ["My dog has fits.", "My dog has fits and takes phenobarbital."]


def test_a_repeat_adds_a_source(assistant, model, tell):
    model.bearings["I live in Ghent.", "My home is in Ghent."] = Bearing(repeats=0.9)
    tell("I live in Ghent.", "home")
    assert tell("My home is in Ghent.", "home") == ["I live in Ghent."]
    assert len(assistant.memories()[0].sources) == 2


def test_a_change_makes_the_old_fact_past(assistant, tell):
    tell("I live in Ghent.", "home")
    assert tell("I moved to Porto.", "home") == ["I moved to Porto."]
    assert [memory.status for memory in assistant.memories(past=True)] == ["past", "current"]
    assert "I live in Ghent." not in [hit.text for hit in assistant.recall("I live in Ghent.")]


@pytest.mark.parametrize(
    ("topics", "old", "new", "misjudged"),
    [
        (("allergy", "diet"), "I'm allergic to peanuts.", "I gave up peanuts.", Bearing(outdates=1)),
        (("allergy",) * 2, "I'm allergic to hydrocodone.", "I'm allergic to hydrocortisone.", Bearing(repeats=1)),
        (("allergy",) * 2, "I'm allergic to figs and eggs.", "I've outgrown my egg allergy.", Bearing(outdates=1)),
        (("pet",) * 2, "I have 2 dogs.", "I have 3 dogs.", Bearing(repeats=1)),
    ],
)
def test_no_misjudgement_loses_an_allergy_a_drug_or_a_number(model, tell, topics, old, new, misjudged):
    model.bearings[old, new] = misjudged
    tell(old, topics[0])
    assert tell(new, topics[1]) == [old, new]


@pytest.mark.parametrize("imported", [False, True])
def test_a_bare_correction_takes_its_subject_from_the_last_fact_that_it_fits(assistant, model, tmp_path, imported):
    said = [model.mark(line) for line in ("[[age My son is 7]].", "oops [[age^ i meant 9]]")]
    model.facts = {"i meant 9": "age: My son is 9."}
    for later in ("i meant 9", "Oops i meant 9.", "My son is 9."):
        model.bearings[said[0], later] = Bearing(outdates=0.9)
    lines = [
        {"conversation": n, "role": "user", "text": text, "time": f"2026-01-0{n + 1}"} for n, text in enumerate(said)
    ]
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, lines)))
    for text in [] if imported else said:
        assistant.send(text)
    if imported:
        assistant.import_file(tmp_path / "old.jsonl")
    assert texts(assistant) == ["My son is 9."]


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


def test_another_speaker_in_an_imported_chat_does_not_replace_the_users_fact(assistant, model, tell, tmp_path):
    tell("I live in York.", "home")
    model.facts["I live in Leeds."] = "home: I live in Leeds."
    said = {"Al": "Hello all", "Bob": "I live in Leeds."}
    lines = [
        {"conversation": 1, "role": "user", "name": name, "text": said[name], "time": "2026-03-03"} for name in said
    ]
    (tmp_path / "group.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(tmp_path / "group.jsonl")
    assert texts(assistant) == ["I live in York.", "Bob: I live in Leeds."]


@pytest.mark.parametrize(
    ("amount", "written", "stored"), [("820", "$820", "820"), ("820", "820 €", "820"), ("£820", "$820", "£820")]
)
def test_an_amount_is_given_no_currency_but_its_own(assistant, model, amount, written, stored):
    model.facts = {f"rent is {amount}": f"home: My rent is {written}."}
    assistant.send(f"rent is {amount}")
    assert texts(assistant) == [f"My rent is {stored}."]
