"""The commands `import` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

from desktop_agent.cli.options import JsonFlag, counted, print_json, say
from desktop_agent.errors import InvalidInputError
from desktop_agent.records import ImportReport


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


def register(app: typer.Typer) -> None:
    app.command("import")(import_files)
