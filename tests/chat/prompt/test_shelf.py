"""Going back to a conversation that the model has read before. A scripted token is one character."""

import apsw
import pytest

from desktop_agent import paths
from desktop_agent.chat.prompt import shelf
from tests.scripted import ScriptedModel, open_scripted

MESSAGE = "And what happens next?"
ONLY_THE_MESSAGE = len(MESSAGE) + 2
STORY = "The zither came from a market in Graz. " * 8


@pytest.fixture(autouse=True)
def _whatever_the_disk(monkeypatch):
    monkeypatch.setattr(shelf, "_SPARE_BYTES", 0)


@pytest.fixture
def long_one(assistant):
    assistant.remember("I drive a red tractor.")
    conversation = assistant.ask(STORY).conversation
    assert assistant.ask("Which oil suits a red tractor?", conversation).recalled
    return conversation


def saved(data_dir):
    return sorted(paths.read_conversations(data_dir).glob("*"))


def key_in(file):
    return apsw.Connection(str(file)).execute("SELECT value FROM meta WHERE key = 'cache_key'").get


def test_switching_back_reads_only_the_new_message(assistant, long_one):
    assistant.ask("Something else.")
    assert assistant.ask(MESSAGE, long_one).evaluated_tokens == ONLY_THE_MESSAGE


def test_after_a_restart_the_model_has_the_very_same_prompt(assistant, model, long_one, data_dir, clock):
    assistant.close()
    with open_scripted(data_dir, fresh := ScriptedModel(), clock=clock) as again:
        assert again.ask(MESSAGE, long_one).evaluated_tokens == ONLY_THE_MESSAGE
    assert fresh.prompts[0].startswith(model.prompts[-1])


def test_what_changed_meanwhile_is_put_to_the_model(assistant, long_one, data_dir, clock):
    assistant.close()
    with open_scripted(data_dir, fresh := ScriptedModel(), clock=clock) as again:
        again.edit(again.memories()[0].id, "I drive a green van.")
        clock.now = clock.now.replace(day=9)
        again.ask(MESSAGE, long_one)
    assert "green van" in fresh.prompts[0] and "9 March" in fresh.prompts[0]


def test_the_file_is_unreadable_without_a_key_that_no_backup_has(assistant, long_one, data_dir):
    assistant.ask("Something else.")
    assistant.catch_up(learn=False)
    (file,) = saved(data_dir)
    assert b"zither" not in file.read_bytes()
    (backup,) = paths.backups(data_dir).glob("*.db")
    assert (key := key_in(paths.database(data_dir))) and key not in backup.read_bytes()


@pytest.mark.parametrize("by_another_program", [False, True])
def test_an_erasure_destroys_the_key_and_the_files(assistant, model, long_one, data_dir, by_another_program):
    assistant.ask("Something else.")
    key = key_in(paths.database(data_dir))
    with open_scripted(data_dir) as other:
        (other if by_another_program else assistant).forget(assistant.memories()[0].id)
    assert not saved(data_dir)
    assert not any(key in file.read_bytes() for file in data_dir.rglob("*") if file.is_file())
    assistant.ask(MESSAGE, long_one)
    assert "You drive a red tractor" not in model.prompts[-1]


def test_what_another_program_has_erased_is_not_saved_afterwards(assistant, long_one, data_dir):
    with open_scripted(data_dir) as other:
        other.forget(other.memories()[0].id)
    assistant.close()
    assert not saved(data_dir)


def test_locking_destroys_what_an_old_plain_copy_could_open(assistant, long_one, data_dir, quick_keys):
    assistant.ask("Something else.")
    key = key_in(paths.database(data_dir))
    assistant.lock("correct horse battery")
    assert not saved(data_dir)
    assistant.ask(MESSAGE, long_one)
    assistant.ask("Something else.")
    assert saved(data_dir) and assistant._store.db.cache_key() != key


def test_other_files_in_a_folder_of_that_name_are_left_alone(assistant, long_one, data_dir, quick_keys):
    assistant.ask("Something else.")
    (theirs := paths.read_conversations(data_dir) / "weights.state").write_text("mine")
    assistant.forget(assistant.memories()[0].id)
    assistant.lock("correct horse battery")
    assert saved(data_dir) == [theirs]


def test_a_private_chat_saves_nothing(assistant, long_one, data_dir):
    assistant.ask(STORY, assistant.ask(STORY, private=True).conversation)
    assistant.ask("Something else.")
    assistant.close()
    assert not saved(data_dir) and not key_in(paths.database(data_dir))


def test_words_that_were_never_sent_are_not_saved(assistant, model, long_one):
    assistant.messaging.read_ahead(assistant.switcher.current, "I must confess", long_one)
    assistant.ask("Something else.")
    assistant.messaging._prompts.turn_to(long_one)
    held = "".join(chr(token) for token in model.caches["chat"] if token > 0)
    assert "zither" in held and "confess" not in held


@pytest.mark.parametrize("spoil", [lambda data: data[:-40], lambda data: data[:5], lambda data: b"x" + data])
def test_a_damaged_file_only_means_reading_again(assistant, long_one, data_dir, spoil):
    assistant.ask("Something else.")
    (file,) = saved(data_dir)
    file.write_bytes(spoil(file.read_bytes()))
    assert assistant.ask(MESSAGE, long_one).evaluated_tokens > len(STORY)


def test_the_oldest_go_when_they_take_too_much_room(assistant, long_one, data_dir, monkeypatch):
    later = assistant.ask(STORY).conversation
    monkeypatch.setattr(shelf, "MOST_BYTES", saved(data_dir)[0].stat().st_size * 3 // 2)
    assistant.ask("Something else.")
    assert [file.stem.rpartition("-")[2] for file in saved(data_dir)] == [str(later)]
