"""Run the examples in the manual as they are written, on the scripted models."""

import inspect
import json
import os
import re
import shlex
import subprocess
import sys

import pytest

import desktop_agent
from desktop_agent import Assistant
from tests.document_files import write_pdf
from tests.mcp_client import ROOT, connected, program
from tests.scripted import open_scripted


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return found


def run(example):
    exec(compile(example, "example", "exec"), {"__name__": "__main__"})


@pytest.fixture
def scripted(monkeypatch, data_dir, tmp_path):
    monkeypatch.setattr(Assistant, "open", lambda space=None, **_: open_scripted(data_dir, space=space))
    monkeypatch.chdir(tmp_path)
    write_pdf(tmp_path / "lease.pdf", ["The rent is due monthly.", "The boiler is in the attic."])


def test_the_python_api_examples_run(scripted, capsys):
    for example in examples("reference/python.md", "python"):
        run(example)
    assert "Noted." in capsys.readouterr().out


def test_the_documents_example_cites_its_page(scripted, capsys):
    run(*examples("reference/documents.md", "python"))
    assert "lease.pdf 2 The boiler is in the attic." in capsys.readouterr().out


def test_the_client_configuration_starts_a_server():
    (example,) = examples("reference/mcp.md", "json")
    (server,) = json.loads(example)["mcpServers"].values()
    assert server["command"].endswith("/desktop-agent")
    with connected(program(*server["args"]), mode="legacy") as client:
        assert client.call("write_note", key="task", value="the billing bug")["source"] == "Code Editor"


@pytest.mark.skipif(sys.platform == "win32", reason="the command is stood in for by a shell script")
def test_the_mcp_client_example_runs(tmp_path, data_dir, monkeypatch, capfd):
    # The SDK gives a server few of its client's variables.
    variables = shlex.join([f"DESKTOP_AGENT_DATA_DIR={data_dir}", f"PYTHONPATH={ROOT}"])
    command = tmp_path / "desktop-agent"
    command.write_text(f'#!/bin/sh\nexec env {variables} {shlex.quote(sys.executable)} -m tests.scripted_program "$@"')
    command.chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    run(*examples("reference/mcp.md", "python"))
    assert capfd.readouterr().out == "We chose Postgres for billing.\n"


@pytest.mark.parametrize("page", ["python.md", "documents.md"])
def test_each_method_in_the_manual_is_the_assistants_and_takes_the_arguments_shown(assistant, page):
    text = (ROOT / "docs" / "reference" / page).read_text(encoding="utf-8")
    shown = re.findall(r"`(\w+)\(([^`]*)\)`", " ".join(re.findall(r"^\| (`.*?) \|", text, re.MULTILINE)))
    assert shown
    for name, arguments in shown:
        parameters = inspect.signature(getattr(assistant, name)).parameters
        assert set(re.findall(r"(\w+)=", arguments)) <= set(parameters), name
        assert name == "move" or "space" not in parameters, name


def test_every_public_name_loads():
    assert all(getattr(desktop_agent, name).__name__ == name for name in desktop_agent.__all__)


def test_the_errors_can_be_named_after_importing_only_the_package():
    code = "import desktop_agent; desktop_agent.errors.ModelMissingError; assert not hasattr(desktop_agent, 'nothing')"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=ROOT)
