"""Save a backup file for the user to keep, or to take to another computer."""

import os
from dataclasses import fields
from datetime import datetime
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.errors import DamagedStoreError, FileInTheWayError, InvalidInputError, LockedError
from desktop_agent.store import Store, files
from desktop_agent.store.backup import labels, places, writing
from desktop_agent.store.history.erasure_ledger import Ledger

_STAYING = ("model", "backup_folder", "keychain")
TRAVELLING = tuple(one.name for one in fields(settings.Settings) if one.name not in _STAYING)
"""The settings that mean the same on another computer."""


def save(store: Store, data_dir: Path, path: Path, now: datetime, *, replace: bool) -> Path:
    """In a folder, the file gets a name that is free."""
    with files.plain_os_errors(f"{path} could not be written"):
        if path.is_dir():
            path = places.free_name(path, f"Desktop Agent {now:%Y-%m-%d}")
        if path.resolve().is_relative_to(data_dir.resolve()):
            raise InvalidInputError("That is inside the data folder. Save the file somewhere else.")
        if not path.parent.is_dir():
            raise InvalidInputError(f"There is no folder {path.parent}. Connect its disk, or choose another.")
        if any(Path(f"{path}{suffix}").exists() for suffix in files.SIDE_FILES):
            raise InvalidInputError(f"{path} is a database that another program is using. Choose another name.")
        if not replace and os.path.lexists(path) and (what := _in_the_way(store, data_dir, path)):
            raise FileInTheWayError(f"{path} exists, and is {what}. It has not been changed.")
        chosen = settings.load(data_dir)
        writing.save(paths.database(data_dir), path, now, {name: getattr(chosen, name) for name in TRAVELLING})
    return path


def _in_the_way(store: Store, data_dir: Path, path: Path) -> str:
    """What the file is, unless it is an earlier save of this memory, which a new one may replace."""
    if path.is_file() and not path.stat().st_size:
        return ""
    try:
        there = labels.read(path) if path.is_file() else None
    except DamagedStoreError:
        return "a damaged backup"
    except LockedError:
        return "a backup that is locked with another passphrase"
    live = labels.read(paths.database(data_dir))
    if not (there and there.saved and live):
        return "not a backup saved earlier"
    if not live.lineage.includes(there.lineage):
        return "a backup of another memory"
    ledger = Ledger(store.db)
    begun_again = any(one.plan.everything for one in ledger.several(ledger.tokens().keys() - there.erasures))
    return "a backup from before this memory was emptied" if there.items and (begun_again or not live.items) else ""
