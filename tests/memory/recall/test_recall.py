import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_agent.errors import InvalidInputError
from desktop_agent.memory import profile


def texts(hits):
    return [hit.text for hit in hits]


def test_only_what_is_related_is_recalled(assistant):
    assistant.remember("I drive a red tractor.")
    assert texts(assistant.recall("Which tractor?")) == ["I drive a red tractor."]
    assert assistant.recall("What is the capital of Mongolia?") == []


def test_the_profile_is_not_recalled_twice_and_an_overview_has_the_rest(assistant):
    assistant.remember("My name is Odile.")
    assistant.remember("I teach chemistry.")
    assert texts(assistant.profile()) == ["My name is Odile."]
    assert texts(assistant.recall("What do you know about me?")) == ["I teach chemistry."]
    assert assistant.recall("What do you know about my dog?") == []


def test_safety_keeps_its_place_in_a_full_profile(assistant):
    assistant.remember("I'm allergic to peanuts.")
    for number in range(40):
        assistant.remember(f"Always mention lighthouse number {number}.")
    assert "I'm allergic to peanuts." in texts(assistant.profile())
    assert sum(map(len, texts(assistant.profile()))) <= profile.BUDGET


def test_an_edited_memory_hides_the_words_it_came_from(assistant, model):
    model.facts = {"I drive a red tractor.": "car: I drive a red tractor."}
    assistant.ask("I drive a red tractor.")
    assistant.catch_up()
    assistant.edit(assistant.memories()[0].id, "I drive a blue tractor.")
    assert texts(assistant.recall("Which tractor do I drive?")) == ["I drive a blue tractor."]


def test_old_questions_and_replies_are_not_recalled(assistant, model):
    model.replies = ["The capital of Mongolia is Ulaanbaatar."]
    assistant.ask("What is the capital of Mongolia?")
    assistant.catch_up()
    assert assistant.recall("What is the capital of Mongolia?") == []
    assert [hit.role for hit in assistant.search("Ulaanbaatar", 1)] == ["assistant"]


def test_nothing_crosses_spaces(assistant):
    assistant.remember("I drive a red tractor.")
    assistant.send("The tractor shed leaks.")
    assistant.catch_up(learn=False)
    assistant.switch_space("Work")
    assistant.remember("The printer jams.")
    assert texts(assistant.search("tractor")) == ["The printer jams."]


@pytest.mark.parametrize(("text", "query"), [("Le café est fermé", "CAFE"), ("我明天去北京开会", "北京")])
def test_a_message_is_found_by_keyword_before_it_has_a_vector(assistant, text, query):
    assistant.send("Something else")
    assistant.send(text)
    assert texts(assistant.search(query, kinds=["message"])) == [text]


def test_any_text_can_be_stored_and_searched_for(assistant):
    @given(st.text(st.characters(exclude_categories=()) | st.sampled_from('"*-:()^ '), min_size=1))
    def check(text):
        memory = assistant.remember(f"x {text}")
        assert assistant.search(text, limit=3) or not text.strip()
        assistant.recall(text)
        assistant.forget(memory.id)

    check()


def test_an_unknown_kind_is_explained(assistant):
    with pytest.raises(InvalidInputError, match="no kind called 'facts'"):
        assistant.search("x", kinds=["facts"])


def test_a_secret_is_masked_when_found_and_in_a_title(assistant):
    assistant.send("My router password is hunter2.")
    assert texts(assistant.search("router")) == ["My router password is [hidden]."]
    assert "hunter2" not in assistant.conversations()[0].title


def test_a_secret_that_is_a_whole_message_is_known_by_the_question_before_it(assistant, tmp_path):
    said = [("assistant", "What is your wifi password?"), ("user", "sunflower")]
    said += [("assistant", "What is your favourite flower?"), ("user", "peony")]
    lines = (json.dumps({"conversation": "c", "role": role, "text": text}) for role, text in said)
    (file := tmp_path / "chat.jsonl").write_text("\n".join(lines))
    assistant.import_file(file)
    assert [assistant.search(word)[0].text for word in ("sunflower", "peony")] == ["[hidden]", "peony"]


def test_a_key_longer_than_a_passage_is_masked_to_its_end(assistant):
    assistant.send("-----BEGIN PRIVATE KEY-----\n" + "abc def\n" * 150 + "zebra\n-----END PRIVATE KEY-----")
    assert texts(assistant.search("zebra")) == ["[hidden]"]
