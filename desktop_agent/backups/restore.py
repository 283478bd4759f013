"""Put a backup in the memory file's place, while no program has the file open.

The new file is made ready beside the old one, and takes its name in one step. The old one is first backed up or, if it
is damaged, set aside. What was forgotten in a memory since its backup was made stays forgotten.

A locked folder keeps its key. One that is not locked takes the backup's, so nothing locked is restored in the
clear, unless it has a lock that the user is still taking off.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from desktop_agent import paths, settings
from desktop_agent.agenda.due_times import DueTimes
from desktop_agent.backups import catalogue, relocking, sealed_words
from desktop_agent.backups.repeating import repeat
from desktop_agent.backups.saving import TRAVELLING
from desktop_agent.errors import DamagedStoreError, InvalidInputError, NotFoundError, RefusedStoreError, StoreError
from desktop_agent.keys import Key, Keyring
from desktop_agent.local_time import local_now
from desktop_agent.paths import PathLike
from desktop_agent.store import Store, files, former_keys
from desktop_agent.store.backup import labels, places, unlocking, writing
from desktop_agent.store.history import erasing
from desktop_agent.store.history.erasure_ledger import ErasurePlan, Ledger
from desktop_agent.store.maintenance import restoring


@dataclass(frozen=True)
class Restored:
    source: Path | None
    """None after starting afresh."""
    conversations: int
    memories: int
    previous: Path | None
    """Where the memory that was there before has been kept, if there was one."""
    previous_damaged: bool


def restore_backup(
    data_dir: PathLike | None = None,
    file: PathLike | None = None,
    *,
    passphrase: str | None = None,
    backup_passphrase: str | None = None,
) -> Restored:
    """Return a data folder to a backup: with no file, the latest good one. No program may have the folder open.

    `passphrase` opens the folder and the backup, whichever are locked. `backup_passphrase` is for a backup that has
    another one. Either may be the recovery code.
    """
    folder = folder_to_restore(data_dir)
    with Keyring(unlocking.key_for(folder, passphrase)) as ring:
        ring.add(*unlocking.formerly(folder))
        source = catalogue.require_latest_good(folder).path if file is None else paths.checked(file)
        ring.add(unlocking.key_for_backup(source, passphrase if backup_passphrase is None else backup_passphrase))
        return restore(folder, source, local_now())


def folder_to_restore(data_dir: PathLike | None) -> Path:
    """A chosen folder whose disk is not connected must not be made anew where that disk belongs."""
    return folder if (folder := paths.data_dir(data_dir)).is_dir() else paths.present_data_dir(data_dir)


def restore(data_dir: Path, source: Path | None, now: datetime) -> Restored:
    """With no source, the latest good backup. The keys of the folder and of the backup must be in hand."""
    with Keyring(*(former := unlocking.formerly(data_dir))):
        return _restore(data_dir, source or catalogue.require_latest_good(data_dir).path, now, former)


def _restore(data_dir: Path, source: Path, now: datetime, former: list[Key]) -> Restored:
    _vet(source, paths.database(data_dir))
    had = files.key_of(source)
    key = unlocking.key_in_hand(data_dir) or (None if had in former else had)
    with _alone(data_dir, now) as (draft, damaged), files.copied(source, draft, key):
        chosen = _travelled(draft)
        _recognise(draft, data_dir)
        restored, repeated = _replace(
            data_dir, draft, source, now, [*former, had], damaged=damaged, saved=chosen is not None
        )
    if chosen and any(plan.forgotten for plan in repeated):
        # The saved instructions may hold forgotten words, and the ledger keeps none to look for.
        chosen.pop("instructions", None)
    if key:
        settings.lock_instructions(data_dir, key)
        # What was here before may have been backed up in the clear.
        with suppress(StoreError), Store(paths.database(data_dir), clock=lambda: now) as store:
            relocking.resume(store, data_dir)
            DueTimes(store, data_dir, lambda: now).write()
    if chosen:
        settings.change(data_dir, **chosen)
    return restored


def start_afresh(data_dir: Path, now: datetime) -> Restored:
    """Begin a new, empty memory, with the old one's key if it had one. The backups of the old one stay as they are."""
    key, former = unlocking.key_in_hand(data_dir), unlocking.formerly(data_dir)
    with Keyring(*former), _alone(data_dir, now) as (draft, damaged), files.drafted(draft, key):
        return _replace(data_dir, draft, None, now, former, damaged=damaged, saved=False)[0]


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
def _alone(data_dir: Path, now: datetime) -> Iterator[tuple[Path, bool]]:
    """Gives the place for the new file, and whether the old one is damaged."""
    live = paths.database(data_dir)
    with files.plain_os_errors(f"Nothing could be restored in {data_dir}"):
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        files.refuse_if_open(live)
        if not (damaged := _is_damaged(live)) and live.exists():
            # One from an earlier release gets its identity by being upgraded.
            Store(live, clock=lambda: now).close()
        with writing.turn(data_dir):
            yield data_dir / restoring.DRAFT_NAME, damaged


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


def _recognise(draft: Path, data_dir: Path) -> None:
    """A backup from an earlier release takes the identity that its memory has been given since, if it has."""
    if not (label := labels.read(draft)) or label.lineage.memory:
        return
    for known in (catalogue.lineage(data_dir), *(one.lineage for one in places.all_backups(data_dir).values())):
        if known and known.memory and known.includes(label.lineage):
            labels.claim(draft, label, known)
            return


def _replace(
    data_dir: Path,
    draft: Path,
    source: Path | None,
    now: datetime,
    former: Sequence[Key | None],
    *,
    damaged: bool,
    saved: bool,
) -> tuple[Restored, list[ErasurePlan]]:
    """Also returns the erasures that the backup had missed."""
    live = paths.database(data_dir)
    sound = live.exists() and not damaged
    with Store(draft, shared=False) as store:
        legacy = restoring.Legacy.of(draft, data_dir, live_is_sound=sound)
        with store.transaction():
            restoring.unpack(store)
            former_keys.write(store.db.rows, [*former, *former_keys.read(store.db.rows)], store.db.key)
            repeated = _catch_up(store, legacy, source, data_dir, saved=saved) if source else []
            legacy.hand_to(store)
            store.index.complete()
            conversations, memories, _ = erasing.counts(store, None)
    files.verify(draft)
    previous = None
    if damaged:
        restoring.set_aside(
            live, previous := places.free_name(paths.backups(data_dir), f"damaged-{now:{labels.STAMP}}")
        )
    elif sound and restoring.holds_anything(live):
        previous = writing.write(live, now, "before-restore")
    files.refuse_if_open(live)
    restoring.put_in_place(draft, live, sound=sound)
    return Restored(source, conversations, memories, previous, damaged), repeated


def _catch_up(
    store: Store, legacy: restoring.Legacy, source: Path, data_dir: Path, *, saved: bool
) -> list[ErasurePlan]:
    """A whole space is only erased from an automatic backup that was still waiting for it: any other is a rescue."""
    reached = {} if saved else places.within_reach(data_dir)
    at = next((at for at, folder in reached.items() if source.resolve().is_relative_to(folder.resolve())), None)
    repeated, words = [], sealed_words.opened(data_dir, reached["there"]) if "there" in reached else {}
    for erasure in legacy.erasures.values():
        waiting = not erasure.plan.is_wholesale or at in legacy.due[erasure.token]
        if erasure.memory != legacy.heir.memory or not waiting or Ledger(store.db).has(erasure):
            continue
        if erasure.plan.everything:
            raise RefusedStoreError(f"{source} is from before everything was erased, and is about to be deleted.")
        repeat(store, erasure, words.get(erasure.token, ()))
        repeated.append(erasure.plan)
    return repeated
