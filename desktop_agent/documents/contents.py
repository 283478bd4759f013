"""What a reader makes of a file, and the limits that all readers share."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from desktop_agent.documents.blocks import Block
from desktop_agent.errors import InvalidInputError
from desktop_agent.store.tables.documents import NewPassage

MOST_BYTES = 100 * 2**20
MOST_CHARACTERS = 5_000_000
MOST_PAGES = 5_000
MOST_CELLS = 1_000_000

DAMAGED = "is damaged, so it cannot be read. Download it or save it again."
LOCKED = "is locked with a password. Open it, save a copy without one, and add that."
TOO_DEEP = "cannot be read: its parts are nested far more deeply than a document's are."

OnRead = Callable[[float], None]
"""Told how much of a file has been read, from 0 to 1. A reader that does not call it for long is taken to be stuck."""

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff\ud800-\udfff]")


class UnreadableError(InvalidInputError):
    """Why a file cannot be added, worded to follow its name."""


@dataclass(frozen=True)
class DocumentContents:
    blocks: list[Block]
    pages: int | None = None
    notes: list[str] = field(default_factory=list)
    """What was left out, worded to follow the file's name and a colon."""


@dataclass(frozen=True)
class ReadDocument:
    """Contents that have been cut into passages."""

    passages: list[NewPassage]
    pages: int | None
    notes: list[str]


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise UnreadableError(f"is too long: the limit is {MOST_CHARACTERS:,} characters. Split it into smaller files.")


def check_count(count: int, most: int, things: str) -> None:
    if count > most:
        raise UnreadableError(f"is too large: the limit is {most:,} {things}. Split it into smaller files.")


def cleaned(text: str) -> str:
    """The same words as they would be typed in a search: no ligatures, loose accents or invisible marks."""
    text = "\n".join(line.rstrip() for line in text.splitlines()).replace("\xa0", " ")
    text = _LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), _UNSEEN.sub("", text))
    return re.sub(r"\n{3,}", "\n\n", unicodedata.normalize("NFC", text)).strip()


def one_line(text: str) -> str:
    return " ".join((text if text.isascii() and text.isprintable() else cleaned(text)).split())
