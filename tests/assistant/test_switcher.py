import threading

import pytest

from desktop_agent.errors import InvalidInputError, NotFoundError
from tests.scripted import open_scripted


def test_nothing_of_one_space_can_be_reached_from_another(assistant, model, tmp_path):
    model.facts = {"I live in Quillhaven.": "home: I live in Quillhaven."}
    said = assistant.ask("I live in Quillhaven.")
    typed = assistant.remember("The Quillhaven gate code is on the fridge.")
    assistant.pin(typed.id, True)
    assistant.write_note("parking", "Quillhaven level 3")
    (file := tmp_path / "chat.jsonl").write_text(
        '{"conversation": "c", "role": "user", "text": "Quillhaven has a gate."}'
    )
    assistant.import_file(file)
    assistant.catch_up()
    question = "Where do I live, where did I park, and where is the gate code?"
    assistant.ask(question)
    assert "Quillhaven" in model.prompts[-1]

    assistant.create_space("Work")
    assert assistant.conversations() == assistant.memories(past=True) == assistant.profile() == []
    assert assistant.search("Quillhaven") == assistant.recall("Quillhaven gate code") == []
    for words in (question, "What do you know about me?", "Where were we?", "Forget the gate code."):
        for private in (False, True):
            reply = assistant.ask(words, private=private)
            assert "Quillhaven" not in model.prompts[-1] + repr(reply)
    for reach in (
        lambda: assistant.messages(said.conversation),
        lambda: assistant.ask("Hello", said.conversation),
        lambda: assistant.delete_conversation(said.conversation),
        lambda: assistant.edit(typed.id, "Changed"),
        lambda: assistant.forget(typed.id),
    ):
        with pytest.raises(NotFoundError):
            reach()


def test_what_is_learned_after_a_switch_goes_to_the_space_it_was_said_in_and_replaces_nothing_elsewhere(
    assistant, model
):
    model.facts = {f"I live in {town}.": f"home: I live in {town}." for town in ("Ghent", "Porto")}
    assistant.ask("I live in Ghent.")
    assistant.create_space("Work")
    assistant.ask("I live in Porto.")
    assistant.create_space("Empty")
    assistant.catch_up()
    for space, known in (("Empty", []), ("Work", ["I live in Porto."]), ("Personal", ["I live in Ghent."])):
        assistant.switch_space(space)
        assert [memory.text for memory in assistant.memories() if memory.kind == "fact"] == known


@pytest.fixture
def switching_midway(data_dir, clock):
    """Runs an operation during which, as soon as it reads the clock, another thread switches to the space Work."""
    waiting = []

    def now():
        if waiting:
            (switch := waiting.pop()).start()
            switch.join(10)
        return clock()

    with open_scripted(data_dir, clock=now) as assistant:

        def run(operation):
            waiting.append(threading.Thread(target=assistant.switch_space, args=["Work"]))
            result = operation()
            assert assistant.space == "Work"
            return result

        yield assistant, run


def test_a_write_ends_in_the_space_it_began_in_though_another_thread_switches(switching_midway):
    assistant, interrupted = switching_midway
    interrupted(lambda: assistant.write_note("parking", "level 3"))
    assert assistant.memories() == []
    assistant.switch_space("Personal")
    assert assistant.read_note("parking").text == "parking: level 3"


def test_a_reading_never_mixes_two_spaces_though_another_thread_switches(switching_midway):
    assistant, interrupted = switching_midway
    for space, name in (("Work", "Dr Okafor"), ("Personal", "Ada")):
        assistant.switch_space(space)
        assistant.remember(f"Call me {name}.")
    trial = interrupted(lambda: assistant.try_message("What should you call me?"))
    assert [hit.text for hit in trial.profile + trial.given + trial.left_out] == ["Call me Ada."]


def test_only_an_empty_space_that_is_not_the_default_is_removed(assistant):
    with pytest.raises(InvalidInputError, match="default space"):
        assistant.remove_space()
    assistant.create_space("Work")
    kept = assistant.remember("The office is on the third floor.")
    with pytest.raises(InvalidInputError, match="not empty"):
        assistant.remove_space()
    assistant.forget(kept.id)
    assistant.remove_space()
    assert (assistant.space, assistant.spaces()) == ("Personal", ["Personal"])


def test_a_program_left_in_a_removed_space_never_sees_the_next_one(assistant, data_dir):
    assistant.create_space("Work")
    with open_scripted(data_dir, space="Work") as left_behind:
        assistant.remove_space()
        assistant.create_space("Health")
        assistant.remember("I take thyroxine.")
        assert left_behind.memories() == left_behind.search("thyroxine") == []
        assert assistant.space_exists and not left_behind.space_exists


def test_a_name_is_taken_whatever_its_case(assistant):
    assistant.create_space("Café")
    assistant.rename_space("CAFÉ")
    for take, name in ((assistant.create_space, "cafe\u0301"), (assistant.rename_space, " personal ")):
        with pytest.raises(InvalidInputError, match="already a space"):
            take(name)
    assistant.rename_space("Work")
    assistant.create_space("Café")
    assert assistant.spaces() == ["Personal", "Work", "Café"]


def test_the_default_space_stays_the_default_when_renamed_until_its_name_is_taken(assistant, data_dir):
    assistant.rename_space("Home")
    with open_scripted(data_dir) as other:
        assert (other.space, other.spaces()) == ("Home", ["Home"])
    assistant.create_space("Personal")
    with open_scripted(data_dir) as other:
        assert (other.space, other.spaces()) == ("Personal", ["Home", "Personal"])
