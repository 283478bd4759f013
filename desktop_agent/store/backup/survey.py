"""The automatic backups, as an erasure would find them."""

from dataclasses import dataclass
from pathlib import Path

from desktop_agent import paths
from desktop_agent.errors import BusyStoreError, StoreError
from desktop_agent.store.backup import labels, places, writing
from desktop_agent.store.backup.places import Copy


@dataclass(frozen=True)
class Copies:
    cleaned: int
    deleted: list[str]
    """The names of the files that cannot be cleaned."""
    away: Path | None
    """The second place, if it cannot be reached now."""
    others: list[Path]
    """Backups of other memories, which no erasure in this one touches."""


def survey(data_dir: Path) -> Copies:
    reached = places.within_reach(data_dir)
    found = [copy for folder in reached.values() for copy in places.copies(folder)]
    try:
        with writing.turn(data_dir, wait=False):
            found = [copy for copy in found if copy.path.exists()]
    except BusyStoreError:
        # The backup that is being written will be finished, and cleaned like the others.
        found = [copy for copy in found if copy.path.name != places.DRAFT_NAME]
    live = labels.read(paths.database(data_dir))
    others = [copy for copy in found if live and copy.label and not live.lineage.includes(copy.label.lineage)]
    deleted = [copy.path.name for copy in found if copy not in others and not may_be_cleaned(copy)]
    away = None if "there" in reached else places.second_place(data_dir)
    return Copies(len(found) - len(others) - len(deleted), deleted, away, [copy.path for copy in others])


def may_be_cleaned(copy: Copy) -> bool:
    try:
        return bool(copy.held_up or (copy.label and not copy.is_set_aside and labels.is_sound(copy.path)))
    except StoreError:
        # It is only busy, or has just been thinned away.
        return True
