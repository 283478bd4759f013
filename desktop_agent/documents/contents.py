"""What a reader makes of a file, and the limits that all readers share."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from desktop_agent.documents.blocks import Block, Heading, Table
from desktop_agent.errors import InvalidInputError
from desktop_agent.store.search import terms

MOST_BYTES = 100 * 2**20
MOST_CHARACTERS = 5_000_000
MOST_PAGES = 5_000

OnRead = Callable[[float], None]
"""Told how much of a file has been read, from 0 to 1. It raises to stop the reading."""

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff]")
_HEADING = re.compile(r"^(?=#{1,6} \S)", re.MULTILINE)
_SHORTEST_SECTION = 200


class UnreadableError(InvalidInputError):
    """Why a file cannot be added, worded to follow its name."""


@dataclass(frozen=True)
class DocumentContents:
    blocks: list[Block]
    pages: int | None = None
    notes: list[str] = field(default_factory=list)
    """What was left out, worded to follow the file's name and a colon."""

    def passages(self) -> Iterator[tuple[int | None, str]]:
        for page, blocks in itertools.groupby(self.blocks, lambda block: block.place.page):
            for section in _sections(cleaned("\n".join(map(_text, blocks)))):
                for start, length in terms.spans(section):
                    yield page, section[start : start + length].strip()


def _text(block: Block) -> str:
    if isinstance(block, Table):
        return "\n".join(" | ".join(row) for row in block.rows)
    return f"{'#' * block.level} {block.text}" if isinstance(block, Heading) else block.text


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise UnreadableError(f"is too long: the limit is {MOST_CHARACTERS:,} characters. Split it into smaller files.")


def cleaned(text: str) -> str:
    """The same words as they would be typed in a search: no ligatures, loose accents or invisible marks."""
    text = "\n".join(line.rstrip() for line in text.splitlines()).replace("\xa0", " ")
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), _UNSEEN.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", unicodedata.normalize("NFC", text)).strip()


def _sections(text: str) -> Iterator[str]:
    """A heading starts a passage, so it stays with its text, and an edit above it leaves the later passages alone."""
    start = 0
    for heading in _HEADING.finditer(text):
        if heading.start() - start >= _SHORTEST_SECTION:
            yield text[start : heading.start()]
            start = heading.start()
    yield text[start:]
