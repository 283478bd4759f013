"""Where the automatic backups are: in the data folder, and in the second place if the user has named one.

A backup is known by its contents, so one that was renamed, or put in a subfolder, is found too.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from desktop_agent import paths, settings
from desktop_agent.errors import DamagedStoreError, LockedError, StoreError
from desktop_agent.store import files
from desktop_agent.store.backup import labels
from desktop_agent.store.backup.labels import Label

Place = Literal["here", "there"]
"""The backups folder, or the second place."""
PLACES: tuple[Place, ...] = ("here", "there")
LOCK_NAME = "backups.lock"
DRAFT_NAME = "memory-copy.partial"


@dataclass(frozen=True)
class Copy:
    """A file of ours that may hold text."""

    path: Path
    label: Label | None
    """None if it is damaged, unfinished, held up or locked."""
    held_up: StoreError | None = None
    """Why it cannot be read just now."""
    locked: bool = False
    """With a key that is not in hand. It is left alone, like a backup of another memory."""

    @property
    def is_set_aside(self) -> bool:
        """A damaged memory file that a restore replaced. It may open, but its damaged part cannot be reached."""
        return self.path.match(labels.SET_ASIDE)


def second_place(data_dir: Path) -> Path | None:
    chosen = settings.load(data_dir).backup_folder
    return paths.checked(chosen) if chosen else None


def within_reach(data_dir: Path) -> dict[Place, Path]:
    """The second place is never made here, so a disk that is not connected is not taken for an empty one."""
    found: dict[Place, Path] = {"here": paths.backups(data_dir)}
    if (second := second_place(data_dir)) and _can_be_listed(second):
        found["there"] = second
    return found


def copies(folder: Path) -> list[Copy]:
    """Whichever memory they are of. Any other file there is none of our business."""
    return [copy for path in _files(folder) if (copy := examined(path))]


def backups(folder: Path) -> dict[Path, Label]:
    """The copies that can be restored, as far as their labels show, latest first."""
    found = [(copy.path, copy.label) for copy in copies(folder) if copy.label and not copy.is_set_aside]
    return dict(sorted(found, key=lambda pair: pair[1].order, reverse=True))


def all_backups(data_dir: Path) -> dict[Path, Label]:
    return {path: label for folder in within_reach(data_dir).values() for path, label in backups(folder).items()}


def last_number(data_dir: Path) -> int:
    return max((label.number for label in all_backups(data_dir).values()), default=0)


def has_had_a_memory(data_dir: Path) -> bool:
    return bool(copies(paths.backups(data_dir)) or (_is_data_folder(data_dir) and second_place(data_dir)))


def free_name(folder: Path, stem: str, suffix: str = ".db") -> Path:
    path, number = folder / f"{stem}{suffix}", 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


def _can_be_listed(folder: Path) -> bool:
    try:
        next(folder.iterdir(), None)
    except OSError:
        return False
    return True


def _files(folder: Path) -> Iterator[Path]:
    """A folder that cannot be read is an error, and must not pass for an empty one."""
    with files.plain_os_errors(f"The folder {folder} cannot be read"):
        try:
            entries = sorted(folder.iterdir())
        except (FileNotFoundError, NotADirectoryError):
            return
        for path in entries:
            if path.is_symlink():
                continue
            if path.is_file() and not path.name.endswith(files.SIDE_FILES):
                yield path
            elif _can_be_listed(path) and not _is_data_folder(path):
                yield from _files(path)


def _is_data_folder(folder: Path) -> bool:
    return (folder / LOCK_NAME).exists()


def examined(path: Path) -> Copy | None:
    """None if the file is not one of ours."""
    if path.name == DRAFT_NAME:
        return Copy(path, None)
    try:
        label = labels.of_copy(path)
    except DamagedStoreError:
        return Copy(path, None)
    except LockedError:
        return Copy(path, None, locked=True)
    except StoreError as error:
        # It may have just been thinned away.
        return Copy(path, None, error) if os.path.lexists(path) else None
    return Copy(path, label) if label else None
