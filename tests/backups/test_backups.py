import threading
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import apsw
import pytest

from desktop_agent import settings
from desktop_agent.background.events import explained
from desktop_agent.backups import catalogue, restore, thinning
from desktop_agent.backups.restore import restore_backup
from desktop_agent.errors import (
    BusyStoreError,
    DamagedStoreError,
    InvalidInputError,
    NotFoundError,
    RefusedStoreError,
    StoreError,
    fault_report,
)
from desktop_agent.store import Store, files
from desktop_agent.store.backup.labels import Label
from desktop_agent.store.maintenance import integrity
from tests.backups.conftest import changed_and_backed_up, known
from tests.disk import scribble, write_format_1
from tests.scripted import open_scripted


def test_one_backup_is_made_on_each_day_that_something_has_changed(assistant, clock):
    assert not assistant.keep_safe()
    assistant.remember("I keep bees.")
    assert [assistant.keep_safe(), assistant.keep_safe()] == [True, False]
    clock.now += timedelta(days=1)
    assert not assistant.keep_safe()
    assistant.remember("I keep goats.")
    assert assistant.keep_safe()
    assistant.remember("I keep hens.")
    assert not assistant.keep_safe()
    assert [one.made_at.day for one in assistant.safety().backups] == [3, 2]


def test_thinning_keeps_days_weeks_and_months():
    kept = {}
    for day in range(500):
        now = datetime.fromisoformat("2025-01-01T09:00") + timedelta(days=day)
        occasion = "before-restore" if day == 480 else ""
        kept = {Path(str(day)): Label(None, day, day, now, occasion, False, 1, frozenset())} | kept
        for path in thinning.surplus(kept, now):
            del kept[path]
    assert [f"{one.made_at:%m-%d}" for one in kept.values()] == [
        *("05-15", "05-14", "05-13", "05-12", "05-11", "05-10", "05-09", "05-03", "04-30", "04-26"),
        *("03-31", "02-28", "01-31", "12-31", "11-30", "10-31", "09-30", "08-31", "07-31", "06-30"),
    ]


def test_thinning_spares_other_files_and_is_not_fooled_by_a_wrong_clock(assistant, clock):
    assistant.remember("I keep bees.")
    renamed = assistant.backup().rename(assistant.data_dir / "backups" / "keep this.db")
    clock.now += timedelta(days=4000)
    ahead = changed_and_backed_up(assistant)
    clock.now -= timedelta(days=3999)
    made = [changed_and_backed_up(assistant) for _ in range(5)]
    assert set(renamed.parent.iterdir()) == {renamed, ahead, *made[2:]}


def test_of_many_backups_in_one_second_the_latest_are_kept(data_dir, clock):
    with open_scripted(data_dir, clock=lambda: clock.now) as assistant:
        made = [changed_and_backed_up(assistant) for _ in range(6)]
        assert [one.path for one in assistant.safety().backups] == made[:2:-1]


def test_a_backup_keeps_no_writer_waiting_and_gives_way_when_stopped(assistant):
    assistant.remember("I keep bees.")
    with files.connected(assistant.data_dir / "memory.db") as sql, sql:
        sql.executemany("INSERT INTO meta VALUES (?, 0)", [(f"filler {number}",) for number in range(10_000)])
    wrote = []

    class Interrupting(threading.Event):
        def is_set(self):
            writer = threading.Thread(target=lambda: wrote.append(assistant.remember("Written meanwhile.")))
            writer.start()
            writer.join()
            return True

    assert not assistant.keep_safe(Interrupting())
    assert wrote
    assert (list((assistant.data_dir / "backups").iterdir()), assistant.safety().trouble) == ([], "")


def test_a_copy_that_does_not_read_back_is_not_kept_and_is_reported(assistant, clock):
    assistant.remember("I keep bees.")
    with patch.object(files, "is_sound", return_value=False):
        assert not assistant.keep_safe()
    safety = assistant.safety()
    assert (safety.backups, "did not read back" in safety.trouble) == ([], True)
    clock.now += timedelta(hours=1)
    assert assistant.keep_safe()
    assert not assistant.safety().trouble


def test_the_second_place_gets_copies_and_is_reported_when_old(assistant, clock, disk):
    assistant.remember("I keep bees.")
    place = assistant.set_backup_folder(disk.path)
    assert assistant.set_backup_folder(disk.path) == place
    assistant.keep_safe()
    disk.unplug()
    for days, old in ((6, False), (2, True)):
        clock.now += timedelta(days=days)
        assistant.remember(f"It has been {days} days.")
        assistant.keep_safe()
        assert (assistant.safety().old_there, disk.path.exists()) == (old, False)
    disk.plug_in()
    assert assistant.keep_safe()
    assert (assistant.safety().old_there, len(list(place.iterdir()))) == (False, 2)


def test_a_second_place_that_no_backup_ever_reached_is_reported(assistant, clock, disk):
    assistant.set_backup_folder(disk.path)
    disk.unplug()
    assistant.backup()
    clock.now += timedelta(days=8)
    assert (assistant.safety().old_there, assistant.safety().last_there) == (True, None)


def test_two_people_who_share_a_disk_get_a_folder_each(assistant, reopen, tmp_path, disk):
    with reopen(tmp_path / "other") as other:
        assert other.set_backup_folder(disk.path) != assistant.set_backup_folder(disk.path)


def test_a_second_place_must_exist_outside_the_data_folder(assistant, data_dir, tmp_path):
    for folder, cause in ((data_dir, "inside the data folder"), (tmp_path / "absent", "no folder")):
        with pytest.raises(InvalidInputError, match=cause):
            assistant.set_backup_folder(folder)


def test_one_file_restores_everything_on_another_computer(assistant, reopen, tmp_path, disk, teach):
    teach(assistant)
    assistant.save_draft("Half a thought")
    assistant.set_backup_folder(disk.path)
    assistant.change_settings(instructions="Be brief.", theme="dark")
    settings.change(assistant.data_dir, model="/only/here.gguf")
    file = assistant.backup(tmp_path / "move 100% #1?.db")
    restored = restore_backup(tmp_path / "new" / "data", file)
    assert (restored.conversations, restored.previous) == (1, None)
    with reopen(tmp_path / "new" / "data") as there:
        assert (there.memories(), there.drafts()) == (assistant.memories(), assistant.drafts())
        assert there.recall("What do I breed?") == assistant.recall("What do I breed?") != []
        assert there.settings == settings.Settings(instructions="Be brief.", theme="dark")


def test_a_saved_file_never_takes_the_place_of_anything_but_an_earlier_one(assistant, data_dir, tmp_path):
    (taxes := tmp_path / "taxes.db").write_text("mine")
    for path, cause in ((taxes, "exists"), (data_dir / "memory.db", "inside"), (tmp_path / "no" / "a.db", "no folder")):
        with pytest.raises(InvalidInputError, match=cause):
            assistant.backup(path)
    saved = assistant.backup(tmp_path)
    assert (assistant.backup(saved), saved.name) == (saved, "Desktop Agent 2026-03-02.db")
    assert taxes.read_text() == "mine"


def test_a_saved_file_rescues_a_memory_that_was_erased(reopen, data_dir, tmp_path):
    with reopen() as assistant:
        assistant.remember("I keep bees.")
        file = assistant.backup(tmp_path / "a.db")
        assistant.erase_everything()
    restore_backup(data_dir, file)
    with reopen() as assistant:
        assistant.keep_safe()
        assert (known(assistant), len(assistant.safety().backups)) == (["I keep bees."], 1)


def test_a_restore_can_be_undone_and_reuses_no_id(reopen, data_dir):
    with reopen() as assistant:
        assistant.remember("I keep bees.")
        assistant.backup()
        later = assistant.remember("I keep goats.")
    previous = restore_backup(data_dir).previous
    with reopen() as assistant:
        assert known(assistant) == ["I keep bees."]
        assert assistant.remember("I keep hens.").id > later.id
    restore_backup(data_dir, previous)
    with reopen() as assistant:
        assert known(assistant) == ["I keep bees.", "I keep goats."]


def test_a_restore_is_refused_while_the_memory_is_open(assistant, data_dir):
    assistant.backup()
    assistant.remember("I keep bees.")
    with pytest.raises(BusyStoreError, match="Another program has this memory open"):
        restore_backup(data_dir)
    assert known(assistant) == ["I keep bees."]


def newer(path):
    with files.connected(path) as sql:
        sql.execute("PRAGMA user_version = 99")


def foreign(path):
    path.unlink()
    apsw.Connection(str(path)).execute("CREATE TABLE recipes (name)").connection.close()


@pytest.mark.parametrize(
    ("spoil", "error", "cause"),
    [
        (scribble, InvalidInputError, "damaged"),
        (foreign, InvalidInputError, "not a Desktop Agent backup"),
        (lambda path: path.write_text(""), InvalidInputError, "not a Desktop Agent backup"),
        (lambda path: path.write_text("{}" * 900), InvalidInputError, "not a Desktop Agent backup"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), InvalidInputError, "damaged"),
        (newer, RefusedStoreError, "newer version"),
        (Path.unlink, NotFoundError, "no file"),
    ],
)
def test_a_bad_file_is_not_restored(reopen, data_dir, spoil, error, cause):
    with reopen() as assistant:
        assistant.remember("I keep bees.")
        spoil(file := assistant.backup())
    before = (data_dir / "memory.db").read_bytes()
    with pytest.raises(error, match=cause):
        restore_backup(data_dir, file)
    assert (data_dir / "memory.db").read_bytes() == before


@pytest.mark.parametrize("spoil", [scribble, lambda path: path.write_text(""), lambda path: path.write_text("x" * 999)])
def test_a_damaged_file_is_set_aside_and_the_latest_good_backup_used(reopen, data_dir, spoil):
    with reopen() as assistant:
        assistant.forget(assistant.remember("A slip.").id)
        assistant.remember("I keep bees.")
        good = assistant.backup()
        scribble(changed_and_backed_up(assistant))
    spoil(live := data_dir / "memory.db")
    damaged = live.read_bytes()
    with pytest.raises(DamagedStoreError, match="desktop-agent restore"):
        reopen()
    restored = restore_backup(data_dir)
    with reopen() as assistant:
        assistant.keep_safe()
        assert known(assistant) == ["I keep bees."]
    assert (restored.source, restored.previous.read_bytes()) == (good, damaged)


def test_with_no_backup_a_damaged_file_is_still_kept(reopen, data_dir, clock):
    reopen().close()
    scribble(data_dir / "memory.db")
    with pytest.raises(NotFoundError, match="no good backup"):
        restore_backup(data_dir)
    assert restore.start_afresh(data_dir, clock()).previous.exists()
    with reopen() as assistant:
        assert known(assistant) == []


def rows(path, columns):
    with files.connected(path) as sql:
        return {
            table: sorted(sql.execute(f"SELECT {names} FROM {table}"), key=repr) for table, names in columns.items()
        }


def test_a_file_of_the_first_format_is_backed_up_and_migrates_whole(reopen, data_dir):
    live = write_format_1(data_dir / "memory.db")
    with files.connected(live) as sql:
        columns = dict(
            sql.execute(
                "SELECT t.name, group_concat(c.name) FROM pragma_table_list t, pragma_table_info(t.name) c"
                " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%' AND t.name != 'meta' GROUP BY t.name"
            )
        )
    before = rows(live, columns)
    with Store(live) as store:
        assert integrity.problems(store) == []
    (made,) = catalogue.backups(data_dir)
    assert (made.occasion, rows(made.path, columns)) == ("before-upgrade", before)
    with files.connected(live) as sql:
        assert sql.execute("DELETE FROM jobs WHERE kind = 'read' RETURNING id").fetchall()
    assert rows(live, columns) == before
    with reopen() as assistant:
        assert [(one.text, one.status, one.pinned) for one in assistant.memories(past=True)] == [
            ("I live in Ghent.", "past", False),
            ("I live in Porto.", "current", False),
            ("My bicycle is blue.", "current", True),
        ]
        assert assistant.search("bicycle")[0].text == "My bicycle is blue."
        assistant.switch_space("Work")
        assert known(assistant) == ["The release is on Friday."]
    restore_backup(data_dir, made.path)
    assert rows(live, columns) | {"jobs": []} == before | {"jobs": []}


def test_without_a_backup_there_is_no_migration(data_dir):
    live = write_format_1(data_dir / "memory.db")
    (data_dir / "backups").write_text("in the way")
    with pytest.raises(StoreError, match="No backup could be written"):
        Store(live)
    with files.connected(live) as sql:
        assert files.version(sql) == 1


def test_a_logged_fault_holds_none_of_the_users_text(caplog):
    said = "".join(["quet", "zals"])
    try:
        try:
            {}[said]
        except KeyError as error:
            raise ValueError(said) from error
    except ValueError as error:
        report = fault_report(error)
        explained(error)
    assert said not in report + caplog.text
    assert all(part in report for part in ("KeyError", "ValueError", "test_backups.py"))
