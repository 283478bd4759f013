"""What a rolling summary holds, a point to a line. Nothing here reads or writes.

A line is checked once, against the turns it came from, and is never reworded afterwards. So a summary cannot drift,
however often it is added to: it can only lose its least important lines.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from desktop_agent.language import secrets
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import content_words, is_negative, is_question, stems, without_negation
from desktop_agent.memory.learning.written_lines import is_supported
from desktop_agent.records import BLANK

LONGEST_QUOTE = 220
_QUOTE = "You said: “{}”"
_LIMIT = re.compile(
    r"\b(?:must(?:n['’]t)?|never|always|ha(?:s|ve) to|needs? to be|can(?:no|['’])?t|do(?:es)?(?: not|n['’]?t)|won['’]t"
    r"|should(?: not|n['’]t)|avoid|without|only|budget|deadline|due|limit|max(?:imum)?|min(?:imum)?|at (?:most|least)"
    r"|(?:more|less|later|fewer) than|under \W?\d|keep (?:it|them|the|all|every|your|answers|replies)|make sure"
    r"|allergic|vegan|vegetarian|wheelchair|important|required?|rule|(?:^|, |and |but )no \w+)\b",
    re.IGNORECASE,
)
_DECIDED = re.compile(r"\b(?:decided|chose|picked|booked|settled on|(?:go|going) with|let['’]s (?:use|call))\b", re.I)
_PARTICULAR = re.compile(r"\d|(?<=[a-z,] )[A-ZÀ-Þ][a-zà-ÿ]")
_TELLS = re.compile(r"\b(?:i|my|we|our)\b|^(?:the|there|it|his|her|their)\b", re.IGNORECASE)
_SHARES = {3: 0.5, 2: 0.2, 1: 0.1, 0: 0.2}
"""Of the room, how much each rank can count on."""


def _weight(sentence: str) -> int:
    if _LIMIT.search(sentence):
        return 3
    if _DECIDED.search(sentence):
        return 2
    return int(bool(_PARTICULAR.search(sentence) and _TELLS.search(sentence)))


def quotes(readings: Iterable[Reading]) -> list[str]:
    """The user's limits, decisions and particulars, word for word."""
    said = (sentence for reading in readings if not reading.asks_to_forget for sentence in reading.own_sentences)
    return [
        _QUOTE.format(" ".join(one.split()))
        for one in said
        if _weight(one) and not is_question(one) and len(content_words(one)) > 1 and len(one) <= LONGEST_QUOTE
    ]


def is_sound(line: str, source: str) -> bool:
    """Whether a line of the model's says only what its source does."""
    return BLANK not in line and is_supported(line, source, 0.7) and not secrets.has_secret(line)


def rank(line: str) -> int:
    return _weight(line.partition("“")[2]) if line.startswith(_QUOTE[:10]) else 0


def _reverses(line: str, other: str) -> bool:
    return is_negative(line) != is_negative(other) and stems(without_negation(line)) == stems(without_negation(other))


def merged(
    old: Sequence[str], new: Sequence[str], corrected: Sequence[str], room: int, size: Callable[[str], int]
) -> list[str]:
    """The lines that there is room for, in order. The user's own always stay."""
    lines = list(old)
    for line in new:
        # "Dana is not vegetarian" takes the place of "Dana is vegetarian".
        lines = [other for other in lines if other in corrected or not _reverses(line, other)]
        alike = (other for other in lines if is_negative(other) == is_negative(line) and rank(other) >= rank(line))
        if not any(stems(line) <= stems(other) for other in alike):
            lines.append(line)
    sizes = {line: size(line) + 1 for line in lines}
    while sum(sizes[line] for line in lines) > room:
        ranks: dict[int, list[str]] = {}
        for line in (line for line in lines if line not in corrected):
            ranks.setdefault(rank(line), []).append(line)
        if not ranks:
            break
        crowded = max(ranks, key=lambda one: sum(sizes[line] for line in ranks[one]) / _SHARES[one])
        # What was laid down first, and what was said last, matter more than what came between.
        lines.remove(ranks[crowded][len(ranks[crowded]) * 2 // 3 if crowded > 1 else len(ranks[crowded]) // 3])
    return lines
