"""Backups: plain SQLite files, each a whole and consistent copy, named for when and why it was made.

Whoever makes, cleans, deletes or restores one must hold the data folder's `turn`.
"""

import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, cast

import apsw

from desktop_agent.errors import BusyStoreError
from desktop_agent.store import files

Occasion = Literal["", "before-upgrade", "before-restore"]
LOCK_NAME = "backups.lock"
TURN_SECONDS = 20.0
KEPT_BY_PERIOD = {"%Y-%m-%d": 7, "%G-%V": 4, "%Y-%m": 12}
"""The last backup of each of so many days, weeks and months stays. Periods with no backup do not count."""
KEPT_LATEST = 3
KEPT_OCCASION = timedelta(days=30)

_STAMP = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(r"memory-(\d{4}-\d\d-\d\d-\d{6})(?:-(before-upgrade|before-restore))?(?:-(\d+))?\.db")
_SET_ASIDE = "damaged-*.db"
_DRAFT = "memory-copy.partial"


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    """By the clock on the wall, so it has no time zone."""
    occasion: Occasion
    size_bytes: int
    number: int = 1
    """Its place among those made in the same second."""


@contextmanager
def turn(data_dir: Path, *, wait: bool = True) -> Iterator[None]:
    """One thread of one program at a time. The lock is SQLite's, which a killed program gives up on any system."""
    path = data_dir / LOCK_NAME
    with files.plain_os_errors(f"Nothing can be written in {data_dir}"), suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    with files.plain_errors(path), closing(apsw.Connection(str(path))) as lock:
        lock.set_busy_timeout(int(TURN_SECONDS * 1000) if wait else 0)
        try:
            lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
        except apsw.BusyError as error:
            raise BusyStoreError("A backup is being made or cleaned just now. Try again in a moment.") from error
        yield


def write(
    source: Path, folder: Path, now: datetime, occasion: Occasion = "", stop: threading.Event | None = None
) -> Path:
    with files.plain_os_errors(f"No backup could be written in {folder}"):
        folder.mkdir(mode=0o700, exist_ok=True)
        # The first free name would not do: once thinning had freed it, the new backup would pass for the oldest.
        stamp = f"{now:{_STAMP}}"
        number = 1 + max((one.number for one in listed(folder) if f"{one.made_at:{_STAMP}}" == stamp), default=0)
        parts = ("memory", stamp, occasion, str(number) if number > 1 else "")
        path = folder / f"{'-'.join(filter(None, parts))}.db"
        copy(source, path, stop, unsent=occasion == "before-restore")
    return path


def copy(source: Path, path: Path, stop: threading.Event | None = None, *, unsent: bool = False) -> None:
    """Unsent messages are for sending next, not for coming back with next month's restore, unless that is undone."""
    draft = path.with_name(_DRAFT)
    with files.plain_os_errors(f"No backup could be written in {path.parent}"), files.copied(source, draft, stop):
        with files.connected(draft) as sql:
            if not unsent and sql.table_exists("main", "drafts"):
                sql.execute("DELETE FROM drafts")
        files.publish(draft, path)


def free_name(folder: Path, stem: str, suffix: str = ".db") -> Path:
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists():
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


def set_aside_name(folder: Path, now: datetime) -> Path:
    return free_name(folder, f"damaged-{now:{_STAMP}}")


def set_aside(folder: Path) -> list[Path]:
    """The damaged memory files that a restore took the place of."""
    return sorted(_matching(folder, _SET_ASIDE))


def listed(folder: Path) -> list[Backup]:
    """The finished backups, latest first. None is opened."""
    found = []
    for path in _matching(folder, "memory-*.db"):
        if name := _NAME.fullmatch(path.name):
            # The name may be no date after all, or the file may have just been thinned away.
            with suppress(ValueError, OSError):
                made_at = datetime.strptime(name[1], _STAMP)  # noqa: DTZ007
                occasion = cast(Occasion, name[2] or "")
                found.append(Backup(path, made_at, occasion, path.stat().st_size, int(name[3] or 1)))
    return latest_first(found)


def latest_first(backups: Iterable[Backup]) -> list[Backup]:
    return sorted(backups, key=lambda one: (one.made_at, one.number), reverse=True)


def latest(folder: Path, now: datetime) -> Backup | None:
    return next(iter(_not_after(listed(folder), now)), None)


def existing(folder: Path, *, renamed: bool) -> list[Path]:
    """Every file of ours that may hold text, latest first. Any other file there is none of our business.

    `renamed` also takes in memory files under other names, which only the data folder's own backups should.
    """
    ours = {backup.path for backup in listed(folder)} | set(_matching(folder, "memory-*.partial"))
    if renamed:
        ours.update(_matching(folder, "memory-*.db"), set_aside(folder))
        ours.update(path for path in _matching(folder, "*.db") if path not in ours and files.is_sound(path))
    return sorted(ours, reverse=True)


def is_set_aside(path: Path) -> bool:
    return path.match(_SET_ASIDE)


def is_whole(path: Path) -> bool:
    """As far as shows without opening it. One that was set aside may open, but its damaged part cannot be reached."""
    return path.suffix == ".db" and not is_set_aside(path) and path.stat().st_size > 0


def surplus(backups: Sequence[Backup], now: datetime) -> list[Backup]:
    """Those that thinning does without, from a list that is latest first."""
    dated, now = _not_after(backups, now), now.replace(tzinfo=None)
    kept = {*dated[:KEPT_LATEST], *(one for one in dated if one.occasion and now - one.made_at < KEPT_OCCASION)}
    for period, most in KEPT_BY_PERIOD.items():
        lasts = {f"{backup.made_at:{period}}": backup for backup in reversed(dated)}
        kept.update(list(lasts.values())[-most:])
    return [backup for backup in dated if backup not in kept]


def thin(folder: Path, now: datetime) -> None:
    with files.plain_os_errors(f"Old backups could not be deleted from {folder}"):
        for path in [one.path for one in surplus(listed(folder), now)] + _matching(folder, "memory-*.partial"):
            files.remove(path)


def _not_after(backups: Sequence[Backup], now: datetime) -> list[Backup]:
    """One that was made while the clock was far ahead must not crowd out the real ones."""
    return [backup for backup in backups if backup.made_at <= now.replace(tzinfo=None) + timedelta(days=1)]


def _matching(folder: Path, pattern: str) -> list[Path]:
    """A folder that cannot be read is an error, and must not pass for an empty one."""
    with files.plain_os_errors(f"The folder {folder} cannot be read"):
        try:
            return [path for path in folder.iterdir() if path.match(pattern) and path.is_file()]
        except (FileNotFoundError, NotADirectoryError):
            return []
