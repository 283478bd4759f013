from datetime import timedelta

import pytest

PROBLEM = "The greenhouse heater keeps tripping the fuse."
ADVICE = "Move the heater to a separate circuit, check each cable, dry damp plugs, and fit a large modern breaker."


def chat(assistant, model, *turns):
    model.replies, conversation = list(turns[1::2]), None
    for text in turns[::2]:
        conversation = assistant.ask(text, conversation).conversation
    assistant.catch_up()
    return conversation


def of_kind(assistant, kind):
    return [memory for memory in assistant.memories() if memory.kind == kind]


@pytest.mark.parametrize(
    ("said", "reaction", "verdict"),
    [("That fixed it.", "worked", "What worked"), ("No luck.", "failed", "What did not work")],
)
def test_a_verdict_on_a_reply_becomes_a_lesson_that_cites_both(assistant, model, said, reaction, verdict):
    model.mark(f"[[{reaction} {said}]]")
    conversation = chat(assistant, model, PROBLEM, ADVICE, said)
    (lesson,) = of_kind(assistant, "lesson")
    assert lesson.text == f"Problem: {PROBLEM} {verdict}: {ADVICE}"
    assert {source.message for source in lesson.sources} == {one.id for one in assistant.messages(conversation)[:3]}
    assert [hit.id for hit in assistant.recall("My heater trips the fuse")] == [lesson.id]


@pytest.mark.parametrize("options", ["1. Oak\n2. **Ash**\n3. Elm", "A) Oak B) Ash C) Elm", "- Oak\n- Ash\n- Elm"])
@pytest.mark.parametrize("said", ["Go with option 2.", "the second one it is", "number two!", "ash it is"])
def test_an_adopted_option_becomes_a_decision(assistant, model, options, said):
    chat(assistant, model, "Which wood suits a bench?", options, model.mark(f"[[chosen {said}]]"))
    assert [one.text for one in of_kind(assistant, "decision")] == [
        "When I asked “Which wood suits a bench?”, I chose: Ash."
    ]


def test_an_option_that_was_not_offered_is_no_decision(assistant, model):
    chat(assistant, model, "Which wood suits a bench?", "1. Oak\n2. Ash", model.mark("[[chosen Go with 9]]."))
    assert assistant.memories() == []


def test_feedback_reaches_requests_of_the_same_form_only(assistant, model):
    reply = assistant.ask("Explain how tides work.")
    assert assistant.give_feedback(reply.id, True) is None
    lesson = assistant.give_feedback(reply.id, False, "too long, use bullet points")
    assert assistant.messages(reply.conversation)[1].helpful is False
    assert [hit.id for hit in assistant.recall("Why is the sea salty?")] == [lesson.id]
    assert assistant.recall("Translate cheese into Dutch") == []


def test_a_correction_in_words_is_feedback(assistant, model):
    model.mark("[[wrong That's wrong, it boils at 78 degrees]].")
    chat(assistant, model, "When does pure ethanol boil?", "At 100 degrees.", "That's wrong, it boils at 78 degrees.")
    assert "78 degrees" in assistant.recall("Does pure ethanol boil easily?")[0].text


def test_a_quiet_conversation_gets_a_title_and_an_episode_that_only_quotes_it(assistant, model, clock):
    model.account = {"Title": "Greenhouse heater fuse"}
    model.replies = [ADVICE]
    assistant.ask(PROBLEM)
    while assistant.work.step():
        pass
    assert assistant.memories() == []
    assert 0 < assistant.work.seconds_to_next() <= 600
    clock.now += timedelta(minutes=11)
    while assistant.work.step():
        pass
    assert assistant.conversations()[0].title == "Greenhouse heater fuse"
    assert [memory.text for memory in assistant.memories()] == [
        f"Goal: The user said “{PROBLEM}” Action: The assistant said “{ADVICE}” Outcome: Not stated."
    ]


def test_a_conversation_has_one_episode_and_keeps_the_users_title(assistant, model):
    model.account = {"Title": "Greenhouse heater fuse"}
    conversation = chat(assistant, model, PROBLEM, ADVICE)
    assistant.rename_conversation(conversation, "Mine")
    assistant.ask("Thanks", conversation)
    assistant.catch_up()
    assert (len(of_kind(assistant, "episode")), assistant.conversations()[0].title) == (1, "Mine")
    assistant.delete_conversation(conversation)
    assert assistant.memories() == []


def test_small_talk_and_a_quick_look_up_are_no_episode(assistant, model):
    chat(assistant, model, "Hello", "Hello!", "What is the capital of Peru?", "Lima.")
    assert assistant.memories() == []


def test_forgetting_takes_the_episodes_and_titles_that_hold_it(assistant, model, data_dir):
    said = "I breed quetzals. Which heater suits a small aviary?"
    model.facts, model.account = {said: "other: I breed quetzals."}, {"Title": "Heater for quetzals"}
    chat(assistant, model, said, ADVICE)
    (fact,), (episode,) = of_kind(assistant, "fact"), of_kind(assistant, "episode")
    assert assistant.forget_preview(fact.id).derived == [episode]
    assert assistant.forget_preview(episode.id).passages == []
    assistant.forget(fact.id)
    assert b"quetzal" not in b"".join(path.read_bytes() for path in data_dir.rglob("*") if path.is_file())


def test_a_recurring_theme_is_suggested_once_with_its_sources(assistant, model):
    def ask_about(*troubles):
        for trouble in troubles:
            chat(assistant, model, f"Why is my greenhouse {trouble}?", ADVICE)

    ask_about("cold", "damp")
    assert assistant.suggestions() == []
    ask_about("dark")
    (suggestion,) = assistant.suggestions()
    assert (suggestion.text, len(suggestion.sources)) == ("I often ask about greenhouse.", 3)
    assert suggestion.id not in [hit.id for hit in assistant.search("greenhouse", 50)]
    assistant.retire(suggestion.id)
    ask_about("noisy")
    assert assistant.suggestions() == []
