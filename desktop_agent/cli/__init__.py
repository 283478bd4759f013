"""The `desktop-agent` command. A failure is one plain message on stderr, and a non-zero exit."""

import io
import sys
import threading
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

from desktop_agent.cli import care, chat, documents, learn, mcp, memory, models, moving
from desktop_agent.cli.options import Options, say
from desktop_agent.doctor import has_display, window_problem
from desktop_agent.errors import DesktopAgentError, fault_report

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(chat.chat)
app.command()(chat.ask)
app.add_typer(memory.app, name="memory")
app.command()(learn.learn)
app.add_typer(models.app, name="models")
for commands in (documents, moving, care, mcp):
    commands.register(app)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"Desktop Agent {metadata.version('desktop-agent')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context,
    data_dir: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder that holds your memory.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="A GGUF chat model to use this time.")] = None,
    space: Annotated[str | None, typer.Option(metavar="NAME", help="The space to work in; a new one is made.")] = None,
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An offline assistant that remembers. With no command, it opens the window."""
    context.obj = Options(data_dir, model, space)
    if context.invoked_subcommand is not None:
        return
    # Qt aborts the whole process if it cannot reach the screen, so on Linux another process tries first.
    problem = "there is no display" if not has_display() else window_problem() if sys.platform == "linux" else None
    if problem:
        say(f"The window cannot open: {problem}. Starting the terminal chat instead.", aside=True)
        chat.chat(context)
        return
    from desktop_agent.ui.app import run

    raise typer.Exit(run(data_dir, model, space))


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # The usual traceback ends with the exception's message, which may quote the user.
    sys.excepthook = lambda _kind, error, _frames: say(fault_report(error), aside=True)
    threading.excepthook = lambda failure: say(fault_report(failure.exc_value or failure.exc_type()), aside=True)
    try:
        app(prog_name="desktop-agent")
    except DesktopAgentError as error:
        say(str(error), aside=True)
        sys.exit(1)
