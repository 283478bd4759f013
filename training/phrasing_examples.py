"""Make examples for the tagger of phrasing, from training/phrasing, training/reading and training/requests."""

import random
import re
from collections.abc import Callable, Sequence

from desktop_agent.language import phrasing, tagger
from desktop_agent.language.words import sentences
from training import learning_examples
from training.templates import HERE, UNKNOWN, Example, coined, everyday_talk, filled, is_held_back, lines, slots_in

_ASKS = {"?": 1.0, "-": 0.0, "*": UNKNOWN}
_BRACKET = re.compile(r"[\[\]]")
_OWN = re.compile(
    r"(?:i|im|ive|my|we|our)\b(?!.*(?:,|\b(?:it|them|that|there|this|too|either|if|when)\b))", re.IGNORECASE
)
"""A fact that is sure to stand alone beside another."""
_QUESTION = re.compile(
    r"(?:wh(?:at|o|ere|en|y|ich|ose)s?|how|is|are|am|was|do|does|did|can|could|should|would|will|has|have)\b",
    re.IGNORECASE,
)
"""Among the requests for an answer, one that is sure to be worded as a question."""
_ASKING_FILES = ("documents", "followup", "general", "list", "lookup", "sum")
_NOISE = 0.05


def written(name: str, *, held_back: bool) -> list[str]:
    return [line for line in lines(HERE / "phrasing" / f"{name}.txt") if is_held_back(line) == held_back]


def facts(*, held_back: bool) -> list[str]:
    """No word of these is filler."""
    every = (
        one.text[part.start : part.stop]
        for one in map(learning_examples.marked, learning_examples.lines("reading"))
        for part in one.parts
        if part.role == "fact"
    )
    return [text for text in every if not _BRACKET.search(text) and is_held_back(text) == held_back]


def requests(*names: str, held_back: bool) -> list[str]:
    """Those of one sentence, without its final mark."""
    every = (line.rstrip("?.!") for name in names for line in lines(HERE / "requests" / f"{name}.txt"))
    return [one for one in every if not re.search(r"[.?!\[\]]", one) and is_held_back(one) == held_back]


class PhrasingExamples:
    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first."""
        self._plain = words[600:]
        self._common = set(words[:600])
        self._statements = written("statements", held_back=False)
        self._questions = [line.split(" ", 1) for line in written("questions", held_back=False)]
        self._frames = [line.split(" ", 1) for line in lines(HERE / "phrasing" / "frames.txt")]
        self._slots = slots_in(lines(HERE / "phrasing" / "slots.txt"))
        self._facts = facts(held_back=False)
        english = [one for one in self._facts if one.isascii() and len(one) < 70]
        own = [one for one in english if _OWN.match(one)]
        asked = [one for one in requests(*_ASKING_FILES, held_back=False) if _QUESTION.match(one)]
        asked += [text for label, text in self._questions if label == "?"] * 5
        orders = [one for one in requests("draft", held_back=False) if not (_QUESTION.match(one) or "," in one)]
        general = [one for one in requests("general", held_back=False) if one.isascii() and "," not in one]
        tasks = [one for one in general if not (_QUESTION.search(one) or _OWN.search(one))] + orders
        # A final mark tells what a sentence is, and the tagger learns to do without it.
        self._marked = [
            ["?" if one.endswith("?") else "-", one[:-1]]
            for text in (
                *everyday_talk(),
                *(learning_examples.marked(one).text for one in learning_examples.lines("reading")),
            )
            for one in sentences(text)
            if one.endswith("?" if _QUESTION.match(one) else ".") and len(one) < 120 and not _BRACKET.search(one)
            if not (is_held_back(one[:-1]) or is_held_back(text))
        ]
        leads = [found[1] for one in self._statements if (found := re.match(r"\[(.*?)\]", one))]
        tails = [found[1] for one in self._statements if (found := re.search(r"( ?\[[^\[]*?)\.?\]$", one))]
        self._slots["lead"] = self._slots["lead"] * 16 + leads
        self._slots["tail"] = self._slots["tail"] * 12 + [one.replace("[", "") for one in tails]
        self._made: dict[str, Callable[[], str]] = {
            "word": lambda: random.choice([random.choice(self._plain)] * 4 + [coined()]),
            "Word": lambda: random.choice([random.choice(self._plain), coined()]),
            "fact": lambda: random.choice(random.choice([own, english])),
            "any": lambda: random.choice(self._facts),
            "own": lambda: random.choice(own),
            "question": lambda: random.choice(asked),
            "coined": coined,
            # "Alcool" is spelled much like "cool", and is no filler.
            "lookalike": lambda: random.choice(["{0}{1}", "{1}{0}"]).format(
                coined()[: random.randint(2, 4)], random.choice(self._slots["twofold"])
            ),
            "order": lambda: random.choice(tasks),
            "request": lambda: random.choice(orders),
        }

    def one(self) -> Example:
        plain = 0.0
        if (chance := random.random()) < 0.1:
            label, text = "*", random.choice(self._statements).rstrip(".")
        elif chance < 0.25:
            # These do not mark their filler.
            label, text = random.choice(random.choice([self._questions, self._marked, self._marked]))
            plain = UNKNOWN
        elif chance < 0.35:
            label, text = "-", random.choice(self._facts)
        else:
            label, frame = random.choice(self._frames)
            text = filled(frame, self._slots, self._made)
        if random.random() < 0.15:
            text = text.replace("'", "")
        if random.random() < 0.4:
            end = "?" if label == "?" else random.choice("...!")
            text = f"{text[:-1].rstrip('.')}{end}]" if text.endswith("]") else text + end
        judged = [
            (token[0], 1.0) if n % 2 else (self._blurred(token[0]), plain)
            for n, piece in enumerate(_BRACKET.split(text))
            for token in tagger.tokens(piece)
        ]
        words = phrasing.as_read([word for word, _ in judged])
        return list(zip(words, [_ASKS[label], *(gap for _, gap in judged)], strict=True))

    def _blurred(self, word: str) -> str:
        """So that a word which is unfamiliar counts as part of a statement."""
        rare = len(word) > 5 and word.lower() not in self._common
        return self._made["Word"]() if rare and random.random() < _NOISE else word
