"""What a rolling summary holds, a point to a line. Nothing here reads or writes.

A line is checked once, against the turns it came from, and is never reworded afterwards. So a summary cannot drift,
however often it is added to: it can only lose its least important lines.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import compress

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import content_words, is_negative, is_question, stems, without_negation
from desktop_agent.memory.learning.written_lines import is_supported
from desktop_agent.records import BLANK

LONGEST_QUOTE = 220
_QUOTE = "You said: “{}”"
_PARTICULAR = re.compile(r"\d|(?<=[a-z,] )[A-ZÀ-Þ][a-zà-ÿ]")
_SHARES = {3: 0.5, 2: 0.2, 1: 0.1, 0: 0.2}
"""Of the room, how much each rank can count on."""


def _weights(encoders: Encoders, said: Sequence[str]) -> list[int]:
    """3 for a limit, 2 for a decision, and 1 for a name or a number that is stated."""
    stated = [meaning.kind == "chat" or meaning.tells >= 0.5 for meaning in encoders.classify(said)]
    return [
        3 if "rule" in cues else 2 if "decided" in cues else int(tells and bool(_PARTICULAR.search(one)))
        for one, cues, tells in zip(said, encoders.cues(said), stated, strict=True)
    ]


def quotes(encoders: Encoders, readings: Iterable[Reading]) -> list[str]:
    """The user's limits, decisions and particulars, word for word."""
    said = [
        " ".join(one.split())
        for reading in readings
        if not reading.asks_to_forget
        for one in reading.own_sentences
        if not is_question(one) and len(content_words(one)) > 1 and len(one) <= LONGEST_QUOTE
    ]
    return [_QUOTE.format(one) for one in compress(said, _weights(encoders, said))]


def is_sound(line: str, source: str) -> bool:
    """Whether a line of the model's says only what its source does."""
    return BLANK not in line and is_supported(line, source, 0.7) and not secrets.has_secret(line)


def _ranks(encoders: Encoders, lines: Sequence[str]) -> dict[str, int]:
    quoted = {line: line.partition("“")[2].removesuffix("”") for line in lines if line.startswith(_QUOTE[:10])}
    return dict.fromkeys(lines, 0) | dict(zip(quoted, _weights(encoders, list(quoted.values())), strict=True))


def _reverses(line: str, other: str) -> bool:
    return is_negative(line) != is_negative(other) and stems(without_negation(line)) == stems(without_negation(other))


def merged(
    encoders: Encoders,
    old: Sequence[str],
    new: Sequence[str],
    corrected: Sequence[str],
    room: int,
    size: Callable[[str], int],
) -> list[str]:
    """The lines that there is room for, in order. The user's own always stay."""
    lines, rank = list(old), _ranks(encoders, [*old, *new])
    for line in new:
        # "Dana is not vegetarian" takes the place of "Dana is vegetarian".
        lines = [other for other in lines if other in corrected or not _reverses(line, other)]
        alike = (other for other in lines if is_negative(other) == is_negative(line) and rank[other] >= rank[line])
        if not any(stems(line) <= stems(other) for other in alike):
            lines.append(line)
    sizes = {line: size(line) + 1 for line in lines}
    while sum(sizes[line] for line in lines) > room:
        ranks: dict[int, list[str]] = {}
        for line in (line for line in lines if line not in corrected):
            ranks.setdefault(rank[line], []).append(line)
        if not ranks:
            break
        crowded = max(ranks, key=lambda one: sum(sizes[line] for line in ranks[one]) / _SHARES[one])
        # What was laid down first, and what was said last, matter more than what came between.
        lines.remove(ranks[crowded][len(ranks[crowded]) * 2 // 3 if crowded > 1 else len(ranks[crowded]) // 3])
    return lines
