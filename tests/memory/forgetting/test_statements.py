import pytest

from desktop_agent.memory.forgetting.likeness import Sentence, Wording
from desktop_agent.memory.forgetting.statements import statements


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("oh btw I keep ferrets lol 😂", ["I keep ferrets"]),
        ("(Remember that I keep ferrets.)", ["I keep ferrets."]),
        ("Before I forget, I keep ferrets.", ["I keep ferrets."]),
        ("I keep ferrets, believe it or not.", ["I keep ferrets"]),
        ("I keep ferrets and my wife is a judge.", ["I keep ferrets", "my wife is a judge."]),
        ("Recommend a tent, I'm very tall.", ["Recommend a tent", "I'm very tall."]),
        ("", []),
        ("I drink milk, and I walk to work", ["I drink milk", "I walk to work"]),
        ("I hate jazz and I work nights", ["I hate jazz", "I work nights"]),
    ],
)
def test_a_sentence_is_cut_into_statements_without_their_filler(sentence, parts):
    assert statements(sentence) == parts


@pytest.mark.parametrize(
    "sentence",
    [
        "My husband and I keep ferrets.",
        "My twin and I turn forty soon.",
        "I had a biopsy and it was malignant.",
        "If I skip lunch, I faint.",
        "Well water gives me a rash.",
        "I've hit the big five-oh",
        "baby on the way",
        "je bois plus d'alcool",
        "I must give blood monthly.",
        "My password is haha",
    ],
)
def test_no_word_of_a_fact_is_left_out(sentence):
    assert statements(sentence) == [sentence]


@pytest.mark.parametrize(("text", "goes_on"), [("I have gout lol", False), ("I have gout in one toe lol", True)])
def test_filler_does_not_qualify_a_statement(text, goes_on):
    assert Wording("I have gout.").is_qualified_in(Sentence(text)) == goes_on
