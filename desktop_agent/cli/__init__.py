"""The `desktop-agent` command. A failure is one plain message on stderr, and a non-zero exit."""

import io
import sys
import threading

from desktop_agent.cli.commands import app
from desktop_agent.cli.options import say
from desktop_agent.errors import DesktopAgentError, fault_report

__all__ = ["app", "main"]


def _complain(text: str) -> None:
    say(text, aside=True)


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a pipe its old code page, which has no room for most languages.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    # The usual traceback ends with the exception's message, which may quote the user.
    sys.excepthook = lambda _kind, error, _frames: _complain(fault_report(error))
    threading.excepthook = lambda failure: _complain(fault_report(failure.exc_value or failure.exc_type()))
    try:
        # On Windows, Typer would put file names and variables in place of the *, ? and % in a message.
        app(prog_name="desktop-agent", windows_expand_args=False)
    except DesktopAgentError as error:
        _complain(str(error))
        sys.exit(1)
