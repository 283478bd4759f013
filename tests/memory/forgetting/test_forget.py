import json
import random
import threading

import pytest

from desktop_agent.errors import NotFoundError, StoreError
from desktop_agent.store import Store, connection
from desktop_agent.store.maintenance import integrity
from desktop_agent.store.migrations import VECTOR_SIZE
from tests.disk import holding
from tests.scripted import open_scripted, spelled

SAID = "I'm Odile, I breed quetzals."


@pytest.fixture
def taught(assistant, model):
    model.facts = {SAID: "name: I'm Odile | other: I breed quetzals."}
    model.replies = ["Hello Odile. Quetzals are lovely birds!"]
    reply = assistant.ask(SAID)
    assistant.catch_up()
    return assistant.memories()[1], reply.conversation


def test_forgetting_leaves_no_byte_in_the_file_its_log_or_backups(assistant, model, data_dir, taught):
    memory, conversation = taught
    backup = assistant.backup()
    model.replies = ["You keep a quetzal. Anything else?"]
    assistant.ask("What do I breed?")
    assistant.edit(memory.id, "I breed green quetzals.")
    assistant.catch_up()
    preview = assistant.forget_preview(memory.id)
    assert [text for _, text in preview.passages] == [
        "I breed quetzals.",
        "Quetzals are lovely birds!",
        "You keep a quetzal.",
    ]
    assert (preview.titles, preview.backups) == ([SAID], len(assistant.safety().backups))
    assert holding(data_dir, b"quetzal")

    assistant.forget(memory.id)
    assert holding(data_dir, b"quetzal") == []
    assert "uetzal" not in spelled([token for cache in model.caches.values() for token in cache])
    assert [one.text for one in assistant.messages(conversation)] == [
        "I'm Odile, [forgotten]",
        "Hello Odile. [forgotten]",
    ]
    assistant.ask("Go on", conversation)
    assert "uetzal" not in model.prompts[-1]
    for path in (backup, data_dir / "memory.db"):
        with Store(path, shared=False) as store:
            assert [one.quote for one in store.memories.in_space(1, ["current"])] == ["I'm Odile"]
            assert (integrity.in_records if path == backup else integrity.problems)(store) == []


def test_the_vector_is_erased_too(assistant, data_dir, taught):
    # A vector can straddle two pages, so this one repeats a pattern that any part of it shows.
    with Store(data_dir / "memory.db") as store:
        store.db.rows(
            "UPDATE memory_vectors SET embedding = ? WHERE rowid = (SELECT id FROM passages WHERE memory_id = ?)",
            *(b"vec=" * VECTOR_SIZE, taught[0].id),
        )
    assistant.backup()
    assert holding(data_dir, b"vec=vec=")
    assistant.forget(taught[0].id)
    assert holding(data_dir, b"vec=vec=") == []


def test_no_forgotten_word_lingers_in_a_large_index(assistant, data_dir):
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfghjklmnpqrtvwxz", k=9)) for _ in range(600)]
    memories = []
    for start in range(0, 600, 20):
        with assistant._store.transaction():
            memories += [assistant.remember(f"Crate {word}") for word in words[start : start + 20]]
    for start in range(0, 600, 120):
        assistant.forget_many(memory.id for memory in memories[start : start + 120 : 4])
    stored = b"".join(path.read_bytes() for path in data_dir.iterdir())
    assert [word for word in words[::4] if word.encode() in stored] == []
    assert len(assistant.memories()) == 450


def test_a_backup_from_before_it_was_learned_is_cleaned(assistant, model, data_dir):
    model.facts = {SAID: "name: I'm Odile | other: I breed quetzals."}
    assistant.ask(SAID)
    assistant.backup()
    assistant.catch_up()
    assistant.forget(assistant.memories()[1].id)
    assert holding(data_dir, b"quetzal") == []


def test_a_backup_that_cannot_be_cleaned_is_named_and_deleted(assistant, taught):
    backup = assistant.backup()
    backup.write_bytes(backup.read_bytes()[:30000])
    assert assistant.forget_preview(taught[0].id).unreadable_backups == [backup.name]
    assistant.forget(taught[0].id)
    assert not backup.exists()


def test_other_conversations_and_spaces_are_left_alone(assistant, model, taught):
    assistant.switch_space("Work")
    elsewhere = assistant.send(SAID)
    with pytest.raises(NotFoundError):
        assistant.forget(taught[0].id)
    assistant.switch_space("Personal")
    unrelated = assistant.send("Write about where quetzals nest.")
    assistant.forget(taught[0].id)
    assert assistant.messages(unrelated.conversation) == [unrelated]
    assistant.switch_space("Work")
    assert assistant.messages(elsewhere.conversation) == [elsewhere]


def test_a_message_id_is_never_taken_for_a_memory(assistant, taught):
    with pytest.raises(NotFoundError):
        assistant.forget(assistant.search("quetzals", kinds=["message"])[0].id)


@pytest.mark.parametrize("delete_first", [False, True])
def test_a_repeated_import_does_not_bring_it_back(assistant, model, tmp_path, data_dir, delete_first):
    model.facts = {"I breed quetzals.": "other: I breed quetzals."}
    (file := tmp_path / "a.jsonl").write_text(
        json.dumps({"conversation": 1, "role": "user", "text": "I breed quetzals."})
    )
    assistant.import_file(file)
    assistant.catch_up()
    memory, conversation = assistant.memories()[0].id, assistant.conversations()[0].id
    steps = [lambda: assistant.forget(memory), lambda: assistant.delete_conversation(conversation)]
    for step in reversed(steps) if delete_first else steps:
        step()
    assert assistant.import_file(file).messages == 0
    assert holding(data_dir, b"quetzal") == []


def test_a_reply_in_progress_does_not_write_it_back(assistant, model, data_dir):
    memory = assistant.remember("I breed quetzals.")
    model.replies = ["Lovely are quetzals."]
    once = threading.Lock()
    reply = assistant.ask("What do I breed?", on_text=lambda _: once.acquire(False) and assistant.forget(memory.id))
    assert (reply.text, reply.status) == ("Lovely", "stopped")
    assert holding(data_dir, b"quetzal") == []


def test_another_programs_forgetting_reaches_an_open_prompt(assistant, model, data_dir):
    memory = assistant.remember("I breed quetzals.")
    reply = assistant.ask("What do I breed?")
    with open_scripted(data_dir) as other:
        other.forget(memory.id)
    assistant.ask("Go on", reply.conversation)
    assert "quetzal" in model.prompts[0]
    assert "quetzal" not in model.prompts[1]


def test_a_reader_in_the_way_is_reported_and_the_erasure_finishes_later(assistant, data_dir, taught, monkeypatch):
    monkeypatch.setattr(connection, "SCRUB_SECONDS", 0.05)
    with Store(data_dir / "memory.db") as reader:
        reader.db.rows("BEGIN; SELECT * FROM memories")
        with pytest.raises(StoreError, match="another program is reading"):
            assistant.forget(taught[0].id)
    assistant.catch_up()
    assert holding(data_dir, b"quetzal") == []


@pytest.mark.parametrize(("forget_learned", "left"), [(False, 2), (True, 0)])
def test_deleting_a_conversation_can_forget_what_it_taught(assistant, data_dir, taught, forget_learned, left):
    assistant.delete_conversation(taught[1], forget_learned)
    assert (assistant.conversations(), len(assistant.memories())) == ([], left)
    assert holding(data_dir, b"lovely") == []


@pytest.mark.parametrize(
    ("memory", "reply"),
    [
        ("I take insulin at the same time.", "Cook it for the time on the packet."),
        ("Always give code examples in Python.", "A python can be six metres long."),
        ("My name is Mark.", "The marks are out of ten."),
    ],
)
def test_a_reply_that_only_had_it_in_the_profile_keeps_its_other_words(assistant, model, memory, reply):
    stored = assistant.remember(memory)
    model.replies = [reply]
    assistant.ask("Hello")
    assert assistant.forget_preview(stored.id).passages == []


def test_only_the_users_restatements_go_from_other_conversations(assistant, tell):
    tell("I teach chemistry.")
    sent = [assistant.send(text) for text in ("My wife teaches chemistry.", "I teach chemistry, and I keep bees.")]
    assistant.forget(assistant.memories()[0].id)
    left = [assistant.messages(one.conversation)[0].text for one in sent]
    assert left == ["My wife teaches chemistry.", "[forgotten], and I keep bees."]


def test_an_earlier_copy_and_a_follow_up_question_go_too(assistant, model, tell, data_dir):
    model.chances["I live in Ghent."], model.revealing = 0.99, ["Is my Ghent rent too high?"]
    for city in ("Ghent", "Porto", "Ghent"):
        tell(f"I live in {city}.", "home")
    memory = assistant.memories()[0]
    assistant.ask("Is my Ghent rent too high?", memory.sources[0].conversation)
    assistant.forget(memory.id)
    assert holding(data_dir, b"ghent") == []
    assert [one.text for one in assistant.memories(past=True)] == ["I live in Porto."]


def test_other_files_among_the_backups_are_left_alone(assistant, taught):
    (other := assistant.backup().with_name("taxes.db")).write_text("not ours")
    assistant.forget(taught[0].id)
    assert other.read_text() == "not ours"


def test_an_everyday_last_word_erases_nothing_by_itself(assistant, tell):
    tell("I drink coffee at work.")
    (memory,) = assistant.memories()
    assistant.ask("How do I make my script work?", memory.sources[0].conversation)
    assert assistant.forget_preview(memory.id).passages == [("user", "I drink coffee at work.")]
