"""Find the documents in a folder and the folders inside it."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from desktop_agent.documents import reading
from desktop_agent.documents.contents import UnreadableError
from desktop_agent.text import storable

MOST_DOCUMENTS = 2_000
MOST_ENTRIES = 20_000
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass
class Listing:
    files: list[Path] = field(default_factory=list)
    passed_over: list[tuple[Path, str]] = field(default_factory=list)
    """Each with its reason."""


def look_in(folder: Path, check: Callable[[], None]) -> Listing:
    """In order of name. `check` is called now and then, and raises to stop."""
    found, entries = Listing(), 0
    waiting, seen = [folder], set()
    while waiting:
        check()
        current = waiting.pop()
        # A link can lead back to a folder that has been listed, or to one that holds this one.
        if (real := current.resolve()) in seen or real in folder.resolve().parents:
            continue
        seen.add(real)
        try:
            with os.scandir(current) as listing:
                shown = sorted(Path(entry) for entry in listing if not _is_hidden(entry))
        except OSError as error:
            found.passed_over.append((current, f"cannot be opened: {error.strerror}."))
            continue
        if (entries := entries + len(shown)) > MOST_ENTRIES:
            raise UnreadableError(f"holds more than {MOST_ENTRIES:,} files. Add the folders inside it one at a time.")
        inner = []
        for path in shown:
            if is_folder(path):
                inner.append(path)
            elif reason := reading.why_not(path):
                found.passed_over.append((path, reason))
            else:
                found.files.append(path)
        waiting += reversed(inner)
        if len(found.files) > MOST_DOCUMENTS:
            raise UnreadableError(f"holds more than {MOST_DOCUMENTS:,} documents. Add fewer at a time.")
    return found


def place(path: Path) -> str:
    """What makes a file the same file, however it was reached."""
    return storable(os.path.realpath(path))


def is_folder(path: Path) -> bool:
    # Path.is_dir raises for a name that is too long, or a place that is forbidden.
    return os.path.isdir(path)  # noqa: PTH112


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """Word keeps a "~$" file beside each document that it has open."""
    if entry.name.startswith((".", "~$")) or entry.name.lower() in _CLUTTER:
        return True
    return bool(getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN)
