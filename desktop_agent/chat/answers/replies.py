"""The wording of an answer from the record, and of the lack of one."""

import re
import threading
from collections.abc import Sequence
from typing import Literal

from desktop_agent.chat import citations
from desktop_agent.chat.answers import amounts, phrasing
from desktop_agent.chat.answers.routing import Route
from desktop_agent.chat.reply_check import support
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.words import series, stems
from desktop_agent.memory.recall.reader import Offer
from desktop_agent.records import Hit

NOT_SURE = "I'm not sure that you have told me that. This is the nearest thing that I found."
_MOST_NAMED = 20
_LOOSE_ENDS = re.compile(r"^(?:(?:of|and) )+|(?: (?:of|and|a|the))+$")
_LEAST_SUPPORT, _PLAIN_SUPPORT = 0.1, 0.9
"""The first is low, because the checking model doubts many a true paraphrase."""
Support = Literal["plain", "unclear", "none"]
"""How well the notes bear out the sentence that the chat model made of an answer."""


def in_words(
    model: ChatModel, encoders: Encoders, found: Sequence[str], notes: Sequence[str], way: Route, stop: threading.Event
) -> tuple[str, Support]:
    """A sentence that gives the words `found` in those notes."""
    found = _trimmed(found)
    # In "5 more days", the unit may be marked apart from its number.
    counted = stems(" ".join(filter(support.numbers, found)))
    parts = [one for one in found if support.numbers(one) or not stems(one) <= counted]
    if way.kind == "sum" and (total := amounts.total(parts)):
        return f"That comes to {total}: {citations.as_text(series(parts))}.", "unclear"
    items = [one for n, one in enumerate(found) if not any(set() < stems(one) <= stems(old) for old in found[:n])]
    if way.kind == "lookup":
        items = _as_one(items, notes)
    text = phrasing.sentence(model, notes, way.question, items, stop)
    # Its words can all be the user's, and yet be said of the wrong person.
    borne_out = _support(encoders, notes, text) if text else "unclear"
    # A true sentence on another subject is no sign that the question has been answered.
    if borne_out == "plain" and (asked := stems(way.question)) and asked.isdisjoint(stems(text)):
        borne_out = "unclear"
    if not text or borne_out == "none":
        text = f"From what you told me: {series(items)}."
    counts = way.kind == "sum" and len(items) > 1 and not support.numbers(" ".join(items))
    return citations.as_text(text) + f" That makes {len(items)}." * counts, borne_out


def _support(encoders: Encoders, notes: Sequence[str], sentence: str) -> Support:
    (chance,) = encoders.support([(" ".join(notes), sentence)])
    return "plain" if chance >= _PLAIN_SUPPORT else "unclear" if chance >= _LEAST_SUPPORT else "none"


def _as_one(items: list[str], notes: Sequence[str]) -> list[str]:
    """Marked apart, "6 March" and "3" are still one answer if a note has "6 March at 3"."""
    phrase = re.search(r"\W+(?:\w+\W+){0,2}".join(map(re.escape, items)), " … ".join(notes))
    return [phrase[0]] if phrase and "…" not in phrase[0] else items


def documents(names: Sequence[str]) -> str:
    if not (files := list(map(citations.as_text, names))):
        return "You haven't added any documents yet."
    more = f", and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
    return f"I have {len(files)} document{'s' * (len(files) > 1)}: {', '.join(files[:_MOST_NAMED])}{more}."


def quoted(offer: Offer) -> str:
    """The clause, after its heading if the answer is in that."""
    clause = offer.note
    text = clause.text if all(words in clause.text for words in offer.words) else f"{clause.lead_in}: {clause.text}"
    return f"> {citations.stressed(text.removeprefix(': '), _trimmed(offer.words))}"


def _trimmed(found: Sequence[str]) -> list[str]:
    """The checking model may mark "3200 a" or "of evening grosbeaks"."""
    return [_LOOSE_ENDS.sub("", words) or words for words in found]


def silence(notes: Sequence[Hit], way: Route) -> str:
    """A document was searched and not read whole, so it is not said to be silent for certain."""
    files = " or ".join(map(citations.as_text, dict.fromkeys(note.file for note in notes if note.file) or way.files))
    if not files:
        return NOT_TOLD
    if way.life:
        return f"You haven't told me that, and I can't find it in {files}."
    return f"I can't find that in {files}, so it doesn't seem to say."
