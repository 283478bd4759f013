import json
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from desktop_agent.cli import app, options
from desktop_agent.errors import DesktopAgentError
from tests.transfer.exports import claude, zipped


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    zipped(
        tmp_path / "claude.zip",
        {"conversations.json": [claude("bees", "Hi", "Hello"), claude("kites", "Hi"), claude("x")]},
    )
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_an_import_is_previewed_made_listed_and_undone(run):
    assert run("import", "claude.zip", "--preview").startswith("Will add 2 conversations and 3 messages.")
    assert run("import", "claude.zip") == "Added 2 conversations and 3 messages.\nSkipped: 1 conversation was empty.\n"
    assert "claude.zip: 2 conversations and 3 messages" in run("imports")
    (past,) = json.loads(run("imports", "--json"))
    run("imports", "--undo", str(past["id"]))
    assert run("imports") == "Nothing has been imported into this space.\n"


def test_one_bad_file_does_not_hold_up_the_others(run):
    with pytest.raises(DesktopAgentError, match=r"absent\.json cannot be read"):
        run("import", "absent.json", "claude.zip")
    assert json.loads(run("import", "claude.zip", "claude.zip", "--json"))["known"] == 6


def test_export_picks_its_form_by_suffix_and_option(run, tmp_path):
    run("import", "claude.zip")
    run("memory", "add", "I keep bees.")
    for arguments in (["."], ["all.json"], ["chat.md", "--conversation", "BEES"]):
        run("export", *arguments)
    assert "I keep bees." in (tmp_path / "MEMORY.md").read_text()
    assert (tmp_path / "chat.md").read_text().startswith("# About bees\n")
    assert run("--data-dir", "new", "import", "all.json") == "Added 2 conversations, 3 messages and 1 memory.\n"
    assert "its own space: Personal." in run("--data-dir", "other", "--space", "Work", "import", "all.json")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["all.csv"], r"ends in \.json"),
        (["absent/all.json"], "cannot be written"),
        (["chat.md", "--conversation", "about"], "Several conversations"),
        (["chat.md", "--conversation", "wasps"], "No conversation"),
    ],
)
def test_an_export_that_cannot_be_made_says_why(run, arguments, cause):
    run("import", "claude.zip")
    with pytest.raises(DesktopAgentError, match=cause):
        run("export", *arguments)


@pytest.mark.parametrize(("path", "file"), [("thesis.md", "thesis.md"), (".", "MEMORY.md")])
def test_an_export_over_the_users_own_file_is_refused_when_nobody_can_be_asked(run, tmp_path, path, file):
    (own := tmp_path / file).write_text("# Mine")
    with pytest.raises(DesktopAgentError, match="add --replace"):
        run("export", path)
    assert own.read_text() == "# Mine"
    run("export", path, "--replace")
    assert own.read_text().startswith("# Memory")
    assert run("export", path).startswith("Saved")


@pytest.mark.parametrize(("answer", "start"), [("n", "# Mine"), ("y", "# Memory")])
def test_at_a_terminal_the_user_is_asked(tmp_path, monkeypatch, answer, start):
    monkeypatch.setattr(options, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    (own := tmp_path / "thesis.md").write_text("# Mine")
    assert "Replace it?" in CliRunner().invoke(app, ["export", str(own)], input=answer).stderr
    assert own.read_text().startswith(start)
