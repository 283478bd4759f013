"""Find conversations by their words, as those are typed. No model is involved, and every word must be there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent import unspaced
from desktop_agent.language.words import fold, stem
from desktop_agent.records import Role
from desktop_agent.store import Store

_MOST_WORDS = 12
_MOST_TITLES = 10
_PASSAGES_EACH = 4
"""Read for each result that is wanted, since a message has many passages and the index matches loosely."""
_BEFORE = 24
_LENGTH = 160
_WORD = re.compile(rf"[^\W_](?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff{unspaced.MARKS}])*")


@dataclass(frozen=True)
class Match:
    conversation: int
    title: str
    when: datetime
    message: int | None = None
    """None if it is the title that has the words."""
    role: Role | None = None
    snippet: str = ""
    marks: tuple[tuple[int, int], ...] = ()
    """The start and stop of each word that was found, in the snippet."""
    offset: int = 0
    """Where in the message the first of them is."""


def find(store: Store, space_id: int, text: str, limit: int) -> list[Match]:
    """Messages, latest first, after the conversations that have the words in their title alone."""
    if not (words := list(dict.fromkeys(_WORD.findall(fold(text[:1000]))))[:_MOST_WORDS]):
        return []
    said: dict[int, Match] = {}
    # The index holds stems, so "hiki" is only found in "hiking" by asking for less of it.
    for beginnings in dict.fromkeys((tuple(words), tuple(map(_shortened, words)))):
        if len(said) >= limit:
            break
        for found in store.conversations.passages_with(space_id, beginnings, limit * _PASSAGES_EACH):
            if len(said) >= limit:
                break
            if found.message not in said and (spans := _spans(found.text, words)):
                snippet = _snippet(found.text, spans[0][0])
                said[found.message] = Match(
                    *(found.conversation, found.title, found.said_at, found.message, found.role, snippet),
                    marks=tuple(_spans(snippet, words, all_of_them=False)),
                    offset=found.start + spans[0][0],
                )
    shown = {match.conversation for match in said.values()}
    titled = [
        Match(one.id, one.title, one.updated_at)
        for one in store.conversations.titled(space_id, lambda title: _has_all(title, words), _MOST_TITLES)
        if one.id not in shown
    ]
    return (titled + sorted(said.values(), key=lambda match: (match.when, match.message), reverse=True))[:limit]


def _shortened(word: str) -> str:
    return word[: min(max(3, len(word) - 3), 5)] if word.isascii() and word.isalpha() else word


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else fold(text)


def _has_all(title: str, words: Sequence[str]) -> bool:
    folded = _folded(title)
    return all(word in folded for word in words) and bool(_spans(title, words))


def _spans(text: str, words: Sequence[str], *, all_of_them: bool = True) -> list[tuple[int, int]]:
    """Where the words are: at the start of a word, as another form of one, or anywhere in text without spaces."""
    found: dict[tuple[int, int], None] = {}
    written = [(one.span(), _folded(one.group())) for one in _WORD.finditer(text)]
    for word in words:
        root = stem(word)
        spans = []
        for (start, stop), other in written:
            if (at := other.find(word)) >= 0 and unspaced.apart(other) != other:
                spans.append((start + at, start + at + len(word)))
            elif other.startswith(word) or (other[:1] == word[:1] and stem(other) == root):
                spans.append((start, stop))
        if not spans and all_of_them:
            return []
        found |= dict.fromkeys(spans)
    return sorted(found)


def _snippet(text: str, at: int) -> str:
    start = max(0, at - _BEFORE)
    if start and (space := text.find(" ", start, at)) >= 0:
        start = space + 1
    return "…" * bool(start) + " ".join(text[start : start + _LENGTH].split()) + "…" * (len(text) > start + _LENGTH)
