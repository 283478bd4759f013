"""What a text is looking for: its words, its meaning, and the people and times that it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent import unspaced
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.periods import Period, period
from desktop_agent.language.words import content_words, is_question, sentences, words
from desktop_agent.memory.indexing import embed_all
from desktop_agent.records import ENGLISH
from desktop_agent.store import Store

LENGTH = 1000
MOST_KEYWORDS = 32
_FOLLOW_UP_WORDS = 4
_LOOK_BACK = 3
_CARRIES_ON = re.compile(r"\W*(?:and|or|but|also|(?:what|how) about|same (?:for|with)|another|(?:what|any\w*) else)\b")
_POINTS_BACK = re.compile(r"\b(?:it|its|that|those|they|them|their|he|him|his|she|her|there|then|instead|else)\b")
_STAND_IN = re.compile(r"(?<=[Ww]hich )ones?\b|(?<=[Tt]hat )one\b|(?<=[Tt]he )ones?\b")
_ASKS_WHEN = re.compile(
    r"\b(?:when (?:did|was|is|will|does|do|were|are)|how long|(?:what|which) (?:year|month|da[yt]))"
)
_ASKS_THE_PAST = re.compile(
    r"\b(?:before|previous(?:ly)?|former(?:ly)?|used? to|originally|earlier|in the past|back then|no longer|ever"
    r"|my (?:old|last|first)|(?:where|what|who|which \w+) (?:did (?:i|we|my) (?:live|work|drive|own|have)|was my))\b"
)


@dataclass(frozen=True)
class Query:
    space_id: int
    text: str
    keywords: list[str]
    vector: bytes
    embedder: str
    now: datetime
    period: Period | None = None
    speakers: frozenset[str] = frozenset()
    """Those it names, of the people whose messages were imported."""
    documents: Sequence[int] = ()
    """Those attached to the message. If there are any, no other is searched."""
    foreign: bool = False
    """It is not in English, and the embedder reads it. Its English words say nothing then of what it is after."""

    @property
    def english(self) -> bool:
        return self.embedder == ENGLISH

    @property
    def by_words_alone(self) -> bool:
        """The English models know too few of its characters, so to them any two such texts are alike."""
        return self.english and unspaced.prevails(self.text)

    @property
    def asks_when(self) -> bool:
        return bool(_ASKS_WHEN.search(self.text.lower()))

    @property
    def asks_the_past(self) -> bool:
        return asks_the_past(self.text)


def asks_the_past(text: str) -> bool:
    return bool(_ASKS_THE_PAST.search(text.lower()))


def is_follow_up(text: str) -> bool:
    """Whether a message leans on the one before it for its subject: "And for Tuesday?", "When does it open?"."""
    if len(text) > 200 or len(content_words(text)) > _FOLLOW_UP_WORDS:
        return False
    asks = any(map(is_question, sentences(text)))
    lower = text.lower()
    # "What time is it in Tokyo?" names its own subject, and "How are you?" has none.
    points_back = _POINTS_BACK.search(lower) and not re.search(r" [A-Z][a-z]|^(?:[Ii]s|[Aa]re) there \w", text)
    bare = not content_words(text) and "you" not in words(text)
    return bool(_CARRIES_ON.match(lower) or (asks and (points_back or bare)))


def with_context(text: str, earlier: Sequence[str]) -> str:
    """A follow-up, after the user's messages that it follows."""
    parts = [text]
    for before in reversed(earlier[-_LOOK_BACK:]):
        if not is_follow_up(parts[0]):
            break
        parts.insert(0, ends(before, LENGTH // 3))
    return " ".join(parts)


def ends(text: str, length: int) -> str:
    """What a long message wants is at its start or its end."""
    return text if len(text) <= length else f"{text[: length // 2]} {text[-length // 2 :]}"


def prepare(store: Store, encoders: Encoders, space_id: int, text: str, now: datetime) -> Query:
    text = ends(text, LENGTH)
    embed_all(store, encoders, "memory")
    said = list(dict.fromkeys(content_words(_STAND_IN.sub("", text)) or words(text)))
    named = {name: first for name in store.lookup.speakers(space_id) if (first := set(words(name)[:1]) & set(said))}
    # A speaker's name is in all they said, and in most of what was said to them.
    keywords = [word for word in said if not any(word in first for first in named.values())] or said
    keywords = list(dict.fromkeys(piece for word in keywords for piece in unspaced.pieces(word)))
    if len(keywords) > MOST_KEYWORDS:
        keywords = keywords[: MOST_KEYWORDS // 2] + keywords[-MOST_KEYWORDS // 2 :]
    embedder = store.index.embedder()
    (vector,) = encoders.embed([text], embedder)
    return Query(space_id, text, keywords, vector, embedder, now, period(text, now), frozenset(named))
