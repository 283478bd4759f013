"""`desktop-agent memory`: list, add, search, edit and forget."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from desktop_agent.cli import models
from desktop_agent.cli.options import JsonFlag, counted, print_json, say
from desktop_agent.records import KINDS, ForgetPreview, Memory

app = typer.Typer(help="See and change what is remembered.", no_args_is_help=True)

MemoryId = Annotated[int, typer.Argument(metavar="ID", help="As shown by `memory list`.")]
Text = Annotated[str, typer.Argument(metavar="TEXT")]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def show_memories(memories: Sequence[Memory]) -> None:
    if not memories:
        say("Nothing is remembered yet.", aside=True)
    for memory in memories:
        past = " (no longer true)" if memory.status == "past" else ""
        say(f"{memory.id:>5}  {memory.said_at:%Y-%m-%d}  {_one_line(memory.text)}{past}")


def _show(memory: Memory, as_json: bool) -> None:
    if as_json:
        print_json(memory)
    else:
        show_memories([memory])


@app.command("list")
def list_memories(
    context: typer.Context,
    past: Annotated[bool, typer.Option("--past", help="Include what is no longer true.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the memories in this space."""
    with context.obj.open() as assistant:
        (print_json if as_json else show_memories)(assistant.memories(past))


@app.command()
def add(context: typer.Context, text: Text, as_json: JsonFlag = False) -> None:
    """Remember something, exactly as typed."""
    with context.obj.open() as assistant:
        _show(assistant.remember(text), as_json)


@app.command()
def search(
    context: typer.Context,
    query: Annotated[str, typer.Argument(metavar="QUERY")],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many results.")] = 10,
    kind: Annotated[list[str] | None, typer.Option(help=f"Only this kind: {', '.join(KINDS)}. Repeatable.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Search memories and messages, by word and by meaning."""
    with context.obj.open() as assistant:
        models.ensure(assistant.models, chat=False)
        hits = assistant.search(query, limit, kind or None)
    if as_json:
        print_json(hits)
        return
    if not hits:
        say("Nothing was found.", aside=True)
    for hit in hits:
        what = "reply" if hit.role == "assistant" else hit.kind
        say(f"{hit.id:>5}  {hit.said_at:%Y-%m-%d}  {what:<10}  {_one_line(hit.text)}")


@app.command()
def edit(context: typer.Context, memory_id: MemoryId, text: Text, as_json: JsonFlag = False) -> None:
    """Change a memory's text."""
    with context.obj.open() as assistant:
        _show(assistant.edit(memory_id, text), as_json)


@app.command()
def forget(
    context: typer.Context,
    memory_id: MemoryId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first. A script is never asked.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Erase a memory and the words it came from, in backups too. This cannot be undone."""
    with context.obj.open() as assistant:
        preview = assistant.forget_preview(memory_id)
        if not yes and sys.stdin.isatty():
            _describe(preview)
            typer.confirm("Forget it for good?", abort=True, err=True)
        assistant.forget(memory_id)
    if as_json:
        print_json({"forgotten": memory_id, "passages": len(preview.passages), "backups": preview.backups})
    else:
        say(f"Forgot memory {memory_id}.")
    for name in preview.unreadable_backups:
        say(f"The backup {name} could not be cleaned, so it was deleted.", aside=True)


def _describe(preview: ForgetPreview) -> None:
    lines = [f"This erases: {_one_line(preview.memory.text)}"]
    lines += [f"  {'you said' if role == 'user' else 'a reply'}: {_one_line(text)}" for role, text in preview.passages]
    lines += [f"  the title: {title}" for title in preview.titles]
    if preview.backups:
        lines.append(f"  the same from {counted(preview.backups, 'backup')}")
    lines += [f"  the whole backup {name}, which cannot be cleaned" for name in preview.unreadable_backups]
    say("\n".join(lines), aside=True)
