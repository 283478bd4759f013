"""Make examples for the tagger of assertions, by putting together the pieces of sentences in training/assertions."""

import random
import re
from collections.abc import Callable, Sequence

from desktop_agent.language import tagger
from desktop_agent.language.assertions import NUMBER, STATEMENT
from training.templates import HERE, Example, coined, everyday_talk, filled, lines, slots_in

_CHANCES = {"+": 1.0, "?": 0.5, "-": 0.0}
_UNREAL = re.compile(r"\b(?:if|whether|pretend|imagine|suppose|say|said|story|role|translate)\b|[:\"“]", re.IGNORECASE)


def _pieces(name: str) -> dict[float, list[str]]:
    rows = lines(HERE / "assertions" / f"{name}.txt")
    return {chance: [row[2:] for row in rows if row[0] == sign] for sign, chance in _CHANCES.items()}


class AssertionExamples:
    def __init__(self, words: Sequence[str], alike: dict[str, list[str]]) -> None:
        """`words` are those that the tagger has a meaning for, commonest first, and `alike` has their neighbours."""
        self._before, self._after, self._whole = map(_pieces, ("before", "after", "whole"))
        self._slots = slots_in(lines(HERE / "assertions" / "slots.txt"))
        self._alike = alike
        going_on = set(re.findall(r"\w+", " ".join([*self._after[1], *self._slots["manner"], *self._slots["aside"]])))
        rare = [one for one in words[500:] if len(one) > 2 and one not in going_on and not one.endswith("ly")]
        adverbs = [one for one in words if one.endswith("ly") and len(one) > 6]
        talk = [text for text in everyday_talk() if not _UNREAL.search(text)]
        clauses = [clause for text in talk for clause in re.split(r"[,.?!;] *", text) if 1 < clause.count(" ") < 11]
        self._made: dict[str, Callable[[], str]] = {
            "word": lambda: random.choice(rare) if random.random() < 0.8 else coined(),
            "Word": lambda: random.choice([random.choice(rare), coined()]).title(),
            "coined": coined,
            "adverb": lambda: random.choice(adverbs),
            "clause": lambda: random.choice(clauses),
            "small": lambda: str(random.randint(1, 40)),
        }

    def one(self) -> Example:
        if random.random() < 0.25:
            chance, text = self._drawn(self._whole, [45, 5, 50])
        else:
            (opens, before), (closes, after) = (
                self._drawn(self._before, [58, 4, 38]),
                self._drawn(self._after, [80, 2, 18]),
            )
            chance, text = min(opens, closes), f"{before} {STATEMENT} {after}"
        if random.random() < 0.25:
            text = f"{self._filled('<lead>')} {text}"
        text = text[0].upper() + text[1:] if random.random() < 0.6 else text
        text = text.replace("'", "") if random.random() < 0.15 else text
        words = [token[0] for token in tagger.tokens(text)]
        # So that no sentence is learned by heart.
        words = [self._another_for(one) if len(one) > 4 and random.random() < 0.12 else one for one in words]
        return [(one, chance * (one in (STATEMENT, NUMBER))) for one in words]

    def _another_for(self, word: str) -> str:
        return random.choice(self._alike.get(word.lower(), [word]))

    def _drawn(self, pieces: dict[float, list[str]], shares: list[int]) -> tuple[float, str]:
        (chance,) = random.choices(list(pieces), shares)
        return chance, self._filled(random.choice(pieces[chance]))

    def _filled(self, text: str) -> str:
        return filled(text, self._slots, self._made).strip()
