"""The user's choices, kept in `settings.json` in the data folder. They hold none of the user's text."""

import json
import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from desktop_agent.errors import InvalidInputError, StoreError

FILE_NAME = "settings.json"
TOOL_MODES = ("auto", "on", "off")
CONTEXT_RANGE = range(1024, 131072 + 1)


@dataclass(frozen=True)
class Settings:
    model: str = ""
    """The path of the chosen GGUF. Empty means the best one that is installed."""
    context_tokens: int = 4096
    tools: str = "auto"
    """Whether the model may call the memory tools itself: "on", "off", or "auto" for models able to."""
    instructions: str = ""
    """What the assistant is told at the start of every conversation. Empty means the usual."""
    learning: bool = True
    """False pauses learning: nothing is learned from what is said meanwhile."""
    embedder: str = "english"
    """The model that compares meanings: "english" or "multilingual"."""
    backup_folder: str = ""
    """A second place for automatic backups."""


def _read(path: Path) -> dict[str, Any]:
    advice = "Correct it, or delete it to return to the defaults. Your memories are not in that file."
    try:
        stored = json.loads(path.read_bytes().strip() or b"{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise InvalidInputError(f"The settings in {path} cannot be read ({error}). {advice}") from error
    if not isinstance(stored, dict):
        raise InvalidInputError(f"The settings in {path} are not a JSON object. {advice}")
    return stored


def load(data: Path) -> Settings:
    path = data / FILE_NAME
    stored = _read(path)
    settings = Settings(**{field.name: stored[field.name] for field in fields(Settings) if field.name in stored})
    if not isinstance(settings.model, str):
        raise InvalidInputError(f'In {path}, "model" must be the path of a GGUF file, in quotes.')
    if not isinstance(settings.context_tokens, int) or settings.context_tokens not in CONTEXT_RANGE:
        raise InvalidInputError(
            f'In {path}, "context_tokens" must be a whole number from {CONTEXT_RANGE[0]} to {CONTEXT_RANGE[-1]}.'
        )
    if settings.tools not in TOOL_MODES:
        raise InvalidInputError(f'In {path}, "tools" must be "auto", "on" or "off".')
    return settings


def change(data: Path, **changes: str | int) -> None:
    """Save some settings atomically, keeping any that a newer version wrote."""
    path = data / FILE_NAME
    draft = path.with_name(f"{FILE_NAME}.{os.getpid()}.tmp")
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_text(json.dumps(_read(path) | changes, indent=2) + "\n", encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise StoreError(f"The settings could not be saved in {data}: {error.strerror}.") from error
