"""The `mcp` command."""

import dataclasses
from functools import partial
from typing import Annotated

import typer

from desktop_agent.assistant import Assistant
from desktop_agent.cli import passphrases
from desktop_agent.cli.options import Options
from desktop_agent.errors import LockedError, NotFoundError
from desktop_agent.folders import keychain


def mcp(
    context: typer.Context,
    allow_writes: Annotated[
        bool, typer.Option("--allow-writes", help="Let the other program add, correct and retire memories.")
    ] = False,
) -> None:
    """Serve one space's memory to another program, over MCP on standard input and output. Read-only by default."""
    # The SDK takes a second to import, which no other command should pay.
    from desktop_agent.mcp_server import serve

    # Standard input is the protocol's.
    options: Options = dataclasses.replace(context.obj, may_ask=False)
    with (options if allow_writes else dataclasses.replace(options, space=None)).open() as assistant:
        if not allow_writes and options.space is not None:
            _enter_existing(assistant, options.space)
        serve(assistant, allow_writes=allow_writes, admit=partial(_require_key, assistant))


def _require_key(assistant: Assistant) -> None:
    """Lock now takes the key out of the keychain, which must also shut out a server that got it from there."""
    if assistant.is_locked and not passphrases.given() and not keychain.key_for(assistant.data_dir):
        raise LockedError("The user has locked their memory. Ask them to unlock it in Desktop Agent's window.")


def _enter_existing(assistant: Assistant, space: str) -> None:
    """Opening a space makes it if it is new, which a read-only server must not do."""
    if " ".join(space.split()).casefold() not in map(str.casefold, assistant.spaces()):
        raise NotFoundError(f"There is no space called {space}. The spaces are: {', '.join(assistant.spaces())}.")
    assistant.switch_space(space)


def register(app: typer.Typer) -> None:
    app.command()(mcp)
