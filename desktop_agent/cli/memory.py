"""`desktop-agent memory`: see and change what is remembered."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from desktop_agent.cli import forgetting, models, tidying
from desktop_agent.cli.options import JsonFlag, one_line, print_json, say
from desktop_agent.records import KINDS, Memory
from desktop_agent.store.history.stored_texts import MESSAGES

app = typer.Typer(help="See and change what is remembered.", no_args_is_help=True)

MemoryId = Annotated[int, typer.Argument(metavar="ID", help="As shown by `memory list`.")]
Text = Annotated[str, typer.Argument(metavar="TEXT")]


def show_memories(memories: Sequence[Memory]) -> None:
    if not memories:
        say("Nothing is remembered yet.", aside=True)
    for memory in memories:
        say(f"{memory.id:>5}  {memory.said_at:%Y-%m-%d}  {one_line(memory.text)}{_remark(memory)}")


def _remark(memory: Memory) -> str:
    if memory.status == "past":
        return " (no longer true)"
    if memory.expires_at:
        return f" (until {memory.expires_at:%Y-%m-%d %H:%M})"
    return " (may be out of date)" if memory.stale else " (pinned)" if memory.pinned else ""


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
        say(f"{hit.id:>5}  {hit.said_at:%Y-%m-%d}  {what:<10}  {one_line(hit.text)}")


@app.command()
def edit(context: typer.Context, memory_id: MemoryId, text: Text, as_json: JsonFlag = False) -> None:
    """Change a memory's text."""
    with context.obj.open() as assistant:
        _show(assistant.edit(memory_id, text), as_json)


@app.command()
def retire(context: typer.Context, memory_id: MemoryId, as_json: JsonFlag = False) -> None:
    """Mark a memory as no longer true, or turn down a suggestion. It is kept."""
    with context.obj.open() as assistant:
        _show(assistant.retire(memory_id), as_json)


@app.command()
def restore(context: typer.Context, memory_id: MemoryId, as_json: JsonFlag = False) -> None:
    """Say that a past, stale or suggested memory is true now."""
    with context.obj.open() as assistant:
        _show(assistant.restore(memory_id), as_json)


@app.command()
def pin(
    context: typer.Context,
    memory_id: MemoryId,
    off: Annotated[bool, typer.Option("--off", help="Unpin it.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Give a memory to every reply, as far as there is room."""
    with context.obj.open() as assistant:
        _show(assistant.pin(memory_id, not off), as_json)


@app.command()
def move(
    context: typer.Context,
    memory_ids: Annotated[list[int], typer.Argument(metavar="ID...", help="As shown by `memory list`.")],
    to: Annotated[str, typer.Option(metavar="SPACE", help="A space that exists.")],
    as_json: JsonFlag = False,
) -> None:
    """Move memories to another space. The conversations that they came from stay where they are."""
    moved = list(dict.fromkeys(memory_ids))
    with context.obj.open() as assistant:
        assistant.move(moved, to)
    if as_json:
        print_json({"moved": moved, "to": to})
    else:
        say(f"Moved {'memory' if len(moved) == 1 else 'memories'} {', '.join(map(str, moved))} to {to}.")


@app.command()
def review(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show what needs your judgement. `retire` and `restore` settle it."""
    with context.obj.open() as assistant:
        questions, suggestions, overflow = assistant.questions(), assistant.suggestions(), assistant.profile_overflow()
        stale = [memory for memory in assistant.memories() if memory.stale]
    if as_json:
        print_json({"questions": questions, "suggestions": suggestions, "stale": stale, "profile_overflow": overflow})
        return
    groups = [("Are both of these true?", [question.older, question.newer]) for question in questions]
    groups += [("Suggested:", suggestions), ("Still true?", stale), ("No room to keep these always in mind:", overflow)]
    for heading, memories in groups:
        if memories:
            say(heading)
            show_memories(memories)
    if not any(memories for _, memories in groups):
        say("There is nothing to review.", aside=True)


app.command()(tidying.tidy)


@app.command()
def forget(
    context: typer.Context,
    memory_id: MemoryId,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first. A script is never asked.")] = False,
    only_show: Annotated[bool, typer.Option("--preview", help="List the candidates, and erase nothing.")] = False,
    tick: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Erase this candidate too. Repeatable.")] = None,
    untick: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Keep this candidate. Repeatable.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Erase a memory and the words that give it away, in backups too. This cannot be undone."""
    with context.obj.open() as assistant:
        choice = forgetting.Choice(forgetting.look(assistant, memory_id), tick or [], untick or [])
        if only_show:
            choice.print_with_keys(as_json)
            return
        if not yes and sys.stdin.isatty() and not choice.confirmed():
            raise typer.Abort
        assistant.forget_ticked(choice.preview, choice.ticked)
    if as_json:
        passages = sum(one.where in MESSAGES for one in choice.ticked)
        print_json({"forgotten": memory_id, "passages": passages, "backups": choice.preview.backups})
    else:
        say(f"Forgot memory {memory_id}.")
    say("\n".join(choice.afterwards()), aside=True)
