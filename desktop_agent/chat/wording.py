"""What the model is told, and how memories are put to it.

Memories come as a short exchange before the message, in the assistant's voice: "What did I tell you on 2 March
2026?" "You teach chemistry." Given them as notes, a small model claims to have no access to personal data; given
them in the user's voice, it answers as the user. This form shows it how to answer, and works with any chat template.
"""

import re
from collections.abc import Sequence
from datetime import date

from desktop_agent.chat.citing import place
from desktop_agent.memory.dates import spelled, weekday
from desktop_agent.records import Hit, Summary

Aside = tuple[str, str]
"""An exchange that the model reads but the user never sees."""

INSTRUCTIONS = "Chat with the user and help them. Draw on what they have told you when it is relevant."
MOVING_ON: Aside = ("Right. Now something else.", "Sure! I'm glad to chat, answer questions or suggest ideas.")
"""After the profile. Without it, a small model recites the profile in answer to anything."""
NOT_TOLD = "(If I have not told you, say that I have not told you yet.)"
ONLY_TOLD = "(Only what I have told you.)"

_TO_YOU = {
    **{"i am": "you are", "i was": "you were", "i wasn't": "you weren't", "i'm": "you are", "im": "you are"},
    **{"i": "you", "we": "you", "me": "you", "us": "you", "my": "your", "our": "your"},
    **{"mine": "yours", "ours": "yours", "myself": "yourself", "ourselves": "yourselves"},
}
_I_WORDS = re.compile(rf"\b(?:{'|'.join(sorted(_TO_YOU, key=len, reverse=True))})\b", re.IGNORECASE)
_ABOUT_ME = re.compile(r"(?:(?:now|for \w+(?: \w+)*) )?(?:i|my|we|our)\b", re.IGNORECASE)
# Pronouns cannot be swapped in a text that addresses someone, or quotes.
_ADDRESSES = re.compile(r"\b(?:you|your)\b|[\"“”]", re.IGNORECASE)


def _today(day: date) -> str:
    return f"Today is {weekday(day)}, {spelled(day)}."


def _swap(match: re.Match[str]) -> str:
    word, before = match[0], match.string[: match.start()].rstrip()
    opens = not before or before[-1] in ".!?"
    # "The US" and "World War I" hold no pronouns.
    if not opens and (
        (word.isupper() and word != "I")
        or (
            word == "I"
            and re.search(r" [A-Z][a-z]+$", before)
            and not re.match(r" [a-z]|'", match.string[match.end() :])
        )
    ):
        return word
    swapped = _TO_YOU[word.lower()]
    return swapped.capitalize() if opens else swapped


def told_back(hit: Hit) -> str:
    """A memory as the assistant would say it."""
    text = " ".join(hit.text.replace("’", "'").split())
    if hit.kind == "episode":
        told = f"We had a chat. {text.replace('The user', 'You').replace('The assistant', 'I')}".replace(
            "You's", "Your"
        )
    elif hit.file or hit.role == "assistant":
        told = f'{"It says" if hit.file else "I said"}: "{text}"'
    elif hit.kind == "message" or not _ABOUT_ME.match(text) or _ADDRESSES.search(text):
        told = f'{hit.name or "You"} said: "{text}"'
    else:
        told = _I_WORDS.sub(_swap, text) + ("" if text[-1] in ".!?" else ".")
    if hit.past:
        return f"In the past: {told} That has since changed."
    return f"{told} (That may be out of date.)" if hit.stale else told


def system(today: date, instructions: str = "") -> str:
    return f"{instructions.strip() or INSTRUCTIONS} {_today(today)}"


def so_far(summary: Summary) -> Aside:
    return "What have we said so far in this chat?", summary.text


def _question(hit: Hit) -> str:
    if hit.file:
        return f"What is in {place(hit)}?"
    who = "you tell me" if hit.role == "assistant" else "I tell you"
    return f"What did {who} on {spelled(hit.said_at.date())}?"


def reminders(hits: Sequence[Hit]) -> list[Aside]:
    """One exchange for each day on which these were said, and for each page. The best page comes last."""
    pages = [hit for hit in hits if hit.file]
    answers: dict[str, list[Hit]] = {}
    for hit in sorted((hit for hit in hits if not hit.file), key=lambda hit: (hit.said_at.date(), hit.id)) + sorted(
        pages, key=lambda hit: hit.score
    ):
        answers.setdefault(_question(hit), []).append(hit)
    return [(question, " ".join(map(told_back, said))) for question, said in answers.items()]


def asides(told: Sequence[Hit], withdrawn: Sequence[Hit], today: date | None) -> list[Aside]:
    """What comes before a message. `today` is given only if the day has changed."""
    found = [("What day is it now?", _today(today))] if today else []
    if withdrawn:
        found.append(("What is no longer true?", f"This is no longer true: {' '.join(map(told_back, withdrawn))}"))
    return found + reminders(told)
