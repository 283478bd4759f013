"""The commands `import`, `imports` and `export`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar

from desktop_agent import paths
from desktop_agent.cli.options import JsonFlag, ReplaceFlag, print_json, printable, replacing, say
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.paths import with_wildcards
from desktop_agent.records import Conversation, ImportReport
from desktop_agent.transfer.markdown import memory_file
from desktop_agent.transfer.progress import OnProgress
from desktop_agent.transfer.report import DOCUMENT, contents, outcome, title

_COUNTS = (
    "conversations",
    "messages",
    "suggestions",
    "memories",
    "changed",
    "documents",
    "known",
    "reminders",
    "reminders_changed",
    "list_items",
)


@contextmanager
def _bar() -> Iterator[OnProgress]:
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn())
    with Bar(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=None)
        yield lambda now: bar.update(task, description=printable(now.step), completed=now.done, total=now.total or None)


def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.", readable=False)],
    preview: Annotated[bool, typer.Option("--preview", help="Only say what would be added.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring in exports of ChatGPT, Claude, Open WebUI or Desktop Agent, transcripts, memories, calendars and documents.

    What is already here is not added again.
    """
    files = with_wildcards(files)
    reports, failures = [], []
    with context.obj.open() as assistant, _bar() as on_progress:
        for file in files:
            try:
                report = (assistant.preview_import if preview else assistant.import_file)(file, on_progress)
            except InvalidInputError as error:
                failures.append(str(error))
                continue
            if preview and report.source == DOCUMENT:
                report = replace(report, skipped=["A document is read only when it is added."])
            named = [f"{file.name}: {reason}" for reason in report.skipped]
            reports.append(replace(report, skipped=named) if len(files) > 1 else report)
    if reports:
        _show_import(reports[0] if len(reports) == 1 else _together(reports), preview, as_json)
    if failures:
        raise InvalidInputError("\n".join(failures))


def _together(reports: list[ImportReport]) -> ImportReport:
    counts: dict[str, Any] = {name: sum(getattr(report, name) for report in reports) for name in _COUNTS}
    removed = [text for report in reports for text in report.reminders_removed]
    skipped = [reason for report in reports for reason in report.skipped]
    return ImportReport(skipped=skipped, reminders_removed=removed, **counts)


def _show_import(report: ImportReport, preview: bool, as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    say(outcome(report, trial=preview))
    for reason in report.skipped:
        say(f"Skipped: {reason}")
    if report.messages and not preview:
        say("They can be searched now. Learning follows while you chat, or run `desktop-agent learn`.", aside=True)
    if report.suggestions and not preview:
        say("Suggestions are not used until you accept them, in the memory window.", aside=True)


def imports(
    context: typer.Context,
    undo: Annotated[int | None, typer.Option(metavar="ID", help="Take this import back as a whole.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List this space's imports, or undo one."""
    with context.obj.open() as assistant:
        if undo is not None:
            assistant.undo_import(undo)
            say(f"Import {undo} has been undone.", aside=as_json)
        listed = assistant.imports()
    if as_json:
        print_json(listed)
    elif undo is None:
        for past in listed:
            day = past.imported_at.astimezone().date()
            say(f"{past.id:>4}  {day}  {title(past)}: {contents(past)}")
        if not listed:
            say("Nothing has been imported into this space.")


def export(
    context: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The file to write.", readable=False)],
    conversation: Annotated[
        str | None, typer.Option(metavar="ID|TITLE", help="Write this conversation, as Markdown.")
    ] = None,
    overwrite: ReplaceFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write everything (PATH.json), this space's memories (PATH.md) or agenda (PATH.ics), or one conversation."""
    file = paths.checked(path)
    if conversation is None and os.path.isdir(file):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        file /= memory_file.NAME
    suffix = file.suffix.lower()
    if suffix not in (".md", ".markdown") and (conversation is not None or suffix not in (".json", ".ics")):
        raise InvalidInputError(
            "Name a file that ends in .json for everything, in .ics for your agenda,"
            " or in .md for your memories or for one --conversation."
        )

    def write(agreed: bool) -> None:
        if conversation is not None:
            assistant.export_conversation(_chosen(assistant.conversations(), conversation), file, replace=agreed)
        elif suffix == ".ics":
            assistant.export_calendar(file, replace=agreed)
        elif suffix == ".json":
            with _bar() as on_progress:
                assistant.export_everything(file, on_progress, replace=agreed)
        else:
            assistant.export_memory(file, replace=agreed)

    with context.obj.open() as assistant:
        replacing(write, overwrite)
        if assistant.is_locked:
            say("An export is not encrypted: anyone who has the file can read it.", aside=True)
    if as_json:
        print_json({"path": file})
    else:
        say(f"Saved {file}.")


def _chosen(conversations: list[Conversation], wanted: str) -> int:
    found = [one for one in conversations if str(one.id) == wanted]
    found = found or [one for one in conversations if one.title.casefold() == wanted.casefold()]
    found = found or [one for one in conversations if wanted.casefold() in one.title.casefold()]
    if not found:
        raise NotFoundError(f"No conversation in this space has the id or title {wanted!r}.")
    if len(found) > 1:
        choices = "".join(f"\n{one.id:>8}  {one.title}" for one in found[:20])
        raise InvalidInputError(f"Several conversations have {wanted!r} in their title. Give one's id:{choices}")
    return found[0].id


def register(app: typer.Typer) -> None:
    app.command("import")(import_files)
    app.command()(imports)
    app.command()(export)
