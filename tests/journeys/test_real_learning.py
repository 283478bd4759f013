"""Learning and lessons, on SmolLM2-1.7B and the real search models."""

import json

import pytest

pytestmark = pytest.mark.real

OTHER_CHATS = [
    "My Python script is slow when it reads a large CSV file.",
    "I keep bees.",
    "What is a good name for a boat?",
    "The kitchen tap drips at night.",
    "I'm learning the accordion.",
    "Explain how tides work.",
    "My sister lives in Graz.",
    "The printer shows a paper jam but there is no paper in it.",
    "We chose Flask for the club website because it is small.",
    "How long should I steep green tea?",
]


def given(assistant, text):
    """All that a reply to this message, in a new conversation, really had in front of it."""
    seen = assistant.given_to(assistant.ask(text, max_tokens=1).id)
    return " ".join(hit.text for hit in seen.profile + seen.recalled)


def had_chat(assistant, tmp_path, *turns, name="chat"):
    lines = [{"conversation": name, "role": ("user", "assistant")[i % 2], "text": text} for i, text in enumerate(turns)]
    (tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assistant.import_file(tmp_path / "chat.jsonl")


def test_a_meal_plan_is_given_everything_told_in_three_conversations(real):
    for text in ("I'm allergic to peanuts.", "We eat vegetarian on Mondays.", "I don't eat red meat."):
        real.send(text)
    real.catch_up()
    seen = given(real, "Plan Monday's dinner")
    assert [word for word in ("peanuts", "vegetarian", "red meat") if word not in seen] == []


@pytest.mark.parametrize("answer", ["Judy", "judy. whats the capital of peru"])
def test_a_bare_name_is_learned_as_the_answer_to_its_question(real, tmp_path, answer):
    had_chat(real, tmp_path, "hi", "Hello! What's your name?", answer)
    real.catch_up()
    (fact,) = (one.text for one in real.memories() if one.kind == "fact")
    assert "Judy" in fact
    assert len(fact.split()) > 1


def test_a_bugs_cause_and_fix_come_back_ten_conversations_later(real):
    asked = real.ask("Users keep getting logged out of our web app at random.", max_tokens=12)
    real.send("It turned out to be clock skew on the server. Installing chrony fixed it.", asked.conversation)
    for text in OTHER_CHATS:
        real.send(text)
    real.catch_up()
    seen = given(real, "People are being signed out of the admin site for no reason. Any idea?")
    assert "clock skew" in seen
    assert "chrony" in seen
    assert "jam" not in seen


def test_a_failure_is_given_to_a_later_conversation_on_that_problem(real):
    real.send("My laptop's wifi drops every few minutes. I tried reinstalling the driver and it didn't work.")
    real.catch_up()
    assert "reinstalling the driver" in given(real, "How can I stop my wifi from disconnecting?")
    assert given(real, "What is the capital of Peru?") == ""


def test_a_thumbs_down_reaches_the_next_similar_request(real):
    reply = real.ask("Explain how vaccines work.", max_tokens=12)
    real.give_feedback(reply.id, False, "too long, use bullet points")
    assert "use bullet points" in given(real, "Can you explain how inflation works?")
    assert given(real, "Translate cheese into Dutch.") == ""


def test_an_adopted_fix_becomes_a_lesson_and_the_conversation_an_episode(real, tmp_path):
    had_chat(
        real,
        tmp_path,
        "My sourdough loaf comes out flat and dense every time. What am I doing wrong?",
        "Your starter is probably too weak. Feed it twice a day for 3 days, and bake only when it doubles in size.",
        "That fixed it, thanks!",
        "Glad to hear it.",
    )
    assert real.catch_up().set_aside == []
    (lesson,), (episode,) = ([one for one in real.memories() if one.kind == kind] for kind in ("lesson", "episode"))
    assert "twice a day" in lesson.text
    assert len({source.message for source in lesson.sources}) == 3
    assert all(field in episode.text for field in ("Goal:", "Action:", "Outcome:"))


def test_a_quiet_conversation_is_given_a_title(real):
    real.ask("My sourdough loaf comes out flat and dense every time. What am I doing wrong?", max_tokens=12)
    real.catch_up()
    assert "sourdough" in real.conversations()[0].title.lower()
    assert not real.conversations()[0].title.endswith("…")


def test_a_theme_across_episodes_is_suggested_and_duplicates_are_merged(real, tmp_path):
    advice = (
        "Water deeply twice a week, give them full sun, remove side shoots, and feed with potash once flowers appear."
    )
    for ask in ("Why are my tomato leaves yellow?", "When should I prune tomato plants?", "How do I stake tomatoes?"):
        had_chat(real, tmp_path, ask, advice, name=ask)
    real.send("I love jazz music.")
    real.send("I adore jazz.")
    real.catch_up()
    (suggestion,) = real.suggestions()
    assert "tomato" in suggestion.text
    assert len(suggestion.sources) == 3
    assert [len(memory.sources) for memory in real.memories() if "jazz" in memory.text] == [2]


def test_forgetting_ticks_other_words_for_a_fact_and_only_lists_a_look_alike(real):
    memory, revealing, alike = (
        real.remember("I have tinnitus."),
        "My tinnitus is worse at night.",
        "My brother has tinnitus.",
    )
    for text in (revealing, alike):
        real.send(text)
    preview = real.forget_preview(memory.id)
    assert {one.words: one.sure for one in preview.candidates if one.where == "user"} == {revealing: True, alike: False}
    assert not preview.unjudged


def test_forgetting_leaves_the_same_words_in_another_sense(real):
    meant = ["I had a stroke in February.", "I don't drink coffee any more."]
    other = ["I had a stroke of luck.", "I can't ride a bike on that path, it's pedestrians only."]
    for text in (*meant, *other):
        real.send(text)
    facts = ["I had a stroke.", "I don't drink coffee.", "I can't ride a bike."]
    previews = [real.forget_preview(real.remember(fact).id) for fact in facts]
    assert [one.stored.text for preview in previews for one in preview.sure if one.where == "user"] == meant


def test_news_that_only_sounds_like_a_change_retires_nothing_else(real):
    for text in (
        "im a glazier, how do i word a quote",
        "our gecko Nib wont eat, why",
        "i did six years of judo as a kid, is it too late to go back",
        "my rent is 640, is that a lot",
        "my aunt fell off a ladder, she is 79 now. what flowers do i send",
        "rent has gone up to 700 from this month, can they do that",
    ):
        real.send(text)
        real.catch_up()
    current = " ".join(memory.text for memory in real.memories() if memory.kind != "episode")
    assert [word for word in ("glazier", "Nib", "judo", "700") if word not in current] == []
    assert any("640" in memory.text and memory.status == "past" for memory in real.memories(past=True))
