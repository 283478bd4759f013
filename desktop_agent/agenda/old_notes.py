"""Turn the notes that earlier releases made of "remind me", which could not ring, into reminders."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.agenda.reminders import Reminders
from desktop_agent.changes import Changes
from desktop_agent.errors import InvalidInputError
from desktop_agent.language.when import When, due_times
from desktop_agent.language.when_grammar import read_when, when_within
from desktop_agent.records import Change, Memory, Reminder
from desktop_agent.store import Store
from desktop_agent.text import MOST_LINE

_KEY = re.compile(r"reminder \d{4}-\d\d-\d\d ")
_LEAD = re.compile(r"Reminder for [^:]+: ")
_LONGEST_TIME = 8
"""In words."""


@dataclass
class OldNotes:
    _store: Store
    _reminders: Reminders
    _clock: Callable[[], datetime]
    _changes: Changes

    def waiting(self) -> list[Memory]:
        """In every space. One that has lapsed is past, and is left alone."""
        now = self._clock()
        notes = (
            note for space in self._store.spaces.names() for note in self._store.memories.of_kind(space, "note", -1)
        )
        return [note for note in notes if _KEY.match(note.attribute) and note.expires_at and note.expires_at > now]

    def convert(self) -> list[Reminder]:
        """Each note is kept as past, so that nothing is lost."""
        with self._store.transaction():
            made = list(map(self._convert, self.waiting()))
        self._changes.announce(Change("agenda"), Change("memories"))
        return made

    def _convert(self, note: Memory) -> Reminder:
        """A day or a repeat that is still in its words is one that the earlier release failed to read."""
        text, said = _divided((_LEAD.sub("", note.text, count=1).rstrip(". ") or note.text)[:MOST_LINE], note.said_at)
        (due, *_) = due_times(replace(said, day=said.day or note.event_date), note.said_at)
        message = next((source.message for source in note.sources), None)
        try:
            reminder = self._reminders.set(note.space_id, text, due, said.repeats or None, message=message)
        except InvalidInputError:
            reminder = self._reminders.set(note.space_id, text, None, message=message)
        self._store.memories.retire(note.id, self._clock())
        return reminder


def _divided(text: str, said_at: datetime) -> tuple[str, When]:
    """Its subject and its time, which nearly always opens or ends it. Anywhere else, it stays in the subject."""
    words = text.split()
    for size in range(min(len(words) - 1, _LONGEST_TIME), 0, -1):
        for time, rest in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            if not "".join(time).isdigit() and (when := read_when(" ".join(time), said_at)) and not when.only_offset:
                return " ".join(rest).removeprefix("to "), when
    return text, when_within(text, said_at) or When()
