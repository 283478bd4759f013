"""Hold an answer to the notes that it was written from. What they do not bear out is never shown."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from desktop_agent.chat import support
from desktop_agent.chat.answers import amounts
from desktop_agent.chat.answers.reader import as_it_reads_now, in_order
from desktop_agent.inference.encoders import Encoders
from desktop_agent.memory import dates
from desktop_agent.memory.words import sentences, stems
from desktop_agent.records import Hit

LEAST_SUPPORT = 0.5
_LEAST_FOR_ITEM = 0.15
"""An item has already been picked as one of its kind, and found word for word in a note."""
_MORE_ITEMS = 3
_BETWEEN_ITEMS = re.compile(r",(?!\d{3})\s*(?:and )?|;\s*| and | \+ | plus ")


@dataclass(frozen=True)
class Answer:
    text: str
    sources: list[Hit]
    """The notes that bear it out."""


class Checks:
    def __init__(self, encoders: Encoders, notes: Sequence[Hit], question: str, context: str) -> None:
        """`notes` come best first. `context` is what else an answer may repeat: the exchange before, and the date."""
        self._encoders = encoders
        self._notes = notes
        self._texts = [f"{note.name}: " * bool(note.name) + as_it_reads_now(note) for note in notes]
        self._question = question
        days = (f"{dates.weekday(note.said_at)} {dates.spelled(note.said_at)}" for note in notes if not note.file)
        self._record = " ".join([*self._texts, question, context, *days, *(note.file or "" for note in notes)])

    def sentence(self, written: str) -> Answer | None:
        """As many of its sentences as are borne out, from the first."""
        kept: list[str] = []
        sources: list[Hit] = []
        for claim in sentences(written)[:2]:
            if not (found := self._sources(claim, "" if kept else self._question, LEAST_SUPPORT)):
                break
            kept.append(claim)
            sources += [note for note in found if note not in sources]
        return Answer(" ".join(kept), sources) if kept else None

    def items(self, written: str, another: Callable[[], str], *, add_up: bool) -> Answer | None:
        """Of a list such as "You have made: a scarf, mittens.", the items that are borne out."""
        lead, colon, rest = written.rstrip(".").partition(": ")
        if not colon:
            return self.sentence(written)
        kept: dict[str, Hit] = {}

        def keep(item: str) -> bool:
            item = item.removeprefix("and ").strip()
            again = [one for one in kept if stems(item) <= stems(one) or stems(one) <= stems(item)]
            # Two equal amounts are two payments, if two notes have them.
            used = [kept[one] for one in again] if add_up else self._notes if again else []
            found = self._sources(f"{lead} {item}.", self._question, _LEAST_FOR_ITEM, item, used)
            if found:
                kept[item + " " * len(again)] = found[0]
            return bool(found)

        for item in _BETWEEN_ITEMS.split(rest):
            keep(item)
        for _ in range(_MORE_ITEMS):
            if not (kept and keep(another())):
                break
        if not (items := [item.strip() for item in kept]):
            return None
        listed = " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
        total = amounts.total(items) if add_up else None
        counted = f" That makes {len(items)}." if add_up and len(items) > 1 and not re.search(r"\d", listed) else ""
        text = f"{lead} {total} in all: {listed}." if total else f"{lead} {listed}.{counted}"
        return Answer(text, list(dict.fromkeys(kept.values())))

    def _sources(self, claim: str, question: str, least: float, item: str = "", used: Sequence[Hit] = ()) -> list[Hit]:
        """The one note that bears a claim out, or the two that do together. The one with the answer comes first."""
        if support.unsupported(claim, self._record):
            return []
        holding = support.by_overlap(item or claim, "" if item else self._question, self._texts)
        # A plain "Yes, you do" has no words of its own.
        if not item and not stems(claim) - stems(f"{self._question} yes"):
            holding = support.by_overlap(claim, "", self._texts)
        holding = [n for n in holding if self._notes[n] not in used][:2]
        if not holding:
            return []
        others = dict.fromkeys([*holding[1:], *range(min(2, len(self._notes)))])
        for tried in ([[n] for n in holding], [[holding[0], n] for n in others if n != holding[0]]):
            cases = [(self._together(some), question, claim) for some in tried]
            chance, best = max(zip(self._encoders.support(cases), tried, strict=True), default=(0.0, []))
            if chance >= least:
                return [self._notes[n] for n in best]
        return []

    def _together(self, places: Sequence[int]) -> str:
        notes = in_order([self._notes[n] for n in places])
        return " | ".join(self._texts[self._notes.index(note)] for note in notes)
