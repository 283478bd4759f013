"""Which key opens a data folder or a backup. This is settled before SQLite reads a page, and changes no file."""

from contextlib import suppress
from pathlib import Path

import apsw

from desktop_agent import keys, paths
from desktop_agent.errors import LockedError, StoreError, WrongPassphraseError
from desktop_agent.keys import Key
from desktop_agent.store import files, former_keys
from desktop_agent.store.backup import labels, places


def lock_of(data_dir: Path) -> bytes | None:
    """The header of the folder's key, or None if it is not locked."""
    _, start = _witness(data_dir)
    return start if keys.is_header(start) else None


def key_for(data_dir: Path, passphrase: str | None) -> Key | None:
    """None if the folder is not locked, whatever was given."""
    if not (header := lock_of(data_dir)):
        return None
    if passphrase is None:
        raise LockedError(f"The memory in {data_dir} is locked. Give its passphrase, or its recovery code.")
    return Key.for_header(header, passphrase)


def key_in_hand(data_dir: Path) -> Key | None:
    """As `key_for`, in a process that has been given the passphrase already."""
    return keys.in_hand().get(lock_of(data_dir) or b"") or key_for(data_dir, None)


def code_in_hand(data_dir: Path) -> str | None:
    key = key_in_hand(data_dir)
    return key.recovery_code if key else None


def unknown_lock(backup: Path) -> bytes | None:
    """The header of the backup's key, if it is locked and that key is not in hand."""
    start = _known_start(backup)
    return start if keys.is_header(start) and start not in keys.in_hand() else None


def key_for_backup(backup: Path, passphrase: str | None) -> Key | None:
    """None if it needs no key that is not in hand."""
    if not (header := unknown_lock(backup)):
        return None
    if passphrase is None:
        raise files.locked(backup)
    try:
        return Key.for_header(header, passphrase)
    except WrongPassphraseError as error:
        raise WrongPassphraseError(
            f"That passphrase or recovery code does not open {backup.name}. Use the one that you had when that backup"
            " was made. Nothing was changed."
        ) from error


def formerly(data_dir: Path) -> list[Key]:
    """The keys that the folder's memory has had, as far as they can still be read."""
    path, _ = _witness(data_dir)
    with suppress(StoreError, apsw.SQLError), files.connected(path) as sql:
        return former_keys.read(sql.execute)
    return []


def _witness(data_dir: Path) -> tuple[Path, bytes]:
    """The memory file and its first bytes or, if those are lost, the latest automatic backup that still has its own."""
    if start := _known_start(live := paths.database(data_dir)):
        return live, start
    for folder in places.within_reach(data_dir).values():
        named = (path for path in folder.glob("memory-*.db") if labels.GIVEN_NAME.fullmatch(path.name))
        for path in sorted(named, key=lambda path: path.stem, reverse=True):
            if start := _known_start(path):
                return path, start
    return live, b""


def _known_start(path: Path) -> bytes:
    # Whatever keeps the file from being read is reported when it is opened.
    with suppress(StoreError):
        if (start := files.start_of(path)) == files.PLAIN_START or keys.is_header(start):
            return start
    return b""
