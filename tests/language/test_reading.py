"""What code makes of the tagger's parts. `tests/journeys/test_real_reading.py` tests the tagger."""

import pytest

from desktop_agent.language.reading import read
from desktop_agent.records import Message
from tests.scripted import WordEncoders


@pytest.fixture
def reading(model, clock):
    return lambda line: read(WordEncoders(model), Message(1, 1, 1, "user", model.mark(line), clock()), [])


def facts(reading):
    return [reading.words(fact) for fact in reading.facts]


@pytest.mark.parametrize(
    ("line", "orders"),
    [
        ("[[keep Remember that]] [[other I keep bees]]. [[home I live in Hull]].", [("remember", ["I keep bees."])]),
        ("[[other I keep bees]], [[keep remember that]]", [("remember", ["I keep bees"])]),
        ("[[keep Save this]]: the blue one is left", [("remember", ["the blue one is left"])]),
        ("[[keep Remember this]]:\n[[other I keep bees]]", [("remember", ["I keep bees"])]),
        ("[[keep Remember that]].", []),
        ("[[forget Forget]] [[what my bees]] please", [("forget", ["my bees"])]),
        ("[[forget Forget that]] [[other I keep bees]]", [("forget", ["I keep bees"])]),
        ("[[forget Forget that]].", [("forget", [])]),
        ("What does it mean?\n> [[forget Forget]] [[what my allergy]].", []),
        ("[[hush Don't]] [[keep remember this]]: [[other I gamble]]", []),
        (
            "[[keep keep]] [[job im a welder]] but [[hush not this]] [[job i got a warning]]",
            [("remember", ["im a welder"])],
        ),
    ],
)
def test_an_order_is_about_the_words_beside_it(reading, line, orders):
    found = reading(line)
    assert [(order.tool, list(map(found.words, order.about))) for order in found.orders] == orders


def test_code_and_quotations_teach_nothing_whatever_the_tagger_says(reading):
    found = reading("[[other I use Go]].\n```\n// [[job I am root]]\n```\n> [[job I am quoted]]")
    assert (facts(found), found.typed_sentences, found.withheld) == (["I use Go."], ["I use Go."], "unreal")


def test_a_fact_does_not_end_on_a_conjunction(reading):
    assert facts(reading("[[age im 29 and]] [[job a chef]].")) == ["im 29", "a chef."]


def test_what_someone_is_quoted_as_saying_is_no_fact_of_the_users(reading):
    found = reading('mum says "[[allergy i am allergic to bee stings]]" and [[vital^ she carries a pen]]')
    assert facts(found) == ["she carries a pen"]


def test_a_quoted_line_within_a_long_paste_does_not_end_the_paste(reading):
    assert reading("Summarise this.\n\nHi,\n> earlier\n" + "I was born at sea. " * 400).typed_sentences == [
        "Summarise this."
    ]


def test_a_fact_that_holds_a_secret_is_left_out(reading):
    assert facts(reading("[[other My password is Tr0ub4dor&3]], and [[home I live in Hull]].")) == ["I live in Hull."]


def test_nothing_is_learned_from_a_message_that_is_off_the_record(reading):
    found = reading("[[job I am quitting]] in June\n\n[[hush dont keep that]]")
    assert (facts(found), found.withheld) == ([], "all")


def test_of_a_long_paste_only_a_short_paragraph_at_either_end_is_the_users_own(model, clock):
    model.facts = {text: f"other: {text}" for text in ("I sell hats.", "I was born at sea.", "I am allergic to figs.")}
    text = "I sell hats.\n\n" + "I was born at sea. " * 400 + "\n\nI am allergic to figs."
    found = read(WordEncoders(model), Message(1, 1, 1, "user", text, clock()), [])
    assert facts(found) == found.typed_sentences == ["I sell hats.", "I am allergic to figs."]


def test_make_believe_is_not_in_earnest_and_asks_for_nothing(reading):
    found = reading("[[else I am a dragon and I hoard gold]].")
    assert (found.in_earnest, found.own_sentences, found.request) == (False, [], "")
