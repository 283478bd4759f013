"""Make examples for the errands adapter from the templates in `errands/`, which has a file for each kind.

In a template, `<a|b>` is a choice, `{name}` is an entry of `fillers.txt`, and `[when …]` marks a part.
"""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from desktop_agent.inference.encoders.errand import KINDS, PARTS
from training import message_examples

_FOLDER = Path(__file__).parent / "errands"
_PART = re.compile(rf"\[({'|'.join(PARTS)}) ([^\]]*)\]")
_SHARES: dict[str, float] = {"other": 30, "remind": 20, "agenda": 8, "add": 6, "cancel": 5, "move": 4, "show": 4}
_SHARES |= dict.fromkeys(("yes", "no", "undo", "did"), 0.6)
_USUAL_SHARE = 2
_BORROWED = 0.2
"""The share of examples that are the message classifier's."""


@dataclass(frozen=True)
class Example:
    text: str
    kind: str
    parts: tuple[tuple[str, int, int], ...] = ()
    """The name, start and stop of each."""


def _lines(name: str) -> list[str]:
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@cache
def _fillers() -> dict[str, list[str]]:
    found = defaultdict[str, list[str]](list)
    for line in _lines("fillers"):
        name, _, entries = line.partition(": ")
        found[name] += entries.split("; ")
    return dict(found)


def _filled(template: str) -> str:
    while "<" in template:
        template = re.sub(r"<([^<>]*)>", lambda choice: random.choice(choice[1].split("|")), template)
    return re.sub(r"\{(\w+)\}", lambda name: _filled(random.choice(_fillers()[name[1]])), template)


def _as_typed(marked: str) -> str:
    """People leave out punctuation and make slips, so neither may count as evidence."""
    if random.random() < 0.3:
        marked = re.sub(r"'|,(?= )", "", marked)
    words = list(re.finditer(r"(?<![\[\w])[a-z]{5,}", marked))
    if words and random.random() < 0.12:
        at = random.randrange((word := random.choice(words)).start() + 1, word.end() - 1)
        marked = marked[:at] + random.choice([marked[at + 1], marked[at + 1] + marked[at]]) + marked[at + 2 :]
    return marked + random.choice(["", "", "", ".", ".", "?", "?", "!"]) * (not marked.endswith((".", "?", "!", ":")))


def _example(marked: str, kind: str) -> Example:
    text, parts = "", []
    for n, piece in enumerate(pieces := _PART.split(marked)):
        if n % 3 == 2 and piece.strip():
            parts.append((pieces[n - 1], len(text), len(text) + len(piece)))
        if n % 3 != 1:
            text += piece
    return Example(text, kind, tuple(parts))


def examples(count: int) -> list[Example]:
    templates = {kind: _lines(kind) for kind in KINDS}
    # A few of the message classifier's examples are errands. Each of those is a template as well.
    taken = {_example(template, kind).text for kind, some in templates.items() for template in some}
    ordinary = [text for text, labels in message_examples.messages() if "stance" not in labels and text not in taken]
    borrowed = random.choices(ordinary, k=int(count * _BORROWED))
    kinds = random.choices(KINDS, [_SHARES.get(kind, _USUAL_SHARE) for kind in KINDS], k=count - len(borrowed))
    made = [_example(_as_typed(_filled(random.choice(templates[kind]))), kind) for kind in kinds]
    return made + [Example(_as_typed(text), "other") for text in borrowed]
