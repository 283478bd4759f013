import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from desktop_agent.cli import app, models
from desktop_agent.cli.learned import LearningReport
from desktop_agent.cli.options import Options
from desktop_agent.errors import InvalidInputError, ModelCrashedError
from tests.older_memories import TIDIED, untidy
from tests.scripted import open_scripted


@pytest.fixture
def run(monkeypatch, data_dir, model):
    """Run a command in this process, on the scripted models."""
    monkeypatch.setattr(Options, "open", lambda options: open_scripted(data_dir, model, options.space))
    monkeypatch.setattr(models, "ensure", lambda *_, **__: None)
    return lambda *arguments, typed=None: CliRunner().invoke(app, arguments, input=typed, catch_exceptions=False)


@pytest.fixture
def program(tmp_path):
    """Run the real program, on a computer with no models and no display."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    environment |= {"DESKTOP_AGENT_MODELS_DIR": str(tmp_path / "models"), "HF_HUB_OFFLINE": "1"}
    return lambda *arguments, **variables: subprocess.run(
        [sys.executable, "-m", "tests.program", *map(str, arguments)],
        env=environment | variables,
        input="",
        capture_output=True,
        text=True,
        check=False,
    )


def test_reminders_are_set_moved_shown_and_ticked_off(run, tmp_path):
    made = json.loads(run("reminders", "add", "Bins", "--at", "2026-06-18", "--repeat", "weekly", "--json").stdout)
    moved = run("reminders", "move", str(made["id"]), "2026-06-19 18:30").stdout
    assert moved == f"Moved reminder {made['id']}: Bins (every week, next on Friday 19 June 2026 at 18:30)\n"
    assert run("agenda", "--from", "2026-06-20").stdout == "Friday 26 June 2026\n  18:30  Bins\n"
    assert "19 June 2026 at 18:40" in run("reminders", "snooze", str(made["id"])).stdout
    assert "26 June 2026 at 18:30" in run("reminders", "done", str(made["id"])).stdout
    run("export", str(tmp_path / "mine.ics"))
    run("reminders", "cancel", str(made["id"]))
    assert json.loads(run("reminders", "--json").stdout) == []
    assert run("--space", "Work", "import", str(tmp_path / "mine.ics")).stdout == "Added 1 reminder.\n"


def test_lists_are_filled_ticked_and_deleted(run):
    run("lists", "add", "shopping", "milk", "eggs", "tea")
    run("lists", "remove", "shopping", "tea")
    assert run("lists", "tick", "Shopping", "Milk").stdout == "shopping\n  [x] milk\n  [ ] eggs\n"
    assert json.loads(run("lists", "--json").stdout) == {"shopping": ["eggs"]}
    run("lists", "delete", "shopping")
    assert run("lists").stdout == ""


def test_a_memory_is_pinned_and_moved(run):
    run("--space", "Work", "memory", "list")
    memory = str(json.loads(run("memory", "add", "I keep bees.", "--json").stdout)["id"])
    assert "(pinned)" in run("memory", "pin", memory).stdout
    assert "(pinned)" not in run("memory", "pin", memory, "--off").stdout
    assert run("memory", "move", memory, "--to", "Work").stdout == f"Moved memory {memory} to Work.\n"
    assert "bees" not in run("memory", "list").stdout
    assert "bees" in run("--space", "Work", "memory", "list").stdout


def test_ask_prints_the_reply_and_then_learns(run, model):
    model.replies, model.facts = ["How nice."], {"I keep bees.": "other: I keep bees."}
    result = run("ask", "I keep bees.")
    assert (result.stdout, result.stderr) == ("How nice.\n", "Remembered: I keep bees.\n")
    reply = json.loads(run("ask", "Which bees?", "--json").stdout)
    assert [hit["text"] for hit in reply["recalled"]] == ["I keep bees."]


def test_ask_leaves_imported_history_to_learn(run, model, tmp_path):
    model.facts = {"I keep bees.": "other: I keep bees."}
    (file := tmp_path / "a.jsonl").write_text('{"conversation": "c", "role": "user", "text": "I keep bees."}')
    report = json.loads(run("import", str(file), "--json").stdout)
    assert (report["conversations"], report["messages"], report["skipped"]) == (1, 1, [])
    assert run("ask", "Hello").stderr == ""
    assert "Remembered: I keep bees." in run("learn").stdout


def test_the_terminal_chat_survives_a_crash_and_learns_before_it_ends(run, model):
    model.replies = [ModelCrashedError("It stopped."), "How nice.", "Hello."]
    model.facts = {"I keep bees.": "other: I keep bees."}
    result = run("chat", typed="Hi\nI keep bees.\n/new\nMorning\n")
    assert result.stdout.split() == ["How", "nice.", "Hello."]
    assert "It stopped. Your message is saved." in result.stderr
    assert "Hi" not in model.prompts[-1]
    assert "I keep bees." in run("memory", "list").stdout


def test_the_terminal_tells_of_a_change_and_can_undo_it_or_ask(run, model, monkeypatch):
    ghent, porto = "I live in Ghent.", "I live in Porto."
    model.facts = {home: f"home: {home}" for home in (ghent, porto)}
    run("ask", ghent)
    # As if the user took their time over each line.
    tell = LearningReport.tell
    monkeypatch.setattr(LearningReport, "tell", lambda self: (self._assistant.catch_up(), tell(self)))
    said = run("chat", typed=f"{porto}\n/undo\n/undo\n").stderr
    assert f"Remembered: {porto}\nIn place of: {ghent}\nNo longer remembered: {porto}\nNothing" in said
    (memory,) = json.loads(run("memory", "list", "--json").stdout)
    run("memory", "restore", str(memory["id"]))
    said = run("chat", typed=f"{porto}\n/keep it\n/keep new\n").stderr
    assert f"I also have: {ghent} Which is true?" in said and f"Kept: {porto}" in said
    assert [one["text"] for one in json.loads(run("memory", "list", "--json").stdout)] == [porto]


def test_older_memories_are_tidied_only_when_told_to(run, model, data_dir):
    with open_scripted(data_dir, model) as earlier:
        untidy(earlier, model)
    assert "[x] I drive a Fiesta." in run("memory", "tidy").stdout
    junk = next(one for one in json.loads(run("memory", "tidy", "--json").stdout)["proposals"] if not one["texts"])
    assert "Tidied 3 memories." in run("memory", "tidy", "--yes", "--untick", str(junk["id"])).stdout
    assert {one["text"] for one in json.loads(run("memory", "list", "--json").stdout)} == TIDIED | {junk["text"]}
    assert run("memory", "tidy").stdout == "There is nothing to tidy.\n"


def test_memories_can_be_added_found_edited_and_forgotten(run):
    added = json.loads(run("memory", "add", "I keep [bold]bees\x1b[2J", "--json").stdout)
    assert (added["text"], added["quote"]) == ("I keep [bold]bees\x1b[2J", None)
    assert "I keep [bold]bees[2J" in run("memory", "search", "bees").stdout
    assert json.loads(run("--space", "Work", "memory", "list", "--json").stdout) == []
    assert "wasps" in run("memory", "edit", str(added["id"]), "I keep wasps").stdout
    run("memory", "forget", str(added["id"]))
    assert json.loads(run("memory", "list", "--past", "--json").stdout) == []


@pytest.mark.parametrize("way", ["asked", "by key"])
def test_the_candidates_of_a_forget_are_ticked_and_unticked(run, data_dir, monkeypatch, way):
    with open_scripted(data_dir) as assistant:
        memory = str(assistant.remember("I keep bees.").id)
        sent = [assistant.send(text) for text in ("Yes, I keep bees.", "Do bees sleep?")]
    listed = json.loads(run("memory", "forget", memory, "--preview", "--json").stdout)
    sure, doubtful = (one for one in listed if one["where"] == "user")
    assert [(one["words"], one["ticked"]) for one in (sure, doubtful)] == [
        ("I keep bees.", True),
        ("Do bees sleep?", False),
    ]
    if way == "asked":
        monkeypatch.setattr("desktop_agent.cli.memory.sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
        assert run("memory", "forget", memory, typed="\n").exit_code == 1
        typed = f"99\n{listed.index(sure) + 1}, {listed.index(doubtful) + 1}\ny\n"
        assert "[x] You: “Do bees sleep?”" in run("memory", "forget", memory, typed=typed).stderr
    else:
        with pytest.raises(InvalidInputError, match="no candidate 7"):
            run("memory", "forget", memory, "--untick", "7")
        run("memory", "forget", memory, "--untick", sure["key"], "--tick", doubtful["key"])
    with open_scripted(data_dir) as assistant:
        assert [assistant.messages(one.conversation)[0].text for one in sent] == ["Yes, I keep bees.", "[forgotten]"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["memory", "forget", "99"], "no memory 99"),
        (["memory", "add", " "], "cannot be empty"),
        (["import", "absent.jsonl"], "absent.jsonl cannot be read"),
        (["--space", " ", "memory", "list"], "name cannot be empty"),
    ],
)
def test_a_failure_is_one_plain_line(program, arguments, cause):
    result = program(*arguments)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr


def test_backup_and_doctor_need_no_model(program, data_dir):
    assert program("backup").stdout.startswith(str(data_dir / "backups"))
    report = json.loads(program("doctor", "--json").stdout)
    assert report["ok"]
    assert [check["verdict"] for check in report["checks"]][:5] == ["ok", "ok", "note", "note", "note"]
    assert report["checks"][4]["subject"] == "Checking model"


def test_doctor_fails_on_a_foreign_file_and_a_bad_model(program, data_dir, tmp_path):
    data_dir.mkdir()
    for file in (data_dir / "memory.db", tmp_path / "notes.gguf"):
        file.write_text("shopping list " * 99)
    result = program("--model", tmp_path / "notes.gguf", "doctor")
    assert result.returncode == 1
    assert "not a Desktop Agent memory file" in result.stderr
    assert "notes.gguf" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_terminal_chat_starts_and_asks_for_its_models(program):
    complaints = program().stderr
    assert "there is no display. Starting the terminal chat" in complaints
    assert "Downloading the chat model" in complaints


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_when_qt_gives_up_the_terminal_chat_starts_instead(program):
    complaints = program("--space", "Work", QT_QPA_PLATFORM="no-such-screen").stderr
    assert "Qt could not start" in complaints and "no-such-screen" in complaints
    assert "Downloading the chat model" in complaints
