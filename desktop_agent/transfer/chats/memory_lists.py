"""Cut another assistant's memories, as a list or as prose, into suggestions."""

import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath

from desktop_agent.transfer import times
from desktop_agent.transfer.parsed import Suggestion

ORIGIN = "a list"
MOST_LIST = 10_000_000
MOST_PROSE = 500_000
"""Characters. Longer prose is left in one piece, to be refused as a memory."""

BULLET = re.compile(r"\s*(?:[-*+•–]|\d{1,4}[.)])\s+")
_DATED = re.compile(r"\[([^\[\]]{0,40})\](?:\s*[-–—:.]\s*|\s+)")
_NO_DATE = re.compile(r"|-+|\?+|n/?a|.*\b(?:date|unknown|undated)\b.*", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6}\s.*|\*\*[^*]+\*\*:?|\*[^*]+\*|```.*|~~~.*|<!--.*-->|\W*")
_FRONT_MATTER = re.compile(r"\A---\r?\n(?:[\w-]+:.*\n){1,20}---\r?\n")
_SENTENCE_END = re.compile(r"(?<=[a-z)”\"]{3}[.!?])\s+(?=[A-Z])")
_LONG = 240
_MOST_AROUND = 3
_ADDRESSED = re.compile(r"[!?！？]|[,:，：]$")
_INTRODUCES = (":", "：")
_LIST_NAME = re.compile(r"(?:(?:my|saved|chatgpt|claude)[ _-]*)*memor(?:y|ies)(?:[ _-]*(?:list|export))?[\W\d_]*")


def is_named_as_list(name: str) -> bool:
    return bool(_LIST_NAME.fullmatch(PurePath(name).stem.lower()))


def is_dated_list(text: str) -> bool:
    """Whether most lines are like `[2026-03-01] - text`. A log's lines have a time of day as well."""
    lines = list(_lines(text))[:50]
    labels = [dated[1] for line in lines if (dated := _DATED.match(line))]
    return 2 * sum(bool(re.fullmatch(r"[^:]*\b\d{4}\b[^:]*|.*date.*", label)) for label in labels) > len(lines)


def points(prose: str) -> list[str]:
    """A line each, or a sentence each where a line is a whole paragraph."""
    if len(prose) > MOST_PROSE:
        return [prose]
    return [point for line in _lines(prose) for point in _sentences(line)]


def without_framing(text: str) -> tuple[str, list[str]]:
    """A list, and the few lines of greeting before it and of farewell after it. Their form tells them apart."""
    blocks = re.split(r"\n\s*\n", _FRONT_MATTER.sub("", text.lstrip("\ufeff")))
    paragraphs = [found for block in blocks if (found := [one for one in block.splitlines() if any(_lines(one))])]
    lines = [line.strip() for paragraph in paragraphs for line in paragraph]
    marked = [n for n, line in enumerate(lines) if BULLET.match(line) or _DATED.match(line)]
    sizes = list(map(len, paragraphs))
    between = set(range(marked[0], marked[-1])).difference(marked) if marked else ()
    if len(marked) > 1 and all(lines[n].endswith(_INTRODUCES) for n in between):
        before, after = marked[0], len(lines) - 1 - marked[-1]
    elif sizes and max(sizes) >= _MOST_AROUND and sum(size > 1 for size in sizes) == 1 < len(sizes):
        # The list is one block, and these stand apart from it.
        before, after = sizes.index(max(sizes)), sizes[::-1].index(max(sizes))
    else:
        before = len(list(takewhile(_ADDRESSED.search, lines[:-1])))
        after = int(len(lines) > before + 1 and lines[-1].endswith(("?", "？")))

    def framing(edge: list[str]) -> list[str]:
        return edge if len(edge) <= _MOST_AROUND and all(len(line) <= _LONG for line in edge) else []

    opening, closing = framing(lines[:before]), framing(lines[len(lines) - after :])
    return "\n".join(lines[len(opening) : len(lines) - len(closing)]), opening + closing


def read(text: str, origin: str) -> Iterator[Suggestion]:
    for line in (one for one in _lines(text) if not one.endswith(_INTRODUCES)):
        time = None
        if dated := _DATED.match(line):
            try:
                time = None if _NO_DATE.fullmatch(dated[1]) else times.parse(dated[1])
                line = line[dated.end() :]
            except ValueError:
                # What cannot be read as one date stays in the text, where the user can see it.
                time = None
        yield from (Suggestion(point, origin, time) for point in _sentences(line) if point)


def _lines(text: str) -> Iterator[str]:
    for line in _FRONT_MATTER.sub("", text.lstrip("\ufeff")).splitlines():
        line = line[bullet.end() if (bullet := BULLET.match(line)) else 0 :].strip()
        if not _HEADING.fullmatch(line):
            yield line


def _sentences(line: str) -> list[str]:
    return _SENTENCE_END.split(line) if len(line) > _LONG else [line]
