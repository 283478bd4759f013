"""Backups of formats 1 and 2 name no memory, but are still restored, told apart and cleaned.

`format-2` forgot the quetzals and erased the space Diary while its second place was away. `format-2-backup` is what
that place held, and `format-2-other` is a backup of another memory, whose second space is Garden.
"""

import pytest

from desktop_agent import restore_backup, settings
from desktop_agent.cli.doctor import examine_files
from desktop_agent.errors import StoreError
from desktop_agent.store.backup import labels
from tests.backups.conftest import changed_and_backed_up, known
from tests.disk import holding, write_format_1, write_old_file


@pytest.fixture
def place(data_dir, disk):
    write_old_file("format-2", data_dir / "memory.db")
    place = disk.path / "Desktop Agent backups"
    write_old_file("format-2-backup", place / "memory-2026-03-02-093100.db")
    write_old_file("format-2-other", place / "memory-2026-03-02-123100.db")
    settings.change(data_dir, backup_folder=str(place))
    return place


def test_erasures_from_before_and_after_the_upgrade_reach_this_memorys_backups_alone(reopen, data_dir, place):
    ours, theirs = sorted(place.iterdir())
    untouched = theirs.read_bytes()
    with reopen() as assistant:
        assert [word for word in ("quetzal", "hearing", "diary") if holding(place, word)] == []
        assert known(assistant) == ["I keep bees.", "I own a kayak."]
        assistant.delete_conversation(assistant.conversations()[0].id)
        assistant.remove_document(assistant.documents()[0].id, from_backups=True)
        assistant.switch_space("Clients")
        assistant.erase_space()
        assert [word for word in ("canoe", "boiler", "invoice") if holding(place, word) + holding(data_dir, word)] == []
        assert holding(place, "keep bees") == [ours.name]
        changed_and_backed_up(assistant)
        assistant.erase_everything()
    assert {path: path.read_bytes() for path in place.iterdir()} == {theirs: untouched}


@pytest.mark.parametrize("upgraded", [False, True])
def test_one_that_is_restored_catches_up_and_stays_the_same_memory(reopen, data_dir, disk, place, upgraded):
    if upgraded:
        disk.unplug()
        reopen().close()
        disk.plug_in()
    restore_backup(data_dir, min(place.iterdir()))
    with reopen() as assistant:
        assert (known(assistant), assistant.spaces()) == (["I keep bees."], ["Personal", "Clients"])
        assert assistant.search("boiler")[0].kind == "document"
        assistant.forget(assistant.memories()[0].id)
        assert holding(data_dir, "keep bees") + holding(place, "keep bees") == []
        assistant.backup()
    assert [one.verdict for one in examine_files(data_dir)] == ["ok", "ok"]


def test_another_memorys_old_backup_is_restored_whole_and_undone(reopen, data_dir, place):
    previous = restore_backup(data_dir, max(place.iterdir())).previous
    with reopen() as assistant:
        assistant.switch_space("Garden")
        assert known(assistant) == ["The beans are sown."]
        assistant.erase_space()
    restore_backup(data_dir, previous)
    with reopen() as assistant:
        assistant.switch_space("Clients")
        assert known(assistant) == ["The invoice is overdue."]


def test_with_the_memory_file_lost_a_backup_of_format_1_is_restored_and_the_rest_cleaned(reopen, data_dir):
    for name in ("memory-2025-01-01-090000.db", "keep.bak"):
        write_format_1(data_dir / "backups" / name)
    restore_backup(data_dir)
    with reopen() as assistant:
        assistant.forget(assistant.search("bicycle")[0].id)
        assert (holding(data_dir, "bicycle"), len(holding(data_dir / "backups", "porto"))) == ([], 2)


def test_they_are_cleaned_even_if_the_memory_file_cannot_be_opened_a_second_time(reopen, data_dir, place, monkeypatch):
    def read(path, read=labels.read):
        if path.name == "memory.db":
            raise StoreError("Too many files are open.")
        return read(path)

    with reopen() as assistant:
        monkeypatch.setattr(labels, "read", read)
        assistant.switch_space("Clients")
        assistant.erase_space()
        assert holding(data_dir, "invoice") + holding(place, "invoice") == []
