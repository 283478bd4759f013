import pytest

from desktop_agent.errors import NotFoundError
from desktop_agent.store.bulk_deletion import LEAST_ITEMS
from tests.transfer.exports import chatgpt, said, texts

LATER = 1_800_000_000


@pytest.fixture(autouse=True)
def _facts(model):
    said = {"I live in Ghent.": "home", "I moved to Porto.": "home", "I keep bees.": "other", "I own a kayak.": "other"}
    model.facts = {text: f"{attribute}: {text}" for text, attribute in said.items()}


def facts(assistant):
    return sorted(memory.text for memory in assistant.memories() if memory.kind != "episode")


def test_undoing_removes_what_it_taught_and_restores_what_it_replaced(assistant, saved, data_dir):
    assistant.ask("I live in Ghent.")
    assistant.catch_up()
    before = said(assistant), texts(assistant.memories(past=True))
    file = saved([chatgpt("move", "I moved to Porto.", "Nice.", start=LATER), {"conversations_memory": "Likes Porto."}])
    report = assistant.import_file(file)
    assistant.catch_up()
    assert facts(assistant) == ["I moved to Porto."]
    assistant.undo_import(report.id)
    assert (said(assistant), texts(assistant.memories(past=True))) == before
    assert (facts(assistant), assistant.suggestions(), assistant.imports()) == (["I live in Ghent."], [], [])
    assert not any(b"porto" in path.read_bytes().lower() for path in data_dir.glob("memory.db*"))
    with pytest.raises(NotFoundError):
        assistant.undo_import(report.id)
    again = assistant.import_file(file)
    assert (again.messages, again.suggestions) == (2, 1)


def test_undoing_a_large_import_leaves_no_word_behind_and_later_forgetting_works(assistant, saved, data_dir):
    kept = assistant.remember("My quokka is called Pip.")
    file = saved([chatgpt(f"c{number}", f"Zyxqj{number} quokka?", "Zyxqj!") for number in range(LEAST_ITEMS)])
    assistant.undo_import(assistant.import_file(file).id)
    assert [hit.id for hit in assistant.search("quokka")] == [kept.id]
    assistant.forget(kept.id)
    held = b"".join(path.read_bytes().lower() for path in data_dir.glob("memory.db*"))
    assert (b"yxqj" in held, b"uokka" in held) == (False, False)


def test_what_the_user_said_or_edited_since_stays(assistant, saved):
    report = assistant.import_file(saved([chatgpt("a", "I keep bees.", "Nice.", "I own a kayak.", "Nice.")]))
    assistant.catch_up()
    assistant.edit(next(one.id for one in assistant.memories() if one.text == "I own a kayak."), "I own two kayaks.")
    assistant.ask("I keep bees.", assistant.conversations()[0].id)
    assistant.catch_up()
    assistant.undo_import(report.id)
    assert list(said(assistant).values()) == [["I keep bees.", "Noted."]]
    assert facts(assistant) == ["I keep bees.", "I own two kayaks."]


def test_undoing_a_later_import_leaves_the_earlier_one(assistant, saved):
    assistant.import_file(saved([chatgpt("a", "Hi", "Hello")]))
    before = assistant.conversations(), assistant.imports()
    assistant.undo_import(assistant.import_file(saved([chatgpt("a", "Hi", "Hello", "More")])).id)
    assert (assistant.conversations(), assistant.imports()) == before
    assert said(assistant) == {"About a": ["Hi", "Hello"]}


def test_what_was_forgotten_stays_out_after_an_undo(assistant, saved):
    report = assistant.import_file(file := saved([chatgpt("a", "I keep bees.", "Nice.", "Bye")]))
    assistant.catch_up()
    assistant.forget(next(one.id for one in assistant.memories() if one.kind == "fact"))
    assistant.undo_import(report.id)
    assistant.import_file(file)
    assert said(assistant) == {"Bye": ["Bye"]}
