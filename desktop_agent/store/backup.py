"""Backups: plain SQLite files, each a whole and consistent copy."""

import os
from datetime import datetime
from pathlib import Path

from desktop_agent.errors import RefusedStoreError, StoreError
from desktop_agent.store import Store

_PREFIX = "memory-"


def write(store: Store, folder: Path, now: datetime) -> Path:
    """A backup only gets its name once it is complete and has been read back."""
    draft = folder / f"{_PREFIX}{os.getpid()}-{now.timestamp()}.partial"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        os.close(os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        try:
            store.db.rows("VACUUM INTO ?", str(draft))
            with Store(draft, shared=False) as copy:
                if copy.db.value("PRAGMA quick_check(1)") != "ok":
                    raise StoreError("The backup did not read back correctly, so it was not kept. Check the disk.")
            return draft.rename(_free_name(folder, now))
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoreError(f"No backup could be written in {folder}: {error.strerror}. Your data is safe.") from error


def existing(folder: Path) -> list[Path]:
    """Our copies in the folder, renamed or unfinished ones too. Any other file there is none of our business."""
    files = sorted(
        path for pattern in ("*.db", f"{_PREFIX}*.partial") for path in folder.glob(pattern) if path.is_file()
    )
    return [path for path in files if path.name.startswith(_PREFIX) or (path.stat().st_size and is_readable(path))]


def is_readable(path: Path) -> bool:
    """Whether a copy is sound and ours. One that is only out of reach for now raises an error instead."""
    if path.suffix != ".db":
        return False
    try:
        Store(path, shared=False).close()
    except RefusedStoreError:
        return False
    return True


def _free_name(folder: Path, now: datetime) -> Path:
    stem = f"{_PREFIX}{now:%Y-%m-%d-%H%M%S}"
    path, number = folder / f"{stem}.db", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}.db"
    return path
