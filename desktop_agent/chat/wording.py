"""What the model is told, and how memories are put to it."""

from collections.abc import Sequence
from datetime import date

from desktop_agent.records import Hit

INSTRUCTIONS = (
    "You are a helpful assistant with a long-term memory. Notes hold what the user told you earlier."
    " Use a note only when it matters for the message. If the notes do not say, answer that you do not know."
)


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def _line(hit: Hit) -> str:
    return f"- {_day(hit.said_at.date())}: {hit.text}"


def system(profile: Sequence[Hit], today: date) -> str:
    return "\n".join([INSTRUCTIONS, f"Today is {today:%A}, {_day(today)}.", *map(_line, profile)])


def user_turn(text: str, recalled: Sequence[Hit], withdrawn: Sequence[Hit], today: date | None) -> str:
    return "\n".join([*map(_line, recalled), text])
