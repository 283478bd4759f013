"""Whether a fact that the tagger marked is believed."""

import pytest

from desktop_agent.inference.encoders.meaning import Meaning
from desktop_agent.inference.encoders.parts import Part
from desktop_agent.language.credence import believed
from tests.scripted import ScriptedModel, WordEncoders

PROBLEM = " The rest of the problem runs on." * 8


@pytest.mark.parametrize(
    ("words", "rest", "topic", "chance", "tells", "is_believed"),
    [
        ("i have eczema", ", what soap is ok", "health", 0.6, 1.0, True),
        ("i have eczema", ", what soap is ok", "health", 0.6, 0.5, False),
        ("Jill drives a Jeep.", " Is it thirsty?", "car", 0.9, 1.0, True),
        ("Jill drives a Jeep.", PROBLEM, "car", 0.9, 1.0, False),
        ("Leo is allergic to peanuts.", PROBLEM, "allergy", 0.6, 0.0, True),
        ("my Rust functions", " need docs", "other", 0.9, 0.1, False),
        ("we chose Postgres", ", how do we index it", "decision", 0.9, 0.1, True),
    ],
)
def test_a_fact_in_a_general_question_needs_the_classifier_too(words, rest, topic, chance, tells, is_believed):
    model, fact = ScriptedModel(), Part("fact", 0, len(words), topic, chance=chance)
    model.meanings = {words: Meaning(tells=tells), words + rest: Meaning({"general": 1.0})}
    assert believed(WordEncoders(model), words + rest, [fact]) == [fact] * is_believed
