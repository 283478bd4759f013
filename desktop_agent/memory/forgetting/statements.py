"""Cut a sentence into statements that each stand alone, without the filler around them. Nothing here reads or writes.

Each is a span of the sentence, word for word, so forgetting one leaves its neighbours whole.
"""

import re
from itertools import pairwise

from desktop_agent.language import phrasing
from desktop_agent.language.words import clauses

_APART = 0.5


def _trimmed(text: str) -> str:
    return text[slice(*phrasing.without_filler(text))]


def statements(sentence: str) -> list[str]:
    """It is cut only between clauses, so the tagger can take no word out of the middle of one."""
    sentence = _trimmed(sentence)
    breaks = [(stop, start) for (_, stop), (start, _) in pairwise(clauses(sentence))]
    gaps = [place for (place, _), chance in phrasing.gaps(sentence).items() if chance >= _APART] if breaks else []
    cuts = [edge for start, stop in breaks if any(start <= gap < stop for gap in gaps) for edge in (start, stop)]
    edges = [0, *cuts, len(sentence)]
    parts = [sentence[start:stop] for start, stop in zip(edges[::2], edges[1::2], strict=True)]
    return [part for part in (map(_trimmed, parts) if cuts else parts) if re.search(r"\w", part)]
