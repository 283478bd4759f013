"""Put a backup in the memory file's place, while no program has the file open.

The new file is made ready beside the old one, and takes its name in one step. The old one is first backed up or, if it
is damaged, set aside. What was forgotten since the backup was made stays forgotten.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields
from datetime import datetime
from pathlib import Path
from typing import Any

from desktop_agent import paths, settings
from desktop_agent.errors import DamagedStoreError, InvalidInputError, NotFoundError, RefusedStoreError, StoreError
from desktop_agent.local_time import local_now
from desktop_agent.memory.forgetting import forget
from desktop_agent.paths import PathLike
from desktop_agent.store import Store, backup, files
from desktop_agent.store.backup import Backup
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import Erasure, Ledger
from desktop_agent.store.maintenance import backup_places, restoring

TRAVELLING = tuple(one.name for one in fields(settings.Settings) if one.name not in ("model", "backup_folder"))
"""The settings that mean the same on another computer."""


@dataclass(frozen=True)
class Restored:
    source: Path | None
    """None after starting afresh."""
    conversations: int
    memories: int
    previous: Path | None
    """Where the memory that was there before has been kept, if there was one."""
    previous_damaged: bool


def backups(data_dir: Path) -> list[Backup]:
    """Those within reach, latest first. One that is in both places is listed once."""
    found = {
        one.path.name: one
        for folder in reversed(backup_places.places(data_dir).values())
        for one in backup.listed(folder)
    }
    return backup.latest_first(found.values())


def latest_good(data_dir: Path) -> Backup | None:
    """This reads the file through, so it can take a while."""
    found = [one for folder in backup_places.places(data_dir).values() for one in backup.listed(folder)]
    for candidate in backup.latest_first(found):
        with suppress(StoreError):
            if files.is_sound(candidate.path, thorough=True):
                return candidate
    return None


def require_latest_good(data_dir: Path) -> Backup:
    if not (latest := latest_good(data_dir)):
        raise NotFoundError(f"There is no good backup in {paths.backups(data_dir)}. Name a backup file to use.")
    return latest


def restore_backup(data_dir: PathLike | None = None, file: PathLike | None = None) -> Restored:
    """Return a data folder to a backup: with no file, the latest good one. No program may have the folder open."""
    if not (folder := paths.data_dir(data_dir)).is_dir():
        # A chosen folder whose disk is not connected must not be made anew where that disk belongs.
        folder = paths.present_data_dir(data_dir)
    return restore(folder, None if file is None else paths.checked(file), local_now())


def restore(data_dir: Path, source: Path | None, now: datetime) -> Restored:
    """With no source, the latest good backup."""
    source = source or require_latest_good(data_dir).path
    _vet(source, paths.database(data_dir))
    with _alone(data_dir) as draft, files.copied(source, draft):
        chosen = _travelled(draft)
        restored = _replace(data_dir, draft, source, now, as_saved=chosen is not None)
    if chosen:
        settings.change(data_dir, **chosen)
    return restored


def start_afresh(data_dir: Path, now: datetime) -> Restored:
    """Begin an empty memory in place of one that is damaged beyond any backup."""
    with _alone(data_dir) as draft, files.drafted(draft):
        return _replace(data_dir, draft, None, now, as_saved=True)


def _vet(source: Path, live: Path) -> None:
    with files.plain_os_errors(f"{source} cannot be read"):
        if not source.is_file():
            raise NotFoundError(f"There is no file {source}. Choose a backup, whose name ends in .db.")
        if live.exists() and source.samefile(live):
            raise InvalidInputError(f"{source} is the memory file itself. Choose a backup of it.")
    with suppress(DamagedStoreError), files.connected(source) as sql:
        files.refuse_newer(sql, source)
    if not files.is_sound(source, thorough=True):
        raise InvalidInputError(f"{source} is damaged, or is not a Desktop Agent backup. Nothing was changed.")


def _travelled(path: Path) -> dict[str, Any] | None:
    if (packed := restoring.packed_settings(path)) is None:
        return None
    settings.check(chosen := {name: packed[name] for name in TRAVELLING if name in packed}, "In that backup,")
    return chosen


@contextmanager
def _alone(data_dir: Path) -> Iterator[Path]:
    with files.plain_os_errors(f"Nothing could be restored in {data_dir}"):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        files.refuse_if_open(paths.database(data_dir))
        with backup.turn(data_dir):
            yield data_dir / restoring.DRAFT_NAME


def _replace(data_dir: Path, draft: Path, source: Path | None, now: datetime, *, as_saved: bool) -> Restored:
    live, folder = paths.database(data_dir), paths.backups(data_dir)
    damaged = _is_damaged(live)
    legacy = restoring.Legacy()
    if sound := live.exists() and not damaged:
        legacy.gather(live)
    else:
        legacy.allow_for_lost_ids()
        for one in backup.listed(folder):
            if files.is_sound(one.path):
                legacy.gather(one.path)
    with Store(draft, shared=False) as store, store.transaction():
        restoring.unpack(store)
        if source and not as_saved:
            _catch_up(store, legacy, source, data_dir)
        legacy.hand_to(store)
        conversations, memories, _ = erasing.counts(store, None)
    files.verify(draft)
    previous = None
    if damaged:
        restoring.set_aside(live, previous := backup.set_aside_name(folder, now))
    elif sound and restoring.holds_anything(live):
        previous = backup.write(live, folder, now, "before-restore")
    files.refuse_if_open(live)
    restoring.put_in_place(draft, live, sound=sound)
    return Restored(source, conversations, memories, previous, damaged)


def _is_damaged(live: Path) -> bool:
    """A file that is newer, or somebody else's, is refused instead."""
    if not live.exists():
        return False
    try:
        with files.connected(live) as sql:
            files.vet(sql, live, thorough=True)
            return not files.version(sql)
    except DamagedStoreError:
        return True


def _catch_up(store: Store, legacy: restoring.Legacy, source: Path, data_dir: Path) -> None:
    """A whole space is only erased from a backup that was still waiting for it: one from elsewhere is a rescue."""
    ledger = Ledger(store.db)
    at = next(
        (at for at, folder in backup_places.places(data_dir).items() if folder.resolve() == source.resolve().parent),
        None,
    )

    def applies(erasure: Erasure) -> bool:
        whole = erasure.plan.everything or erasure.plan.space_id
        return not ledger.has(erasure) and (not whole or (erasure.token, at) in legacy.due)

    for erasure in filter(applies, legacy.erasures.values()):
        if erasure.plan.everything:
            raise RefusedStoreError(f"{source} is from before everything was erased, and is about to be deleted.")
        forget.repeat(store, erasure)
