import threading
from datetime import timedelta

import pytest

from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.errors import InvalidInputError, ModelCrashedError, ModelError, NotFoundError
from desktop_agent.inference.chat.generation import GREEDY, Sampling
from tests.scripted import LOOKUP, ScriptedModel, open_scripted


def texts(assistant, conversation):
    return [message.text for message in assistant.messages(conversation)]


def test_a_reply_is_streamed_and_both_sides_survive_a_restart(data_dir):
    pieces = []
    with open_scripted(data_dir, ScriptedModel(["Hello to you."])) as assistant:
        reply = assistant.ask("  Hi\nthere ", on_text=pieces.append)
    assert len(pieces) > 1
    assert "".join(pieces) == reply.text == "Hello to you."
    with open_scripted(data_dir, model := ScriptedModel()) as assistant:
        assert texts(assistant, reply.conversation) == ["  Hi\nthere ", "Hello to you."]
        assistant.ask("More", reply.conversation)
    assert model.prompts[0].endswith("there <assistant>Hello to you.<user>More<assistant>")


def test_the_prompt_only_grows_even_across_learning(assistant, model):
    model.facts = {"I keep bees.": "other: I keep bees."}
    assistant.remember("I drive a red tractor.")
    first = assistant.ask("I keep bees.")
    assistant.catch_up()
    second = assistant.ask("Is the tractor red?", first.conversation)
    assert model.prompts[1].startswith(model.prompts[0] + "Noted.")
    assert second.evaluated_tokens == second.prompt_tokens - first.prompt_tokens - len("Noted.")


def test_the_model_is_told_the_date_and_each_memory(assistant, model, clock):
    assistant.remember("I drive a red tractor.")
    clock.now += timedelta(days=3)
    reply = assistant.ask("Which tractor?")
    assert "Today is Thursday, 5 March 2026." in model.prompts[0]
    assert "<assistant>You drive a red tractor." in model.prompts[0]
    clock.now += timedelta(days=1)
    assistant.ask("Morning", reply.conversation)
    assert "Friday, 6 March 2026" in model.prompts[1].removeprefix(model.prompts[0])


def test_a_memory_is_put_in_the_prompt_once_but_shown_for_each_reply(assistant, model):
    tractor, name = assistant.remember("I drive a red tractor."), assistant.remember("My name is Odile.")
    first = assistant.ask("Which tractor?")
    second = assistant.ask("That tractor again?", first.conversation)
    assert model.prompts[1].count("You drive a red tractor.") == model.prompts[1].count("Odile") == 1
    given = assistant.given_to(second.id)
    assert ([hit.id for hit in given.profile], [hit.id for hit in given.recalled]) == ([name.id], [tractor.id])


def test_an_edit_is_appended_as_a_correction(assistant, model):
    memory = assistant.remember("My name is Odile.")
    reply = assistant.ask("Hello")
    assistant.edit(memory.id, "My name is Odette.")
    assistant.ask("And now?", reply.conversation)
    assistant.ask("Again", reply.conversation)
    added = model.prompts[2].removeprefix(model.prompts[0])
    assert added.count("no longer true: Your name is Odile.") == added.count("Your name is Odette.") == 1


def test_an_allergy_learned_elsewhere_reaches_an_open_conversation(assistant, model):
    reply = assistant.ask("Hello")
    assistant.remember("I'm allergic to peanuts.")
    assistant.ask("Dinner?", reply.conversation)
    assert "You are allergic to peanuts." in model.prompts[1].removeprefix(model.prompts[0])


@pytest.mark.parametrize(
    ("question", "refused"),
    [("What is my dog called?", True), ("What is my name?", False), ("How do I boil an egg?", False)],
)
def test_the_model_is_kept_from_inventing_facts_about_the_user(assistant, model, question, refused):
    assistant.remember("My name is Odile.")
    model.meanings = {"What is my dog called?": LOOKUP, "What is my name?": LOOKUP}
    model.key_words, model.sentence = ["Rex" if refused else "Odile"], "Your dog is called Rex."
    assert (assistant.ask(question).text == NOT_TOLD) == refused


def test_asking_again_replaces_the_reply(assistant, model):
    model.replies = ["Marmalade.", "Honey."]
    message = assistant.send("Name a spread")
    assistant.answer(message.id)
    assistant.answer(message.id)
    assert model.prompts[0] == model.prompts[1]
    assert texts(assistant, message.conversation) == ["Name a spread", "Honey."]
    assert "Marmalade." not in [hit.text for hit in assistant.search("marmalade")]


def test_a_failed_second_try_keeps_the_first_reply(assistant, model):
    model.replies = ["Marmalade.", ModelCrashedError("It stopped.")]
    message = assistant.send("Name a spread")
    assistant.answer(message.id)
    with pytest.raises(ModelCrashedError, match="message is saved"):
        assistant.answer(message.id)
    assert texts(assistant, message.conversation) == ["Name a spread", "Marmalade."]


def test_a_stopped_or_cut_off_reply_keeps_its_words(assistant, model):
    model.replies = ["One two three", "One two three"]
    stop = threading.Event()
    stopped = assistant.answer(assistant.send("Count").id, on_text=lambda _: stop.set(), stop=stop)
    cut_off = assistant.ask("Count", max_tokens=7)
    assert (stopped.text, stopped.status, cut_off.text, cut_off.status) == ("One", "stopped", "One two", "cut_off")


def test_an_empty_reply_is_an_error(assistant, model):
    model.replies = [" "]
    with pytest.raises(ModelError, match="empty reply"):
        assistant.ask("Hello")


def test_waiting_messages_are_answered_in_order_without_seeing_later_ones(assistant, model):
    model.replies = ["First.", "Second."]
    one = assistant.send("One")
    two = assistant.send("Two", one.conversation)
    assistant.answer(one.id)
    assistant.answer(two.id)
    assert "Two" not in model.prompts[0]
    assert texts(assistant, one.conversation) == ["One", "First.", "Two", "Second."]


def test_a_reply_and_its_learning_stay_in_the_space_they_began_in(assistant, model):
    model.facts = {"I keep bees.": "other: I keep bees."}
    message = assistant.send("I keep bees.")
    assistant.switch_space("Work")
    assistant.remember("My name is Odile.")
    assistant.answer(message.id)
    assistant.catch_up()
    assert "Odile" not in model.prompts[0]
    assert (assistant.conversations(), len(assistant.memories())) == ([], 1)
    with pytest.raises(NotFoundError):
        assistant.ask("Hello", message.conversation)
    assistant.switch_space("personal")
    assert [memory.text for memory in assistant.memories()] == ["I keep bees."]


def test_no_conversation_overflows_and_what_left_the_context_can_be_recalled(assistant, model):
    model.context_tokens = 3072
    conversation = assistant.ask("The gate key hangs behind the walnut clock.").conversation
    replies = [assistant.ask(f"Filler number {number}, " * 5, conversation) for number in range(60)]
    assert sum(reply.evaluated_tokens > 200 for reply in replies) < 20
    assert "walnut" not in model.prompts[-1]
    assistant.ask("Where does the gate key hang?", conversation)
    assert "walnut" in model.prompts[-1]


@pytest.mark.parametrize("text", ["", " \n", "x" * 1_000_001, None])
def test_an_empty_or_enormous_message_is_refused(assistant, text):
    with pytest.raises(InvalidInputError):
        assistant.ask(text)
    assert assistant.conversations() == []


def test_a_private_conversation_uses_memory_but_writes_nothing(assistant, model, data_dir):
    assistant.remember("My name is Odile.")
    public = assistant.ask("Hello")
    assistant.catch_up()
    before = {path: path.read_bytes() for path in data_dir.rglob("*.db*") if not path.name.endswith("-shm")}
    private = assistant.ask("I collect zithers.", public.conversation, private=True)
    assistant.ask("Which?", private.conversation)
    assistant.catch_up()
    assert all(word in model.prompts[-1] for word in ("Odile", "Hello", "zithers"))
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(("usual", "again"), [(0.2, 0.8), (1.0, 1.0)])
def test_a_reply_is_sampled_as_its_model_asks_and_differently_when_asked_for_again(assistant, model, usual, again):
    model.sampling = Sampling(usual, top_k=20)
    assistant.ask("Hello")
    message = assistant.send("Tell me a story")
    for _ in range(3):
        assistant.answer(message.id)
    assert [one.sampling for one in model.requests] == 2 * [model.sampling] + 2 * [Sampling(again, top_k=20)]
    first, second, *retries = (request.seed for request in model.requests)
    assert first == second and len({first, *retries}) == 3


def test_background_work_is_greedy(assistant, model):
    assistant.ask(model.mark("[[home~ living in ghent]]"))
    assistant.catch_up()
    assert {request.sampling for request in model.requests if request.lane.name != "chat"} == {GREEDY}
