"""Forgetting, with SmolLM2-1.7B and the real search and checking models as its judges."""

import pytest

pytestmark = pytest.mark.real


def test_other_words_for_a_fact_are_ticked_and_a_look_alike_is_only_listed(real):
    memory = real.remember("I work as a nurse.")
    for text in ("Being a nurse, I'm on my feet all day.", "My mother worked as a nurse.", "Why is the sea salty?"):
        real.send(text)
    preview = real.forget_preview(memory.id)
    assert {one.words: one.sure for one in preview.candidates if one.where == "user"} == {
        "Being a nurse, I'm on my feet all day.": True,
        "My mother worked as a nurse.": False,
    }
    assert not preview.unjudged
