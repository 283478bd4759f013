"""Commands that look after the memory file: `backup` and `doctor`."""

import typer

from desktop_agent import doctor as checks
from desktop_agent import paths
from desktop_agent.cli.options import JsonFlag, print_json, say
from desktop_agent.errors import DesktopAgentError


def backup(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Write a copy of the memory file into the backups folder."""
    with context.obj.open() as assistant:
        path = assistant.backup()
    if as_json:
        print_json({"path": path})
    else:
        say(str(path))


def doctor(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Check the memory file, its indexes, the models and the window. Nothing is downloaded."""
    findings = []
    for finding in checks.examine(paths.data_dir(context.obj.data_dir), context.obj.models()):
        findings.append(finding)
        if not as_json:
            say(f"{finding.verdict:<8}{finding.subject}: {finding.detail}")
    problems = [finding for finding in findings if finding.verdict == "problem"]
    if as_json:
        print_json({"ok": not problems, "checks": findings})
    if problems:
        raise DesktopAgentError("\n".join(f"{problem.subject}: {problem.detail}" for problem in problems))


def register(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(doctor)
