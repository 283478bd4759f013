"""Set-up talks on stderr only, so that a command's own output can be piped even on the first run."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

_STDERR = 2


class SetupError(Exception):
    """Set-up cannot go on. The text says what to do."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(
    command: Sequence[str | Path],
    *,
    quiet: bool = False,
    variables: Mapping[str, str] | None = None,
    folder: Path | None = None,
) -> bool:
    """Whether the command succeeded. It gets no stdin, which may hold a message meant for the chat."""
    output = subprocess.DEVNULL if quiet else _STDERR
    try:
        return (
            subprocess.call(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=variables, cwd=folder)
            == 0
        )
    except OSError:
        return False
