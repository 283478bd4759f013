"""A backup is known by what it holds: not by its name, the clock, or the folder that it was last seen in."""

import shutil
from datetime import timedelta, timezone

import apsw
import pytest

from desktop_agent import Assistant, DamagedStoreError, restore_backup
from desktop_agent.folders import relocation
from desktop_agent.store import files
from tests.backups.conftest import changed_and_backed_up, known
from tests.disk import holding

SECRET = "I breed quetzals."


@pytest.mark.parametrize("name", ["keep.db", "old/keep.bak"])
def test_a_renamed_backup_is_cleaned_and_kept_until_everything_is_erased(assistant, data_dir, disk, name):
    place = assistant.set_backup_folder(disk.path)
    secret, _ = assistant.remember(SECRET), assistant.remember("I keep bees.")
    made = assistant.backup()
    kept = [folder / name for folder in (made.parent, place)]
    for folder, path in zip((made.parent, place), kept, strict=True):
        path.parent.mkdir(exist_ok=True)
        (folder / made.name).rename(path)
    assert assistant.forget_preview(secret.id).backups == 2
    assistant.forget(secret.id)
    assert holding(data_dir, "quetzal") + holding(place, "quetzal") == []
    assert all(b"I keep bees." in path.read_bytes() for path in kept)
    assistant.erase_everything()
    assert not any(path.exists() for path in kept)


def test_the_users_other_files_among_the_backups_are_never_touched(assistant, disk):
    place = assistant.set_backup_folder(disk.path)
    (place / "notes.db").write_text(SECRET)
    apsw.Connection(str(place / "memory-2020-01-01-000000.db")).execute("CREATE TABLE recipes (x)").connection.close()
    before = {path: path.read_bytes() for path in place.iterdir()}
    for _ in range(4):
        changed_and_backed_up(assistant)
    assistant.erase_everything()
    assert {path: path.read_bytes() for path in place.iterdir()} == before


@pytest.mark.parametrize(
    ("chosen_again", "erasure"), [("the disk", "forget"), ("its folder", "space"), ("its folder, renamed", "forget")]
)
def test_a_second_place_that_is_chosen_again_is_cleaned_and_kept(assistant, disk, chosen_again, erasure):
    place = assistant.set_backup_folder(disk.path)
    assistant.remember("I keep bees.")
    assistant.create_space("Aviary")
    secret = assistant.remember(SECRET)
    name = assistant.backup().name
    assistant.set_backup_folder(None)
    assistant.forget(secret.id) if erasure == "forget" else assistant.erase_space()
    if "renamed" in chosen_again:
        place = place.rename(disk.path / "Old copies")
    assert assistant.set_backup_folder(disk.path if chosen_again == "the disk" else place) == place
    assert (holding(place, "quetzal"), holding(place, "keep bees")) == ([], [name])


def test_a_backup_that_was_elsewhere_during_a_forget_is_cleaned_once_it_is_back(assistant, data_dir, tmp_path):
    secret = assistant.remember(SECRET)
    made = assistant.backup()
    made.rename(tmp_path / "borrowed.db")
    assistant.forget(secret.id)
    (tmp_path / "borrowed.db").rename(made)
    assistant.keep_safe()
    assert (holding(data_dir, "quetzal"), made.exists()) == ([], True)


def test_a_saved_file_that_is_brought_in_as_a_rescue_is_not_erased(assistant, data_dir, tmp_path):
    assistant.remember(SECRET)
    saved, copied = assistant.backup(tmp_path / "a.db"), shutil.copy(assistant.backup(), tmp_path / "b.db")
    assistant.erase_everything()
    for path in (saved, copied):
        shutil.copy(path, data_dir / "backups")
    assistant.keep_safe()
    assert sorted(holding(data_dir, "quetzal")) == ["a.db", "b.db"]


@pytest.mark.parametrize(
    "change",
    [lambda now: now.astimezone(timezone(timedelta(hours=-8))), lambda now: now - timedelta(days=365)],
    ids=["a time zone further west", "a clock that had been a year fast"],
)
def test_the_latest_backup_is_the_one_made_last_whatever_the_clock_says(reopen, data_dir, disk, clock, change):
    with reopen() as assistant:
        assistant.set_backup_folder(disk.path)
        for _ in range(3):
            changed_and_backed_up(assistant)
        clock.now = change(clock.now)
        assistant.remember("I keep bees.")
        last = assistant.backup()
        assert (last.exists(), assistant.safety().backups[0].path) == (True, last)
        assert holding(disk.path, "keep bees") == [last.name]
    assert restore_backup(data_dir).source == last


def test_the_order_holds_after_an_old_backup_is_restored_on_a_new_computer(reopen, tmp_path, disk, clock):
    with reopen() as old:
        place = old.set_backup_folder(disk.path)
        first, *_ = (changed_and_backed_up(old) for _ in range(3))
    with reopen(tmp_path / "new") as new:
        new.set_backup_folder(place)
    restore_backup(tmp_path / "new", place / first.name)
    disk.unplug()
    clock.now -= timedelta(days=30)
    with reopen(tmp_path / "new") as new:
        last = changed_and_backed_up(new)
    disk.plug_in()
    assert restore_backup(tmp_path / "new").source == last


@pytest.mark.parametrize("lost", ["the file", "the file of a moved folder", "the file and its backups"])
def test_a_missing_memory_file_does_not_pass_for_a_new_one(reopen, data_dir, tmp_path, disk, lost):
    with reopen() as assistant:
        assistant.set_backup_folder(disk.path)
        assistant.remember("I keep bees.")
        assistant.backup()
    folder = relocation.move(data_dir, tmp_path / "moved") if "moved" in lost else data_dir
    files.remove(folder / "memory.db")
    if "backups" in lost:
        shutil.rmtree(folder / "backups")
    with pytest.raises(DamagedStoreError, match="is missing"):
        Assistant.open(data_dir)
    assert not (folder / "memory.db").exists()
    restore_backup(data_dir)
    with reopen(folder) as assistant:
        assert known(assistant) == ["I keep bees."]
