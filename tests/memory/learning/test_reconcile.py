from datetime import timedelta

import pytest

from desktop_agent.errors import InvalidInputError
from desktop_agent.inference.encoders.parts import Bearing
from tests.scripted import open_scripted


def texts(memories):
    return [memory.text for memory in memories]


def test_a_replaced_fact_is_dated_and_can_be_restored(assistant, tell):
    tell("I live in Ghent.", "home")
    tell("I moved to Porto.", "home")
    ghent, porto = assistant.memories(past=True)
    assert ghent.ended_at == porto.said_at
    assert assistant.restore(ghent.id).status == "current"
    (question,) = assistant.questions()
    assistant.settle(question.id, keep=ghent.id)
    assert (texts(assistant.memories()), assistant.questions()) == (["I live in Ghent."], [])


@pytest.mark.parametrize("doubt", [Bearing(outdates=0.5), Bearing(unsettles=0.9)])
def test_when_unsure_both_stay_and_the_user_is_asked(assistant, model, tell, doubt):
    old, new = "I'm a teacher.", "I work at Ikea."
    model.bearings[old, new] = doubt
    tell(old, "job")
    assert tell(new, "job") == [old, new]
    (question,) = assistant.questions()
    assert (question.older.text, question.newer.text) == (old, new)
    assistant.settle(question.id)
    assert (len(assistant.memories()), assistant.questions()) == (2, [])


def test_a_change_to_what_the_user_edited_is_only_a_question(assistant, model, tell):
    model.bearings["I live in Bruges.", "I moved to Porto."] = Bearing(outdates=1)
    tell("I live in Ghent.", "home")
    assistant.edit(assistant.memories()[0].id, "I live in Bruges.")
    assert tell("I moved to Porto.", "home") == ["I live in Bruges.", "I moved to Porto."]
    assert len(assistant.questions()) == 1


def test_a_wrong_clock_does_not_reverse_live_messages(assistant, tell, clock):
    tell("I live in Ghent.", "home")
    clock.now -= timedelta(days=400)
    assert tell("I moved to Porto.", "home") == ["I moved to Porto."]


@pytest.mark.parametrize("act", ["forget", "retire", "edit"])
def test_slow_learning_does_not_bring_back_what_the_user_just_removed(assistant, model, tell, act):
    tell("I'm allergic to peanuts.", "allergy")
    model.facts["I have a peanut allergy."] = "allergy: I have a peanut allergy."
    assistant.send("I have a peanut allergy.")
    getattr(assistant, act)(assistant.memories()[0].id, *(["I'm allergic to sesame."] if act == "edit" else []))
    assistant.catch_up()
    assert "peanut" not in " ".join(texts(assistant.memories()))
    assert "I'm allergic to peanuts." in tell("I'm allergic to peanuts.", "allergy")


@pytest.mark.parametrize(
    ("text", "fresh_days", "stale_days"),
    [("I see the dentist tomorrow.", 1, 2), ("I'm currently on crutches.", 30, 200), ("I drive a tractor.", 400, 800)],
)
def test_a_fact_that_ages_is_flagged_until_confirmed(assistant, model, clock, text, fresh_days, stale_days):
    memory = assistant.remember(text)
    clock.now += timedelta(days=fresh_days)
    assert not assistant.memories()[0].stale
    clock.now += timedelta(days=stale_days - fresh_days)
    assert assistant.memories()[0].stale
    assistant.ask(text)
    assert "(That may be out of date.)" in model.prompts[0]
    assert not assistant.restore(memory.id).stale


def test_a_name_an_allergy_and_the_past_do_not_age(assistant, clock):
    for text in ("My name is Odile.", "I'm allergic to peanuts.", "I was born in Namur.", "I flew home yesterday."):
        assistant.remember(text)
    clock.now += timedelta(days=3000)
    assert not any(memory.stale for memory in assistant.memories())


def test_pinning_fills_the_profile_and_the_user_sees_what_no_longer_fits(assistant):
    allergy = assistant.remember("I'm allergic to peanuts.")
    pinned = [assistant.pin(assistant.remember(f"Shelf {number} holds jam. " * 5).id) for number in range(9)]
    assert allergy in assistant.profile()
    assert assistant.profile_overflow()
    assert {one.id for one in assistant.profile() + assistant.profile_overflow()} == {
        one.id for one in (allergy, *pinned)
    }


def test_a_note_holds_one_value_survives_a_restart_and_lapses_on_time(data_dir, clock):
    with open_scripted(data_dir, clock=clock) as assistant:
        assistant.write_note("Parking", "level 3", hours=2)
        assistant.write_note("parking", "level 5", hours=2)
    clock.now += timedelta(minutes=110)
    with open_scripted(data_dir, clock=clock) as assistant:
        assert assistant.read_note("PARKING").text == "parking: level 5"
        assert texts(assistant.recall("parking level?")) == ["parking: level 5"]
        clock.now += timedelta(minutes=11)
        assert (assistant.recall("parking level?"), assistant.read_note("parking")) == ([], None)
        assert [memory.status for memory in assistant.memories(past=True)] == ["past", "past"]


@pytest.mark.parametrize("hours", [0, -1, float("nan"), 1e9, "2"])
def test_a_note_needs_a_sensible_lifetime(assistant, hours):
    with pytest.raises(InvalidInputError):
        assistant.write_note("key", "value", hours)


def test_something_that_matters_only_today_is_learned_as_a_note(assistant, tell, clock):
    tell("I parked on level 3.", "note")
    clock.now -= timedelta(hours=2)
    assert tell("I parked on level 5.", "note") == ["I parked on level 5."]
    clock.now += timedelta(days=2)
    assert assistant.memories() == []


def test_notes_in_chinese_on_different_things_both_stay(tell):
    tell("我把车停在3楼", "note")
    assert tell("我的房间号是512", "note") == ["我把车停在3楼", "我的房间号是512."]
