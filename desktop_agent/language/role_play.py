"""Tell when a message is not the user speaking in earnest, because of what was arranged before it."""

import math
import re
from collections.abc import Sequence

from desktop_agent.language.words import sentences
from desktop_agent.records import Message

_READ = 2500
_OPENS = r"^(?:(?:now|ok|okay|so|just|please|can (?:you|u)|i want you to),? )*"
_PLAY = (
    r"\b(?:let['’]?s (?:play|pretend|(?:do (?:an? |some )?)?(?:role-?\s?play|improv|rp))|you dm"
    r"|(?:stay|remain|answer) in character|in character as|(?:you|u) (?:play|be) (?:an?|the|my)|mock interview)\b"
    rf"|{_OPENS}(?:pretend|role-?\s?play|rp|improv|(?:be|play) (?:an?|my))\b|^\*\w[^*]* [^*]*\*"
)
_SUPPOSING = (
    r"\b(?:let['’]?s (?:imagine|say|assume)|hypothetical(?:ly)?|thought experiment|for argument|made[- ]up|fictional"
    r"|(?:in|for) (?:my|this|the|our|a) (?:novel|story|screenplay|dream|campaign|scenario)|i dream(?:t|ed))\b"
    rf"|{_OPENS}(?:imagine|suppose|supposing|assum(?:e|ing)|say (?:that )?(?:i|im|we)|act (?:as|like)"
    r"|you(?: are|['’]?re) my)\b"
)
_MAKE_BELIEVE = re.compile(f"{_PLAY}|{_SUPPOSING}", re.IGNORECASE)
_STARTS_PLAY = re.compile(_PLAY, re.IGNORECASE)
_ENDS_PLAY = re.compile(
    r"\b(?:(?:stop|end|quit|enough|done with)(?: \w+){0,2} (?:game|playing|pretending|role-?\s?play)|game over"
    r"|out of character|ooc|back to (?:reality|normal)|in real(?:ity| life)|irl|for real|seriously)\b[\s,.:!]*",
    re.IGNORECASE,
)
_SUPPOSITION_LASTS = 2
"""Messages. A role-play lasts until it is ended."""
_INVITES_TEXT = re.compile(r"\b(?:paste|send|share) (?:it|them|the text|the \w+ here|away)\b", re.IGNORECASE)
_GO_AHEAD = re.compile(r"\b(?:go ahead|ready|fire away)\b", re.IGNORECASE)
_ANNOUNCES_TEXT = re.compile(r"\b(?:i['’]?ll|will|gonna|going to|about to) paste\b", re.IGNORECASE)
_TEXT_TO_COME = re.compile(r"\b(?:translate|proofread|correct|summari[sz]e|check|edit|rewrite|fix)\b", re.IGNORECASE)


def begins_make_believe(sentence: str) -> bool:
    return bool(_MAKE_BELIEVE.search(sentence)) and not _ENDS_PLAY.search(sentence)


def _in_make_believe(earlier: Sequence[Message]) -> bool:
    left = 0.0
    for said in (message.text[:_READ] for message in earlier if message.role == "user"):
        opening = [sentence for sentence in sentences(said) if begins_make_believe(sentence)]
        if any(map(_STARTS_PLAY.search, opening)):
            left = math.inf
        else:
            left = max(0 if _ENDS_PLAY.search(said) else left - 1, _SUPPOSITION_LASTS if opening else 0)
    return left > 0


def _expects_text(earlier: Sequence[Message]) -> bool:
    """Whether the last exchange arranged for the next message to be text to work on."""
    if len(earlier) < 2 or earlier[-1].role != "assistant" or max(len(one.text) for one in earlier[-2:]) > 200:
        return False
    asked, reply = earlier[-2].text, earlier[-1].text
    told_to_go_on = _GO_AHEAD.search(reply) and _TEXT_TO_COME.search(asked)
    return bool(_INVITES_TEXT.search(reply) or _ANNOUNCES_TEXT.search(asked) or told_to_go_on)


def in_earnest(text: str, earlier: Sequence[Message]) -> str:
    """As much of a message as is meant: all, none, or what follows "out of character"."""
    if _expects_text(earlier):
        return ""
    if not _in_make_believe(earlier):
        return text
    endings = list(_ENDS_PLAY.finditer(text, 0, _READ))
    return text[endings[-1].end() :].rstrip(")") if endings else ""
