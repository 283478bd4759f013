"""The options that come before any command, and what commands share."""

import dataclasses
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.cli import passphrases
from desktop_agent.errors import FileInTheWayError
from desktop_agent.keys import Key
from desktop_agent.models.choice import Models

JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON instead.")]
ReplaceFlag = Annotated[bool, typer.Option("--replace", help="Replace any file of that name without asking.")]
T = TypeVar("T")

_CONTROLS = dict.fromkeys({*range(32), *range(127, 160)} - {ord("\n"), ord("\t")})


@dataclass(frozen=True)
class Options:
    data_dir: Path | None = None
    model: Path | None = None
    space: str | None = None
    may_ask: bool = True
    """For a passphrase, on the terminal."""

    def models(self) -> Models:
        return Models(paths.present_data_dir(self.data_dir), self.model)

    def key(self) -> Key | None:
        return passphrases.key_for(paths.present_data_dir(self.data_dir), may_ask=self.may_ask)

    def open(self) -> Assistant:
        key = self.key()
        return Assistant.open(self.data_dir, self.model, self.space, passphrase=key.recovery_code if key else None)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value, default=_plain, indent=2))


def printable(text: str) -> str:
    """Without the control characters by which stored text could command a terminal."""
    return text.translate(_CONTROLS)


def one_line(text: str) -> str:
    return " ".join(text.split())


def say(text: str, *, aside: bool = False, end: str = "\n") -> None:
    """An aside goes to stderr, so that a pipe gets only the result."""
    typer.echo(printable(text) + end, nl=False, err=aside)


def replacing(write: Callable[[bool], T], replace: bool) -> T:
    """`write` is told whether it may replace a file that is in its way. If one is, the user is asked."""
    try:
        return write(replace)
    except FileInTheWayError as error:
        if not sys.stdin.isatty():
            raise FileInTheWayError(f"{error} Choose another name, or add --replace.") from error
        typer.confirm(printable(f"{error} Replace it?"), abort=True, err=True)
    return write(True)


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
