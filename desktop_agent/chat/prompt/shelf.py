"""Keep what the model has read of a conversation on the disk, so that going back to it needs no reading.

Each file is encrypted with a key that is only in the memory file. So a locked memory locks these too, and an erasure,
which destroys that key in its own transaction, leaves nothing that can be read, even of a file that is undeleted.
"""

import hmac
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_agent import filesystem
from desktop_agent.chat.prompt.tokens import Prompt
from desktop_agent.errors import DesktopAgentError
from desktop_agent.inference.chat.generation import Lane
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard

if TYPE_CHECKING:
    from pydantic import TypeAdapter

MOST_BYTES = 2 * 2**30
_SPARE_BYTES = 4 * 2**30
"""A disk with less free than this is left to the memory and its backups."""
_LEAST_TOKENS = 128
"""Fewer than this, after the head, are read about as quickly as they are fetched."""
_OURS = f"{'[0-9a-f]' * 16}-*"


def delete_all(folder: Path) -> None:
    """A data folder that the user named may hold other things, which stay."""
    with suppress(OSError):
        for file in folder.glob(_OURS):
            filesystem.delete(file)
        folder.rmdir()


@cache
def _as_json() -> "TypeAdapter[Prompt]":
    from pydantic import TypeAdapter

    return TypeAdapter(Prompt)


class Shelf:
    """Whatever goes wrong here costs only time, since the conversation is then read afresh."""

    def __init__(self, store: Store, model: ChatModel, folder: Path) -> None:
        self._store = store
        self._model = model
        self._folder = folder

    def put(self, conversation: int, prompt: Prompt, lane: Lane, guard: ErasureGuard) -> None:
        """Of what the lane holds, only this prompt is written. `guard` is as old as the prompt."""
        if len(tokens := prompt.tokens()) - len(prompt.head) < _LEAST_TOKENS:
            return
        with suppress(OSError, DesktopAgentError):
            if shutil.disk_usage(self._folder.parent).free < _SPARE_BYTES:
                return
            with guard.transaction():
                key = self._store.db.cache_key(make=True)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            self._model.save(lane, tokens, _as_json().dump_json(prompt).decode(), self._file(key, conversation), key)
            self.tidy()

    def take(self, conversation: int, lane: Lane) -> Prompt | None:
        """Put the conversation back into the lane. Its prompt is as it was then, and may have to catch up."""
        key = self._store.db.cache_key()
        # A ValueError is a prompt that no longer fits its classes.
        with suppress(OSError, ValueError, DesktopAgentError):
            if (file := self._file(key, conversation)).exists() and (note := self._model.restore(lane, file, key)):
                file.touch()
                return _as_json().validate_json(note)
        return None

    def remove(self, conversation: int) -> None:
        with suppress(OSError):
            filesystem.delete(self._file(self._store.db.cache_key(), conversation))

    def tidy(self) -> None:
        """Delete the files whose key is gone, and the oldest of the rest if they take too much room."""
        key, room = self._store.db.cache_key(), MOST_BYTES
        with suppress(OSError):
            for file in sorted(self._folder.glob(_OURS), key=lambda file: -file.stat().st_mtime):
                if not file.name.startswith(self._mark(key)) or (room := room - file.stat().st_size) < 0:
                    filesystem.delete(file)

    def _file(self, key: bytes, conversation: int) -> Path:
        return self._folder / f"{self._mark(key)}-{conversation}.state"

    def _mark(self, key: bytes) -> str:
        """Another release may word its prompts otherwise."""
        from importlib import metadata

        return hmac.digest(key, metadata.version("desktop-agent").encode(), "sha256")[:8].hex()
