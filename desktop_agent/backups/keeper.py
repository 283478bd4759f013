"""Backups: the daily ones, their second place, and one to take to another computer."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.backups import catalogue, cleaning, relocking, saving, sealed_words, second_place, thinning
from desktop_agent.backups.catalogue import Backup
from desktop_agent.changes import Changes
from desktop_agent.errors import BusyStoreError, DamagedStoreError, StoppedError, StoreError
from desktop_agent.paths import PathLike
from desktop_agent.records import Change
from desktop_agent.store import Store, files
from desktop_agent.store.backup import labels, places, records, writing
from desktop_agent.store.backup.labels import Label
from desktop_agent.store.history.erasure_ledger import Ledger
from desktop_agent.store.maintenance import restoring

OLD_AFTER = timedelta(days=7)
RETRY_AFTER = timedelta(minutes=10)


@dataclass(frozen=True)
class Safety:
    """How things stand. Times are by the clock on the wall."""

    backups: list[Backup]
    """Those within reach, latest first. Other memories' come after this one's, and empty ones last."""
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
    locking_here: bool = False
    """The memory's lock has been put on, changed or taken off, and some backups on this computer are as they were."""
    locking_there: bool = False


@dataclass
class BackupKeeper:
    _store: Store
    _data_dir: Path
    _clock: Callable[[], datetime]
    _changes: Changes
    _trouble: str = ""
    _failed_at: datetime | None = None
    _read: tuple[object, Label] | None = None
    """The memory file's own label, and its revision when that was read."""
    _compared: tuple[object, ...] = ()
    """How the memory and its latest backup stood when they were last found to be the same."""

    def backup(self, path: PathLike | None = None, *, replace: bool = False) -> Path:
        """Make a backup now, or return the latest if nothing has changed since it.

        With a path, write one file there that restores everything on another computer. Without `replace`, it
        only takes the place of an earlier such file of this memory.
        """
        if path is not None:
            return saving.save(self._store, self._data_dir, paths.checked(path), self._clock(), replace=replace)
        with writing.turn(self._data_dir):
            made = self._up_to_date() or self._back_up()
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
                with writing.turn(self._data_dir, wait=False):
                    worked |= not self._up_to_date(stop) and bool(self._back_up(stop))
            worked |= self._copy_to_second_place(stop)
            worked |= relocking.relock(self._store, self._data_dir, stop)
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
        cleaning.resume(self._store, self._data_dir, look_around=True)
        if worked := self._unfinished() != before:
            self._changes.announce(Change("backups"))
        return worked

    def safety(self) -> Safety:
        second = places.second_place(self._data_dir)
        reached = "there" in places.within_reach(self._data_dir)
        last = restoring.last_copied(self._store) if second else None
        found = catalogue.backups(self._data_dir)
        times = [one.made_at for one in sorted(found, key=lambda one: -one.number) if one.ours]
        since = last or (times[-1] if times and second and not reached else None)
        # While nothing changes no backup is made, so an old one may well be the latest.
        current = reached and not self._trouble and last in times[:1]
        old = bool(since and not current and self._clock().replace(tzinfo=None) - since > OLD_AFTER)
        here, there = self._unfinished()
        locking = (relocking.is_due(self._store, self._data_dir, at) for at in places.PLACES)
        return Safety(found, second, reached, last, old, here, there and bool(second), self._trouble, *locking)

    def set_backup_folder(self, folder: PathLike | None) -> Path | None:
        """Name a second place for automatic backups, or with None stop using it. Returns the folder they will go in.

        Any backups of this memory that are there already are cleaned of what has been erased since.
        """
        place = None if folder is None else second_place.folder_for(self._data_dir, paths.checked(folder))
        if place != places.second_place(self._data_dir):
            self.finish_erasing()
            with writing.turn(self._data_dir):
                Ledger(self._store.db).owe_again("there")
                settings.change(self._data_dir, backup_folder=str(place or ""))
            restoring.note_copied(self._store, None)
            self.finish_erasing()
            relocking.resume(self._store, self._data_dir)
        self._trouble, self._failed_at = "", None
        self._changes.announce(Change("settings"), Change("backups"), Change("backlog"))
        return place

    def _unfinished(self) -> tuple[bool, bool]:
        ledger = Ledger(self._store.db)
        return bool(ledger.due("here")) or not self._store.db.is_scrubbed(), bool(ledger.due("there"))

    def _live(self) -> Label:
        revision, read = self._store.db.revision(), self._read
        if not read or read[0] != revision:
            if not (label := labels.read(path := paths.database(self._data_dir))):
                raise files.damaged(path)
            self._read = read = revision, label
        return read[1]

    def _latest(self) -> tuple[Path, Label] | None:
        """None also if a restore has set another memory's backup above it, which would pass for the latest."""
        folder = paths.backups(self._data_dir)
        if not (latest := next(iter(catalogue.own_backups(folder, self._live().lineage).items()), None)):
            return None
        replaced = (one for one in places.backups(folder).values() if one.occasion == "before-restore")
        return None if any(one.order > latest[1].order for one in replaced) else latest

    def _is_backup_due(self, now: datetime) -> bool:
        if (latest := self._latest()) and latest[1].items and latest[1].made_at.date() == now.date():
            return False
        return self._live().items > 0

    def _up_to_date(self, stop: threading.Event | None = None) -> Path | None:
        """The latest backup, if it is sound and nothing has changed since."""
        if not (latest := self._latest()):
            return None
        if (state := (latest[0], labels.version_of(latest[0]), self._store.db.revision())) != self._compared:
            try:
                same = records.are_same(paths.database(self._data_dir), latest[0], stop)
                if not (same and files.is_sound(latest[0], thorough=True)):
                    return None
            except DamagedStoreError:
                # If it is the memory file that is damaged, backing it up will say so.
                return None
            self._compared = state
        return latest[0]

    def _back_up(self, stop: threading.Event | None = None) -> Path:
        made = writing.write(paths.database(self._data_dir), now := self._clock(), stop=stop)
        thinning.thin(made.parent, self._live().lineage, now)
        return made

    def _copy_to_second_place(self, stop: threading.Event | None) -> bool:
        if not (there := places.within_reach(self._data_dir).get("there")) or not (latest := self._latest()):
            return False
        (path, label), own = latest, self._live().lineage
        twins = [twin for twin, one in catalogue.own_backups(there, own).items() if one.order == label.order]
        if missing := not any(map(labels.is_sound, twins)):
            with writing.turn(self._data_dir, wait=False):
                if Ledger(self._store.db).due("here"):
                    return False
                writing.copy(path, label, there, self._store.db.key, stop)
                thinning.thin(there, own, self._clock())
                sealed_words.renew(self._store, self._data_dir, there)
        if missing or restoring.last_copied(self._store) != label.made_at:
            restoring.note_copied(self._store, label)
        return missing
