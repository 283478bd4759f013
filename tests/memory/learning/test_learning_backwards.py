"""Imported chats are learned newest first, so a change is met before the fact that it changed."""

import json

import pytest

from desktop_agent.inference.encoders.parts import Bearing


def learn(assistant, model, file, topic, *said, apart=True):
    model.facts = {text: f"{topic}: {text}" for text in said}
    lines = [
        {"conversation": f"c{day * apart}", "role": "user", "text": text, "time": f"2026-01-0{day}T09:00:00Z"}
        for day, text in enumerate(said, 1)
    ]
    file.write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(file)
    assistant.catch_up()
    return {memory.text: memory.status for memory in assistant.memories(past=True) if memory.kind != "episode"}


def test_the_earlier_fact_is_filed_as_past(assistant, model, tmp_path):
    topic, before, after = "other", "Our choir meets on Mondays.", "Our choir meets on Thursdays now."
    model.bearings[before, after] = Bearing(outdates=0.9)
    assert learn(assistant, model, tmp_path / "old.jsonl", topic, before, after) == {before: "past", after: "current"}


def test_a_later_fact_that_changes_nothing_leaves_the_earlier_one(assistant, model, tmp_path):
    said = ("I play the oboe.", "I play the banjo now too.")
    assert learn(assistant, model, tmp_path / "old.jsonl", "other", *said) == dict.fromkeys(said, "current")


def test_a_later_remark_on_food_does_not_end_an_allergy(assistant, model, tmp_path):
    said = ("I'm allergic to peanuts.", "I eat peanut butter daily.")
    model.bearings[said] = Bearing(outdates=0.9)
    assert learn(assistant, model, tmp_path / "old.jsonl", "diet", *said) == dict.fromkeys(said, "current")
    assert len(assistant.questions()) == 1


@pytest.mark.parametrize("apart", [True, False], ids=["in a later chat", "in the same chat"])
@pytest.mark.parametrize("opening", ["", "[[keep Remember that]] "])
def test_what_the_user_later_asked_to_have_forgotten_is_not_kept(assistant, model, tmp_path, opening, apart):
    lines = (
        f"{opening}[[taste I play poker online.]]",
        "[[taste I play the oboe.]]",
        "[[forget Forget about]] [[what online poker]].",
        "[[job I teach online poker now.]]",
    )
    learned = learn(assistant, model, tmp_path / "old.jsonl", "other", *map(model.mark, lines), apart=apart)
    assert set(learned) == {"I play the oboe.", "I teach online poker now."}


def test_the_words_that_led_up_to_a_later_fact_count_towards_a_change(assistant, model, tmp_path):
    before, after = model.mark("[[other I use a Nokia.]]"), model.mark("traded it in, [[other I have a Pixel.]]")
    plain_compare = assistant.finder._encoders.compare
    assistant.finder._encoders.compare = lambda pairs: [
        Bearing(outdates=0.9) if "traded" in new else how
        for (_, new), how in zip(pairs, plain_compare(pairs), strict=True)
    ]
    learned = learn(assistant, model, tmp_path / "old.jsonl", "other", before, after)
    assert learned == {before: "past", "I have a Pixel.": "current"}


def test_a_new_babys_name_does_not_replace_the_first_childs(assistant, model, tmp_path):
    first = model.mark("[[people My son is called Tom.]]")
    second = model.mark("[[people We had a baby.]] [[people^ His name is Ari.]]")
    model.bearings[first, "His name is Ari."] = Bearing(outdates=0.97)
    assert learn(assistant, model, tmp_path / "old.jsonl", "people", first, second)[first] == "current"
