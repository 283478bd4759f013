import io
import json
import shutil
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from desktop_agent import hardware, settings
from desktop_agent.cli.models import app, ensure
from desktop_agent.errors import DownloadError, InvalidInputError, ModelError
from desktop_agent.models.choice import Models
from tests.mock_hub import serving
from tests.other_programs import pull, use_home
from tests.tiny_models import gguf_bytes


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr(hardware, "total_ram", lambda: 8 * 2**30)
    for variable in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(variable, raising=False)
    with serving(monkeypatch) as hub:
        yield hub


@pytest.fixture
def models(hub, tmp_path):
    return Models(tmp_path / "data", folder=tmp_path / "models", catalogue=hub.catalogue())


@pytest.fixture
def run(models):
    options = SimpleNamespace(models=lambda: models)
    return lambda *arguments: CliRunner().invoke(app, list(arguments), obj=options, catch_exceptions=False)


def test_the_list_shows_what_suits_this_computer_without_the_network(run, hub):
    lines = run().stdout.splitlines()
    assert "more RAM" in lines[0] and "recommended" in lines[2]
    assert hub.requests == []


def test_the_list_as_json(run, models):
    run("get", "small")
    listed = json.loads(run("--json").stdout)
    assert listed["in_use"] == listed["models"][2]["path"] == str(models.folder / "small.gguf")
    assert listed["encoders_installed"] is listed["checker_installed"] is True
    assert json.loads(run("list", "--json").stdout) == listed


def test_get_leaves_the_chosen_model_alone(run, models, tmp_path):
    (tmp_path / "mine.gguf").write_bytes(gguf_bytes())
    run("use", str(tmp_path / "mine.gguf"))
    assert "models use small" in run("get", "small").stderr
    assert (models.folder / "small.gguf").is_file()
    assert settings.load(tmp_path / "data").model == str(tmp_path / "mine.gguf")


def test_use_downloads_a_model_from_the_list(run, models, tmp_path):
    assert "Downloading the chat model Large" in run("use", "large").stderr
    assert settings.load(tmp_path / "data").model == str(models.folder / "large.gguf")


@pytest.mark.parametrize("command", ["get", "use"])
def test_getting_only_the_fallback_for_a_named_model_is_a_failure(run, hub, tmp_path, command):
    hub.refuse("large.gguf")
    with pytest.raises(DownloadError, match=r"Large could not be downloaded.*small\.gguf"):
        run(command, "large")
    assert settings.load(tmp_path / "data").model == ""


def test_use_tells_a_mistyped_id_from_a_missing_file(run):
    with pytest.raises(InvalidInputError, match="The choices are"):
        run("use", "smal")
    with pytest.raises(ModelError, match="does not exist"):
        run("use", "smal.gguf")


def test_ensure_announces_in_plain_lines_on_stderr_and_only_once(models, hub, capsys):
    hub.refuse("medium.gguf")
    ensure(models, chat=True)
    out, err = capsys.readouterr()
    assert out == ""
    wanted = "the chat model Medium, the checking model and the models that search your memories"
    assert err.startswith(f"Downloading {wanted}: 24 kB")
    assert "Could not download Medium" in err
    assert "\x1b" not in err and "\r" not in err
    ensure(models, chat=True)
    assert capsys.readouterr() == ("", "")


def test_a_missing_checker_is_downloaded_for_chatting_but_not_for_searching(run, models, capsys):
    run("get")
    shutil.rmtree(models.require_checker())
    assert "Checking model: not downloaded yet" in run().stdout
    ensure(models, chat=False)
    assert capsys.readouterr() == ("", "")
    ensure(models, chat=True)
    assert capsys.readouterr().err.startswith("Downloading the checking model: 1 kB")
    assert not models.missing()


def test_at_a_terminal_there_is_a_live_bar_and_notices_stay(models, hub, capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    hub.refuse("medium.gguf")
    ensure(models, chat=True)
    err = capsys.readouterr().err
    assert "\r" in err and "Downloading Small" in err and "Could not download Medium" in err


@pytest.fixture
def in_ollama(monkeypatch, tmp_path):
    return pull(use_home(monkeypatch, tmp_path / "home") / ".ollama/models", "heron:3b")


def test_another_programs_model_is_listed_and_chosen_by_its_name(run, models, hub, in_ollama):
    assert "from Ollama" in run().stdout
    assert json.loads(run("--json").stdout)["found"][0]["path"] == str(in_ollama)
    run("use", "heron:3b")
    assert models.chat_path() == in_ollama and hub.requests == []


@pytest.mark.parametrize(("typed", "taken"), [("\n", True), ("7\nx\n1\n", True), ("0\n", False), (None, False)])
def test_another_programs_model_is_offered_before_a_download(models, hub, in_ollama, monkeypatch, capsys, typed, taken):
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: typed is not None)
    ensure(models, chat=True)
    assert "1. heron:3b" in capsys.readouterr().err
    assert (models.chat_path() == in_ollama, bool(hub.ranges("medium.gguf"))) == (taken, not taken)
    assert not models.missing()
