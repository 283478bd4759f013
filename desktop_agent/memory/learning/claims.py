"""Turn the facts that were found in a message into claims, in the user's own words. Nothing here reads or writes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from desktop_agent.inference.encoders.parts import LEADS_TO, Part
from desktop_agent.language import secrets
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import FIRST_PERSON, clipped, content_words, sentences
from desktop_agent.records import Message

_LEAD_IN = 120
_BEINGS = ("people", "pet")
_PRONOUN = re.compile(r"s?he(?= )", re.IGNORECASE)


@dataclass(frozen=True)
class Claim:
    """Something that the user said, on its way to being a memory."""

    text: str
    quote: str
    subject: str = "me"
    attribute: str = "other"
    form: str = "whole"
    """What the quote needs before it can stand alone: one of `parts.FORMS`."""
    lead_in: str = ""
    """The words before it, or the question that it answers."""
    cue: str = ""
    cites: tuple[tuple[int, str], ...] = ()
    """Other messages that it draws on, and their words."""
    of_a_newcomer: bool = False
    """It says who somebody is whom the message has just brought in: "we had a baby, his name is Ari"."""

    @property
    def statement(self) -> str:
        """As it is compared with what is known. The user's own words tell best whether something has changed."""
        words = self.text if self.form == "answer" else self.quote
        return f"{self.lead_in[-_LEAD_IN // 2 :]}{LEADS_TO}{words}" if self.lead_in else words


def claims_in(reading: Reading, facts: Sequence[Part], earlier: Sequence[Message] = ()) -> list[Claim]:
    # The reply to a withheld message may repeat it.
    said = {} if any(one.withheld for one in earlier[-2:]) else {one.role: one.text for one in earlier[-2:]}
    found = []
    for fact in facts:
        # What stands between the facts is only kept if it is the user's own, and may be remembered.
        start = max([0, *(one.stop for one in reading.having("else") if one.stop <= fact.start)])
        lead_in = "" if reading.withheld == "all" else reading.text[start : fact.start][-2 * _LEAD_IN :]
        if fact.form == "leaning" and len(lead_in) < _LEAD_IN // 4 and not _follows_an_arrival(reading, fact):
            lead_in = f"{clipped(said.get('user', ''), _LEAD_IN)} {lead_in}"
        question = [one for one in sentences(said.get("assistant", "")[-300:]) if one.endswith(("?", "？"))][:1]
        form = fact.form
        # A lone word, such as a name, says nothing without its question.
        if form == "answer" or (form == "fragment" and not fact.start and len(reading.words(fact).split()) == 1):
            form = "answer" if question else "fragment"
        form = "leaning" if form != "answer" and _follows_another(reading, fact) else form
        lead_in = secrets.mask(question[0] if form == "answer" else lead_in)
        quote, person = reading.words(fact), "" if fact.topic == "instruction" else fact.person
        text = quote
        if form == "leaning" and (pronoun := _PRONOUN.match(quote)) and (named := _just_named(reading, fact)):
            text, person = named + quote[pronoun.end() :], named
        claim = Claim(tidy(text), quote, person or "me", fact.topic, form, _last_words(lead_in))
        found.append(replace(claim, of_a_newcomer=form == "leaning" and _follows_an_arrival(reading, fact)))
    return found


def _fact_before(reading: Reading, fact: Part) -> list[Part]:
    """One, or none."""
    return [one for one in reading.facts if one.start < fact.start][-1:]


def _just_named(reading: Reading, fact: Part) -> str:
    """The person of the fact before, if no other words come between the two."""
    before = _fact_before(reading, fact)
    return next((one.person for one in before if not content_words(reading.text[one.stop : fact.start])), "")


def _follows_an_arrival(reading: Reading, fact: Part) -> bool:
    before = _fact_before(reading, fact)
    return fact.topic in (*_BEINGS, "name") and any(one.topic in _BEINGS and one.form != "leaning" for one in before)


def _follows_another(reading: Reading, fact: Part) -> bool:
    """In "my dog has fits and takes tablets", the missing subject is not the user."""
    if fact.person or fact.topic == "instruction" or FIRST_PERSON.search(reading.words(fact)):
        return False
    before = [one for one in reading.having("fact") if one.start < fact.start][-1:]
    return any(
        (one.person or one.topic == "pet" or one.form == "leaning")
        and len(sentences(reading.text[one.start : fact.stop])) == 1
        for one in before
    )


def _last_words(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LEAD_IN else text[-_LEAD_IN:].split(" ", 1)[-1]


def tidy(text: str) -> str:
    text = re.sub(r"\b[Ii](m|ve)\b(?= (?:an?|got|been|not|\w+ing)\b)", r"I'\1", " ".join(text.split()).strip(" ,;"))
    text = re.sub(r"\bi\b(?=['’]| (?:am|have|do|was)\b)", "I", text)
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() and text[-1] < "\u3000" else "")
