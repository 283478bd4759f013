"""One memory's erasures, backups and saved files never harm another's."""

import shutil

import pytest

from desktop_agent import restore_backup
from desktop_agent.backups import restore
from desktop_agent.errors import InvalidInputError
from desktop_agent.store import files
from tests.backups.conftest import changed_and_backed_up, known
from tests.disk import holding


def contents(assistant):
    found = {}
    for space in assistant.spaces():
        assistant.switch_space(space)
        chats = [one.title for one in assistant.conversations()]
        found[space] = known(assistant), chats, [one.name for one in assistant.documents()]
    return found


def settle(assistant, tmp_path, space):
    """Whatever the space is called, the ids are the same, and so is the file."""
    assistant.create_space(space)
    assistant.remember(f"{space} comes first.")
    assistant.send(f"About {space}")
    (file := tmp_path / "notes.txt").write_text("The boiler is in the attic.")
    assistant.add_documents(file)


def remove_document(assistant):
    assistant.remove_document(assistant.documents()[0].id, from_backups=True)


ERASURES = {
    "space": lambda assistant: assistant.erase_space(),
    "document": remove_document,
    "memory": lambda assistant: assistant.forget(assistant.memories()[0].id),
    "conversation": lambda assistant: assistant.delete_conversation(assistant.conversations()[0].id),
    "everything": lambda assistant: assistant.erase_everything(),
}


@pytest.mark.parametrize("erasure", ERASURES)
def test_erasing_in_another_computers_memory_leaves_this_ones_whole(reopen, tmp_path, erasure):
    with reopen(tmp_path / "a") as a, reopen(tmp_path / "b") as b:
        settle(a, tmp_path, "Clients")
        settle(b, tmp_path, "Garden")
        theirs, before = a.backup(), contents(b)
    previous = restore_backup(tmp_path / "b", theirs).previous
    with reopen(tmp_path / "b") as b:
        b.switch_space("Clients")
        assert b.erase_preview().copies.others == [previous]
        ERASURES[erasure](b)
        b.keep_safe()
    restore_backup(tmp_path / "b", previous)
    with reopen(tmp_path / "b") as b:
        assert contents(b) == before


@pytest.mark.parametrize("shared_past", [False, True], ids=["strangers", "one was restored from the other"])
def test_earlier_erasures_on_either_computer_strike_nothing_of_the_others(reopen, tmp_path, shared_past):
    with reopen(tmp_path / "a") as a:
        if shared_past:
            a.remember("I keep bees.")
            restore_backup(tmp_path / "b", a.backup())
        with reopen(tmp_path / "b") as b:
            settle(a, tmp_path, "Clients")
            settle(b, tmp_path, "Garden")
            remove_document(b)
            for one, space in ((a, "Taxes"), (b, "Diary")):
                settle(one, tmp_path, space)
            remove_document(a)
            if shared_past:
                a.switch_space("Personal")
                ERASURES["memory"](a)
            theirs, expected = a.backup(), [contents(a), contents(b)]
    for wanted in expected:
        theirs = restore_backup(tmp_path / "b", theirs).previous
        with reopen(tmp_path / "b") as b:
            b.keep_safe()
            assert contents(b) == wanted


@pytest.mark.parametrize("erasure", ["memory", "everything"])
@pytest.mark.parametrize("lost", [100, 8192], ids=["its header", "its identity too"])
def test_another_memorys_damaged_backup_is_not_deleted(reopen, tmp_path, disk, erasure, lost):
    def damaged(path, length):
        path.write_bytes(bytes(length) + path.read_bytes()[length:])
        return path

    with reopen(tmp_path / "a") as a, reopen(tmp_path / "b") as b:
        b.set_backup_folder(place := a.set_backup_folder(disk.path))
        names = [changed_and_backed_up(one).name for one in (a, a, b)]
        theirs, own = damaged(place / names[0], lost), damaged(place / names[2], 100)
        copies = b.erase_preview().copies
        assert (copies.deleted, theirs in copies.others) == ([own.name], True)
        ERASURES[erasure](b)
    assert (theirs.exists(), own.exists()) == (True, False)


@pytest.mark.parametrize("greeted", [False, True], ids=["empty", "new"])
def test_a_new_computer_does_not_displace_the_old_ones_backups(reopen, tmp_path, disk, greeted):
    with reopen() as old:
        place = old.set_backup_folder(disk.path)
        old.remember("I keep bees.")
        real = place / changed_and_backed_up(old).name
    with reopen(tmp_path / "new") as new:
        new.set_backup_folder(place)
        if greeted:
            new.send("Hello")
        for number in range(4):
            new.rename_space(f"Mine {number}")
            new.backup()
    assert restore_backup(tmp_path / "new").source == real


def test_a_slip_in_a_new_memory_is_undone_from_its_own_backup(reopen, tmp_path, disk):
    with reopen() as other, reopen(tmp_path / "new") as new:
        new.set_backup_folder(other.set_backup_folder(disk.path))
        own = changed_and_backed_up(new)
        other.remember("I keep bees.")
        changed_and_backed_up(other)
        new.remember("A slip.")
    assert restore_backup(tmp_path / "new").source == own


def test_a_memory_that_was_started_afresh_never_thins_the_lost_ones_backups(reopen, data_dir, clock):
    with reopen() as assistant:
        assistant.remember("I keep bees.")
        real = assistant.backup()
    files.remove(data_dir / "memory.db")
    restore.start_afresh(data_dir, clock())
    with reopen() as assistant:
        for _ in range(5):
            changed_and_backed_up(assistant)
    assert holding(data_dir, "keep bees") == [real.name]


def test_an_empty_backup_displaces_none_of_the_same_memory(reopen, data_dir, tmp_path):
    with reopen() as assistant:
        (file := tmp_path / "bees.txt").write_text("I keep bees.")
        (document,) = assistant.add_documents(file).documents
        real = assistant.backup()
        assistant.remove_document(document.id, from_backups=False)
        for number in range(4):
            assistant.rename_space(f"Mine {number}")
            assistant.backup()
    assert restore_backup(data_dir).source == real


def test_a_saved_file_replaces_only_an_earlier_one_of_the_same_memory(assistant, reopen, tmp_path):
    assistant.remember("I keep bees.")
    file = assistant.backup(tmp_path / "all.db")
    automatic = shutil.copy(assistant.backup(), tmp_path / "copied.db")
    assistant.remember("I keep goats.")
    before = assistant.backup(file).read_bytes()
    assert b"goats" in before
    with reopen(tmp_path / "new") as new, pytest.raises(InvalidInputError, match="another memory"):
        new.backup(file)
    with pytest.raises(InvalidInputError, match="not a backup saved earlier"):
        assistant.backup(automatic)
    assistant.erase_everything()
    assistant.remember("A new start.")
    with pytest.raises(InvalidInputError, match="before this memory was emptied"):
        assistant.backup(file)
    assert file.read_bytes() == before
