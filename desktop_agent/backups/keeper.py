"""Backups: the daily ones, their second place, and one to take to another computer."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.backups import cleaning, restore
from desktop_agent.changes import Changes
from desktop_agent.errors import BusyStoreError, InvalidInputError, StoppedError, StoreError
from desktop_agent.paths import PathLike
from desktop_agent.records import Change
from desktop_agent.store import Store, backup, files
from desktop_agent.store.backup import Backup
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import Ledger
from desktop_agent.store.maintenance import backup_places, restoring

OLD_AFTER = timedelta(days=7)
RETRY_AFTER = timedelta(minutes=10)
SECOND_PLACE_NAME = "Desktop Agent backups"


@dataclass(frozen=True)
class Safety:
    """How things stand. Times are by the clock on the wall."""

    backups: list[Backup]
    """Those within reach, latest first."""
    second_place: Path | None
    within_reach: bool
    last_there: datetime | None
    old_there: bool
    """The second place has gone without a backup for a week."""
    erasing_here: bool
    """Something that was erased is still on this computer's disk."""
    erasing_there: bool
    trouble: str
    """Why the last automatic backup failed, if it did."""


@dataclass
class BackupKeeper:
    _store: Store
    _data_dir: Path
    _clock: Callable[[], datetime]
    _changes: Changes
    _trouble: str = ""
    _failed_at: datetime | None = None

    def backup(self, path: PathLike | None = None) -> Path:
        """Make a backup now. With a path, write one file there that restores everything on another computer."""
        if path is not None:
            return self._save(paths.checked(path))
        made = self._back_up(wait=True)
        self._trouble, self._failed_at = "", None
        self.keep_safe()
        self._changes.announce(Change("backups"))
        return made

    def keep_safe(self, stop: threading.Event | None = None) -> bool:
        """Finish any erasure, and make the backups that are due. False if there was nothing to do.

        A failure is not raised, as it must not hold up other work: `safety` reports it, and it is tried again.
        """
        worked = self.finish_erasing()
        now = self._clock()
        if self._failed_at and timedelta() <= now - self._failed_at < RETRY_AFTER:
            return worked
        before = self._trouble
        try:
            if self._is_backup_due(now):
                self._back_up(wait=False, stop=stop)
                worked = True
            worked |= self._copy_to_second_place(stop)
            self._trouble, self._failed_at = "", None
        except (BusyStoreError, StoppedError):
            pass
        except StoreError as error:
            self._trouble, self._failed_at = str(error), now
        if worked or self._trouble != before:
            self._changes.announce(Change("backups"))
        return worked

    def finish_erasing(self) -> bool:
        """Take up an erasure that was interrupted or held up, as far as that can be done now."""
        before = self._unfinished()
        cleaning.resume(self._store, self._data_dir)
        if worked := self._unfinished() != before:
            self._changes.announce(Change("backups"))
        return worked

    def safety(self) -> Safety:
        second = backup_places.second_place(self._data_dir)
        reached = "there" in backup_places.places(self._data_dir)
        last = restoring.last_copied(self._store) if second else None
        found = restore.backups(self._data_dir)
        since = last or (found[-1].made_at if found and second and not reached else None)
        old = bool(since and self._clock().replace(tzinfo=None) - since > OLD_AFTER)
        here, there = self._unfinished()
        return Safety(found, second, reached, last, old, here, there and bool(second), self._trouble)

    def set_backup_folder(self, folder: PathLike | None) -> Path | None:
        """Name a second place for automatic backups, or with None stop using it. Returns the folder they will go in.

        They get a folder of their own there, so that people who share a disk never thin each other's.
        """
        place = None if folder is None else self._second_place_in(paths.checked(folder))
        if place != backup_places.second_place(self._data_dir):
            self.finish_erasing()
            settings.change(self._data_dir, backup_folder=str(place or ""))
            restoring.note_copied(self._store, None)
        self._trouble, self._failed_at = "", None
        self._changes.announce(Change("settings"), Change("backups"), Change("backlog"))
        return place

    def _unfinished(self) -> tuple[bool, bool]:
        ledger = Ledger(self._store.db)
        return ledger.is_due("here") or not self._store.db.is_scrubbed(), ledger.is_due("there")

    def _is_backup_due(self, now: datetime) -> bool:
        made = backup.listed(paths.backups(self._data_dir))
        return not any(one.made_at.date() == now.date() for one in made) and erasing.holds_anything(self._store)

    def _back_up(self, *, wait: bool, stop: threading.Event | None = None) -> Path:
        folder, now = paths.backups(self._data_dir), self._clock()
        with backup.turn(self._data_dir, wait=wait):
            made = backup.write(paths.database(self._data_dir), folder, now, stop=stop)
            backup.thin(folder, now)
        return made

    def _copy_to_second_place(self, stop: threading.Event | None) -> bool:
        there = backup_places.places(self._data_dir).get("there")
        latest = backup.latest(paths.backups(self._data_dir), now := self._clock())
        if not there or not latest:
            return False
        if missing := not (there / latest.path.name).exists():
            with backup.turn(self._data_dir, wait=False):
                if Ledger(self._store.db).is_due("here"):
                    return False
                backup.copy(latest.path, there / latest.path.name, stop)
                backup.thin(there, now)
        if restoring.last_copied(self._store) != latest.made_at:
            restoring.note_copied(self._store, latest.made_at)
        return missing

    def _second_place_in(self, folder: Path) -> Path:
        with files.plain_os_errors(f"Backups cannot be kept in {folder}"):
            if not folder.is_dir():
                raise InvalidInputError(f"There is no folder {folder}. Connect its disk, or choose another.")
            if folder.resolve().is_relative_to(self._data_dir.resolve()):
                raise InvalidInputError("That is inside the data folder. Choose a folder on another disk, if you can.")
            if folder.name.startswith(SECOND_PLACE_NAME):
                return folder
            if (
                (current := backup_places.second_place(self._data_dir))
                and current.parent == folder
                and current.is_dir()
            ):
                return current
            (place := backup.free_name(folder, SECOND_PLACE_NAME, suffix="")).mkdir(mode=0o700)
        return place

    def _save(self, path: Path) -> Path:
        with files.plain_os_errors(f"{path} could not be written"):
            if path.is_dir():
                path = backup.free_name(path, f"Desktop Agent {self._clock():%Y-%m-%d}")
            if path.resolve().is_relative_to(self._data_dir.resolve()):
                raise InvalidInputError("That is inside the data folder. Save the file somewhere else.")
            if not path.parent.is_dir():
                raise InvalidInputError(f"There is no folder {path.parent}. Connect its disk, or choose another.")
            if path.exists() and path.stat().st_size and not restoring.is_packed(path):
                raise InvalidInputError(f"{path} exists, and is not a backup saved earlier. Choose another name.")
            chosen = settings.load(self._data_dir)
            with files.copied(paths.database(self._data_dir), draft := path.with_name(f"{path.name}.partial")):
                restoring.pack_settings(draft, {name: getattr(chosen, name) for name in restore.TRAVELLING})
                files.publish(draft, path)
        return path
