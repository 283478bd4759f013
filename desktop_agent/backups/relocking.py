"""Give the automatic backups, and all else beside the memory file, the key that the memory has now, or none.

The memory file changes first, and keeps its former keys. So this can be taken up after a kill, when there is room
again, or when the second place comes back. Each file's own first bytes say whether it has been done.
"""

import threading
from contextlib import suppress
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.errors import StoreError
from desktop_agent.store import Store, files, former_keys
from desktop_agent.store.backup import labels, places, survey, writing
from desktop_agent.store.backup.places import Copy, Place
from desktop_agent.store.maintenance import converting, restoring


def resume(store: Store, data_dir: Path, *, wait: bool = False) -> None:
    """What is in the way stays due, and `Safety` tells of it."""
    with suppress(StoreError):
        relock(store, data_dir, wait=wait)


def relock(store: Store, data_dir: Path, stop: threading.Event | None = None, *, wait: bool = False) -> bool:
    """False if there was nothing to do. A file that is held up keeps no other waiting, but is an error in the end."""
    live = paths.database(data_dir)
    if not (_has_been_locked(store) or any(map(Path.exists, converting.leftovers(live)))):
        return False
    worked = False
    failures: list[StoreError] = []
    with writing.turn(data_dir, wait=wait):
        converting.clear_leftovers(live)
        if not _has_been_locked(store):
            return False
        with files.plain_os_errors(f"What an interrupted restore left in {data_dir} cannot be deleted"):
            files.shred(data_dir / restoring.DRAFT_NAME)
        settings.lock_instructions(data_dir, store.db.key)
        for at, folder in places.within_reach(data_dir).items():
            before = len(failures)
            for copy in _ours(store, data_dir, folder):
                try:
                    with files.plain_os_errors(f"The lock of the backup {copy.path} could not be changed"):
                        worked |= _convert(store, copy, stop)
                except StoreError as error:
                    failures.append(error)
            mark = _mark(store, data_dir, at) if len(failures) == before else ""
            worked |= converting.note_done(store.db, at, mark)
        if not (store.db.key or any(is_due(store, data_dir, at) for at in places.PLACES)):
            converting.drop_former_keys(store.db)
    if failures:
        raise failures[0]
    return worked


def is_due(store: Store, data_dir: Path, at: Place) -> bool:
    """Whether backups in that place may not have the memory's key yet."""
    if at == "there" and not places.second_place(data_dir):
        return False
    return _has_been_locked(store) and converting.last_done(store.db, at) != _mark(store, data_dir, at)


def left_plain(store: Store, data_dir: Path) -> list[Path]:
    """Backups of other memories in the second place. They may be somebody else's, so they are never locked."""
    if not (store.db.key and (there := places.within_reach(data_dir).get("there"))):
        return []
    ours = {copy.path for copy in _ours(store, data_dir, there)}
    return [path for path in places.backups(there) if path not in ours and not files.key_of(path)]


def _has_been_locked(store: Store) -> bool:
    return bool(store.db.key or former_keys.read(store.db.rows))


def _mark(store: Store, data_dir: Path, at: Place) -> str:
    place = places.second_place(data_dir) if at == "there" else ""
    return f"{store.db.key.header.hex() if store.db.key else 'plain'} {str(place)!a}"


def _ours(store: Store, data_dir: Path, folder: Path) -> list[Copy]:
    """Those that this data folder made. Another computer's backups of this memory are locked, but never decrypted.

    The latest comes first, as it stands in for a lost memory.
    """
    if not (live := labels.read(path := paths.database(data_dir))):
        raise files.damaged(path)
    here = [live, *places.backups(paths.backups(data_dir)).values()]
    found = places.copies(folder)

    def is_ours(copy: Copy) -> bool:
        if folder == paths.backups(data_dir):
            return not copy.locked
        if not (label := copy.label):
            return survey.memory_of(copy, live.lineage, found) in {one.lineage.memory for one in here} - {""}
        kin = [one for one in here if one.lineage == label.lineage or one.lineage.includes(label.lineage)]
        return any(one.branch == label.branch or (store.db.key and one is live) for one in kin)

    return list(filter(is_ours, reversed(found)))


def _convert(store: Store, copy: Copy, stop: threading.Event | None) -> bool:
    if copy.held_up:
        raise copy.held_up
    if copy.path.name == places.DRAFT_NAME:
        files.shred(copy.path)
        return True
    key, has = store.db.key, files.key_of(copy.path)
    # A file that the user saved while the memory was locked may be meant to travel so.
    stays_locked = not key and copy.label and copy.label.saved
    if has == key or stays_locked or has not in (None, *former_keys.read(store.db.rows)):
        return False
    converting.convert_copy(copy.path, key, stop)
    return True
