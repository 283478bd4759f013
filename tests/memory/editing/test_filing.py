"""Typed, edited, imported and older memories get their topic from the tagger, in idle time."""

from datetime import timedelta

import pytest

from desktop_agent.errors import ModelMissingError
from tests.older_memories import said_before
from tests.scripted import WordEncoders


@pytest.fixture
def filed_as(model):
    return lambda line: model.mark(f"Remember: {line}").removeprefix("Remember: ")


def groups(assistant):
    return {one.title: {each.memory.text for each in assistant.entries(one.memories)} for one in assistant.about()}


def test_memories_are_grouped_by_topic_and_person_once_they_are_filed(assistant, filed_as):
    lines = {
        "Health": ["[[vital Ich nehme Marcumar.]]"],
        "Pets": ["[[pet Miso is our tabby.]]"],
        "Everything else": ["Postgres runs on port 5433."],
        "Anna, your sister": [
            *("[[taste {{Anna}} likes jazz.]]", "[[job {{my sister}} is a vet.]]"),
            *("[[home {{My sister Anna}} lives in Oslo.]]", "[[people I have {{a sister called Anna}}.]]"),
        ],
        "Meine Tante Uta": ["[[job {{Meine Tante Uta}} malt.]]", "[[pet {{Meine Tante}} hat Hühner.]]"],
        "Your husband": ["[[taste {{My husband's}} hobby is the cello.]]"],
        "Your sister's husband": ["[[job {{My sister's husband}} is a pilot.]]"],
    }
    expected = {title: {assistant.remember(filed_as(one)).text for one in some} for title, some in lines.items()}
    assert list(groups(assistant)) == ["Health", "Everything else"]
    assistant.catch_up()
    assert list(groups(assistant).items()) == list(expected.items())
    assert [one.text for one in assistant.profile()] == ["Ich nehme Marcumar."]


def test_imported_and_older_memories_are_filed_but_a_chosen_kind_stays(assistant, filed_as):
    assistant.import_memories(filed_as("[[taste Prefers tea.]]"))
    assistant.remember(filed_as("[[taste I love jazz.]]"), "fact")
    said_before(assistant, "x", filed_as("[[job {{My son}} is a chef.]]"))
    assistant.catch_up()
    found = [(one.kind, one.attribute, one.subject) for one in assistant.suggestions() + assistant.memories()]
    assert found == [("preference", "taste", "me"), ("fact", "taste", "me"), ("fact", "job", "My son")]


def test_an_allergy_is_in_the_profile_at_once_and_stays_whatever_the_tagger_says(assistant, filed_as):
    allergy = assistant.remember(filed_as("[[taste I'm allergic to peanuts.]]"))
    assistant.remember(filed_as("[[taste Never mention opera.]]"))
    assert len(assistant.profile()) == 2
    assistant.catch_up()
    assert [one.id for one in assistant.profile()] == [allergy.id]


def test_filing_spoils_no_undo_and_calls_for_no_backup(assistant, filed_as):
    memory = assistant.remember(filed_as("[[taste I love jazz.]]")).id
    backup = assistant.backup()
    assistant.catch_up()
    assert assistant.backup() == backup
    (filed,) = assistant.memories()
    assistant.edit(memory, filed_as("[[name I am Odile.]]"))
    assistant.catch_up()
    assert assistant.profile()[0].attribute == "name"
    assert (assistant.undo().left, assistant.memories(), assistant.profile()) == (0, [filed], [])
    assert (assistant.undo().left, assistant.memories()) == (0, [])


def test_with_no_checking_model_filing_waits(assistant, filed_as, monkeypatch):
    def missing(*_):
        raise ModelMissingError("The checking model is not here.")

    assistant.remember(filed_as("[[job I am a midwife.]]"))
    with monkeypatch.context() as without:
        without.setattr(WordEncoders, "read", missing)
        assert assistant.catch_up().to_index == 0
    assistant.catch_up()
    assert list(groups(assistant)) == ["Work and study"]


def test_an_age_and_a_plan_grow_stale_by_their_topic(assistant, filed_as, clock):
    lines = ("[[plan Quiero aprender a coser.]]", "[[age Tengo 34 años.]]", "[[age Nací en 1990.]]")
    plan, age, _ = [assistant.remember(filed_as(line)).id for line in lines]
    assistant.catch_up()
    clock.now += timedelta(days=200)
    assert assistant.stale() == [plan]
    clock.now += timedelta(days=200)
    assert assistant.stale() == [plan, age]
