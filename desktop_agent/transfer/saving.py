"""Write a file so that only its owner can read it, and so that it is either whole or not touched.

An export is sealed with a digest of its bytes and of the memory that it came from. That is how a later export knows
it, whatever it is called, from a file that somebody wrote or changed, and from another memory's export.
"""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from desktop_agent import filesystem
from desktop_agent.errors import InvalidInputError

_BLANK = "0" * 32
SEAL = f"desktop-agent-{_BLANK}"
"""An export has this near its start, and `save` fills in the digits."""
_SEALED = re.compile(rb"desktop-agent-([0-9a-f]{32})")
_HEAD_BYTES = 4096


def save(path: Path, pieces: Iterable[str], memory: str = "") -> None:
    """`memory` is the identity of the memory that is being exported."""
    try:
        # A link is followed, as when any editor saves.
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InvalidInputError(f"{path} is a folder or a device, not a file. Give the export a file name.")
        handle, name = tempfile.mkstemp(".part", ".export-", target.parent)
        partial = Path(name)
        try:
            with os.fdopen(handle, "w+b") as file:
                file.writelines(piece.encode() for piece in pieces)
                if seal := _seal_for(file, memory):
                    file.seek(seal[0])
                    file.write(seal[1])
                filesystem.flush(file)
            filesystem.replace(partial, target)
        finally:
            filesystem.delete(partial)
    except OSError as error:
        raise InvalidInputError(
            f"{path} cannot be written: {error.strerror}. Nothing was changed. Choose another place."
        ) from error


def is_untouched_export(file: IO[bytes], memory: str) -> bool:
    if not (seal := _seal_for(file, memory)):
        return False
    file.seek(seal[0])
    return file.read(len(_BLANK)) == seal[1]


def _seal_for(file: IO[bytes], memory: str) -> tuple[int, bytes] | None:
    """Where the file's seal is, and what it should read. None if it has none."""
    file.seek(0)
    if not (found := _SEALED.search(file.read(_HEAD_BYTES))):
        return None
    digest = hashlib.sha256(memory.encode() + found.string[: found.start(1)])
    file.seek(found.end(1))
    while block := file.read(2**20):
        digest.update(block)
    return found.start(1), digest.hexdigest()[: len(_BLANK)].encode()
