"""Write a file so that only its owner can read it, and so that it is either whole or not touched."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from desktop_agent import filesystem
from desktop_agent.errors import InvalidInputError


def save(path: Path, pieces: Iterable[str]) -> None:
    try:
        # A link is followed, as when any editor saves.
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InvalidInputError(f"{path} is a folder or a device, not a file. Give the export a file name.")
        handle, name = tempfile.mkstemp(".part", ".export-", target.parent)
        partial = Path(name)
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
                file.writelines(pieces)
                filesystem.flush(file)
            filesystem.replace(partial, target)
        finally:
            filesystem.delete(partial)
    except OSError as error:
        raise InvalidInputError(
            f"{path} cannot be written: {error.strerror}. Nothing was changed. Choose another place."
        ) from error
