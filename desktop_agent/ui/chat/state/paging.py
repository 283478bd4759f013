"""Decide which stretch of a conversation is drawn. However long the conversation, the stretch stays short."""

from collections.abc import Sequence
from dataclasses import dataclass

from desktop_agent.records import Message

PAGE_MESSAGES = 16
PAGE_CHARACTERS = 8_000
MOST_DRAWN = 4 * PAGE_MESSAGES
REPLY_FOLD = 8_000
"""Longer than any reply of ours that was written in one go."""


@dataclass(frozen=True)
class Stretch:
    start: int = 0
    stop: int | None = None
    """None takes in the latest messages, and those still to come."""


def latest(messages: Sequence[Message]) -> Stretch:
    return Stretch(_page_before(messages, len(messages)))


def around(messages: Sequence[Message], place: int) -> Stretch:
    return _stretch(messages, _turn_at(messages, max(0, place - 2)), _page_after(messages, place))


def earlier(messages: Sequence[Message], shown: Stretch) -> Stretch:
    start = _page_before(messages, shown.start)
    return _stretch(messages, start, min(shown.stop or len(messages), start + MOST_DRAWN))


def later(messages: Sequence[Message], shown: Stretch) -> Stretch:
    stop = _page_after(messages, shown.stop or len(messages))
    return _stretch(messages, _turn_at(messages, max(shown.start, stop - MOST_DRAWN)), stop)


def _stretch(messages: Sequence[Message], start: int, stop: int) -> Stretch:
    """A reply is never parted from its message."""
    if stop < len(messages) and messages[stop].reply_to:
        stop += 1
    return Stretch(start, stop if stop < len(messages) else None)


def _turn_at(messages: Sequence[Message], place: int) -> int:
    return place - 1 if place and messages[place].reply_to else place


def _page_before(messages: Sequence[Message], stop: int) -> int:
    return _turn_at(messages, stop - _fitting(messages[max(0, stop - PAGE_MESSAGES) : stop][::-1]))


def _page_after(messages: Sequence[Message], start: int) -> int:
    return start + _fitting(messages[start : start + PAGE_MESSAGES])


def _fitting(messages: Sequence[Message]) -> int:
    """How many of these can be drawn at once."""
    characters = 0
    for place, message in enumerate(messages):
        if characters >= PAGE_CHARACTERS:
            return place
        characters += min(len(message.text), REPLY_FOLD)
    return len(messages)
