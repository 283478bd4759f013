"""One opening of the window. What it did is read from the user's own files."""

import contextlib
import json
import sqlite3
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frozen.product import NAME, TITLE
from linux.debian_root import User
from linux.screen import VirtualScreen
from setup_output import SetupError

_CLOSING_SECONDS = 60


class Visit:
    def __init__(self, user: User, screen: VirtualScreen) -> None:
        self._screen = screen
        self._data = user.root.outside(user.home / ".local" / "share" / NAME)

    def await_opening(self) -> None:
        """A first start shows only its emblem until the memory file is made."""
        self._screen.focus(TITLE)
        self._screen.wait_for("the memory file", (self._data / "memory.db").exists)
        self._screen.settle()

    def pick_model(self, path: Path) -> None:
        """Through "Use a model file I have…", which comes just before the button that has the focus."""
        self._screen.press("shift+Tab", "space")
        self._screen.focus("Choose a chat model")
        self._screen.enter(str(path))

    def await_model(self) -> Path:
        settings = self._data / "settings.json"
        chosen = self._screen.wait_for(
            "the model to be saved", lambda: settings.exists() and json.loads(settings.read_bytes()).get("model")
        )
        self._screen.focus(TITLE)
        return Path(str(chosen))

    def say(self, text: str) -> str:
        """The reply, in a conversation of its own."""
        ((before,),) = self._rows("SELECT coalesce(max(id), 0) FROM messages")
        self._screen.press("ctrl+n", "ctrl+l")
        self._screen.enter(text)
        replies = "SELECT text, conversation_id FROM messages WHERE id > ? AND role = 'assistant' AND writer IS NULL"
        ((reply, conversation),) = self._screen.wait_for("a reply", lambda: self._rows(replies, before))
        said = self._rows("SELECT text FROM messages WHERE conversation_id = ? AND role = 'user'", conversation)
        if said != [(text,)]:
            raise SetupError(f"The new conversation should hold only {text!r}, but holds {said}.")
        return str(reply)

    def await_fact(self, word: str) -> str:
        facts = "SELECT text FROM memories WHERE kind = 'fact' AND status = 'current' AND instr(text, ?)"
        return str(self._screen.wait_for(f"a fact about {word}", lambda: self._rows(facts, word))[0][0])

    def _rows(self, query: str, *values: object) -> list[Any]:
        address = f"{(self._data / 'memory.db').as_uri()}?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True, timeout=30)) as database:
            return database.execute(query, values).fetchall()


@contextlib.contextmanager
def visit(user: User, screen: VirtualScreen) -> Iterator[Visit]:
    program = subprocess.Popen(user.command(NAME), stdin=subprocess.DEVNULL)
    (window := Visit(user, screen)).await_opening()
    yield window
    screen.press("ctrl+q")
    if code := program.wait(_CLOSING_SECONDS):
        raise SetupError(f"The window ended with code {code}.")
