"""Bring a space's reminders into step with the entries of a calendar.

Each reminder is marked with the version of the entry that it came from, and the calendar that held it. An entry that is
still at that version is left as the user has it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from desktop_agent.agenda.reminders import are_twins
from desktop_agent.store.tables.agenda import ReminderRow
from desktop_agent.store.transfer.identities import VERSION_DIGITS, Identities
from desktop_agent.store.transfer.reminder_changes import ReminderChange
from desktop_agent.transfer.import_run import Run, digest

OURS = "@desktop-agent"
"""Ends the name of an entry that this program exported."""
_CALENDAR_DIGITS = 6
_NO_CALENDAR = "0" * _CALENDAR_DIGITS


@dataclass(frozen=True)
class Part:
    """An entry, or one of the extra times of a series."""

    row: ReminderRow | None
    """None if it is cancelled or done."""
    is_to_come: bool = False


class Merge:
    """`calendar` is the name of the calendar, if the file holds the whole of one."""

    def __init__(self, run: Run, calendar: str) -> None:
        self._run, self._identities = run, Identities(run.store.db)
        self._calendar = digest(calendar).hex()[:_CALENDAR_DIGITS] if calendar else ""
        self._rows = {row.id: row for row in run.store.agenda.reminders(run.space_id)}
        self.changes: list[ReminderChange] = []

    def reminder(self, name: str) -> ReminderRow | None:
        known = self._identities.find("reminders", self._uid(name))
        return self._rows.get(known.item) if known and known.item else None

    def take(self, parts: Mapping[str, Part], unread: Collection[str]) -> None:
        """Each by its name. Changes come first, since a new entry may have taken the time that another has left."""
        self._drop_deleted({self._uid(name) for name in (*parts, *unread)})
        new = []
        for name, part in parts.items():
            uid, old = self._uid(name), self.reminder(name)
            version = self._version(uid, was := self._identities.version(uid), part.row)
            if was[:-_CALENDAR_DIGITS] == version[:-_CALENDAR_DIGITS] or self._is_ours(name):
                self._run.counts["known"] += part.is_to_come
                if was and was != version and not self._run.trial:
                    self._identities.set_version(uid, version)
            elif old and part.row and part.is_to_come:
                self._change(uid, old, replace(part.row, id=old.id, made_at=old.made_at), version)
            elif old:
                self._change(uid, old, None, "")
            elif part.row and part.is_to_come:
                new.append((uid, part.row, version))
        held = defaultdict(list)
        for row in self._rows.values():
            held[row.text.casefold()].append(row)
        for uid, row, version in new:
            twins = held[row.text.casefold()]
            if any(are_twins(row, one, self._run.now) for one in twins):
                self._run.counts["known"] += 1
            else:
                twins.append(row)
                self._add(uid, row, version)

    def skip(self, name: str, readings: Collection[str]) -> None:
        """Take times out of a series that an earlier file brought."""
        if (old := self.reminder(name)) and (more := set(readings) - set(old.skipped.split())):
            row, uid = replace(old, skipped=" ".join(sorted({*more, *old.skipped.split()}))), self._uid(name)
            self._change(uid, old, row, self._identities.version(uid))

    def _uid(self, name: str) -> str:
        return digest(f"{self._run.space_id} {name}").hex()

    def _version(self, uid: str, was: str, row: ReminderRow | None) -> str:
        said = f"{uid} {row.text} {row.starts} {row.zone} {row.rule} {row.skipped}" if row else uid
        calendar = self._calendar or was[-_CALENDAR_DIGITS:] or _NO_CALENDAR
        return digest(said).hex()[: VERSION_DIGITS - _CALENDAR_DIGITS] + calendar

    def _is_ours(self, name: str) -> bool:
        found = self._identities.find("reminders", name.removesuffix(OURS)) if name.endswith(OURS) else None
        return bool(found and found.space_id == self._run.space_id)

    def _drop_deleted(self, present: set[str]) -> None:
        """Most calendars leave a deleted event out of their exports. One that shares only its name deletes nothing."""
        uids = self._identities.uids(self._rows) if self._calendar else {}
        own = {item: uid for item, uid in uids.items() if self._identities.version(uid).endswith(self._calendar)}
        gone = {item: uid for item, uid in own.items() if uid not in present}
        if 2 * len(gone) <= len(own):
            for item, uid in gone.items():
                self._change(uid, self._rows[item], None, "")

    def _add(self, uid: str, row: ReminderRow, version: str) -> None:
        run = self._run
        run.counts["reminders"] += 1
        if not run.trial:
            run.store.agenda.put(row := replace(row, id=run.store.db.next_id()))
            self._identities.adopt(row.id, uid, run.record())
            self._identities.set_version(uid, version)

    def _change(self, uid: str, old: ReminderRow, row: ReminderRow | None, version: str) -> None:
        run = self._run
        if row:
            self._rows[old.id] = row
            run.counts["reminders changed"] += 1
        else:
            del self._rows[old.id]
            run.removed.append(old.text)
        if run.trial:
            return
        run.record()
        self.changes.append(ReminderChange(uid, old, self._identities.version(uid), row))
        self._identities.set_version(uid, version)
        if row:
            run.store.agenda.put(row)
        else:
            run.store.agenda.erase([old.id])
