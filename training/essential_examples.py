"""Make examples for the tagger of essentials, from training/essentials and from the facts in training/reading."""

import random
from collections.abc import Sequence

from desktop_agent.language import essentials
from desktop_agent.memory.learning.claims import tidy
from desktop_agent.memory.profile import RANKS
from training import learning_examples
from training.templates import HERE, Example, coined, filled, lines, slots_in


class EssentialExamples:
    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first, and `alike` has their neighbours."""
        self._alike = alike
        self._sentences = [line.split(" ", 1) for line in lines(HERE / "essentials" / "sentences.txt")]
        self._slots = slots_in(lines(HERE / "essentials" / "slots.txt"))
        telling = " ".join(one for slot in ("danger", "dangerword", "drug") for one in self._slots[slot]).split()
        plain = [word for word in words if len(word) > 2 and word not in telling]
        self._made = {
            "word": lambda: random.choice(plain),
            "Word": lambda: random.choice([random.choice(plain), coined()]).title(),
            "coined": coined,
        }
        # The examples for reading draw the line between one illness and another too finely to be learned here.
        self._facts = [
            [RANKS[part.topic].name.lower() if part.topic in RANKS else "-", tidy(one.text[part.start : part.stop])]
            for one in map(learning_examples.marked, learning_examples.lines("reading"))
            for part in one.parts
            if part.role == "fact" and part.topic != "health" and part.form in ("whole", "fragment")
        ]
        self._ordinary = [text for label, text in self._facts if label == "-"]
        self._foreign = [text for text in self._ordinary if not text.isascii()]

    def one(self) -> Example:
        if (chance := random.random()) < 0.35:
            label, text = random.choice(self._facts)
        elif chance < 0.55:
            # The start of one ordinary fact and the end of another, so that what is unfamiliar counts as ordinary.
            first, second = random.sample(random.choice([self._ordinary, self._ordinary, self._foreign]), 2)
            label, text = "-", first[: random.randint(1, len(first))] + second[random.randint(0, len(second)) :]
        else:
            label, sentence = random.choice(self._sentences)
            text = filled(sentence, self._slots, self._made)
        text = random.choice([text, text.lower().rstrip("."), text[:1].upper() + text[1:]])
        words = essentials.as_read(text)
        if label == "-":
            words = [random.choice(self._alike.get(one, [one])) if random.random() < 0.1 else one for one in words]
        return [(word, float(essentials.MARKS.get(word) == label)) for word in words]
