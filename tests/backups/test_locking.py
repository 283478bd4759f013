import errno
import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing
from datetime import timedelta

import pytest

from desktop_agent import (
    Assistant,
    DamagedStoreError,
    LockedError,
    WrongPassphraseError,
    filesystem,
    keys,
    restore_backup,
)
from desktop_agent.backups import catalogue, restore
from desktop_agent.errors import BusyStoreError, MissingMemoryError, StoreError
from desktop_agent.folders import relocation
from desktop_agent.keys import Keyring
from desktop_agent.store import files
from desktop_agent.store.backup import unlocking
from tests.backups.conftest import changed_and_backed_up, known
from tests.disk import decrypted, holding, scribble, write_format_1

pytestmark = pytest.mark.usefixtures("quick_keys")
PASSPHRASE, OTHER = "four quiet herons", "seven loud geese"
FACT = "I breed quetzals."


@pytest.fixture
def unlock(reopen, data_dir):
    def unlock(passphrase=PASSPHRASE, folder=data_dir):
        with Keyring(unlocking.key_for(folder, passphrase)):
            return reopen(folder)

    return unlock


@pytest.fixture
def backed_up(reopen, disk):
    """An open memory with a backup in each place."""
    with reopen() as assistant:
        assistant.remember(FACT)
        assistant.change_settings(instructions="Never mention my quetzals.")
        assistant.set_backup_folder(disk.path)
        assistant.backup()
        yield assistant


@pytest.fixture
def code(backed_up):
    """The recovery code of that memory, which is now locked and closed."""
    with backed_up:
        return backed_up.lock(PASSPHRASE)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def starts(*folders):
    return {path.read_bytes()[:16] for folder in folders for path in folder.rglob("*.db")}


def test_a_memory_that_is_not_locked_is_a_plain_sqlite_file(backed_up, data_dir, disk):
    backed_up.close()
    with Assistant.open(passphrase=PASSPHRASE) as assistant:
        assert not assistant.is_locked
    assert starts(data_dir, disk.path) == {files.PLAIN_START}
    with closing(sqlite3.connect(data_dir / "memory.db")) as plain:
        assert plain.execute("SELECT text FROM memories").fetchall() == [(FACT,)]


def test_locking_leaves_no_plain_copy_anywhere_and_the_assistant_carries_on(backed_up, data_dir, disk, tmp_path, model):
    first = backed_up.safety().backups[0].path
    (data_dir / "backups" / "kept").mkdir()
    shutil.copy(first, data_dir / "backups" / "kept" / "wedding.db")
    for leftover in ("restoring.partial", "backups/memory-copy.partial", "settings.json.1.tmp"):
        (data_dir / leftover).write_text("quetzal")
    names = {path.name for path in tmp_path.rglob("*.db")}
    code = backed_up.lock(PASSPHRASE)
    assert holding(tmp_path, "quetzal") == []
    assert {path.name for path in tmp_path.rglob("*.db")} == names
    assert backed_up.is_locked and backed_up.settings.instructions == "Never mention my quetzals."

    model.replies = ["Quetzals are green."]
    backed_up.ask("What colour is a quetzal?")
    backed_up.change_settings(instructions="Always mention my quetzals.")
    backed_up.planner.reminders.set(backed_up.space_id, "Feed the quetzals", backed_up.planner.now() + timedelta(1))
    backed_up.catch_up()
    backed_up.backup()
    backed_up.backup(tmp_path / "saved.db")
    assert holding(tmp_path, "quetzal") == []
    assert not any(holding(tmp_path, secret.lower()) for secret in (PASSPHRASE, code))
    assert len(starts(tmp_path)) == 1
    backed_up.close()
    assert keys.in_hand() == {}
    for secret in (PASSPHRASE, code):
        with Assistant.open(passphrase=secret) as assistant:
            assert FACT in known(assistant) and assistant.settings.instructions == "Always mention my quetzals."


def test_the_plain_files_are_overwritten_and_not_only_deleted(backed_up, data_dir):
    with (data_dir / "memory.db").open("rb") as memory, backed_up.safety().backups[0].path.open("rb") as backup:
        backed_up.lock(PASSPHRASE)
        assert set(memory.read()) == set(backup.read()) == {0}


def test_a_missing_or_wrong_passphrase_is_named_is_not_damage_and_changes_nothing(code, tmp_path, unlock):
    before = snapshot(tmp_path)
    for attempt in (Assistant.open, restore_backup):
        with pytest.raises(LockedError, match="is locked") as missing:
            attempt()
        with pytest.raises(WrongPassphraseError, match="not the right passphrase") as wrong:
            attempt(passphrase=OTHER)
        assert not isinstance(missing.value, DamagedStoreError) and not isinstance(wrong.value, DamagedStoreError)
    assert snapshot(tmp_path) == before
    with unlock(), pytest.raises(LockedError):
        Assistant.open()


@pytest.mark.parametrize("harm", ["header", "first page", "middle", "gone"])
def test_damage_is_not_taken_for_a_wrong_passphrase_and_the_restored_memory_is_locked(code, data_dir, tmp_path, harm):
    live = data_dir / "memory.db"
    if harm == "gone":
        live.unlink()
    elif harm == "middle":
        scribble(live)
    else:
        data = bytearray(live.read_bytes())
        data[3 if harm == "header" else 300] ^= 1
        live.write_bytes(data)
    with pytest.raises(WrongPassphraseError):
        Assistant.open(passphrase=OTHER)
    with pytest.raises(MissingMemoryError if harm == "gone" else DamagedStoreError):
        Assistant.open(passphrase=PASSPHRASE)
    assert restore_backup(passphrase=PASSPHRASE).memories == 1
    with Assistant.open(passphrase=code) as assistant:
        assert assistant.is_locked and known(assistant) == [FACT] and "quetzals" in assistant.settings.instructions
    assert holding(tmp_path, "quetzal") == []


@pytest.mark.parametrize("with_code", [False, True])
def test_a_locked_backup_restores_alone_on_another_computer(code, data_dir, disk, tmp_path, with_code):
    shutil.rmtree(data_dir)
    (file,), new = disk.path.rglob("*.db"), tmp_path / "new"
    with pytest.raises(LockedError):
        restore_backup(new, file)
    with pytest.raises(WrongPassphraseError, match="when that backup was made"):
        restore_backup(new, file, passphrase=OTHER)
    assert not new.exists()
    restore_backup(new, file, passphrase=code if with_code else PASSPHRASE)
    assert holding(new, "quetzal") == []
    with Assistant.open(new, passphrase=PASSPHRASE) as assistant:
        assert known(assistant) == [FACT]


def test_a_locked_folder_keeps_its_key_whatever_is_restored_into_it(backed_up, data_dir, tmp_path, reopen, clock):
    plain = backed_up.backup(tmp_path / "plain.db")
    backed_up.lock(PASSPHRASE)
    backed_up.close()
    with reopen(tmp_path / "other") as other:
        other.remember("I keep bees.")
        other.lock(OTHER)
        foreign = other.backup(tmp_path / "foreign.db")
    header = starts(data_dir)
    assert restore_backup(data_dir, plain, passphrase=PASSPHRASE).memories == 1
    restore_backup(data_dir, foreign, passphrase=PASSPHRASE, backup_passphrase=OTHER)
    with Keyring(unlocking.key_for(data_dir, PASSPHRASE)):
        restore.start_afresh(data_dir, clock())
    assert starts(data_dir) == header
    assert holding(data_dir, "quetzal") + holding(data_dir, "bees") == []


def test_a_new_passphrase_replaces_the_old_one_and_its_code_in_every_automatic_backup(code, unlock, data_dir, disk):
    with unlock() as assistant:
        earlier = assistant.backup(disk.path.parent / "saved.db")
        new_code = assistant.lock(OTHER)
    assert len(starts(data_dir, disk.path)) == 1
    for old in (PASSPHRASE, code):
        with pytest.raises(WrongPassphraseError):
            unlock(old)
    assert restore_backup(data_dir, earlier, passphrase=OTHER).memories == 1
    with unlock(new_code) as assistant:
        assert known(assistant) == [FACT] and "quetzals" in assistant.settings.instructions


def test_removing_the_lock_makes_everything_plain_again(code, unlock, data_dir, disk, tmp_path):
    with unlock() as assistant:
        changed_and_backed_up(assistant)
    restore_backup(data_dir, passphrase=code)
    with unlock() as assistant:
        earlier = assistant.backup(tmp_path / "saved.db")
        assistant.remove_lock()
    assert starts(data_dir, disk.path) == {files.PLAIN_START}
    assert "quetzals" in json.loads((data_dir / "settings.json").read_text())["instructions"]
    with pytest.raises(LockedError):
        restore_backup(data_dir, earlier)


@pytest.mark.parametrize("away", [False, True])
def test_once_the_lock_is_removed_no_file_gives_away_a_key(backed_up, data_dir, disk, tmp_path, away):
    secrets = []
    for passphrase in (OTHER, PASSPHRASE):
        backed_up.lock(passphrase)
        secrets.append(backed_up.locking.key.secret.hex())
        changed_and_backed_up(backed_up)
    if away:
        disk.unplug()
    backed_up.remove_lock()
    changed_and_backed_up(backed_up)
    assert not any(holding(data_dir / "backups", secret) for secret in secrets)
    if away:
        disk.plug_in()
        backed_up.keep_safe()
    assert starts(tmp_path) == {files.PLAIN_START}
    assert not any(holding(tmp_path, secret) for secret in secrets)


@pytest.mark.parametrize("remover", ["first", "second"])
def test_removing_the_lock_never_decrypts_what_another_computer_put_in_a_shared_second_place(
    code, unlock, data_dir, disk, tmp_path, remover
):
    (file,), second = disk.path.rglob("*.db"), tmp_path / "second"
    restore_backup(second, file, passphrase=code)
    with unlock(folder=second) as assistant:
        assistant.set_backup_folder(file.parent)
    removing, staying = (data_dir, second) if remover == "first" else (second, data_dir)
    for folder, fact in ((staying, "I keep bees."), (removing, "I keep newts.")):
        with unlock(folder=folder) as assistant:
            assistant.remember(fact)
            assistant.backup()
            assert holding(disk.path, fact.lower(), decrypted)
    with unlock(folder=removing) as assistant:
        assistant.remove_lock()
        assert not assistant.safety().locking_there
    assert holding(disk.path, "newts") and not holding(disk.path, "bees")


def test_a_memory_that_was_once_restored_here_keeps_its_own_backups_in_a_shared_second_place(
    code, reopen, unlock, disk, tmp_path
):
    (file,), second = disk.path.rglob("*.db"), tmp_path / "second"
    with reopen(second) as other:
        other.remember("I keep bees.")
        other.lock(OTHER)
    own = restore_backup(second, file, passphrase=OTHER, backup_passphrase=code).previous
    restore_backup(second, own, passphrase=OTHER)
    before = file.read_bytes()
    with unlock(OTHER, second) as other:
        other.set_backup_folder(file.parent)
    assert file.read_bytes() == before


def test_a_newer_releases_backup_is_not_packed_away_as_a_damaged_one(backed_up, data_dir):
    newer = shutil.copy(backed_up.backup(), data_dir / "backups" / "newer.db")
    with closing(sqlite3.connect(newer)) as sql:
        sql.execute("PRAGMA user_version = 999")
    before = newer.read_bytes()
    backed_up.lock(PASSPHRASE)
    backed_up.keep_safe()
    assert newer.read_bytes() == before and holding(data_dir, "quetzal") == ["newer.db"]
    assert backed_up.safety().locking_here and "newer version" in backed_up.safety().trouble


def test_erasing_everything_keeps_the_lock_and_leaves_no_word_or_due_time(backed_up, data_dir, tmp_path, unlock):
    backed_up.lock(PASSPHRASE)
    backed_up.planner.reminders.set(backed_up.space_id, "Feed the quetzals", backed_up.planner.now() + timedelta(1))
    backed_up.erase_everything()
    assert holding(tmp_path, "quetzal", decrypted) == []
    assert json.loads((data_dir / "due-times.json").read_text())["times"] == []
    backed_up.change_settings(instructions="Mention my bees.")
    backed_up.close()
    with unlock() as assistant:
        assert assistant.is_locked and known(assistant) == [] and holding(tmp_path, "bees") == []


@pytest.mark.parametrize("was_locked", [False, True])
def test_a_second_place_that_was_away_is_cleaned_and_locked_when_it_returns(
    backed_up, unlock, data_dir, disk, was_locked
):
    changed_and_backed_up(backed_up)
    if was_locked:
        backed_up.lock(OTHER)
    disk.unplug()
    backed_up.lock(PASSPHRASE)
    backed_up.forget(next(one.id for one in backed_up.memories() if one.text == FACT))
    backed_up.close()
    with unlock() as assistant:
        assert assistant.safety().locking_there and not assistant.safety().locking_here
        disk.plug_in()
        assistant.keep_safe()
        assert not assistant.safety().locking_there
        assert len(starts(data_dir, disk.path)) == 1
        # Four letters alone turn up in ciphertext by chance.
        assert holding(disk.path, "1 hens.", decrypted) and not holding(disk.path, "1 hens.")
        assert holding(disk.path, "quetzal", decrypted) == []


def test_anothers_backups_are_neither_locked_nor_taken_for_damage(backed_up, reopen, tmp_path):
    there = backed_up.safety().second_place
    with reopen(tmp_path / "other") as other:
        other.remember("I keep bees.")
        plain = shutil.copy(other.backup(), there / "plain.db")
        other.lock(OTHER)
        locked = shutil.copy(other.backup(), there / "locked.db")
    before = plain.read_bytes(), locked.read_bytes()
    backed_up.lock(PASSPHRASE)
    assert backed_up.locking.left_plain() == [plain]
    assert [one.path for one in backed_up.safety().backups if one.locked] == [locked]
    assert sorted(backed_up.erase_preview(everything=True).copies.others) == [locked, plain]
    backed_up.erase_everything()
    assert (plain.read_bytes(), locked.read_bytes()) == before


def test_a_damaged_file_is_locked_whole_and_forgetting_still_deletes_it(backed_up, data_dir, reopen):
    backed_up.close()
    scribble(data_dir / "memory.db")
    damaged = restore_backup(data_dir).previous
    contents = damaged.read_bytes()
    with reopen() as assistant:
        assistant.lock(OTHER)
        assistant.lock(PASSPHRASE)
        assert holding(data_dir, "quetzal") == []
        with files.connected(damaged) as sql:
            assert b"".join(piece for (piece,) in sql.execute("SELECT bytes FROM pieces ORDER BY rowid")) == contents
        assistant.forget(assistant.memories()[0].id)
    assert not damaged.exists()


def test_the_backup_of_an_earlier_release_is_locked_in_its_own_format_and_upgrades_locked(data_dir, reopen, unlock):
    write_format_1(data_dir / "memory.db")
    with reopen() as assistant:
        (before,) = assistant.safety().backups
        assistant.lock(PASSPHRASE)
        (after,) = assistant.safety().backups
        with files.connected(after.path) as sql:
            assert files.key_of(after.path) and files.version(sql) == 1
    assert (after.path, after.made_at, after.ours) == (before.path, before.made_at, True)
    (other := data_dir.with_name("other")).mkdir()
    shutil.copy(after.path, other / "memory.db")
    with unlock(folder=other) as assistant:
        assert len(assistant.memories(past=True)) == 3
        assert [one.occasion for one in assistant.safety().backups] == ["before-upgrade"]
    assert len(starts(data_dir, other)) == 1


def test_locking_is_refused_while_another_program_has_the_memory_open(backed_up, reopen, data_dir):
    with reopen() as other:
        with pytest.raises(BusyStoreError, match="Another program"):
            backed_up.lock(PASSPHRASE)
        other.remember("I keep bees.")
    assert not backed_up.is_locked and len(known(backed_up)) == 2
    assert not list(data_dir.glob("memory.db.*"))


def test_a_program_that_starts_during_locking_never_gets_the_old_file(backed_up, reopen, monkeypatch):
    outcome, waiting, configure, verify = [], threading.Event(), files.configure, files.verify

    def start():
        try:
            reopen().close()
        except StoreError as error:
            outcome.append(type(error))

    def note_waiting(sql, seconds):
        if threading.current_thread() is other:
            waiting.set()
        configure(sql, seconds)

    def verify_as_it_starts(draft):
        if not waiting.is_set():
            other.start()
            waiting.wait(20)
        verify(draft)

    other = threading.Thread(target=start)
    monkeypatch.setattr(files, "configure", note_waiting)
    monkeypatch.setattr(files, "verify", verify_as_it_starts)
    backed_up.lock(PASSPHRASE)
    other.join()
    assert outcome == [BusyStoreError]
    assert known(backed_up) == [FACT]


@pytest.mark.parametrize("change", ["lock", "new passphrase", "remove"])
def test_a_kill_after_any_step_loses_nothing_and_the_next_start_finishes(
    backed_up, unlock, tmp_path, monkeypatch, change
):
    """The files are photographed after each step that renames one, as a kill would leave them."""
    if change != "lock":
        backed_up.lock(OTHER)
    moments, replace = [], filesystem.replace

    def photograph(draft, path):
        for after in (False, True):
            if after:
                replace(draft, path)
            moments.append(snapshot(tmp_path))

    with monkeypatch.context() as patch:
        patch.setattr(filesystem, "replace", photograph)
        backed_up.remove_lock() if change == "remove" else backed_up.lock(PASSPHRASE)
    backed_up.close()
    assert len(moments) > 10
    for moment in [moments[0], *moments[1::2]]:
        for path in snapshot(tmp_path):
            path.unlink()
        for path, data in moment.items():
            path.write_bytes(data)
        with unlock(OTHER if moment is moments[0] else PASSPHRASE) as assistant:
            assert known(assistant) == [FACT] and "quetzals" in assistant.settings.instructions
            assert len(starts(tmp_path)) == 1
            assert bool(holding(tmp_path, "quetzal")) != assistant.is_locked
            assert len(holding(tmp_path / "usb", "quetzal", decrypted)) >= 1
            assert catalogue.latest_good(assistant.data_dir).items
            assert not [*tmp_path.rglob("*.partial"), *tmp_path.rglob("memory.db.*")]


@pytest.mark.skipif(os.name == "nt", reason="a limit on a file's size stands in for the full disk")
@pytest.mark.parametrize("change", ["lock", "new passphrase", "remove"])
def test_a_full_disk_leaves_the_memory_as_it_was(backed_up, unlock, data_dir, change):
    import resource

    if change != "lock":
        backed_up.lock(OTHER)
    backed_up._store.db.rows("PRAGMA wal_checkpoint(TRUNCATE)")
    before, limits = starts(data_dir), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(StoreError, match="disk is full"):
            backed_up.remove_lock() if change == "remove" else backed_up.lock(PASSPHRASE)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    backed_up.remember("I keep bees.")
    backed_up.close()
    assert starts(data_dir) == before and not list(data_dir.glob("memory.db.*"))
    with unlock(OTHER) as assistant:
        assert len(known(assistant)) == 2


def test_a_full_second_place_does_not_withhold_the_code_and_is_tried_again(backed_up, disk, monkeypatch):
    drafted = files.drafted

    def no_room(draft, *more):
        if draft.is_relative_to(disk.path):
            raise OSError(errno.ENOSPC, "No space left on device")
        return drafted(draft, *more)

    with monkeypatch.context() as patch:
        patch.setattr(files, "drafted", no_room)
        assert backed_up.lock(PASSPHRASE) == backed_up.locking.key.recovery_code
    assert backed_up.safety().locking_there and holding(disk.path, "quetzal")
    backed_up.keep_safe()
    assert not backed_up.safety().locking_there and not holding(disk.path, "quetzal")


def test_a_locked_memory_moves_exports_and_stays_locked(code, unlock, data_dir, tmp_path):
    with Keyring(unlocking.key_for(data_dir, code)):
        moved = relocation.move(data_dir, tmp_path / "odd ?#% name")
    assert holding(tmp_path, "quetzal") == []
    with unlock(folder=moved) as assistant:
        new_code = assistant.lock(OTHER)
        assistant.export_everything(tmp_path / "all.json")
    assert holding(tmp_path, "quetzal") == ["all.json"]
    with unlock(new_code, moved) as assistant:
        assert known(assistant) == [FACT]
