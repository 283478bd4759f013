"""Carry each erasure through to the backups of the memory that it was made in, here and in the second place.

A backup's label says which erasures it has been through, so one that turns up late is cleaned too. Only an erasure
that is still due in a place deletes a file there or empties a space: a backup brought back afterwards is a rescue.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from desktop_agent.backups import sealed_words
from desktop_agent.backups.repeating import repeat
from desktop_agent.errors import RefusedStoreError, StoreError, UnfinishedErasureError
from desktop_agent.memory.forgetting.targets import Target
from desktop_agent.store import Store, files
from desktop_agent.store.backup import labels, places, survey, writing
from desktop_agent.store.backup.labels import Lineage
from desktop_agent.store.backup.places import Copy, Place
from desktop_agent.store.history.erasure_ledger import Erasure, Ledger
from desktop_agent.store.maintenance import restoring
from desktop_agent.store.transfer.identities import Identities

ErasedWords = Mapping[str, Sequence[Target]]
"""The words of an erasure, by its token. They are kept for a later try only as `sealed_words`."""


def erase_from_backups_and_log(store: Store, data_dir: Path, words: ErasedWords | None) -> None:
    """Straight after an erasure, clean the backups and SQLite's log. Neither keeps the other waiting."""
    cause = ""
    try:
        if is_due(store):
            clean(store, data_dir, words, wait=True)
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


def resume(store: Store, data_dir: Path, *, look_around: bool = False) -> None:
    """Take up whatever was interrupted or held up, without waiting. What is still in the way stays due.

    `look_around` reads the backups' labels even if nothing is due, to find any that has turned up since.
    """
    with suppress(StoreError):
        store.db.scrub(wait=False)
    with suppress(StoreError):
        if is_due(store) or (look_around and Ledger(store.db).tokens()):
            clean(store, data_dir, wait=False)


def is_due(store: Store) -> bool:
    return any(map(Ledger(store.db).due, places.PLACES))


def clean(store: Store, data_dir: Path, words: ErasedWords | None = None, *, wait: bool) -> None:
    """A copy that is held up does not keep the others waiting, but is an error in the end."""
    ledger, failures = Ledger(store.db), []
    if not places.second_place(data_dir):
        sealed_words.discard(data_dir)
        if unreachable := ledger.due("there"):
            ledger.settle("there", unreachable)
    with writing.turn(data_dir, wait=wait):
        with files.plain_os_errors(f"What an interrupted restore left in {data_dir} cannot be deleted"):
            files.remove(data_dir / restoring.DRAFT_NAME)
        own = Lineage(Identities(store.db).memory(), Identities(store.db).origins())
        there = (reached := places.within_reach(data_dir)).get("there")
        words = {**(sealed_words.opened(data_dir, there) if there else {}), **(words or {})}
        for at, folder in reached.items():
            failures += _Round(ledger, own, ledger.tokens(), ledger.due(at), words).clean(at, folder)
        if there:
            sealed_words.renew(store, data_dir, there)
    if failures:
        raise failures[0]


@dataclass(frozen=True)
class _Round:
    """One pass over one place."""

    ledger: Ledger
    own: Lineage
    tokens: dict[str, str]
    due: set[str]
    words: ErasedWords

    def clean(self, at: Place, folder: Path) -> list[StoreError]:
        failures = []
        for copy in (copies := places.copies(folder)):
            try:
                with files.plain_os_errors(f"The backup {copy.path} can be neither cleaned nor deleted"):
                    self._clean_or_delete(copy, copies)
            except StoreError as error:
                failures.append(error)
        if self.due and not failures:
            self.ledger.settle(at, self.due)
        return failures

    def _clean_or_delete(self, copy: Copy, beside: Sequence[Copy]) -> None:
        if copy.held_up:
            raise copy.held_up
        owed = self._owed_by(copy, beside)
        if all(_edits_a_later_message(one, copy) for one in owed):
            return
        with suppress(OSError):
            # It may have been marked read-only. Some disks have no modes.
            copy.path.chmod(0o600)
        cleaned = not any(one.plan.everything for one in owed) and self._repeat_in(copy, owed)
        if not cleaned and any(one.token in self.due for one in owed):
            files.remove(copy.path)

    def _owed_by(self, copy: Copy, beside: Sequence[Copy]) -> list[Erasure]:
        """Oldest first."""
        if not ((label := copy.label) or self.due):
            return []
        memory = survey.memory_of(copy, self.own, beside)
        missed = {token for token, made_in in self.tokens.items() if made_in == memory}
        missed = missed - label.erasures if label else missed & self.due
        if copy.is_set_aside:
            return [one for one in self.ledger.several(missed & self.due) if copy.path.name in one.plan.set_aside]
        if label and label.saved:
            missed &= self.due
        return [one for one in self.ledger.several(missed) if one.token in self.due or not one.plan.is_wholesale]

    def _repeat_in(self, copy: Copy, erasures: Sequence[Erasure]) -> bool:
        """False if the copy is damaged."""
        if not (copy.label and survey.may_be_cleaned(copy)):
            return False
        try:
            if not copy.label.lineage.memory:
                labels.claim(copy.path, copy.label, self.own)
            with Store(copy.path, shared=False) as store, store.transaction():
                for erasure in erasures:
                    repeat(store, erasure, self.words.get(erasure.token, ()))
        except RefusedStoreError:
            return False
        finally:
            labels.note_rewritten()
        return True


def _edits_a_later_message(erasure: Erasure, copy: Copy) -> bool:
    """Most edits and regenerated replies do, and must not wait for every backup to be rewritten."""
    discarded = erasure.plan.discarded
    return bool(discarded) and (not copy.label or min(discarded) > copy.label.last_id)
