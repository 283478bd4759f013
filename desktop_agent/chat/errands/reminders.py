"""Set, move, snooze, complete and cancel reminders from the chat.

Each method returns the reply, or None if the words turn out not to be about a reminder.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from desktop_agent.agenda import wording
from desktop_agent.agenda.reminders import KEEP, SNOOZE, Reminders
from desktop_agent.chat.errands import matching
from desktop_agent.chat.errands.replies import PRIVATE, bulleted, described, quoted
from desktop_agent.chat.errands.requests import Request
from desktop_agent.chat.errands.setting import Setting
from desktop_agent.language import dates, secrets
from desktop_agent.language.when import WORK_ENDS, When, due_times, instant, is_short
from desktop_agent.language.when_grammar import read_when, when_within
from desktop_agent.records import Reminder

UNTITLED = "Reminder"
ASKS_WHEN = "When should I remind you? Say a day, a time or both."
ASKS_WHAT = "What should I remind you of, and when? Say both, such as “call Sam tomorrow at 9”."
ASKS_NEW_TIME = "When should it be? Say a day, a time or both."
ASKS_WHICH = "Which one do you mean? Say its number."
ASKS_CONSENT = "Shall I store it? Say yes or no."
_JUST_RUNG = timedelta(hours=12)
_MOST_DAYS = 366


def _confirmed(opening: str, reminder: Reminder) -> str:
    return f"{opening} **{wording.schedule(reminder)}**: {quoted(reminder.text)}."


def _as_title(words: str) -> str:
    text = " ".join(words.split()).strip(" .!?,;:")
    return text[:1].upper() + text[1:] if text[1:2].islower() or text[1:2] == " " else text or UNTITLED


@dataclass
class ReminderErrands:
    _in: Setting

    @property
    def _reminders(self) -> Reminders:
        return self._in.planner.reminders

    def _first_times(self, request: Request, when: When) -> list[datetime]:
        """Empty if it is "an hour before" something whose time was not said."""
        now = self._in.now
        event = when_within(request.subject, now) if when.offset or request.subject_comes_first else None
        if when.only_offset and when.offset:
            short, after = is_short(when.offset), request.errand.when[-1].lower().endswith("after")
            if now + when.offset > now and not (after and (event or short)):
                return due_times(when, now)
            starts = due_times(event, now)[0] if event and (event.clocks or not short) else None
            return due_times(when, now, starts) if starts else []
        if event and not when.day and not when.repeats:
            when = replace(when, day=event.day)
        return due_times(when, now, waking=request.errand.kind == "wake")

    def set(self, request: Request) -> str:
        said, scene = " ".join(request.errand.when), self._in
        when = read_when(said, scene.now)
        times = self._first_times(request, when) if when and not when.is_unclear else []
        passed = [due for due in times if when and not when.repeats and instant(due, self._in.now) <= scene.now]
        # Words such as "an hour before" stay with a reminder that has no time.
        subject = request.subject
        if subject and not times and not (when and when.nearer) and said not in subject:
            subject = f"{subject} ({said})"
        text = _as_title(secrets.mask(secrets.mask(subject, scene.message.text)))
        if scene.private and not request.agreed:
            once = times and when and not when.repeats
            at = f" for **{wording.moment(instant(times[0], self._in.now))}**" if once else " and its time"
            return (
                f"This chat is private, but a reminder has to be stored in order to ring. Only {quoted(text)}{at} "
                f"would be kept. {ASKS_CONSENT}"
            )
        for draft in self.in_hand():
            if not draft.due and draft.text in (UNTITLED, text) and self._may_change(draft):
                self._reminders.cancel(scene.space_id, draft.id, message=scene.message.id)
        if not when or not times or passed:
            self._reminders.set(scene.space_id, text, None, message=scene.message.id)
            why = f"{wording.moment(instant(passed[0], self._in.now))} has already passed. " if passed else _doubt(when)
            if text == UNTITLED and not said:
                return ASKS_WHAT
            return f"{why}I've saved {quoted(text)}, but it has no time yet. {ASKS_WHEN}"
        made = [self._reminders.set(scene.space_id, text, at, when.repeats, message=scene.message.id) for at in times]
        lines = [_confirmed("I'll remind you" if one.repeats else "I'll remind you on", one) for one in made]
        return "\n\n".join(lines) + _weekday_note(when)

    def in_hand(self) -> list[Reminder]:
        """Those that the user's last message set or changed, or that the last reply showed."""
        last = self._in.said_before[:1]
        ids, pending = self._in.touched_by(last), self._reminders.pending(self._in.space_id)
        found = [one for one in pending if one.id in ids or one.message in {message.id for message in last}]
        return found or [one for one in pending if quoted(one.text) in self._in.last_reply]

    def _just_rung(self, *, unanswered: bool = False) -> list[Reminder]:
        """The last to ring or fall due. With `unanswered`, only if the user has said nothing here since."""
        now, said = self._in.now, self._in.said_before[:1] if unanswered else []
        since = max([now - _JUST_RUNG, *(one.said_at for one in said)])
        times = ((one.rang_at or one.due, one) for one in self._reminders.pending(self._in.space_id))
        rung = {at: one for at, one in times if at and since < at <= now}
        return [rung[max(rung)]] if rung else []

    def fitting(self, subject: str, times: Sequence[str]) -> list[Reminder]:
        """None fits a time that cannot be read."""
        scene = self._in
        found = self._reminders.pending(scene.space_id)
        if times:
            found = self._at(when, found) if (when := read_when(" ".join(times), scene.now)) else []
        return matching.meant(scene.encoders, subject, found) if subject else found

    def _at(self, when: When, among: list[Reminder]) -> list[Reminder]:
        if when.repeats:
            return [one for one in among if one.repeats and one.due and replace(when, day=None).fits(one.due)]
        ids = {one.id for one in among if one.due and when.fits(one.due)}
        if when.day:
            last = min(when.last or when.day, when.day + timedelta(days=_MOST_DAYS))
            entries = self._in.planner.days(self._in.space_id, when.day, last)
            ids |= {one.reminder.id for one in entries if one.reminder and one.at and when.fits(one.at)}
        return [one for one in among if one.id in ids]

    def _chosen(self, request: Request, times: Sequence[str]) -> Reminder | str | None:
        """The one reminder that is meant, or else the reply."""
        if request.subject or times:
            found = matching.closest(request.subject, self.fitting(request.subject, times))
        else:
            found = self._just_rung(unanswered=True) or self.in_hand()
            if not found and not request.names_reminders and self._in.history:
                return None
            found = found or (self._just_rung() if request.errand.kind == "snooze" else []) or self.fitting("", ())
        if request.choice is not None:
            found = found[request.choice : request.choice + 1]
        if not found:
            return self._none_like(request, times)
        if found[1:]:
            return f"{bulleted(list(map(described, found)), '{}.')}\n\n{ASKS_WHICH}"
        return found[0] if self._may_change(found[0]) else PRIVATE

    def _none_like(self, request: Request, times: Sequence[str]) -> str:
        if not self._reminders.pending(self._in.space_id):
            return "You have no reminders, so nothing was changed."
        words = " ".join([request.subject, *times]).strip()
        return f"I found no reminder like {quoted(words) if words else 'that'}, so nothing was changed."

    def _may_change(self, reminder: Reminder) -> bool:
        """A private chat may correct what it was allowed to store."""
        return not self._in.private or reminder.id in self._in.touched_by(self._in.said_before)

    def move(self, request: Request) -> str | None:
        found = self._chosen(request, request.errand.old)
        return self.retime(found, " ".join(request.errand.when)) if isinstance(found, Reminder) else found

    def retime(self, reminder: Reminder, said: str, subject: str = "") -> str:
        scene = self._in
        if not self._may_change(reminder):
            return PRIVATE
        if not (when := read_when(said, scene.now)) or when.is_unclear:
            return f"{described(reminder)}. {_doubt(when)}{ASKS_NEW_TIME}"
        if not (reminder.due or when.day or when.repeats) and (asked := _left_open(reminder, scene.now)):
            when = replace(when, day=asked.day)
        # An hour later, for one that is overdue, is an hour from now.
        was = max(reminder.due, scene.now) if reminder.due and when.only_offset else reminder.due
        due, *more = due_times(when, scene.now, was)
        if not (when.repeats or reminder.repeats) and instant(due, self._in.now) <= scene.now:
            passed = wording.moment(instant(due, self._in.now))
            return f"{passed} has already passed, so I haven't moved {quoted(reminder.text)}. {ASKS_NEW_TIME}"
        if reminder.repeats and when == When(clocks=when.clocks, part=when.part) and reminder.due:
            # A new hour for "every day" may still come today.
            daily = reminder.repeats == "FREQ=DAILY"
            due = datetime.combine(scene.now.date() if daily else reminder.due.date(), due.time())
        text = _as_title(secrets.mask(subject, scene.message.text)) if subject else None
        repeats = when.repeats or KEEP
        moved = self._reminders.move(scene.space_id, reminder.id, due, repeats, text=text, message=scene.message.id)
        others = [
            self._reminders.set(scene.space_id, moved.text, at, moved.repeats, message=scene.message.id) for at in more
        ]
        opening = "Moved to" if reminder.due else "I'll remind you" if moved.repeats else "I'll remind you on"
        return "\n\n".join(_confirmed(opening, one) for one in (moved, *others)) + _weekday_note(when)

    def name(self, reminder: Reminder, subject: str) -> str:
        text = _as_title(secrets.mask(subject, self._in.message.text))
        self._reminders.reword(self._in.space_id, reminder.id, text, message=self._in.message.id)
        return f"I've saved {quoted(text)}, but it has no time yet. {ASKS_WHEN}"

    def snooze(self, request: Request) -> str | None:
        if not isinstance(found := self._chosen(request, request.errand.old), Reminder):
            return found
        said, now = " ".join(request.errand.when), self._in.now
        when = read_when(said, now)
        if not found.due or (when and when.is_unclear):
            return self.retime(found, said)
        if not when and re.search(r"\d", said):
            return f"{described(found)}. {ASKS_NEW_TIME}"
        by = instant(due_times(when, now)[0], self._in.now) - now if when else SNOOZE
        if when and not (when.only_offset or when.instant) and found.due > now and not found.rang_at:
            return self.retime(found, said)
        return _confirmed(
            "Snoozed until",
            replace(self._reminders.snooze(self._in.space_id, found.id, by, message=self._in.message.id), repeats=None),
        )

    def complete(self, request: Request) -> str | None:
        found = self._chosen(request, request.errand.when)
        return self._complete(found) if isinstance(found, Reminder) else found

    def _complete(self, found: Reminder) -> str:
        rest = self._reminders.complete(self._in.space_id, found.id, message=self._in.message.id)
        again = f" It comes again on {wording.moment(rest.due)}." if rest.due and not rest.done else ""
        return f"Marked as done: {quoted(found.text)}.{again}"

    def complete_if_rung(self, request: Request) -> str | None:
        """ "Done" says nothing of a reminder whose time has yet to come."""
        rung = self._just_rung(unanswered=not request.subject)
        if request.subject:
            rung = matching.meant(self._in.encoders, request.subject, rung)
        return self._complete(rung[0]) if rung and not self._in.private else None

    def cancel(self, request: Request) -> str | None:
        found = self._chosen(request, request.errand.when)
        return self._cancel([found], request.errand.when) if isinstance(found, Reminder) else found

    def cancel_all(self, request: Request) -> str:
        if not (found := self.fitting(request.subject, request.errand.when)):
            return self._none_like(request, request.errand.when)
        return self._cancel(found, request.errand.when) if all(map(self._may_change, found)) else PRIVATE

    def _cancel(self, found: Sequence[Reminder], times: Sequence[str]) -> str:
        """Of a series, "cancel it tomorrow" drops only tomorrow's."""
        scene, lines = self._in, []
        when = read_when(" ".join(times), scene.now)
        for one in found:
            if one.repeats and when and when.day and not when.repeats:
                last = min(when.last or when.day, when.day + timedelta(days=_MOST_DAYS))
                entries = scene.planner.days(scene.space_id, when.day, last)
                for at in (entry.at for entry in entries if entry.at and entry.reminder == one):
                    self._reminders.complete(scene.space_id, one.id, at, message=scene.message.id)
                    lines.append(f"{quoted(one.text)}, only on {wording.moment(at)}")
            else:
                lines.append(described(self._reminders.cancel(scene.space_id, one.id, message=scene.message.id)))
        if len(lines) == 1:
            return f"Cancelled the reminder {lines[0]}."
        return f"Cancelled {len(lines)} reminders:\n\n{bulleted(lines)}"


def _left_open(reminder: Reminder, now: datetime) -> When | None:
    """The day that it was set for, if only its hour was asked about."""
    when = read_when(reminder.text.rpartition("(")[2], now)
    return when if when and when.day_end else None


def _doubt(when: When | None) -> str:
    if when and when.day_end and when.day:
        return f"The end of {wording.day(when.day)} could be {WORK_ENDS:%H:%M} or midnight. "
    if not (when and when.nearer and when.day):
        return ""
    return f"That could be {wording.day(when.nearer)} or {wording.day(when.day)}. "


def _weekday_note(when: When) -> str:
    if not (when.wrong_weekday and when.day):
        return ""
    return f" You named another weekday, but {dates.spelled(when.day)} is a {dates.weekday(when.day)}."
