"""What the trained models make of a text. `training/` has their examples."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

QUESTIONS = ("lookup", "list", "sum")
"""The kinds of message that ask about the user's own life or papers."""
KINDS = (*QUESTIONS, "followup", "documents", "advice", "draft", "general", "chat")
AREAS = ("food", "exercise", "medicine", "buying", "outings", "home", "media")
ENGLISH_NAME = "English"
STANCES = ("memory", "action", "other")
Cue = Literal[
    "past", "when", "reply", "overview", "recap", "elsewhere", "leans",
    "summary", "at_hand", "explain", "how_to", "writing", "on_form", "rule", "decided", "ideas",
]  # fmt: skip
"""What a message may do besides being of its kind. `training/cues/README.md` says what each means."""
CUES: tuple[Cue, ...] = get_args(Cue)
ADVICE = "Advice: "
"""Before a request, this asks the checking model for the limits on its answer."""
FOLLOWS = " // "
"""For the checking model, this stands between a question and its follow-up."""


@dataclass(frozen=True)
class Meaning:
    """Of a message, or of a sentence of a reply."""

    kinds: Mapping[str, float] = field(default_factory=lambda: {"chat": 1.0})
    """The chance that a message is of each kind."""
    areas: frozenset[str] = frozenset()
    """The parts of life that a request is in, or that a limit bears on."""
    tells: float = 0.0
    """The chance that it tells something of the user's life, if only in passing."""
    limit: float = 0.0
    """The chance that it states something that advice must respect, such as an allergy."""
    stance: str = "other"
    """What it would be in a reply: a "memory" of the user's life, a claim of an outside "action", or neither."""
    language: str = ENGLISH_NAME

    def chance(self, *kinds: str) -> float:
        return sum(self.kinds.get(kind, 0.0) for kind in kinds)

    def likeliest(self, *kinds: str) -> str:
        return max(kinds, key=self.chance)

    @property
    def kind(self) -> str:
        return self.likeliest(*(QUESTIONS if self.chance(*QUESTIONS) >= 0.5 else KINDS))

    @property
    def is_news(self) -> bool:
        """It tells something of the user's life, and hardly asks for anything."""
        return self.tells >= 0.5 and self.chance("chat") > max(self.chance("advice", "draft", *QUESTIONS), 1 / 3)


@dataclass(frozen=True)
class Marks:
    """What a note is to a question, when it is read beside a few others."""

    evidence: float
    """The log-odds that it bears on the question, if only as an outdated answer or by saying who somebody is."""
    answers: float
    """The log-odds that it holds the answer, or some of it."""
    words: tuple[str, ...]
    """The answer if so, word for word. Several are the items of a list."""
