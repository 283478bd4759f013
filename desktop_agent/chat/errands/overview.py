"""Say what is on, from reminders and learned plans."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from desktop_agent.agenda import wording
from desktop_agent.agenda.planner import MOST_DAYS
from desktop_agent.chat.citations import as_text
from desktop_agent.chat.errands import matching
from desktop_agent.chat.errands.reminders import ReminderErrands
from desktop_agent.chat.errands.replies import bulleted, described, quoted
from desktop_agent.chat.errands.requests import Request
from desktop_agent.chat.errands.setting import Setting
from desktop_agent.language import dates
from desktop_agent.language.when import When
from desktop_agent.language.when_grammar import read_when
from desktop_agent.language.words import content_words, stem, stems
from desktop_agent.records import AgendaEntry

_SOON = timedelta(days=30)
_MOST_ENTRIES = 60
_ASKS_WHEN = re.compile(r"(?:when|what (?:time|day|date))(?:['’]?s| is| am| are| do)\b(.+)", re.IGNORECASE)


def _line(entry: AgendaEntry) -> str:
    if entry.memory:
        return f"You told me: {as_text(dates.anchored(entry.text, entry.memory.said_at))}"
    return f"{entry.at:%H:%M} {quoted(entry.text)}" if entry.at else quoted(entry.text)


def _by_day(entries: list[AgendaEntry]) -> str:
    days = groupby(entries[:_MOST_ENTRIES], lambda entry: entry.day)
    blocks = [f"**{wording.day(day)}**\n\n{bulleted(list(map(_line, some)), most=_MOST_ENTRIES)}" for day, some in days]
    more = len(entries) - _MOST_ENTRIES
    return "\n\n".join(blocks) + f"\n\nThere are {more:,} more." * (more > 0)


@dataclass
class Overview:
    _in: Setting

    def agenda(self, request: Request) -> str | None:
        said, today = " ".join(request.errand.when), self._in.now.date()
        when = read_when(said, self._in.now)
        if when and when.instant:
            when = When(today, when.instant.astimezone(self._in.now.tzinfo).date())
        if when and (when.day or when.clocks or when.part) and not when.repeats:
            return self._on(replace(when, day=when.day or today), when.day or today, request)
        if (said or self._in.is_on_a_document) and not (request.names_reminders or when):
            return None
        found = ReminderErrands(self._in).fitting(request.subject, ())
        soon = self._entries(today, today + _SOON, request.subject)
        plans = list({one.memory.id: one for one in soon if one.memory}.values())
        parts = [f"Your reminders:\n\n{bulleted(list(map(described, found)))}"] if found else []
        parts += [f"Your plans:\n\n{bulleted(list(map(_line, plans)))}"] if plans else []
        if parts or (request.subject and not request.names_reminders):
            return "\n\n".join(parts) or None
        about = (
            f"about {quoted(request.subject)}"
            if request.subject
            else f"and I know of no plans for the next {_SOON.days} days"
        )
        return f"You have no reminders{' ' if request.subject else ', '}{about}."

    def _entries(self, first: date, last: date, subject: str) -> list[AgendaEntry]:
        entries = self._in.planner.days(self._in.space_id, first, min(last, first + timedelta(days=MOST_DAYS - 1)))
        return matching.meant(self._in.encoders, subject, entries) if subject else entries

    def _on(self, when: When, first: date, request: Request) -> str:
        """What is asked for narrows the answer only if something fits: "any meetings?" may mean "Lunch with Jo"."""
        last = when.last or first
        entries = self._entries(first, last, "")
        about = self._entries(first, last, request.subject) if request.subject else entries
        shown = [one for one in about if not one.at or when.fits(one.at)] or entries
        days = f"on {wording.day(first)}" if first == last else f"from {wording.day(first)} to {wording.day(last)}"
        text = _by_day(shown) or f"You have no reminders {days}, and I know of no plans."
        pending = self._in.planner.reminders.pending(self._in.space_id)
        overdue = [one for one in pending if one.due and one.due.date() < first == self._in.now.date()]
        return text + f"\n\n**Overdue**\n\n{bulleted(list(map(described, overdue)))}" * bool(overdue)

    def time_of(self, request: Request) -> str | None:
        """For "when is the dentist?". The reminder may have moved since the words that set it, so it has the say."""
        if not (asked := _ASKS_WHEN.match(request.sentence)):
            return None
        wanted = stems(asked[1])

        def is_it(text: str) -> bool:
            own = {stem(word) for word in content_words(text) if not read_when(word, self._in.now)}
            return 2 * len(own & wanted) > len(own) and 2 * len(own & wanted) >= len(wanted)

        found = [one for one in self._in.planner.reminders.pending(self._in.space_id) if one.due and is_it(one.text)]
        return "\n\n".join(f"You have a reminder: {described(one)}." for one in found) or None
