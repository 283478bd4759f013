"""Fill in sentences that have slots, for the taggers' examples. <x> is a slot, and {a|b} a choice."""

import random
import re
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path

HERE = Path(__file__).parent
_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_BETWEEN = re.compile(r"\|(?![^{}]*\})")
_SLOT = re.compile(r"<(\w+!?)>")

Example = list[tuple[str, float]]
"""Each token, and the chance that it should be given."""
UNKNOWN = -1.0
"""In place of a chance, for a token that teaches nothing."""


def lines(file: Path) -> list[str]:
    return [line for line in file.read_text(encoding="utf-8").splitlines() if line and not line.startswith("# ")]


def is_held_back(line: str) -> bool:
    """One line in five is kept out of training, to measure the tagger on."""
    return zlib.crc32(line.encode()) % 5 == 0


def slots_in(rows: list[str]) -> dict[str, list[str]]:
    """Each row is a name, a colon, and its choices."""
    return {name: _BETWEEN.split(choices) for name, choices in (row.split(": ", 1) for row in rows)}


def everyday_talk() -> list[str]:
    """The other classifiers' examples."""
    files = [*HERE.glob("*.txt"), *HERE.glob("requests/*.txt")]
    return [line.rpartition("\t")[2] for file in sorted(files) for line in lines(file)]


def coined() -> str:
    return "".join(random.choice("bcdfghjklmnprstvwz") + random.choice("aeiou") for _ in range(random.randint(2, 4)))


def filled(sentence: str, slots: Mapping[str, list[str]], made: Mapping[str, Callable[[], str]]) -> str:
    """`made` has the slots whose values are made up, and not chosen."""

    def fill(slot: re.Match[str]) -> str:
        return made[slot[1]]() if slot[1] in made else filled(random.choice(slots[slot[1]]), slots, made)

    chosen = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), sentence)
    return _SLOT.sub(fill, chosen).replace("\\n", "\n")
