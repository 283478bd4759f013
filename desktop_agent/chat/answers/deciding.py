"""Weigh the chat model's opinion against the checking model's offers. Nothing here reads or writes."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from desktop_agent.chat.answers.second_opinion import Opinion
from desktop_agent.chat.prompt.wording import dated
from desktop_agent.chat.reply_check.support import numbers
from desktop_agent.language.words import stems
from desktop_agent.memory.recall.reader import Offer
from desktop_agent.records import Hit

SURE = 3.0
"""With these log-odds, the checking model is nearly always right. The further below, the less often."""
_FIRM, _WEIGHT = 2.0, 0.8
"""Within these log-odds of even, the chat model is guessing. A weak model seldom leaves them, and so has little say."""
_BACKING = 1.0


def _lift(opinion: Opinion) -> float:
    return math.copysign(_WEIGHT * max(0, abs(opinion.odds) - _FIRM), opinion.odds)


def declines(opinion: Opinion) -> bool:
    return opinion.odds < -_FIRM


def one(offers: Sequence[Offer], read: Sequence[Offer], texts: Mapping[Hit, str], opinion: Opinion) -> list[Offer]:
    """The answer, with its new odds. `read` has the notes that the chat model was given, likeliest first."""
    picked = _picked(read, texts, opinion)[:1]
    if opinion.odds > _FIRM:
        return [replace(offer, odds=offers[0].odds + _lift(opinion)) for offer in picked or offers]
    # If a document has the answer, even a guess is usually copied from the right clause.
    backed = [replace(offer, odds=offer.odds + _BACKING) for offer in picked if offer.note.file and not offers[1:]]
    likeliest = backed if backed and backed[0].odds > offers[0].odds else offers
    return [replace(offer, odds=likeliest[0].odds + _lift(opinion)) for offer in likeliest]


def several(offers: Sequence[Offer], read: Sequence[Offer], texts: Mapping[Hit, str], opinion: Opinion) -> list[Offer]:
    """The parts of a list or a sum, oldest first. The chat model can add one and, if firm, drop a doubtful one."""
    # A guess may complete a list, but not start one.
    picked = _picked(read, texts, opinion) if opinion.odds > (-_FIRM if offers else _FIRM) else []
    named = {offer.note: replace(offer, odds=SURE) for offer in picked}
    passed_over = {offer.note for offer in read} - named.keys() if picked and opinion.odds > _FIRM else set()
    kept = {
        offer.note: replace(offer, odds=offer.odds + _lift(opinion) * (offer.odds < SURE))
        for offer in offers
        if offer.odds >= SURE or offer.note not in passed_over
    }
    return sorted((named | kept).values(), key=lambda offer: (offer.note.said_at, offer.note.id))


def addends(offers: Sequence[Offer], read: Sequence[Offer], texts: Mapping[Hit, str], opinion: Opinion) -> list[Offer]:
    """One wrong amount falsifies a total, so a mere guess cannot add what the checking model firmly turned down."""
    possible = [one for one in read if opinion.odds > _FIRM or one.odds > -_FIRM]
    return several(offers, possible, texts, opinion) if possible else list(offers)


def to_add_up(offers: Sequence[Offer]) -> list[Offer]:
    """Beside amounts, a doubtful part that is no amount would only spoil the total."""
    amounts = [offer for offer in offers if numbers(" ".join(offer.words))]
    return [offer for offer in offers if offer in amounts or not amounts[1:] or offer.odds >= SURE]


def own_words(offer: Offer) -> tuple[str, ...]:
    """Less the date that was put for a note's "yesterday", which can pass for any day, or for an item or amount."""
    added = numbers(dated(offer.note)) - numbers(offer.note.text)
    return tuple(one for one in offer.words if added.isdisjoint(numbers(one)))


def _terms(text: str) -> set[str]:
    return stems(text) | numbers(text)


def _picked(read: Sequence[Offer], texts: Mapping[Hit, str], opinion: Opinion) -> list[Offer]:
    """The notes that its items came from. What is passed on is always a note's own words."""
    copied: dict[Offer, list[str]] = {}
    for item in opinion.items:
        source = max(read, key=lambda offer: len(_terms(item) & _terms(texts[offer.note])))
        text = texts[source.note]
        if 2 * len(_terms(item) & _terms(text)) >= len(_terms(item)) > 0:
            # Its answer may have been cut off in the middle of a word or a number.
            copied.setdefault(source, []).extend(re.findall(rf"{re.escape(item)}\w*", text, re.IGNORECASE)[:1])
    return [replace(offer, words=tuple(words) or offer.words) for offer, words in copied.items()]
