"""Carry each erasure through to the automatic backups, in the data folder and in the second place."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from desktop_agent.errors import RefusedStoreError, StoreError, UnfinishedErasureError
from desktop_agent.memory.forgetting import forget
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.store import Store, backup, files
from desktop_agent.store.history.erasure_ledger import Erasure, Ledger, Place
from desktop_agent.store.maintenance import restoring
from desktop_agent.store.maintenance.backup_places import places, second_place

ErasedWords = Mapping[str, Sequence[Target]]
"""The words of the erasure that has just been made, by its token. They are never kept for a later try."""


def erase_from_backups_and_log(store: Store, data_dir: Path, words: ErasedWords | None) -> None:
    """Straight after an erasure, clean the backups and SQLite's log. Neither keeps the other waiting."""
    cause = ""
    try:
        clean_due(store, data_dir, words, wait=True)
    except StoreError as error:
        cause = str(error)
    try:
        cause = cause if store.db.scrub() else "That is because another program is reading the memory file."
    except StoreError as error:
        cause = str(error)
    if cause:
        raise UnfinishedErasureError(
            f"It is gone from your memory, but an old copy is still on the disk. {cause}"
            " Desktop Agent will keep trying, and erase that copy as soon as it can."
        )


def clean_due(store: Store, data_dir: Path, words: ErasedWords | None = None, *, wait: bool) -> None:
    """Clean what is due "here", in the data folder, and "there", in the second place. A copy left to do is an error."""
    ledger = Ledger(store.db)
    if not (ledger.is_due("here") or ledger.is_due("there")):
        return
    if not second_place(data_dir) and ledger.is_due("there"):
        ledger.settle("there", ledger.due("there"))
    if not (due := {at: folder for at, folder in places(data_dir).items() if ledger.is_due(at)}):
        return
    failures = []
    with backup.turn(data_dir, wait=wait):
        with files.plain_os_errors(f"What an interrupted restore left in {data_dir} cannot be deleted"):
            files.remove(data_dir / restoring.DRAFT_NAME)
        for at, folder in due.items():
            erasures = ledger.due(at)
            if not (failed := clean_folder(folder, at, erasures, words or {})):
                ledger.settle(at, erasures)
            failures += failed
    if failures:
        raise failures[0]


def resume(store: Store, data_dir: Path) -> None:
    """Take up whatever was interrupted or held up, without waiting. What is still in the way stays due."""
    with suppress(StoreError):
        store.db.scrub(wait=False)
    with suppress(StoreError):
        clean_due(store, data_dir, wait=False)


def clean_folder(folder: Path, at: Place, erasures: Sequence[Erasure], words: ErasedWords) -> list[StoreError]:
    """Repeat the erasures in each backup of a folder. One that is held up does not keep the others waiting."""
    failures = []
    for path in backup.existing(folder, renamed=at == "here") if erasures else []:
        try:
            with files.plain_os_errors(f"The backup {path} can be neither cleaned nor deleted"):
                _clean_or_delete(path, erasures, words)
        except StoreError as error:
            failures.append(error)
    return failures


def _clean_or_delete(path: Path, erasures: Sequence[Erasure], words: ErasedWords) -> None:
    """A backup that cannot be cleaned, because it is damaged or all of it was erased, is deleted."""
    if backup.is_set_aside(path) and not any(path.name in one.plan.set_aside for one in erasures):
        return
    with suppress(OSError):
        # It may have been marked read-only. Some disks have no modes.
        path.chmod(0o600)
    if not (backup.is_whole(path) and _repeat_in(path, erasures, words)):
        files.remove(path)


def _repeat_in(path: Path, erasures: Sequence[Erasure], words: ErasedWords) -> bool:
    """False if the whole copy must go: it is from before everything was erased, or proves to be damaged."""
    try:
        with Store(path, shared=False) as copy, copy.transaction():
            if any(one.plan.everything and not Ledger(copy.db).has(one) for one in erasures):
                return False
            for erasure in erasures:
                forget.repeat(copy, erasure, words.get(erasure.token, ()))
    except RefusedStoreError:
        return False
    return True
