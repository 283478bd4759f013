from datetime import date

import pytest

from desktop_agent.errors import InvalidInputError
from tests.transfer.exports import texts

LIST = "```\n## About you\n[2025-03-01] - Lives in Porto.\n\n- [no date] - Prefers tea.\n3. Keeps bees.\n```"


def test_a_pasted_list_arrives_as_dated_suggestions(assistant):
    assert assistant.import_memories(LIST, "ChatGPT").suggestions == 3
    first, *_ = found = assistant.suggestions()
    assert texts(found) == ["Lives in Porto.", "Prefers tea.", "Keeps bees."]
    assert (first.said_at.date(), first.origin) == (date(2025, 3, 1), "ChatGPT")
    assert (assistant.memories(), assistant.search("porto")) == ([], [])


@pytest.mark.parametrize(
    ("content", "name"),
    [(LIST, "notes.txt"), ("a b\nc d\ne f", "Saved memories (1).md"), (["a", {"content": "b"}, "c"], "memories.json")],
)
def test_a_saved_list_is_told_from_a_document(assistant, saved, content, name):
    assert assistant.import_file(saved(content, name, "utf-16")).suggestions == 3


def test_what_was_accepted_turned_down_or_forgotten_is_not_offered_again(assistant):
    assistant.import_memories(LIST)
    accepted, declined, forgotten = assistant.suggestions()
    assistant.edit(assistant.restore(accepted.id).id, "I live in Braga.")
    assistant.retire(declined.id)
    assistant.forget(forgotten.id)
    assert assistant.import_memories(LIST.upper()).is_empty
    assistant.undo_import(assistant.imports()[0].id)
    assert texts(assistant.memories(past=True)) == ["I live in Braga."]
    assert assistant.import_memories(LIST).is_empty


@pytest.mark.parametrize(
    ("before", "mark", "after"),
    [
        ("Sure! Here is everything I remember about you:\n\n", "- ", "\n\nLet me know if you want changes."),
        ("Hi Sam\nThese are my notes.\n## Life\n", "1. ", ""),
        ("Claro, aquí tienes.\n```\n", "[2025-03-01] - ", "\n```\nEso es todo."),
        ("Hello there.\n\n", "", "\n\nThat is all."),
        ("Hey!\nHere they are:\n", "", "\nAnything else?"),
        ("", "", ""),
    ],
)
def test_the_greeting_and_farewell_around_a_list_are_named_and_not_offered(assistant, before, mark, after):
    items = ["Lives in Porto.", "Prefers tea", "Loves bees!"]
    report = assistant.import_memories(before + "\n".join(mark + item for item in items) + after)
    assert texts(assistant.suggestions()) == items
    assert (before.partition("\n")[0] in report.skipped[0]) if before else not report.skipped


@pytest.mark.parametrize(
    "text", ["Keeps bees!", "A b.\n\nC d.\n\nE f.", "A b.\n- C d.\nE f.\n- G h.", "a\nb\n\nc\nd\ne"]
)
def test_plain_lines_that_frame_nothing_are_all_offered(assistant, text):
    assert assistant.import_memories(text).suggestions == len([line for line in text.splitlines() if line])


def test_secrets_and_what_is_known_are_left_out(assistant):
    known = assistant.remember("I keep bees.")
    report = assistant.import_memories("i keep bees\nTheir wifi password is hunter22.")
    assert (report.suggestions, report.known, "secret" in report.skipped[0]) == (0, 1, True)
    assistant.forget(known.id)
    assert assistant.import_memories("i keep bees").is_empty
    with pytest.raises(InvalidInputError, match="No memories"):
        assistant.import_memories("# Only a heading")
