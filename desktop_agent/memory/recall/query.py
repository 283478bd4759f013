"""What a text is looking for: its words, its meaning, and the people and times that it names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from desktop_agent import unspaced
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import Cue
from desktop_agent.language.periods import Period, period
from desktop_agent.language.words import content_words, words
from desktop_agent.memory.indexing import embed_all
from desktop_agent.records import ENGLISH
from desktop_agent.store import Store

LENGTH = 1000
MOST_KEYWORDS = 32
_LONGEST_FOLLOW_UP = 200
_LOOK_BACK = 3
_STAND_IN = re.compile(r"(?<=[Ww]hich )ones?\b|(?<=[Tt]hat )one\b|(?<=[Tt]he )ones?\b")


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
    cues: frozenset[Cue] = frozenset()
    documents: Sequence[int] = ()
    """Those attached to the message. If there are any, no other is searched."""
    foreign: bool = False
    """It is not in English, and the embedder reads it. Its English words say nothing then of what it is after."""
    wants_advice: bool = False

    @property
    def english(self) -> bool:
        return self.embedder == ENGLISH

    @property
    def by_words_alone(self) -> bool:
        """The English models know too few of its characters, so to them any two such texts are alike."""
        return self.english and unspaced.prevails(self.text)


def with_context(encoders: Encoders, text: str, earlier: Sequence[str]) -> str:
    """A follow-up, after the user's messages that it follows."""
    parts = [text]
    for before in reversed(earlier[-_LOOK_BACK:]):
        if len(parts[0]) > _LONGEST_FOLLOW_UP or "leans" not in encoders.cues(parts[:1])[0]:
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
    (cues,) = encoders.cues([text])
    return Query(space_id, text, keywords, vector, embedder, now, period(text, now), frozenset(named), cues)
