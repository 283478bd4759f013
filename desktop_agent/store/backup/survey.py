"""The automatic backups, as an erasure would find them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from desktop_agent import paths
from desktop_agent.errors import BusyStoreError, StoreError
from desktop_agent.store import files
from desktop_agent.store.backup import labels, places, writing
from desktop_agent.store.backup.labels import Lineage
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
    by_place = [places.copies(folder) for folder in reached.values()]
    found = [copy for copies in by_place for copy in copies]
    try:
        with writing.turn(data_dir, wait=False):
            found = [copy for copy in found if copy.path.exists()]
    except BusyStoreError:
        # The backup that is being written will be finished, and cleaned like the others.
        found = [copy for copy in found if copy.path.name != places.DRAFT_NAME]
    live = labels.read(paths.database(data_dir))
    others = [
        copy
        for copies in by_place
        for copy in copies
        if live and copy in found and memory_of(copy, live.lineage, copies) != live.lineage.memory
    ]
    deleted = [copy.path.name for copy in found if copy not in others and not may_be_cleaned(copy)]
    away = None if "there" in reached else places.second_place(data_dir)
    return Copies(len(found) - len(others) - len(deleted), deleted, away, [copy.path for copy in others])


def memory_of(copy: Copy, own: Lineage, beside: Sequence[Copy]) -> str:
    """Which memory it is a copy of, or "" for another that has no identity or does not show it.

    A damaged file that names none is our own if our key locks it, or if its folder has no other memory's backups.
    """
    if copy.label:
        return own.memory if own.includes(copy.label.lineage) else copy.label.lineage.memory
    if copy.held_up or copy.path.name == places.DRAFT_NAME:
        return own.memory
    if copy.locked:
        return ""
    if files.key_of(copy.path):
        return own.memory
    shared = any(one.locked or (one.label and not own.includes(one.label.lineage)) for one in beside)
    return labels.memory_in_bytes(copy.path) or ("" if shared else own.memory)


def may_be_cleaned(copy: Copy) -> bool:
    try:
        return bool(copy.held_up or (copy.label and not copy.is_set_aside and labels.is_sound(copy.path)))
    except StoreError:
        # It is only busy, or has just been thinned away.
        return True
