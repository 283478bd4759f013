"""Move a data folder. At every moment there is one whole memory, and the old folder leads to it.

A copy is put together and checked in the new folder's `arriving`. Writing the old folder's forwarding note is the
move itself: an interruption before it is undone at the next start, and one after it is finished.
"""

import contextlib
import filecmp
import os
import shutil
from pathlib import Path

from desktop_agent import filesystem, paths, settings
from desktop_agent.chat.prompt import shelf
from desktop_agent.errors import InvalidInputError, StoreError
from desktop_agent.folders import people
from desktop_agent.hardware import describe_size
from desktop_agent.store import Store, process_owners
from desktop_agent.store.backup.places import LOCK_NAME
from desktop_agent.store.maintenance.exclusive_use import copy_whole, sole_use
from desktop_agent.store.maintenance.restoring import DRAFT_NAME

_SUBFOLDER = "Desktop Agent"
_LEAVING = "moving-to.json"
_ARRIVED = "moved-from.json"
_OURS = (
    "memory.db*",
    "settings.json*",
    "layout.json*",
    "due-times.json*",
    "sealed-words.json*",
    "backups",
    LOCK_NAME,
    f"{DRAFT_NAME}*",
)
"""A folder named with --data-dir may hold other things, which stay."""


def destination(source: Path, chosen: Path) -> Path:
    """Where a move to the chosen folder would put the memory: in a folder of its own, if that one holds anything."""
    try:
        target = chosen if paths.database(chosen).exists() or _is_free(chosen) else chosen / _SUBFOLDER
        if people.nested(target, source):
            raise InvalidInputError(f"Your memory is in {source} already. Choose a folder outside that one.")
        people.keep_apart(target, source)
        if not _is_free(target):
            raise InvalidInputError(f"{target} already holds a memory or other files. Choose an empty folder.")
    except OSError as error:
        raise InvalidInputError(f"{chosen} cannot be used: {error.strerror}. Choose another folder.") from error
    return target


def move(source: Path, chosen: Path) -> Path:
    """Move a closed data folder, backups included. The result is where it now is."""
    paths.require_memory(source)
    target = destination(source, chosen)
    with sole_use(paths.database(source)) as store:
        try:
            settings.write_object(source / _LEAVING, {"folder": str(target), "owner": process_owners.this_process()})
            _copy(store, source, target)
            paths.forwarding(target).unlink(missing_ok=True)
            settings.write_object(paths.forwarding(source), {"folder": str(target)})
        except (OSError, StoreError) as error:
            _undo(source, target)
            cause = f"{error.strerror or error}." if isinstance(error, OSError) else error
            raise StoreError(f"Your memory was not moved, and is still in {source}. {cause}") from error
    _finish(source, target)
    return target


def recover(folder: Path) -> None:
    """Undo or finish a move that was interrupted. Call this before opening a folder."""
    if target := paths.noted_folder(folder / _LEAVING):
        owner = settings.read_object(folder / _LEAVING).get("owner")
        if owner and owner != process_owners.this_process() and process_owners.is_running(owner):
            raise StoreError(f"Your memory is being moved to {target}. Try again when that has finished.")
        _undo(folder, target)
    if source := paths.noted_folder(folder / _ARRIVED):
        if paths.noted_folder(paths.forwarding(source)) == folder:
            _finish(source, folder)
        elif not paths.database(folder).exists():
            raise StoreError(f"A move from {source} to {folder} was not finished. Your memory is in the first.")


def _is_free(folder: Path) -> bool:
    harmless = (paths.forwarding(folder).name, "*.json.*.tmp", ".DS_Store", "desktop.ini", "Thumbs.db")
    return not folder.exists() or all(any(map(entry.match, harmless)) for entry in folder.iterdir())


def _contents(folder: Path) -> list[Path]:
    return [entry for pattern in _OURS for entry in folder.glob(pattern)]


def _copy(store: Store, source: Path, target: Path) -> None:
    entries = _contents(source)
    files = [file for entry in entries for file in (entry, *entry.rglob("*")) if file.is_file()]
    target.mkdir(mode=0o700, parents=True, exist_ok=True)
    needed, free = sum(file.stat().st_size for file in files), shutil.disk_usage(target).free
    if needed > free:
        raise StoreError(f"It needs {describe_size(needed)}, and {target} has {describe_size(free)} free.")
    settings.write_object(target / _ARRIVED, {"folder": str(source)})
    (staged := paths.arriving(target)).mkdir(mode=0o700)
    # Reading the open file except through SQLite would drop this process's lock on it.
    live = {Path(f"{paths.database(source)}{ending}") for ending in ("", "-wal", "-shm")}
    for file in files:
        if file not in live:
            _copy_file(file, staged / file.relative_to(source))
    if model := settings.load(source).model:
        settings.change(staged, model=str(source / Path(model).expanduser()))
    copy_whole(store, paths.database(staged))


def _copy_file(file: Path, copy: Path) -> None:
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.close(os.open(copy, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    shutil.copyfile(file, copy)
    with copy.open("r+b") as written:
        filesystem.flush(written)
    if not filecmp.cmp(file, copy, shallow=False):
        raise StoreError(f"The copy of {file.name} did not match the original. Check the disk.")
    os.utime(copy, (file.stat().st_atime, file.stat().st_mtime))


def _undo(source: Path, target: Path) -> None:
    with contextlib.suppress(OSError):
        if paths.noted_folder(target / _ARRIVED) == source:
            shutil.rmtree(paths.arriving(target), ignore_errors=True)
            (target / _ARRIVED).unlink()
    with contextlib.suppress(OSError):
        (source / _LEAVING).unlink()


def _finish(source: Path, target: Path) -> None:
    """Each step can be done twice."""
    try:
        if (staged := paths.arriving(target)).exists():
            for entry in staged.iterdir():
                filesystem.replace(entry, target / entry.name)
            staged.rmdir()
        paths.require_memory(target)
        people.follow(source, target)
        shelf.delete_all(paths.read_conversations(source))
        for entry in _contents(source):
            filesystem.delete_tree(entry)
        (source / _LEAVING).unlink(missing_ok=True)
        (target / _ARRIVED).unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(
            f"Your memory has been copied to {target}, but the move could not be finished: {error.strerror}"
            f" ({error.filename}). Close any program that is using that file, and try again."
        ) from error
