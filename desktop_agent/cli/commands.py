"""Every command, and the options that come before any."""

from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

from desktop_agent.cli import agenda, chat, documents, learn, locking, maintenance, mcp, memory, models, transfer
from desktop_agent.cli.options import Options, say
from desktop_agent.cli.window import open_window

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(chat.chat)
app.command()(chat.ask)
app.add_typer(memory.app, name="memory")
app.command()(learn.learn)
app.add_typer(models.app, name="models")
for commands in (agenda, documents, transfer, maintenance, locking, mcp):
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
    hidden: Annotated[bool, typer.Option("--hidden", help="Start in the tray, with no window.")] = False,
    _version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """An offline assistant that remembers. With no command, it opens the window."""
    context.obj = Options(data_dir, model, space)
    if context.invoked_subcommand is None:
        raise typer.Exit(open_window(data_dir, model, space, hidden=hidden))
