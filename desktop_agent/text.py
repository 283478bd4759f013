"""The limits on text that comes in, and the one change made to it."""

import re

from desktop_agent.errors import InvalidInputError, NotFoundError

MOST_MESSAGE = 1_000_000
MOST_MEMORY = 10_000
MOST_COMMENT = 400
MOST_NAME = 200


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


def checked_query(text: str) -> str:
    """Any text is a valid query, even none."""
    return text if text == "" or (isinstance(text, str) and text.isspace()) else checked(text, "A search", MOST_MESSAGE)


def checked_id(value: int | str, what: str) -> int:
    """An id, also as it reads after a trip through a command line or a form."""
    if not re.fullmatch(r"[0-9]{1,18}", str(value)):
        raise NotFoundError(f"There is no {what} {value!r}: an id is a whole number.")
    return int(value)
