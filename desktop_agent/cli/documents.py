"""The `documents` commands."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from desktop_agent.cli.options import JsonFlag, counted, print_json, say
from desktop_agent.documents.adding import DocumentReport
from desktop_agent.errors import InvalidInputError
from desktop_agent.paths import with_wildcards
from desktop_agent.records import Progress
from desktop_agent.store.tables.documents import Document

app = typer.Typer(help="Add, list and remove the documents that replies can draw on.", no_args_is_help=True)


@app.command()
def add(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Documents, spreadsheets, mail or folders.", readable=False),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Add files and folders, or refresh them. It fails if none of them could be read."""
    told = set()

    def tell(progress: Progress) -> None:
        if progress.step not in told:
            told.add(progress.step)
            say(progress.step, aside=True)

    with context.obj.open() as assistant:
        report = assistant.add_documents(with_wildcards(paths), tell if sys.stderr.isatty() else None)
    if as_json:
        print_json(report)
    elif report.documents:
        _show(report)
    if not report.documents:
        raise InvalidInputError("\n".join([*report.skipped, *report.notes]))


def _show(report: DocumentReport) -> None:
    for fate, documents in (("Added", report.added), ("Refreshed", report.refreshed), ("Unchanged", report.unchanged)):
        for document in documents:
            say(f"{fate}: {document.name} ({_size(document)})")
    for reason in report.skipped:
        say(f"Skipped: {reason}")
    for note in report.notes:
        say(f"Note: {note}")
    if any(document.to_index for document in report.documents):
        say("Indexing follows while you chat, or run `desktop-agent learn --index-only`.", aside=True)


@app.command("list")
def list_documents(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show this space's documents, the latest first."""
    with context.obj.open() as assistant:
        documents = assistant.documents()
    if as_json:
        print_json(documents)
        return
    for document in documents:
        waiting = f", {document.to_index:,} still to index" if document.to_index else ""
        say(f"{document.id:>6}  {document.name} ({_size(document)}{waiting})  {document.known_path}")
    if not documents:
        say("There are no documents yet. `desktop-agent documents add PATH` adds some.", aside=True)


@app.command()
def remove(
    context: typer.Context,
    document_id: Annotated[int, typer.Argument(metavar="ID", help="From `documents list`.")],
    from_backups: Annotated[
        bool,
        typer.Option(
            "--from-backups/--keep-in-backups", help="Erase it from the automatic backups too, and delete damaged ones."
        ),
    ] = True,
    as_json: JsonFlag = False,
) -> None:
    """Erase a document's text from memory. The file itself is not touched."""
    with context.obj.open() as assistant:
        assistant.remove_document(document_id, from_backups)
    if as_json:
        print_json({"removed": document_id})
    else:
        say(f"Removed document {document_id}." + ("" if from_backups else " Earlier backups still hold it."))


def _size(document: Document) -> str:
    passages = counted(document.passages, "passage")
    return f"{counted(document.pages, 'page')}, {passages}" if document.pages else passages


def register(parent: typer.Typer) -> None:
    parent.add_typer(app, name="documents")
