"""Tell what happened in a conversation. An episode only quotes, so it can say nothing that the messages do not."""

from collections.abc import Sequence

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import clipped
from desktop_agent.memory.learning import lessons
from desktop_agent.records import Message

_LONGEST = 160


def account(encoders: Encoders, request: str, reply: Message, later: Sequence[Reading]) -> str:
    """`later` is what the user said after that reply."""
    told = [one.words(fact) for one in later for fact in one.facts]
    reactions = [one.words(one.reaction) for one in later if one.reaction]
    advice = " … ".join(lessons.advice_in(reply, request, encoders)).replace("**", "")
    fields = {
        "Goal": f"The user said “{request}”",
        "Observation": f"The user said “{_quoted(told[0])}”" if told else "",
        "Action": f"The assistant said “{secrets.mask(advice)}”" if advice else "",
        "Outcome": f"The user said “{_quoted(reactions[-1])}”" if reactions else "Not stated.",
    }
    return " ".join(f"{name}: {value}" for name, value in fields.items() if value)


def _quoted(words: str) -> str:
    return clipped(" ".join(words.split()), _LONGEST)
