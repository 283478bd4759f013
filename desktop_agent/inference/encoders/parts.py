"""What the two models for learning make of a text. `training/reading` and `training/changes` explain the labels."""

from dataclasses import dataclass

REACTIONS = ("worked", "failed", "chosen", "wrong")
ROLES = ("none", "fact", "else", "hush", "hushall", "keep", "forget", "what", "act", *REACTIONS)
TOPICS = (
    *("name", "age", "home", "job", "car", "allergy", "vital", "health", "diet", "taste", "people", "pet", "plan"),
    *("decision", "solution", "instruction", "note", "other"),
)
VITAL = ("allergy", "vital")
"""The topics of dangers to health."""
FORMS = ("whole", "fragment", "leaning", "answer")
_CONTEXT = 140
LEADS_TO = " >> "
"""For the comparing model, this stands between a statement and the words that led up to it."""


@dataclass(frozen=True)
class Part:
    """A stretch of a message, and what it does there."""

    role: str
    start: int
    stop: int
    topic: str = "other"
    form: str = "whole"
    person: str = ""
    """Whom a fact is about, word for word, unless that is the user."""
    chance: float = 1.0
    """That its likeliest word has this role."""


@dataclass(frozen=True)
class Bearing:
    """The chances of what a later statement does to an earlier fact. The rest is that both are true."""

    outdates: float = 0.0
    repeats: float = 0.0
    unsettles: float = 0.0


def context(said: str, reply: str) -> str:
    """How the user's last message began, and how the reply to it ended."""
    return " ".join(f"{said[:_CONTEXT]} | {reply[-_CONTEXT:]}".split())
