"""Make examples for the tagger of shelf life, from training/shelf_life and from the facts in training/reading."""

import random
from collections.abc import Sequence

from desktop_agent.language import shelf_life
from training import learning_examples
from training.templates import HERE, Example, coined, filled, is_held_back, lines, slots_in

_UNLABELLED_TOPICS = ("plan", "note", "solution", "decision")
_NOISE = 0.06


def sentences(*, held_back: bool) -> list[list[str]]:
    """Each as its label and its text."""
    return [one.split(" ", 1) for one in lines(HERE / "shelf_life" / "sentences.txt") if is_held_back(one) == held_back]


def facts(*, held_back: bool) -> list[list[str]]:
    """Those in training/reading, each as its label and its text."""
    labels = {text: label for label, text in (one.split(" ", 1) for one in lines(HERE / "shelf_life" / "facts.txt"))}
    every = (
        one.text[part.start : part.stop]
        for one in map(learning_examples.marked, learning_examples.lines("reading"))
        for part in one.parts
        if part.role == "fact" and part.topic not in _UNLABELLED_TOPICS and part.form in ("whole", "fragment")
    )
    return [[labels.get(text, "-"), text] for text in dict.fromkeys(every) if is_held_back(text) == held_back]


class ShelfLifeExamples:
    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first."""
        self._plain = words[1500:]
        self._common = set(words[:600])
        self._sentences = sentences(held_back=False)
        self._frames = [line.split(" ", 1) for line in lines(HERE / "shelf_life" / "frames.txt")]
        self._slots = slots_in(lines(HERE / "shelf_life" / "slots.txt"))
        self._facts = facts(held_back=False)
        ordinary = (text for label, text in self._facts if label == "-" and text.isascii())
        short = [text for text in ordinary if len(text) < 45 and text.lower().startswith(("i", "my", "we"))]
        self._made = {
            "word": lambda: random.choice(self._plain),
            "Word": lambda: random.choice([random.choice(self._plain), coined()]),
            "fact": lambda: random.choice(short),
        }

    def one(self) -> Example:
        if (chance := random.random()) < 0.4:
            label, text = random.choice(self._facts)
        else:
            label, text = random.choice(self._sentences if chance < 0.6 else self._frames)
            text = filled(text, self._slots, self._made)
        # What passes makes the whole memory pass, whatever stands beside it.
        if label not in ("yearly", "settled") and random.random() < 0.12:
            text = random.choice([" and ", ", ", ". "]).join(random.sample([text, self._made["fact"]()], 2))
        words = shelf_life.as_read(text.replace("'", "") if random.random() < 0.15 else text)
        return [(self._blurred(word), float(shelf_life.MARKS.get(word) == label)) for word in words]

    def _blurred(self, word: str) -> str:
        """So that no sentence is known by its subject."""
        rare = word.isalpha() and word not in self._common
        return self._made["Word"]() if rare and random.random() < _NOISE else word
