"""Hold an answer to the notes that it was written from. What they do not bear out is never shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from desktop_agent.chat.answers import amounts
from desktop_agent.chat.answers.reader import as_it_reads_now
from desktop_agent.chat.reply_check import support
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import dates
from desktop_agent.language.words import names, sentences, stems
from desktop_agent.records import Hit

_LEAST_SUPPORT = 0.15
"""Low, because the checker doubts many a true paraphrase, and puts most near misses lower still."""
_LEAST_IF_PRESSED = 0.4
"""For an item of a list that the model did not give of its own accord."""
_LEAST_FOR_RULE = 0.45
"""A document is tidily written, so the checker seldom doubts what one really says."""
_LEAST_FOR_TWO = 0.6
"""The checker readily joins two notes that have nothing to do with each other."""
_SURE = 0.8
_MOST_ITEMS = 24


@dataclass(frozen=True)
class Answer:
    text: str
    sources: list[Hit]
    """The notes that bear it out. The first holds the answer itself."""
    chance: float = 1.0


class Checks:
    def __init__(self, encoders: Encoders, notes: Sequence[Hit], question: str, context: str) -> None:
        """`notes` come best first. `context` is what else an answer may repeat, such as the date."""
        self._encoders = encoders
        self._notes = notes
        self._texts = [f"{note.name}: " * bool(note.name) + as_it_reads_now(note) for note in notes]
        self._question = question
        days = (f"{dates.weekday(note.said_at)} {dates.spelled(note.said_at)}" for note in notes if not note.file)
        self._record = "\n".join([*self._texts, question, context, *days, *(note.file or "" for note in notes)])

    def sentence(self, written: str) -> Answer | None:
        """As many of its sentences as are borne out, from the first."""
        first, *others = [*sentences(written), ""]
        # "Sorrento, Italy" may be so, but the user said only "Sorrento".
        while support.unsupported(first, self._record) and ", " in first:
            first = f"{first.rpartition(', ')[0]}."
        if not (found := self._traced(first, self._question)):
            return None
        if found.chance < (_LEAST_FOR_RULE if found.sources[0].file else _LEAST_SUPPORT):
            return None
        if (more := self._traced(others[0], "")) and more.chance >= _SURE:
            return Answer(f"{first} {more.text}", list(dict.fromkeys(found.sources + more.sources)), found.chance)
        return found

    def listing(self, lead: str, items: Iterator[tuple[str, bool]], *, add_up: bool) -> Answer | None:
        """The items that are in the notes, if the checker bears out at least one. Each is flagged if pressed for."""
        if lead.endswith("."):
            return self.sentence(lead)
        if support.unsupported(lead, self._record):
            return None
        kept: list[tuple[str, Answer]] = []

        def keep(item: str, pressed: bool) -> bool:
            again = [
                one.sources[0] for other, one in kept if stems(item) <= stems(other) or stems(other) <= stems(item)
            ]
            # Two equal amounts are two payments, if two notes have them.
            used = self._notes if again and not add_up else again
            if not (stems(item) and (found := self._traced(f"{lead} {item}.", self._question, item, used))):
                return False
            same_person = any(names(one.sources[0].text) & stems(found.sources[0].text) for _, one in kept)
            # A wrong amount spoils the total, so the model's word is taken only for the notes nearest the question.
            trusted = (same_person or (not pressed and found.sources[0] in self._notes[:2])) if add_up else not pressed
            if accepted := trusted or found.chance >= _LEAST_IF_PRESSED:
                kept.append((item, found))
            return accepted

        misses = 0
        for written, pressed in islice(items, _MOST_ITEMS):
            misses += not sum(keep(item, pressed) for item in re.split(r" and | \+ ", written.partition(" =")[0]))
            if misses > (not add_up):
                break
        if add_up and kept and amounts.within(kept[0][0]):
            counted = [one.sources[0] for _, one in kept]
            for note in (note for note in self._notes[:3] if note not in counted and not note.file):
                any(keep(amount, pressed=True) for amount in amounts.within(note.text))
        if max((one.chance for _, one in kept), default=0) < _LEAST_SUPPORT:
            return None
        kept.sort(key=lambda pair: pair[1].sources[0].said_at)
        sources = list(dict.fromkeys(one.sources[0] for _, one in kept))
        return Answer(_worded(lead, [item for item, _ in kept], add_up), sources)

    def _traced(self, claim: str, question: str, item: str = "", used: Sequence[Hit] = ()) -> Answer | None:
        """The note that a claim came from, or two that speak of the same person, and how well that bears it out."""
        if not claim or support.unsupported(claim, self._record):
            return None
        holding = support.by_overlap(item or claim, "" if item else self._question, self._texts)
        # A plain "Yes, you do" has no words of its own.
        if not item and not stems(claim) - stems(f"{self._question} yes"):
            holding = support.by_overlap(claim, "", self._texts) or [
                n for n, note in enumerate(self._notes) if note.file
            ]
        # What is asked about Ana is not answered by a message that does not speak of her.
        asked_of = names(self._question) & stems("\n".join(self._texts))
        fitting = [n for n in holding if self._notes[n].file or not asked_of or asked_of & stems(self._texts[n])]
        if not (holding := [n for n in fitting if self._notes[n] not in used][:2]):
            return None
        people = stems(self._texts[holding[0]])
        linked = [n for n, text in enumerate(self._texts) if n != holding[0] and names(text) & people]
        chance, best = 0.0, list[int]()
        for some in [*([n] for n in holding), *([holding[0], n] for n in linked[:2])]:
            if chance >= _SURE:
                break
            text = " | ".join(self._texts[n] for n in sorted(some, key=lambda n: self._notes[n].said_at))
            (judged,) = self._encoders.support([(text, question, claim)])
            if judged > chance and (len(some) == 1 or judged >= _LEAST_FOR_TWO or item):
                chance, best = judged, some
        sources = [self._notes[n] for n in best or holding[:1]]
        return (
            None if sources[0].file and support.strange_units(claim, self._record) else Answer(claim, sources, chance)
        )


def _worded(lead: str, items: Sequence[str], add_up: bool) -> str:
    listed = " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
    if add_up and (total := amounts.total(items)):
        return f"That comes to {total}: {listed}."
    counted = add_up and len(items) > 1 and not re.search(r"\d", listed)
    return f"{lead}: {listed}.{f' That makes {len(items)}.' * counted}"
