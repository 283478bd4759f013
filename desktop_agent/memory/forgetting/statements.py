"""Cut a sentence into statements that each stand alone, without the filler around them. Nothing here reads or writes.

Each is a span of the sentence, word for word, so forgetting one leaves its neighbours whole.
"""

import re
from collections.abc import Iterable
from itertools import pairwise, takewhile

from desktop_agent.language import phrasing
from desktop_agent.language.words import clauses

_LAST_EMOJI = re.compile(r"[\s\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]{1,40}$")
_FILLER = 0.97
"""The tagger's chance. It is high, because a word that is taken for filler outlives the forgetting of its statement."""
_DOUBTFUL, _APART = 0.1, 0.5


def _filler_length(chances: Iterable[float]) -> int:
    """All of a run or none of it, so that "on the way" does not lose its last word for being like "by the way"."""
    run = list(takewhile(lambda chance: chance >= _DOUBTFUL, chances))
    return len(run) if all(chance >= _FILLER for chance in run) else 0


def without_filler(text: str) -> phrasing.Span:
    """The start and stop of what is left between the filler at its two ends."""
    bracket = int(text[:1] == "(" and text[-1:] == ")")
    inner = _LAST_EMOJI.sub("", text[bracket : len(text) - bracket])
    gaps = phrasing.gaps(inner)
    chances = list(gaps.values())
    kept = list(gaps)[_filler_length(chances) : len(gaps) - _filler_length(reversed(chances))]
    return (bracket + kept[0][0], bracket + kept[-1][1]) if kept else (0, 0)


def _trimmed(text: str) -> str:
    return text[slice(*without_filler(text))]


def statements(sentence: str) -> list[str]:
    """It is cut only between clauses, so the tagger can take no word out of the middle of one."""
    sentence = _trimmed(sentence)
    breaks = [(stop, start) for (_, stop), (start, _) in pairwise(clauses(sentence))]
    gaps = [place for (place, _), chance in phrasing.gaps(sentence).items() if chance >= _APART] if breaks else []
    cuts = [edge for start, stop in breaks if any(start <= gap < stop for gap in gaps) for edge in (start, stop)]
    edges = [0, *cuts, len(sentence)]
    parts = [sentence[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return [part for part in (map(_trimmed, parts) if cuts else parts) if re.search(r"\w", part)]
