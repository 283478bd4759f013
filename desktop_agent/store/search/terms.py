"""How text is cut up for the keyword index, and how any text becomes a valid query for it."""

import re
from collections.abc import Iterable, Iterator

from desktop_agent.unspaced import indexable

PASSAGE_LENGTH = 700
"""About what the embedder reads of a text."""

_MOST_QUERY_TERMS = 48
_BREAKS = [re.compile(pattern) for pattern in (r"\n\s*", r"[.!?]\s+|[。！？]", r"\s+")]


def spans(text: str, longest: int = PASSAGE_LENGTH) -> Iterator[tuple[int, int]]:
    """The start and length of each passage, cut at a line, else a sentence, else a word."""
    start = 0
    while start < len(text):
        stop = min(start + longest, len(text))
        if stop < len(text):
            for pattern in _BREAKS:
                if breaks := list(pattern.finditer(text, start + longest // 2, stop)):
                    stop = breaks[-1].end()
                    break
        if not text[start:stop].isspace():
            yield start, stop - start
        start = stop


def _phrases(word: str) -> list[str]:
    parts = indexable(word).split()
    return parts if len(parts) < 2 else [" ".join(parts[i : i + 2]) for i in range(len(parts) - 1)]


def phrases(words: Iterable[str]) -> list[str]:
    """Each is an FTS5 query, quoted so that no word is taken for syntax."""
    distinct = dict.fromkeys(phrase for word in words for phrase in _phrases(word.replace('"', " ")))
    return [f'"{phrase}"' for phrase in distinct][:_MOST_QUERY_TERMS]


def query(words: Iterable[str], operator: str = "OR") -> str:
    return f" {operator} ".join(phrases(words))
