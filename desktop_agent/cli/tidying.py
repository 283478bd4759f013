"""`desktop-agent memory tidy`: show what would change in the older memories, and change what is ticked."""

import signal
import sys
import threading
from collections.abc import Collection
from typing import Annotated

import typer
from rich.console import Console

from desktop_agent.assistant import Assistant
from desktop_agent.cli import models
from desktop_agent.cli.options import JsonFlag, counted, one_line, print_json, say
from desktop_agent.errors import InvalidInputError
from desktop_agent.memory.editing.proposals import TidyPreview

_QUESTION = "Type ids to tick or untick them, y to tidy, or n to leave everything as it is"


def tidy(
    context: typer.Context,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Make the ticked changes without asking.")] = False,
    tick: Annotated[list[int] | None, typer.Option(metavar="ID", help="Change this memory too. Repeatable.")] = None,
    untick: Annotated[list[int] | None, typer.Option(metavar="ID", help="Leave this memory. Repeatable.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Propose cleaner versions of what an earlier release learned. Nothing is erased. Ctrl-C shows those so far."""
    with context.obj.open() as assistant:
        if assistant.untidied():
            models.ensure(assistant.models, chat=True)
        preview = _look(assistant)
        if unknown := {*(tick or ()), *(untick or ())} - {one.memory.id for one in preview.proposals}:
            raise InvalidInputError(f"Nothing is proposed for memory {min(unknown)}, so nothing was changed.")
        ticked = {one.memory.id for one in preview.sure}.union(tick or ()).difference(untick or ())
        asks = not (yes or as_json) and sys.stdin.isatty()
        if not as_json:
            say(_listing(preview, ticked))
        agreed = yes or (asks and (not preview.proposals or _confirmed(preview, ticked)))
        done = assistant.tidy(preview, [one for one in preview.proposals if one.memory.id in ticked]) if agreed else 0
        if as_json:
            proposals = [
                {"id": one.memory.id, "text": one.memory.text, "action": one.action, "reason": one.reason}
                | {"texts": one.texts, "ticked": one.memory.id in ticked}
                for one in preview.proposals
            ]
            print_json({"proposals": proposals, "tidied": done, "left": preview.left})
        elif done:
            say(f"Tidied {counted(done, 'memory', 'memories')}.")
            if asks and typer.confirm("Undo that?", err=True):
                assistant.undo()
                say("Undone.")
        elif preview.proposals:
            say("Nothing was changed." + ("" if asks or yes else " --yes makes the ticked changes."), aside=True)


def _look(assistant: Assistant) -> TidyPreview:
    stop = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: stop.set())
    try:
        with Console(stderr=True).status("Loading the models…") as status:
            return assistant.tidy_preview(lambda at: status.update(f"{at.step}: {at.done:,} of {at.total:,}"), stop)
    finally:
        signal.signal(signal.SIGINT, before)


def _listing(preview: TidyPreview, ticked: Collection[int]) -> str:
    lines = []
    for one in preview.proposals:
        lines.append(f"{one.memory.id:>5} [{'x' if one.memory.id in ticked else ' '}] {one_line(one.memory.text)}")
        lines += [f"{'':10}{one.reason} It becomes{':' if one.texts else ' past.'}"]
        lines += [f"{'':12}{one_line(text)}" for text in one.texts]
    left = [f"{counted(preview.left, 'memory', 'memories')} can be read another time."] if preview.left else []
    return "\n".join([*(lines or ["There is nothing to tidy."]), *left])


def _confirmed(preview: TidyPreview, ticked: set[int]) -> bool:
    known = {str(one.memory.id) for one in preview.proposals}
    while (answer := typer.prompt(_QUESTION, "n", err=True).strip().lower()) not in ("y", "yes", "n", "no"):
        if unknown := (typed := set(answer.replace(",", " ").split())) - known:
            say(f"There is no {min(unknown)} in the list.", aside=True)
        else:
            ticked ^= set(map(int, typed))
            say(_listing(preview, ticked))
    return answer in ("y", "yes")
