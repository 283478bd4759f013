"""What the model is told, and how memories are put to it.

Memories come as a short exchange before the message, in the assistant's voice: "What did I tell you before?" "You
teach chemistry." Given them as notes, a small model claims to have no access to personal data; given them in the
user's voice, it answers as the user; given them with their dates, it invents dated memories of its own. This form
shows it how to answer, and works with any chat template. The question never varies, so it can be read in advance.

Quoted at length in that form, it invents quotations of its own. So passages are enclosed in the message itself, and
an old reply comes back as the exchange that it was.
"""

import re
from collections.abc import Sequence
from datetime import date

from desktop_agent.chat.citations import place
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, Meaning
from desktop_agent.language.dates import anchored, spelled, weekday
from desktop_agent.records import Hit

Aside = tuple[str, str]
"""An exchange that the model reads but the user never sees."""

INSTRUCTIONS = "Chat with the user and help them. Draw on what they have told you when it is relevant."
MOVING_ON: Aside = ("Right. Now something else.", "Sure! I'm glad to chat, answer questions or suggest ideas.")
"""After the profile. Without it, a small model recites the profile in answer to anything."""
GREETING: Aside = ("Hello!", "Hello! I'm glad to chat, answer questions or suggest ideas.")
"""In place of an empty profile. Without it, a small model meets a plain statement with "I'm sorry, but as an AI"."""
BEFORE = "What did I tell you before?"
SO_FAR = "What have we said so far in this chat?"
NOT_TOLD = "(If I have not told you, say that I have not told you yet.)"
ONLY_TOLD = "(Only what I have told you.)"
NEWS = " (Just letting you know.)"
"""Without it, a small model may take a bare statement for the start of a story, and treat the rest of the chat so."""

_LONGEST_REMINDER = 280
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
    # Ignoring case, the pattern also takes a Turkish dotless i for "I".
    if not (swapped := _TO_YOU.get(word.lower())):
        return word
    return swapped.capitalize() if opens else swapped


def dated(hit: Hit) -> str:
    """The user's words, with "tomorrow" as the day that it meant."""
    return anchored(hit.text, hit.said_at) if hit.role == "user" else hit.text


def told_back(hit: Hit) -> str:
    """A memory as the assistant would say it."""
    text = " ".join(dated(hit).replace("’", "'").split())
    if hit.kind == "episode":
        told = f"We had a chat. {text.replace('The user', 'You').replace('The assistant', 'I')}".replace(
            "You's", "Your"
        )
    elif hit.kind != "message" and not (_I_WORDS.search(text) or _ADDRESSES.search(text)):
        # It may have been reworded, so in quotation marks it would come back as words that the user never said.
        told = f"You told me: {text}"
    elif hit.kind == "message" or not _ABOUT_ME.match(text) or _ADDRESSES.search(text):
        told = f'{hit.name or "You"} said: "{text}"'
    else:
        told = _I_WORDS.sub(_swap, text) + ("" if text[-1] in ".!?" else ".")
    if hit.past:
        return f"In the past: {told} That has since changed."
    return f"{told} (That may be out of date.)" if hit.stale else told


def system(today: date, instructions: str = "") -> str:
    return f"{instructions.strip() or INSTRUCTIONS} {_today(today)}"


def _is_long(hit: Hit) -> bool:
    return len(hit.text) + len(hit.lead_in) > _LONGEST_REMINDER


def is_enclosed(hit: Hit, conversation: int) -> bool:
    """Deep in a conversation, an exchange before the message is taken for just another of its turns."""
    return bool(hit.file) or (hit.role == "user" and (_is_long(hit) or hit.conversation == conversation))


def enclosures(hits: Sequence[Hit]) -> str:
    """What goes in front of the user's words. The best passage comes last."""
    text = ""
    for hit in sorted(hits, key=lambda hit: hit.score):
        sender = f"{hit.name} wrote" if hit.name else "I sent you"
        heading = f"One of the things {sender} earlier" if _is_long(hit) else f"Earlier {hit.name or 'I'} wrote"
        heading = f"From {place(hit)}" if hit.file else heading
        lead_in = f"{hit.lead_in} […] " if hit.lead_in else ""
        text += f'{heading}:\n"{lead_in}{dated(hit)}"\n\n'
    return text


def manner(meaning: Meaning) -> str:
    """What follows a message. The rest of the prompt is English, and would draw the reply into English too."""
    return NEWS * meaning.is_news if meaning.language == ENGLISH_NAME else f" (Reply in {meaning.language}.)"


def reminders(hits: Sequence[Hit]) -> list[Aside]:
    """One exchange for all that the user said, oldest first, and one for each old reply."""
    own = sorted((hit for hit in hits if hit.role != "assistant"), key=lambda hit: (hit.said_at.date(), hit.id))
    return ([(BEFORE, " ".join(map(told_back, own)))] if own else []) + [
        (hit.lead_in or "What did you write to me earlier?", hit.text) for hit in hits if hit.role == "assistant"
    ]


def _recap(hits: Sequence[Hit], today: date) -> Aside:
    """The latest comes last, which is what a small model reports."""
    lines = []
    for hit in sorted(hits, key=lambda hit: (hit.said_at.date(), hit.kind in ("episode", "message"), hit.said_at)):
        day = hit.said_at.date()
        when = {0: "Today", 1: "Yesterday"}.get((today - day).days, f"On {spelled(day)}")
        told = f"We talked about this request of yours: {hit.text}" if hit.kind == "message" else told_back(hit)
        lines.append(f"{when}: {told}")
    return "Do you have a record of our last chats?", f"Yes. {' '.join(lines)}"


def asides(told: Sequence[Hit], withdrawn: Sequence[Hit], today: date, *, new_day: bool, recap: bool) -> list[Aside]:
    """What comes before a message."""
    found = [("What day is it now?", _today(today))] if new_day else []
    if withdrawn:
        found.append(("What is no longer true?", f"This is no longer true: {' '.join(map(told_back, withdrawn))}"))
    return found + ([_recap(told, today)] if recap and told else reminders(told))
