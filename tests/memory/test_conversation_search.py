"""Searching conversations by keyword."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scripted import WordEncoders


def marked(assistant, text):
    return [[one.snippet[a:b] for a, b in one.marks] for one in assistant.find_in_conversations(text)]


@pytest.mark.parametrize("word", ["hiking", "batteries", "running", "organization", "Zürich", "happily"])
def test_a_word_is_found_at_every_keystroke(assistant, word):
    assistant.send(f"— {word} —")
    for length in range(1, len(word) + 1):
        assert marked(assistant, word[:length]) == [[word]], word[:length]


@pytest.mark.parametrize(
    ("said", "typed", "marks"),
    [
        ("Lunch at the café", "CAFE lun", ["Lunch", "café"]),
        ("My battery died", "batteries", ["battery"]),
        ("明日は東京タワーに行きます", "東京", ["東京"]),
        ("我的iPhone坏了", "iphone", ["iPhone"]),
        ("Я живу в Москве", "моск", ["Москве"]),
        ("मुझे किताब चाहिए", "किताब", ["किताब"]),
        ("What's up with a-b AND c?", "what's \"a-b AND", ["What", "s", "a", "b", "AND"]),
    ],
)
def test_case_accents_and_scripts(assistant, said, typed, marks):
    assistant.send(said)
    assert marked(assistant, typed) == [marks]


def test_every_word_must_be_there_and_the_latest_comes_first(assistant, model, monkeypatch):
    ids = [assistant.send(text).id for text in ("red apples", "red pears", "apples, red ones", "applause for red")]
    monkeypatch.delattr(WordEncoders, "embed")
    assert [match.message for match in assistant.find_in_conversations("red apple")] == [ids[2], ids[0]]
    assert not model.ready


def test_a_long_message_is_found_once_with_the_place_of_the_word(assistant):
    message = assistant.send("filler words " * 5000 + "the needle is here. " + "more filler " * 500)
    (match,) = assistant.find_in_conversations("needle")
    assert message.text[match.offset :].startswith("needle") and len(match.snippet) < 200
    assert len(assistant.find_in_conversations("filler")) == 1


def test_a_long_paste_does_not_crowd_out_an_older_message(assistant):
    older, paste = assistant.send("Some filler"), assistant.send("filler words " * 5000)
    assert [match.message for match in assistant.find_in_conversations("filler", 2)] == [paste.id, older.id]


def test_titles_are_found_but_not_memories_private_chats_or_other_spaces(assistant):
    assistant.rename_conversation(conversation := assistant.send("Hello").conversation, "Crème brûlée")
    assistant.remember("I like crème fraîche.")
    assistant.send("Crème caramel", private=True)
    assert [(one.conversation, one.message) for one in assistant.find_in_conversations("creme")] == [
        (conversation, None)
    ]
    assistant.switch_space("Work")
    assert assistant.find_in_conversations("creme") == assistant.find_in_conversations("hello") == []


@given(st.text(st.characters(exclude_categories=()), max_size=12))
def test_any_text_is_a_valid_search(assistant, text):
    assert assistant.find_in_conversations(text) == []
