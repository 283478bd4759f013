import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_agent.chat import pastes
from desktop_agent.chat.summaries import summary_lines
from desktop_agent.errors import MessageTooLongError, NotFoundError, StoppedError
from tests.scripted import ScriptedModel, WordEncoders, open_scripted

LIMIT = "The budget must stay under 900 euros."


@pytest.fixture
def model():
    return ScriptedModel(context_tokens=2048)


def chat_on(assistant, conversation, turns, idle=False):
    for n in range(turns):
        conversation = assistant.ask(
            f"Tell me about pebble{n}, and how it is that it lies there?", conversation
        ).conversation
        while idle and assistant.work.step():
            pass
    return conversation


def paste(length, **planted):
    lines = [f"Line {n} of the inventory is about shelving." for n in range(length)]
    for place, line in planted.items():
        lines[int(place.removeprefix("at"))] = line
    return " ".join(lines)


def test_no_conversation_overflows_the_context(tmp_path):
    model = ScriptedModel(context_tokens=1024)
    turn = st.tuples(st.integers(1, 3000), st.integers(1, 900), st.booleans())
    with open_scripted(tmp_path / "data", model) as assistant:
        assistant.remember("My name is Odile.")

        @settings(max_examples=6)
        @given(st.lists(turn, min_size=4, max_size=12))
        def check(turns):
            conversation = None
            for asked, replied, idle in turns:
                model.replies = [("oak ash " * replied)[:replied]]
                reply = assistant.ask(("elm fir " * asked)[:asked], conversation)
                conversation = reply.conversation
                assert reply.prompt_tokens < 1024
                while idle and assistant.work.step():
                    pass

        check()


@pytest.mark.parametrize("private", [False, True])
def test_an_early_turn_is_recalled_word_for_word_with_no_idle_time(assistant, model, private):
    first = assistant.ask("The caterer's booking reference is QX-4471.", private=private)
    conversation = chat_on(assistant, first.conversation, 40)
    assert "QX-4471" not in model.prompts[-1]
    assistant.ask("What is the caterer's booking reference?", conversation)
    assert "The caterer's booking reference is QX-4471." in model.prompts[-1]


def test_ten_compactions_keep_an_early_limit_and_drop_what_the_model_invents(assistant, model):
    model.account = {"Topics": "pebble3 with Zoltan in 1987.", "Advice": "buying 12 yachts."}
    conversation, seen = assistant.ask(LIMIT).conversation, set()
    while len(seen) < 10:
        chat_on(assistant, conversation, 8, idle=True)
        if summary := assistant.context_use(conversation).summary:
            seen.add(summary.through)
    assert summary.text == f"You said: “{LIMIT}”"
    assistant.ask("Go on.", conversation)
    assert summary.text in model.prompts[-1]


def test_a_supported_line_is_kept_and_the_next_turn_reads_only_itself(assistant, model):
    model.account = {"Topics": "pebble1 and pebble2."}
    conversation = chat_on(assistant, None, 24)
    assistant.catch_up()
    use = assistant.context_use(conversation)
    assert use.summary.text == "We talked about pebble1 and pebble2."
    assert use.summary.through < use.first_in_view
    assert 0 < use.tokens < use.capacity // 2
    assert assistant.ask("Hello", conversation).evaluated_tokens < 10


def test_a_correction_is_read_at_once_and_outlives_later_compactions(assistant, model):
    conversation = chat_on(assistant, assistant.ask(LIMIT).conversation, 24, idle=True)
    assistant.correct_summary(conversation, "The budget is 950 euros.\n\n")
    assistant.ask("Hello", conversation)
    assert "950 euros" in model.prompts[-1]
    assert "900 euros" not in model.prompts[-1]
    for n in range(30):
        assistant.ask(f"Table number {n} must never be moved from its corner of the hall.", conversation)
    assistant.catch_up()
    assert assistant.context_use(conversation).summary.text.startswith("The budget is 950 euros.\nYou said")


def test_a_short_conversation_has_no_summary_to_correct(assistant):
    conversation = chat_on(assistant, None, 2, idle=True)
    assert assistant.context_use(conversation).first_in_view is None
    with pytest.raises(NotFoundError, match="no summary"):
        assistant.correct_summary(conversation, "x")


def test_a_full_summary_keeps_its_first_limits_and_its_last(model):
    limits = [f"You said: “Room{n} must be locked.”" for n in range(20)]
    topics = [f"We talked about subject{n}." for n in range(20)]
    lines = summary_lines.merged(WordEncoders(model), [], limits + topics, [], 300, len)
    assert sum(len(line) + 1 for line in lines) <= 300
    assert {limits[0], limits[1], limits[-1], topics[-1]} <= set(lines)


def test_a_secret_stays_out_of_the_summary(assistant, model):
    model.account = {"Topics": "the password hunter2."}
    conversation = chat_on(assistant, assistant.ask("You must know my password is hunter2.").conversation, 24, True)
    assert "hunter2" not in assistant.context_use(conversation).summary.text


def test_a_paste_larger_than_the_context_is_kept_whole_and_recalled_in_parts(assistant, model):
    text = paste(400, at100="The zebra crate holds 14 lanterns.", at300="The walrus crate holds 77 ladders.")
    reply = assistant.ask(f"{text}\n\nWhat does the zebra crate hold?")
    assert reply.text.startswith(pastes.READ_IN_PART)
    assert assistant.messages(reply.conversation)[0].text.startswith(text)
    assert "77 ladders" not in model.prompts[-1]
    assistant.ask("What is in the walrus crate?", reply.conversation)
    assert "77 ladders" in model.prompts[-1]


def test_the_part_of_a_paste_that_is_read_is_the_one_asked_about():
    text = paste(400, at100="The zebra crate holds 14 lanterns.") + "\n\nWhat does the zebra crate hold?"
    part = pastes.abridged(text, 2000)
    assert "14 lanterns" in part
    assert part.endswith("What does the zebra crate hold?")
    assert len(part) <= 2000


@pytest.mark.parametrize("separately", [False, True])
def test_a_long_paste_is_summarised_in_parts_with_progress(assistant, model, separately):
    model.summary = "The inventory is about shelving. It was signed by Zoltan in 1987."
    conversation = assistant.ask(paste(300)).conversation if separately else None
    message = assistant.send("Summarise this" + ("" if separately else f":\n{paste(300)}"), conversation)
    steps = []
    reply = assistant.answer(message.id, on_progress=lambda *step: steps.append(step))
    assert steps == [(done, len(steps)) for done in range(len(steps))]
    assert len(steps) > 8
    assert set(reply.text.splitlines()) == {"- The inventory is about shelving."}
    assert len(reply.text.splitlines()) <= 8


def test_a_summary_that_is_stopped_keeps_its_points_and_can_be_continued(assistant, model):
    model.summary = "The inventory is about shelving."
    message, stop = assistant.send(f"Summarise this:\n{paste(80)}"), threading.Event()
    with pytest.raises(StoppedError):
        assistant.answer(message.id, stop=stop, on_progress=lambda *_: stop.set())
    stop.clear()
    stopped = assistant.answer(message.id, stop=stop, on_progress=lambda done, _: done == 2 and stop.set())
    assert (stopped.status, len(stopped.text.splitlines())) == ("stopped", 2)
    steps = []
    whole = assistant.answer(message.id, carry_on=True, on_progress=lambda *step: steps.append(step))
    assert (whole.id, whole.status, steps[0][0]) == (stopped.id, "complete", 2)
    assert len(whole.text.splitlines()) == steps[0][1]


def test_a_cut_off_reply_is_continued_from_its_last_word(assistant, model):
    model.replies = ["One two three four", " three four"]
    cut = assistant.ask("Count", max_tokens=7)
    whole = assistant.answer(assistant.messages(cut.conversation)[0].id, carry_on=True)
    assert model.prompts[-1].endswith("<assistant>One two")
    assert (whole.id, whole.status, whole.evaluated_tokens) == (cut.id, "complete", 0)
    assert whole.text == "One two three four"


def test_new_instructions_rebuild_the_prompt_from_stored_text(assistant, model):
    conversation = assistant.ask("Hello there").conversation
    assistant.change_settings(instructions="Speak like a pirate.")
    assistant.ask("Again", conversation)
    assert model.prompts[-1].startswith("<system>Speak like a pirate.")
    assert "Hello there" in model.prompts[-1]


def test_a_head_that_leaves_no_room_is_explained(assistant, model):
    model.context_tokens = 1024
    assistant.change_settings(instructions="Be brief. " * 90)
    assistant.remember(f"Always answer {'briefly and ' * 37}politely.")
    with pytest.raises(MessageTooLongError, match="larger context size"):
        assistant.ask("Hello")


def test_pausing_learning_holds_the_queue_but_not_the_summary(assistant, model):
    model.facts = {"I live in Ghent.": "home: I live in Ghent.", "I own a yak.": "pet: I own a yak."}
    conversation = assistant.ask("I live in Ghent.").conversation
    assistant.set_learning(False)
    chat_on(assistant, assistant.ask("I own a yak.", conversation).conversation, 24)
    assistant.catch_up()
    assert (assistant.memories(), assistant.work.is_waiting()) == ([], False)
    assert assistant.context_use(conversation).summary
    assistant.set_learning(True)
    assistant.catch_up()
    assert [memory.text for memory in assistant.memories()] == ["I live in Ghent."]


def test_a_reversal_replaces_the_line_that_it_reverses(model):
    old, new = "You said: “Dana is vegetarian.”", "You said: “Dana is not vegetarian.”"
    assert summary_lines.merged(WordEncoders(model), [old], [new, new], [], 300, len) == [new]


@pytest.mark.parametrize("change", ["edit", "retire", "undo_learning"])
def test_the_summary_stops_repeating_a_fact_that_has_changed(assistant, model, change):
    model.facts = {"I never eat peanuts.": "diet: I never eat peanuts."}
    conversation = chat_on(assistant, assistant.ask("I never eat peanuts.").conversation, 24, idle=True)
    assert "never eat peanuts.”" in model.prompts[-1]
    (memory,) = [one for one in assistant.memories() if one.kind != "episode"]
    getattr(assistant, change)(memory.id, *["I never eat cashews."] * (change == "edit"))
    chat_on(assistant, conversation, 24, idle=True)
    assert "peanuts" not in model.prompts[-1]
    assert "peanuts" not in str(assistant.recall("Which peanuts do I eat?"))


@pytest.mark.parametrize(
    ("cues", "in_parts"), [({"summary", "at_hand"}, True), ({"summary"}, False), ({"explain"}, False)]
)
def test_only_a_request_for_a_summary_of_what_is_at_hand_gets_one(assistant, model, cues, in_parts):
    model.summary, model.cues["Boil it down"] = "The inventory is about shelving.", cues
    conversation = assistant.ask(paste(60)).conversation
    assert assistant.ask("Boil it down", conversation).text.startswith("- ") == in_parts


def test_a_paste_that_only_mentions_a_summary_is_not_summarised(assistant):
    assert "Noted." in assistant.ask(f"Summary\n{paste(60)} Those were the main points.\nFix the grammar.").text


def test_chinese_is_summarised_too(assistant, model):
    model.summary = "仓库里有很多货架。"
    reply = assistant.ask("Summarise this:\n" + "仓库里面有很多木头货架。" * 200)
    assert set(reply.text.splitlines()) == {"- 仓库里有很多货架。"}


def test_warming_up_another_spaces_conversation_carries_nothing_across(assistant, model):
    conversation = assistant.ask("Hello").conversation
    assistant.switch_space("Work")
    assistant.pin(assistant.remember("My client is Acme.").id)
    assistant.change_settings(instructions="Be brief.")
    assistant.messaging.warm_up(assistant.switcher.current, conversation)
    assistant.switch_space("Personal")
    assistant.ask("Again", conversation)
    assert "Acme" not in model.prompts[-1]
