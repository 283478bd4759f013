"""The user's choices, kept in `settings.json` in the data folder.

Only `instructions` holds the user's own words, so only that is encrypted when the memory is locked.
"""

import contextlib
import json
import os
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from desktop_agent import filesystem, keys
from desktop_agent.errors import InvalidInputError, StoreError
from desktop_agent.keys import Key
from desktop_agent.text import storable

FILE_NAME = "settings.json"
EMBEDDERS = ("english", "multilingual")
THEMES = ("system", "light", "dark")
CONTEXT_RANGE = range(1024, 131072 + 1)
TEXT_SIZE_RANGE = range(80, 160 + 1)
MOST_INSTRUCTIONS = 1000

_ADVICE = "Correct it, or delete it to return to the defaults. Your memories are not in that file."
_LOCKED = "locked_instructions"
_writing = threading.Lock()


@dataclass(frozen=True)
class Settings:
    model: str = ""
    """The path of the chosen GGUF. Empty means the best one that is installed."""
    context_tokens: int = 4096
    instructions: str = ""
    """What the assistant is told at the start of every conversation. Empty means the usual."""
    learning: bool = True
    """False pauses learning: nothing is learned from what is said meanwhile."""
    embedder: str = "english"
    """The model that compares meanings: "english" or "multilingual"."""
    backup_folder: str = ""
    """A second place for automatic backups."""
    theme: str = "system"
    text_size: int = 100
    """As a percentage of the system's."""
    last_space: int = 0
    """The id of the space that the window was last in."""
    offer_rereading: bool = True
    """False once the user has answered the offer to read old documents again."""
    keep_running: bool = True
    """Whether the program stays, to ring reminders, when its window is closed."""
    offer_start_at_login: bool = True
    offer_old_reminders: bool = True
    offer_multilingual: bool = True
    offer_tidying: bool = True
    """These offers are made until they are answered."""
    keychain: bool = False
    """Whether the key of a locked memory is to be kept in the system's keychain."""


Rule = tuple[Callable[[Any], bool], str]
"""A test of a value, and what it asks for."""


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and storable(value) == value


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value


def _one_of(options: tuple[str, ...]) -> Rule:
    *first, last = (f'"{option}"' for option in options)
    return options.__contains__, f"{', '.join(first)} or {last}"


def _within(span: range) -> Rule:
    return lambda value: type(value) is int and value in span, f"a whole number from {span[0]} to {span[-1]}"


_FLAG: Rule = (lambda value: isinstance(value, bool), "true or false")
_RULES: dict[str, Rule] = {
    "model": (_is_path, "the path of a GGUF file, in quotes"),
    "context_tokens": _within(CONTEXT_RANGE),
    "instructions": (
        lambda value: _is_text(value) and len(value) <= MOST_INSTRUCTIONS,
        f"plain text of at most {MOST_INSTRUCTIONS:,} characters",
    ),
    "learning": _FLAG,
    "embedder": _one_of(EMBEDDERS),
    "backup_folder": (_is_path, "the path of a folder, in quotes"),
    "theme": _one_of(THEMES),
    "text_size": _within(TEXT_SIZE_RANGE),
    "offer_rereading": _FLAG,
    "last_space": (lambda value: type(value) is int, "a whole number"),
    "keep_running": _FLAG,
    "offer_start_at_login": _FLAG,
    "offer_old_reminders": _FLAG,
    "offer_multilingual": _FLAG,
    "keychain": _FLAG,
    "offer_tidying": _FLAG,
}


def check(values: dict[str, Any], lead: str = "The setting") -> None:
    for name, value in values.items():
        if name not in _RULES:
            raise InvalidInputError(f'There is no setting called "{name}".')
        accepts, wanted = _RULES[name]
        if not accepts(value):
            raise InvalidInputError(f'{lead} "{name}" must be {wanted}.')


def load(data: Path) -> Settings:
    """Locked instructions are left out unless their key is in hand."""
    path = data / FILE_NAME
    return _settings(path, _contents(path, _ADVICE), tuple(keys.in_hand()))


def change(data: Path, **changes: str | int) -> None:
    """Save some settings atomically, keeping any that another version wrote."""
    check(changes)
    with _writing:
        stored = read_object(data / FILE_NAME) | changes
        if "instructions" in changes:
            stored = _with_instructions(stored, str(changes["instructions"]), _key_to(stored))
        write_object(data / FILE_NAME, stored)


def lock_instructions(data: Path, key: Key | None) -> None:
    """Keep them encrypted with this key from now on, or with none in the clear."""
    with _writing:
        stored = read_object(data / FILE_NAME)
        if _key_to(stored) != key or ("instructions" if key else _LOCKED) in stored:
            write_object(data / FILE_NAME, _with_instructions(stored, load(data).instructions, key))
            # A kill may have left a draft.
            for draft in data.glob(f"{FILE_NAME}.*.tmp"):
                with contextlib.suppress(OSError):
                    filesystem.delete(draft)


def read_object(path: Path, advice: str = _ADVICE) -> dict[str, Any]:
    """A small JSON file of choices. One that is absent or blank holds none."""
    return _parsed(path, _contents(path, advice), advice)


def write_object(path: Path, values: dict[str, Any]) -> None:
    """All or nothing, even if the power fails."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with os.fdopen(os.open(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY, 0o600), "w", encoding="utf-8") as file:
            file.write(json.dumps(values, indent=2) + "\n")
            filesystem.flush(file)
        filesystem.replace(draft, path)
    except OSError as error:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise StoreError(f"The settings could not be saved in {path.parent}: {error.strerror}.") from error


# Keyed by the bytes and not the file's time, which is too coarse to show two changes in quick succession.
@lru_cache(maxsize=4)
def _settings(path: Path, contents: bytes, _keys_in_hand: tuple[bytes, ...]) -> Settings:
    stored = _parsed(path, contents, _ADVICE)
    known = {name: value for name, value in stored.items() if name in _RULES}
    if "instructions" not in known and (key := _key_to(stored)):
        try:
            known["instructions"] = key.decrypt(stored[_LOCKED])
        except ValueError as error:
            raise InvalidInputError(f'In {path}, "{_LOCKED}" cannot be read ({error}). {_ADVICE}') from error
    check(known, f"In {path},")
    return Settings(**known)


def _key_to(stored: dict[str, Any]) -> Key | None:
    return keys.key_to(str(stored.get(_LOCKED, "")))


def _with_instructions(stored: dict[str, Any], text: str, key: Key | None) -> dict[str, Any]:
    others = {name: value for name, value in stored.items() if name not in ("instructions", _LOCKED)}
    return others | ({_LOCKED: key.encrypt(text)} if key else {"instructions": text})


def _contents(path: Path, advice: str) -> bytes:
    try:
        return filesystem.read(path)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise InvalidInputError(f"The settings in {path} cannot be read ({error}). {advice}") from error


def _parsed(path: Path, contents: bytes, advice: str) -> dict[str, Any]:
    try:
        stored = json.loads(contents) if contents.strip() else {}
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"The settings in {path} cannot be read ({error}). {advice}") from error
    if not isinstance(stored, dict):
        raise InvalidInputError(f"The settings in {path} are not a JSON object. {advice}")
    return stored
