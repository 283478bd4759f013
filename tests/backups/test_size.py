"""A backup holds nothing that can be made again, and none is made when nothing has changed."""

import json

import pytest

from desktop_agent import restore_backup
from desktop_agent.cli.doctor import examine_files
from desktop_agent.store import files
from tests.backups.conftest import known


def test_a_backup_leaves_out_the_indexes_and_a_restore_makes_them_again(reopen, data_dir, tmp_path, teach):
    def found(assistant):
        return [[(hit.id, hit.kind) for hit in assistant.search(word)] for word in ("quetzals", "boiler", "crate7")]

    lines = [{"conversation": "c", "role": "assistant", "text": f"Crate{number} came."} for number in range(300)]
    (chat := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (lease := tmp_path / "lease.txt").write_text("The boiler is in the attic.")
    with reopen() as assistant:
        teach(assistant)
        assistant.import_file(chat)
        assistant.add_documents(lease)
        assistant.catch_up(learn=False)
        made = [assistant.backup(), assistant.backup(tmp_path / "all.db")]
    for backup in made:
        assert backup.stat().st_size < (data_dir / "memory.db").stat().st_size / 2
        with files.connected(backup) as sql:
            for table in ("passages", "passage_words", "message_vectors", "memory_vectors", "document_vectors"):
                assert sql.execute(f"SELECT count(*) FROM {table}").get == 0
    restore_backup(new := tmp_path / "new", made[0])
    assert [one.verdict for one in examine_files(new)] == ["ok", "ok"]
    with reopen(new) as assistant:
        by_words = found(assistant)
        for kind, hits in zip(("fact", "document", "message"), by_words, strict=True):
            assert kind in {one for _, one in hits}
        assistant.catch_up(learn=False)
        assert assistant._store.index.count_unembedded() == 0
        assert all(len(hits) > len(words) for hits, words in zip(found(assistant), by_words, strict=True))


CHANGES = {
    "an edit": lambda assistant, memory: assistant.edit(memory.id, "I keep wasps."),
    "a pin": lambda assistant, memory: assistant.pin(memory.id),
    "a title": lambda assistant, _: assistant.rename_conversation(assistant.conversations()[0].id, "Hives"),
    "a space's name": lambda assistant, _: assistant.rename_space("Home"),
}


def test_only_a_change_calls_for_a_new_backup(reopen, data_dir):
    with reopen() as assistant:
        assistant.ask("Hello")
        memory = assistant.remember("I keep bees.")
        made = [assistant.backup()]
        assistant.catch_up(learn=False)
        assistant.search("bees")
        assistant.save_draft("Half a thought")
    with reopen() as assistant:
        assert [assistant.backup()] == made == list((data_dir / "backups").iterdir())
        for what, change in CHANGES.items():
            change(assistant, memory)
            made.append(assistant.backup())
            assert (len(set(made)), assistant.backup()) == (len(made), made[-1]), what


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes()[:9000])])
def test_a_backup_that_is_lost_or_spoilt_is_made_again_though_nothing_has_changed(reopen, data_dir, spoil):
    with reopen() as assistant:
        assistant.remember("I keep bees.")
        spoil(assistant.backup())
        assert assistant.keep_safe()
    restore_backup(data_dir)
    with reopen() as assistant:
        assert known(assistant) == ["I keep bees."]


def test_a_copy_that_is_spoilt_in_the_second_place_is_made_again(assistant, disk):
    place = assistant.set_backup_folder(disk.path)
    assistant.remember("I keep bees.")
    spoilt = place / assistant.backup().name
    spoilt.write_bytes(spoilt.read_bytes()[:-4096] + b"x" * 4096)
    assert assistant.keep_safe()
    assert [files.is_sound(path) for path in place.iterdir() if path != spoilt] == [True]
