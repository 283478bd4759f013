"""Commands that look after the memory as a whole: `learn`, `import`, `backup` and `doctor`."""

import dataclasses
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from desktop_agent import doctor as checks
from desktop_agent import paths
from desktop_agent.cli import models
from desktop_agent.cli.options import JsonFlag, counted, print_json, say
from desktop_agent.errors import DesktopAgentError, InvalidInputError
from desktop_agent.records import Backlog, ImportReport


def report_set_aside(backlog: Backlog) -> str:
    return (
        f"Learning from {counted(len(backlog.set_aside), 'message')} kept failing and was set aside."
        f" {backlog.set_aside[-1]} `desktop-agent learn --retry` tries again."
    )


def learn(
    context: typer.Context,
    index_only: Annotated[bool, typer.Option("--index-only", help="Only make things searchable by meaning.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Also try what was set aside after failing.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Finish the queued learning now. Ctrl-C stops it, and it carries on next time."""
    with context.obj.open() as assistant:
        if retry:
            assistant.retry_set_aside()
        before, known = assistant.backlog(), {memory.id for memory in assistant.memories(past=True)}
        needs_chat = bool(before.to_learn or before.to_reflect) and not index_only
        if needs_chat or before.to_index:
            models.ensure(assistant.models, chat=needs_chat)
        with Console(stderr=True).status("Loading the models…") as status:
            while assistant.work(learn=not index_only, early=True):
                left = assistant.backlog()
                status.update(
                    f"Left to index: {left.to_index:,}. Left to learn from: {left.to_learn + left.to_reflect:,}."
                )
        after = assistant.backlog()
        learned = [memory for memory in assistant.memories() if memory.id not in known]
    if as_json:
        print_json({"learned": learned} | dataclasses.asdict(after))
    else:
        for memory in learned:
            say(f"Remembered: {memory.text}")
        left_over = f"{counted(after.to_learn, 'message')} still to learn from."
        say(left_over if after.to_learn else "Nothing is left to do.")
    if len(after.set_aside) > len(before.set_aside):
        raise DesktopAgentError(report_set_aside(after))
    if after.set_aside:
        say(report_set_aside(after), aside=True)


def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Transcripts (.jsonl).", readable=False)],
    as_json: JsonFlag = False,
) -> None:
    """Add conversations from transcript files. What is already here is not added again."""
    conversations, messages, skipped, failures = 0, 0, [], []
    with context.obj.open() as assistant:
        for file in files:
            try:
                report = assistant.import_file(file)
            except InvalidInputError as error:
                failures.append(str(error))
                continue
            conversations += report.conversations
            messages += report.messages
            skipped += [f"{file.name}: {reason}" if len(files) > 1 else reason for reason in report.skipped]
    if len(failures) < len(files):
        _show_import(ImportReport(conversations, messages, skipped), as_json)
    if failures:
        raise InvalidInputError("\n".join(failures))


def _show_import(report: ImportReport, as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    say(f"Added {counted(report.conversations, 'conversation')} and {counted(report.messages, 'message')}.")
    for reason in report.skipped:
        say(f"Skipped: {reason}")
    if report.messages:
        say("They can be searched now. Learning follows while you chat, or run `desktop-agent learn`.", aside=True)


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
