import hashlib
import subprocess
import sys

import apsw
import pytest

from desktop_agent import DesktopAgentError
from desktop_agent.errors import RefusedStoreError, StoreError
from desktop_agent.store import Store, connection, migrations
from desktop_agent.store.maintenance import integrity
from tests.disk import scribble
from tests.scripted import open_scripted

posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


def snapshot(folder):
    return {path.name: hashlib.sha256(path.read_bytes()).digest() for path in folder.iterdir()}


def run_sql(path, sql):
    database = apsw.Connection(str(path))
    rows = database.execute(sql).fetchall()
    database.close()
    return rows


@pytest.fixture
def path(data_dir):
    with open_scripted(data_dir) as assistant:
        for number in range(30):
            assistant.remember(f"Shelf {number} holds jam. " * 20)
    return data_dir / "memory.db"


@posix
def test_the_folder_and_every_file_are_private(assistant, data_dir):
    assistant.remember("I keep bees.")
    assistant.backup()
    paths = [data_dir, *data_dir.rglob("*")]
    assert {"memory.db", "memory.db-wal", "backups"} <= {path.name for path in paths}
    assert [path for path in paths if path.stat().st_mode & 0o077] == []


@posix
def test_a_file_copied_back_with_a_loose_mode_is_made_private(path):
    path.chmod(0o644)
    Store(path).close()
    assert path.stat().st_mode & 0o777 == 0o600


def foreign(path):
    path.unlink()
    run_sql(path, "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer version"),
        (foreign, "not a Desktop Agent memory file"),
        (lambda path: path.write_text("shopping list\n" * 99), "not a Desktop Agent memory file"),
        (lambda path: path.write_text("x"), "not a Desktop Agent memory file"),
        (lambda path: path.write_bytes(path.read_bytes()[:50000]), "damaged"),
        (scribble, "damaged"),
    ],
)
def test_a_newer_foreign_or_damaged_file_is_refused_untouched(path, spoil, cause):
    spoil(path)
    before = snapshot(path.parent)
    with pytest.raises(RefusedStoreError, match=cause):
        Store(path)
    assert snapshot(path.parent) == before


def test_a_data_folder_that_is_a_file_is_explained(tmp_path):
    (tmp_path / "data").write_text("")
    with pytest.raises(DesktopAgentError, match="a file has that name"):
        open_scripted(tmp_path / "data")


def test_a_later_step_upgrades_an_old_file_and_keeps_its_data(path, monkeypatch):
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, "CREATE TABLE later (x)"))
    with Store(path) as store:
        assert store.db.value("SELECT count(*) FROM later") == 0
        assert len(store.memories.in_space(1, ["current"])) == 30
    assert run_sql(path, "PRAGMA user_version") == [(len(migrations.MIGRATIONS),)]


def test_a_migration_that_fails_changes_nothing(path, monkeypatch):
    before = path.read_bytes()
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, "DELETE FROM history", "SELECT nonsense()"))
    with pytest.raises(apsw.SQLError):
        Store(path)
    assert path.read_bytes() == before


def test_an_open_file_is_not_written_once_a_newer_version_has_upgraded_it(assistant, data_dir):
    run_sql(data_dir / "memory.db", "PRAGMA user_version = 99")
    with pytest.raises(RefusedStoreError, match="newer version"):
        assistant.remember("I keep bees.")


def test_a_full_disk_is_explained_and_loses_nothing(path):
    with Store(path) as store:
        store.db.rows(f"PRAGMA max_page_count = {store.db.value('PRAGMA page_count')}")
        with pytest.raises(StoreError, match="disk is full"), store.transaction():
            store.conversations.create(1, "x" * 500_000, store.memories.get(1).said_at)
        assert integrity.problems(store) == []
        assert store.conversations.latest_first(1) == []


def test_a_file_held_by_another_program_is_explained(data_dir, monkeypatch):
    monkeypatch.setattr(connection, "BUSY_SECONDS", 0.05)
    with open_scripted(data_dir) as assistant, Store(data_dir / "memory.db") as other:
        with other.transaction(), pytest.raises(StoreError, match="Another program"):
            assistant.remember("I keep bees.")
        assert assistant.remember("I keep bees.")


def test_programs_that_start_together_share_one_new_file(data_dir):
    script = (
        "import sys, desktop_agent\nwith desktop_agent.Assistant.open() as a:\n for i in range(20): a.remember('x')"
    )
    programs = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(4)]
    assert [program.wait(120) for program in programs] == [0] * 4
    with open_scripted(data_dir) as assistant:
        assert len(assistant.memories()) == 80


def test_a_backup_is_one_plain_file_that_opens_as_a_memory(assistant, tmp_path):
    assistant.remember("I keep bees.")
    assistant.catch_up()
    first = assistant.backup()
    assistant.remember("I keep goats.")
    second = assistant.backup()
    assert set(first.parent.iterdir()) == {one.path for one in assistant.safety().backups} >= {first, second}
    assert run_sql(first, "SELECT text FROM memories") == [("I keep bees.",)]
    (tmp_path / "restored").mkdir()
    first.rename(tmp_path / "restored" / "memory.db")
    with open_scripted(tmp_path / "restored") as restored:
        assert [hit.text for hit in restored.recall("bees")] == ["I keep bees."]


@pytest.mark.parametrize(
    ("harm", "found"),
    [
        ("DELETE FROM memory_vectors", "lost their vectors"),
        ("DELETE FROM passage_words", "no keywords"),
        ("DELETE FROM passages", "missing from the search index"),
        ("UPDATE memories SET text = 'other'", "history"),
    ],
)
def test_the_check_finds_what_sqlite_does_not(assistant, data_dir, harm, found):
    assistant.remember("I keep bees.")
    assistant.catch_up()
    with Store(data_dir / "memory.db") as store:
        assert integrity.problems(store) == []
        store.db.rows(harm)
        assert found in " ".join(integrity.problems(store))
