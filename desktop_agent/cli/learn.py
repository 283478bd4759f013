"""The `learn` command."""

import dataclasses
from typing import Annotated

import typer
from rich.console import Console

from desktop_agent.cli import models
from desktop_agent.cli.options import JsonFlag, counted, print_json, say
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Backlog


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
            assistant.work.retry_set_aside()
        before, known = assistant.work.backlog(), {memory.id for memory in assistant.memories(past=True)}
        needs_chat = bool(before.to_learn or before.to_reflect) and not index_only
        if needs_chat or before.to_index:
            models.ensure(assistant.models, chat=needs_chat)
        with Console(stderr=True).status("Loading the models…") as status:
            while assistant.work.step(learn=not index_only, early=True):
                left = assistant.work.backlog()
                status.update(
                    f"Left to index: {left.to_index:,}. Left to learn from: {left.to_learn + left.to_reflect:,}."
                )
        after = assistant.work.backlog()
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
