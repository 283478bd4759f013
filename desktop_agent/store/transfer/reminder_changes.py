"""How reminders stood before a calendar that was imported again changed them, so that Undo can put them back.

The file holds no reminder that is out of sight. Like every other Undo of the agenda, these are therefore kept only in
RAM, and lapse when anything is erased.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.store.connection import Database
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.tables.agenda import AgendaTable, ReminderRow
from desktop_agent.store.transfer.identities import Identities


@dataclass(frozen=True)
class ReminderChange:
    uid: str
    before: ReminderRow
    version_before: str
    after: ReminderRow | None
    """None if it was removed."""


class ReminderChanges:
    def __init__(self, db: Database) -> None:
        self._db, self._agenda, self._identities = db, AgendaTable(db), Identities(db)
        self._held: dict[int, tuple[ErasureGuard, Sequence[ReminderChange]]] = {}

    def keep(self, import_id: int, changes: Sequence[ReminderChange]) -> None:
        self._held = {key: held for key, held in self._held.items() if not held[0].tripped()}
        self._held[import_id] = ErasureGuard(self._db), changes

    def standing(self, import_id: int) -> list[ReminderChange]:
        """Without those whose reminder has been changed again since, or brought back."""
        guard, changes = self._held.get(import_id, (None, ()))
        return [change for change in changes if self._stands(change)] if guard and not guard.tripped() else []

    def revert(self, import_id: int) -> None:
        for change in self.standing(import_id):
            self._agenda.put(change.before)
            self._identities.set_version(change.uid, change.version_before)

    def _stands(self, change: ReminderChange) -> bool:
        if not change.after:
            return self._identities.uids([change.before.id]).get(change.before.id) == change.uid
        row = self._agenda.get(ReminderRow, change.after.id)
        return bool(row and row.as_chosen() == change.after.as_chosen())
