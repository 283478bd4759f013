"""The pieces that replies to errands share. A reply is Markdown, in which the user's words must stay plain text."""

from collections.abc import Sequence

from desktop_agent.agenda import wording
from desktop_agent.chat.citations import as_text
from desktop_agent.records import Reminder

PRIVATE = "This chat is private, so I can't change your reminders or lists from here."
_MOST_LISTED = 20


def quoted(text: str) -> str:
    return f"“{as_text(text)}”"


def described(reminder: Reminder) -> str:
    return f"{quoted(reminder.text)}, {wording.schedule(reminder)}"


def bulleted(lines: Sequence[str], mark: str = "-", most: int = _MOST_LISTED) -> str:
    shown = "\n".join(f"{mark.format(n)} {line}" for n, line in enumerate(lines[:most], 1))
    return shown + f"\n\nThere are {len(lines) - most:,} more." * (len(lines) > most)
