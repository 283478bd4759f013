"""The limits on the text and other arguments that come in, the one change made to it, and its form without accents."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from datetime import datetime

from desktop_agent.errors import InvalidInputError, NotFoundError

MOST_MESSAGE = 1_000_000
MOST_MEMORY = 10_000
MOST_COMMENT = 400
MOST_NAME = 200
MOST_LINE = 1000


def storable(text: str) -> str:
    """SQLite cannot hold half a surrogate pair, and stops reading at a NUL. Each becomes U+FFFD."""
    return re.sub("[\x00\ud800-\udfff]", "\ufffd", text)


def checked(text: str, what: str, limit: int) -> str:
    if not isinstance(text, str):
        raise InvalidInputError(f"{what} must be text, not {type(text).__name__}.")
    if len(text) > limit:
        raise InvalidInputError(f"{what} can have at most {limit:,} characters, and this has {len(text):,}.")
    if not text.strip():
        raise InvalidInputError(f"{what} cannot be empty.")
    return storable(text)


def checked_name(text: str, what: str) -> str:
    """A title or a name, on one line."""
    return " ".join(checked(text, what, MOST_NAME).split())


def checked_line(text: str, what: str) -> str:
    """A reminder or a list item, on one line."""
    return " ".join(checked(text, what, MOST_LINE).split())


def checked_query(text: str) -> str:
    """Any text is a valid query, even none."""
    return text if text == "" or (isinstance(text, str) and text.isspace()) else checked(text, "A search", MOST_MESSAGE)


def checked_id(value: int | str, what: str) -> int:
    """An id, also as it reads after a trip through a command line or a form."""
    if not re.fullmatch(r"[0-9]{1,18}", str(value)):
        raise NotFoundError(f"There is no {what} {value!r}: an id is a whole number.")
    return int(value)


def checked_ids(values: Iterable[int], what: str) -> list[int]:
    """In their order, and each only once."""
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise InvalidInputError(f"Give a list of ids, not {type(values).__name__}.")
    return list(dict.fromkeys(checked_id(one, what) for one in values))


def check_count(value: int | None, name: str, *, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise InvalidInputError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def checked_clock(now: Callable[[], datetime]) -> Callable[[], datetime]:
    """The caller's clock, which is tried at once and then held to aware times."""
    if not callable(now):
        raise InvalidInputError(f"now must be a function that returns the present as a datetime, not {now!r}.")

    def clock() -> datetime:
        if not isinstance(moment := now(), datetime) or moment.utcoffset() is None:
            raise InvalidInputError(
                f"now must return a datetime with a time zone, such as datetime.now().astimezone(), not {moment!r}."
            )
        return moment

    clock()
    return clock


def without_accents(text: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text)))
