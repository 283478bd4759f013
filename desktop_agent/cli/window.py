"""What `desktop-agent` does with no command: open the window, or else the terminal chat."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from desktop_agent.paths import has_display


def open_window(data_dir: Path | None, model: Path | None, space: str | None, *, hidden: bool = False) -> int:
    if not has_display():
        _chat_instead("there is no display")
    try:
        # Not above: the other commands must work where Qt's libraries are missing.
        from desktop_agent.ui.app import run
    except ImportError as error:
        _chat_instead(f"Qt could not start ({error})")
    return run(data_dir, model, space, _chat_instead, hidden=hidden)


def _chat_instead(problem: str) -> NoReturn:
    """In place of this process, because Qt may be about to abort it."""
    if sys.platform == "win32":
        import ctypes

        # Windows has no exec, and someone who started from an icon has no terminal.
        ctypes.windll.user32.MessageBoxW(None, f"The window cannot open: {problem}.", "Desktop Agent", 0)
        sys.exit(1)
    message = f"The window cannot open: {problem}. Starting the terminal chat instead."
    print(message, file=sys.stderr, flush=True)
    os.execv(sys.executable, [sys.executable, "-P", "-m", "desktop_agent", *sys.argv[1:], "chat"])
