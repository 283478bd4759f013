"""Make examples for the tagger of tense, from training/tense. One line in ten of sentences.txt is held back."""

import random
import re
import zlib
from collections.abc import Sequence

from desktop_agent.language import tense
from desktop_agent.language.dates import COUNTS, MONTHS, WEEKDAYS
from training.templates import HERE, Example, coined, filled, lines, slots_in

_SLOT = re.compile(r"\{(on|day|weekday|in)\}")
_LEADS = re.compile(r"\b(?:on|this|by|until) $", re.IGNORECASE)
"""The words that `language/dates.py` takes as part of a weekday."""
_FULL_MONTHS = ("january", "march", "april", "may", "june", "july", "october", "december")
_NOISE = 0.12


def sentences(*, held_back: bool) -> list[list[str]]:
    """Each as its label and its text."""
    every = lines(HERE / "tense" / "sentences.txt")
    return [line.split(" ", 1) for line in every if (zlib.crc32(line.encode()) % 10 == 0) == held_back]


def with_a_day(label: str, sentence: str) -> tuple[str, str]:
    """The words before the day, and the rest."""
    before, slot, after = _SLOT.split(sentence)
    if slot == "in":
        count, unit = random.choice(["a", "3", "10", *COUNTS[2:]]), random.choice(["day", "week", "month", "year"])
        return before, f"in {count} {unit}{'s' * (count != 'a')}{after}"
    before += "on " * (slot == "on")
    if slot != "weekday" and label != "-" and random.random() < 0.4:
        number, month = random.choice(["3", "14", "21st", "9th"]), random.choice([*MONTHS, *_FULL_MONTHS])
        return before, random.choice([f"{number} {month}", f"{month} {number}", f"{number} of {month}"]) + after
    start = lead.start() if (lead := _LEADS.search(before)) else len(before)
    return before[:start], before[start:] + random.choice(WEEKDAYS) + after


class TenseExamples:
    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first."""
        self._plain = words[2000:]
        self._common = set(words[:300])
        self._sentences = sentences(held_back=False)
        self._frames = [line.split(" ", 1) for line in lines(HERE / "tense" / "frames.txt")]
        self._slots = slots_in(lines(HERE / "tense" / "slots.txt"))
        self._made = {
            "word": lambda: random.choice(self._plain),
            "Word": lambda: random.choice([random.choice(self._plain), coined()]),
            "coined": coined,
        }
        self._asides = [
            one
            for _, text in self._sentences
            for one in re.split(r", |\. | but | so ", text)[1:]
            if not _SLOT.search(one)
        ]

    def one(self) -> Example:
        label, sentence = random.choice(random.choice([self._sentences, self._frames]))
        before, rest = with_a_day(label, filled(sentence, self._slots, self._made))
        # Another sentence may have another tense.
        if (chance := random.random()) < 0.15:
            before = f"{random.choice(self._asides).rstrip('.?!')}. {before}"
        elif chance < 0.3:
            rest = f"{rest.rstrip('.')}. {random.choice(self._asides)}"
        words = tense.as_read(before, random.choice([rest, rest.rstrip(".?!")]))
        return [(self._blurred(word), float(tense.MARKS.get(word) == label)) for word in words]

    def _blurred(self, word: str) -> str:
        """So that no sentence is known by its subject."""
        if word.isalpha() and word not in (*self._common, *WEEKDAYS) and random.random() < _NOISE:
            return random.choice([random.choice(self._plain), coined()])
        return word
