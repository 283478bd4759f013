from datetime import UTC, datetime, timedelta

import pytest

from desktop_agent.language import tagger
from desktop_agent.memory.ageing import are_stale
from desktop_agent.records import Hit

SAID = datetime(2026, 3, 1, tzinfo=UTC)


def fact(text, **more):
    return Hit(1, "fact", text, 0, None, SAID, **more)


def stale_after(days, *facts):
    return are_stale(facts, SAID + timedelta(days=days))


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("I'm in Glasgow for a few days.", 14),
        ("I'm off coffee for the next three weeks.", 60),
        ("We're living on a boat for the time being.", 120),
        ("My nephew is seven.", 365),
        ("I sell birthday balloons.", 730),
        ("I'm used to night shifts.", 730),
    ],
)
def test_a_fact_holds_for_as_long_as_its_words_suggest(text, days):
    assert stale_after(days, fact(text)) == [False]
    assert stale_after(days + 1, fact(text)) == [True]


@pytest.mark.parametrize("text", ["I studied law in 1994.", "I lived in Peru as a child."])
def test_what_is_settled_never_ages(text):
    assert stale_after(5000, fact(text)) == [False]


def test_a_day_that_comes_round_again_does_not_pass_but_its_party_does():
    texts = "We visit Oban every year on 9 March.", "Jo's birthday party is on 9 March."
    assert stale_after(30, *(fact(text, event_date=SAID.date().replace(day=9)) for text in texts)) == [False, True]


def test_facts_are_judged_together_as_they_are_alone():
    facts = [fact(text) for text in ("I keep goats.", "I'm away this week.", "", "I have a red car.", "word " * 500)]
    assert stale_after(30, *facts * 70) == [stale_after(30, one)[0] for one in facts] * 70


def test_a_recent_fact_is_not_read(monkeypatch):
    monkeypatch.delattr(tagger, "shipped")
    assert stale_after(14, fact("I'm away this week.")) == [False]
