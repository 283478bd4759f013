"""Find the days of what the user does regularly, as in "I swim on Tuesdays"."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from itertools import takewhile

from desktop_agent.agenda import repeats
from desktop_agent.errors import InvalidInputError
from desktop_agent.language.dates import WEEKDAYS
from desktop_agent.language.when import When
from desktop_agent.language.when_grammar import read_when
from desktop_agent.language.words import is_negative
from desktop_agent.records import AgendaEntry
from desktop_agent.store import Store

_OPENINGS = ("every", "each", "on")
_MOST_WORDS = 10
_MOST_DAYS_A_WEEK = 4
"""What is done on nearly every day is no news."""


def habits(store: Store, space_id: int, first: date, last: date) -> Iterator[AgendaEntry]:
    for memory in store.agenda.memories_saying(space_id, (*WEEKDAYS, "month")):
        if is_negative(memory.text):
            continue
        days: set[date] = set()
        for rule, start in _series(memory.text, memory.said_at):
            times = takewhile(lambda at: at.date() <= last, repeats.times(rule, start))
            days |= {at.date() for at in times if at.date() >= first}
        yield from (AgendaEntry(day, memory.text, memory=memory) for day in sorted(days))


def _series(text: str, said_at: datetime) -> Iterator[tuple[str, datetime]]:
    words, read_to = text.split(), 0
    for at, word in enumerate(words):
        if at < read_to or word.lower() not in _OPENINGS:
            continue
        for end in range(min(len(words), at + _MOST_WORDS), at + 1, -1):
            if (when := read_when(" ".join(words[at:end]), said_at)) and when.repeats:
                read_to = end
                if _has_known_days(when):
                    with suppress(InvalidInputError):
                        start = datetime.combine(when.day or said_at.date(), time.min)
                        yield repeats.settled(repeats.in_every_month(when.repeats, start), start)
                break


def _has_known_days(when: When) -> bool:
    """ "Every other Friday" does not say which, nor "every month" when."""
    parts = repeats.parts_of(when.repeats)
    if "INTERVAL" in parts or parts["FREQ"] not in ("WEEKLY", "MONTHLY"):
        return False
    if "BYDAY" in parts:
        return len(parts["BYDAY"].split(",")) <= _MOST_DAYS_A_WEEK
    return "BYMONTHDAY" in parts or bool(when.day and not when.last)
