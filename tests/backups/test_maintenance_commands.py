import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from desktop_agent.cli import app, doctor
from desktop_agent.errors import DesktopAgentError, InvalidInputError
from desktop_agent.store import files
from tests.disk import holding, scribble


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.setenv("DESKTOP_AGENT_MODELS_DIR", str(tmp_path / "models"))
    monkeypatch.setattr(doctor, "window_problem", lambda: None)
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def taught(reopen, teach):
    with reopen() as assistant:
        teach(assistant)


def test_backup_and_restore_carry_a_memory_to_another_folder(run, tmp_path, taught):
    file = json.loads(run("backup", tmp_path / "all.db", "--json").stdout)["path"]
    assert "1 conversation" in run("--data-dir", tmp_path / "new", "restore", file).stdout
    assert "quetzals" in run("--data-dir", tmp_path / "new", "memory", "list").stdout


def test_backup_names_a_second_place_and_says_when_it_is_away(run, disk, taught):
    made = run("backup", "--second-place", disk.path).stdout.strip()
    assert holding(disk.path, "quetzal")
    assert made in run("restore", "--list").stdout
    disk.unplug()
    assert "not connected" in run("backup").stderr
    assert "not connected" in run("doctor").stdout


def test_doctor_finds_damage_and_restore_mends_it(run, data_dir, taught):
    run("backup")
    scribble(data_dir / "memory.db")
    damaged = (data_dir / "memory.db").read_bytes()
    for command in (["doctor"], ["doctor", "--rebuild"]):
        with pytest.raises(DesktopAgentError, match="is damaged"):
            run(*command)
    assert (data_dir / "memory.db").read_bytes() == damaged
    assert "The damaged file is kept as" in run("restore").stdout
    assert json.loads(run("doctor", "--json").stdout)["ok"]


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM passages",
        "DELETE FROM passage_words",
        "DELETE FROM document_vectors",
        "DELETE FROM memory_vectors_vector_chunks00",
        "DELETE FROM passage_words_data WHERE id > 10",
        "UPDATE passages SET space_id = 7",
    ],
)
def test_doctor_rebuilds_whatever_is_derived(run, reopen, data_dir, tmp_path, teach, harm):
    def found():
        with reopen() as assistant:
            assistant.catch_up(learn=False)
            return [(hit.id, hit.kind) for hit in assistant.search("quetzals")]

    (file := tmp_path / "birds.txt").write_text("Quetzals eat avocados.")
    with reopen() as assistant:
        memory = teach(assistant)
        assistant.add_documents([file])
    before = found()
    with files.connected(data_dir / "memory.db") as sql:
        sql.execute(harm)
    with pytest.raises(DesktopAgentError, match="Memory file"):
        run("doctor")
    assert json.loads(run("doctor", "--rebuild", "--json").stdout)["ok"]
    assert found() == before
    with reopen() as assistant:
        assistant.forget(memory.id)
    assert holding(data_dir, "breed") == []


def test_a_missing_memory_is_reported_until_it_is_restored_or_given_up(run, data_dir, taught):
    backup = run("backup").stdout.strip()
    (data_dir / "memory.db").unlink()
    for command in (["memory", "list"], ["backup"], ["doctor"], ["doctor", "--rebuild"]):
        with pytest.raises(DesktopAgentError, match=r"is missing.*desktop-agent restore"):
            run(*command)
    assert not (data_dir / "memory.db").exists()
    run("restore", "--empty")
    assert "quetzals" not in run("memory", "list").stdout
    run("backup")
    assert f"{backup}  (another memory)" in run("restore", "--list").stdout.splitlines()[0]
    assert backup in run("restore").stdout
    assert "quetzals" in run("memory", "list").stdout


def test_a_script_must_say_so_to_replace_another_memorys_backup_file(run, tmp_path, taught):
    run("backup", file := tmp_path / "all.db")
    with pytest.raises(InvalidInputError, match=r"another memory.*--replace"):
        run("--data-dir", tmp_path / "new", "backup", file)
    assert holding(tmp_path, "quetzal").count(file.name) == 1
    run("--data-dir", tmp_path / "new", "backup", file, "--replace")
    assert file.name not in holding(tmp_path, "quetzal")


def test_a_script_must_say_yes_to_erase(run, data_dir, taught):
    with pytest.raises(InvalidInputError, match="--yes"):
        run("erase", "--everything")
    assert holding(data_dir, "quetzal")
    assert "Erased 1 conversation" in run("erase", "--yes").stdout
    assert holding(data_dir, "quetzal") == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize(("kills", "more"), [("8", []), ("10", ["--locked"])], ids=["plain", "locked"])
def test_a_short_fault_run_loses_nothing(request, kills, more):
    command = [sys.executable, "-m", "tests.benchmarks.faults", "--kills", kills, "--seed", "1", *more]
    result = subprocess.run(command, cwd=request.config.rootpath, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert f"{kills} kills and a full disk: nothing lost" in result.stdout
