"""A virtual screen, worked from outside the program with the keyboard alone."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from setup_output import SetupError

T = TypeVar("T")
_PATIENCE_SECONDS = 240
_POLL_SECONDS = 0.5


class VirtualScreen:
    def __init__(self, screenshots: Path) -> None:
        self._screenshots = screenshots
        screenshots.mkdir(exist_ok=True)
        # This leaves only the abstract socket, which belongs to our network namespace.
        options = ["-displayfd", "1", "-nolisten", "unix", "-nolock", "-noreset", "-ac", "-screen", "0", "1366x768x24"]
        self._server = subprocess.Popen(["Xvfb", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        if not self._server.stdout or not (number := self._server.stdout.readline().strip()):
            raise SetupError("Xvfb did not start.")
        self.display = f":{number.decode()}"

    def wait_for(self, what: str, look: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (found := look()):
            if time.monotonic() > deadline:
                raise SetupError(f"Waited in vain for {what}. See {self.photograph('failure')}.")
            time.sleep(_POLL_SECONDS)
        return found

    def focus(self, title: str) -> None:
        """There is no window manager to do this."""
        search = ("xdotool", "search", "--onlyvisible", "--name", f"^{title}$")
        window = self.wait_for(f'a window called "{title}"', lambda: self._run(*search).split())[0]
        self._run("xdotool", "windowfocus", "--sync", window)
        self.settle()

    def settle(self) -> None:
        """Wait until the picture has stopped changing, but for a blinking caret."""
        seen: list[str] = []

        def repeats() -> bool:
            seen.append(self._run("import", "-silent", "-window", "root", "-format", "%#", "info:"))
            return seen[-5:].count(seen[-1]) >= 3

        self.wait_for("the screen to settle", repeats)

    def press(self, *keys: str) -> None:
        self._run("xdotool", "key", "--delay", "200", *keys)

    def enter(self, text: str) -> None:
        # Slowly, because a character that is not on the keyboard is typed by remapping a key.
        self._run("xdotool", "type", "--delay", "30" if text.isascii() else "150", text)
        self.press("Return")

    def photograph(self, name: str) -> Path:
        self._run("import", "-silent", "-window", "root", str(path := self._screenshots / f"{name}.png"))
        return path

    def _run(self, *command: str) -> str:
        variables = os.environ | {"DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(command, env=variables, capture_output=True, text=True, check=False).stdout
