"""List the backups within reach, and choose the one to restore when the user names none."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from desktop_agent import paths
from desktop_agent.errors import NotFoundError, StoreError
from desktop_agent.store import files
from desktop_agent.store.backup import labels, places, records
from desktop_agent.store.backup.labels import Label, Lineage, Occasion


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    """By the clock on the wall, so it has no time zone. It plays no part in the order."""
    occasion: Occasion
    size_bytes: int
    number: int
    """A later backup has a higher one. Those of earlier releases have 0."""
    items: int
    """How many conversations, memories and so on it holds."""
    ours: bool
    """False for a backup of another memory, such as another computer's."""
    locked: bool = False
    """It needs a passphrase other than this memory's. Until then, only its name and date are known."""


def lineage(data_dir: Path) -> Lineage | None:
    """That of the folder's memory. If that file is lost, the latest backup beside it tells."""
    with suppress(StoreError):
        if label := labels.read(paths.database(data_dir)):
            return label.lineage
    return next((label.lineage for label in places.backups(paths.backups(data_dir)).values()), None)


def own_backups(folder: Path, own: Lineage | None) -> dict[Path, Label]:
    """The automatic backups of one memory, latest first."""
    found = places.backups(folder).items()
    return {path: label for path, label in found if own and own.includes(label.lineage) and not label.saved}


def backups(data_dir: Path) -> list[Backup]:
    """This folder's, latest first; then other memories', locked and empty ones. One in both places is listed once."""
    found: dict[tuple[object, ...], Backup] = {}
    for label, backup in _ranked(data_dir):
        found.setdefault((backup.ours, *label.order), backup)
    return sorted([*found.values(), *_locked(data_dir)], key=lambda one: (not one.items, not one.locked))


def latest_good(data_dir: Path) -> Backup | None:
    """This reads the file through, so it can take a while."""
    ranked = [backup for _, backup in _ranked(data_dir)]
    if ranked and _has_nothing_to_return_to(data_dir, ranked):
        ranked = [one for one in ranked if not one.ours and one.items > ranked[0].items] + ranked
    for candidate in ranked:
        with suppress(StoreError):
            if files.is_sound(candidate.path, thorough=True):
                return candidate
    return None


def require_latest_good(data_dir: Path) -> Backup:
    """If none that can be read holds anything, the latest locked one, which has yet to prove good."""
    latest = latest_good(data_dir)
    if not (latest and latest.items):
        latest = next(iter(_locked(data_dir)), latest)
    if not latest:
        raise NotFoundError(
            f"There is no good backup in {paths.backups(data_dir)}. Name a backup file to use, or start again with"
            " `desktop-agent restore --empty`."
        )
    return latest


def _locked(data_dir: Path) -> list[Backup]:
    found: dict[str, Backup] = {}
    for folder in places.within_reach(data_dir).values():
        for path in (copy.path for copy in places.copies(folder) if copy.locked and not copy.is_set_aside):
            with suppress(OSError):
                backup = Backup(path, *labels.guessed_time(path), path.stat().st_size, 0, 0, ours=False, locked=True)
                found.setdefault(path.name, backup)
    return sorted(found.values(), key=lambda one: one.made_at, reverse=True)


def _ranked(data_dir: Path) -> list[tuple[Label, Backup]]:
    own, found = lineage(data_dir), []
    for path, label in places.all_backups(data_dir).items():
        # It may have just been thinned away.
        with suppress(OSError):
            ours = bool(own and own.includes(label.lineage))
            size = path.stat().st_size
            found.append((label, Backup(path, label.made_at, label.occasion, size, label.number, label.items, ours)))

    def rank(pair: tuple[Label, Backup]) -> tuple[object, ...]:
        label, backup = pair
        return backup.items > 0, backup.ours or _was_replaced_here(backup, data_dir), *label.order

    return sorted(found, key=rank, reverse=True)


def _was_replaced_here(backup: Backup, data_dir: Path) -> bool:
    return backup.occasion == "before-restore" and backup.path.is_relative_to(paths.backups(data_dir))


def _has_nothing_to_return_to(data_dir: Path, ranked: list[Backup]) -> bool:
    """Whether this memory is in its first day, and still is as its latest backup has it.

    Whoever restores then wants a fuller memory, such as that of the computer which this one replaces.
    """
    if all(one.ours for one in ranked) or any(_was_replaced_here(one, data_dir) for one in ranked):
        return False
    with suppress(StoreError):
        days = {one.made_at.date() for one in ranked if one.ours}
        return len(days) == 1 and records.are_same(paths.database(data_dir), ranked[0].path)
    return False
