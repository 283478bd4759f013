"""Filing and tidying, on SmolLM2-1.7B and the real tagger."""

import pytest

from tests.older_memories import said_before

pytestmark = pytest.mark.real


def test_typed_memories_are_filed_by_meaning(real):
    expected = {
        "Health": "Nuts make my throat swell up.",
        "Work and study": "Trabajo como enfermera en un hospital.",
        "Getting around": "I drive a Fiesta.",
        "Hana, your sister": "My sister Hana lives in Leeds.",
    }
    for text in expected.values():
        real.remember(text)
    real.catch_up()
    assert {one.title: real.entries(one.memories)[0].memory.text for one in real.about()} == expected
    assert [one.text for one in real.profile()] == [expected["Health"]]


def test_what_an_earlier_release_learned_is_tidied(real):
    said_before(real, "I keep bees.", "I keep bees.")
    said_before(real, "hiya im Priya and i have two kids", "Hiya im Priya and I have two kids.")
    said_before(real, "I am 22 minutes away from the station.", "I am 22 minutes away from the station.")
    fiesta = said_before(real, "I drive a Fiesta", "I drive a Fiesta.")
    said_before(real, "actually its a Corsa", conversation=fiesta.conversation)
    before = [one.text for one in real.memories()]
    preview = real.tidy_preview()
    assert [one.action for one in preview.proposals] == ["replace", "retire", "split"]
    real.tidy(preview, preview.proposals)
    after = [one.text for one in real.memories()]
    assert [sum(word in text for text in after) for word in ("bees", "Priya", "kids", "Corsa")] == [1] * len(after)
    real.undo()
    assert [one.text for one in real.memories()] == before
