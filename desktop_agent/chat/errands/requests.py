"""Find the errands in a message. Only the sentences that the user typed in earnest are read."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.chat.errands.subject_and_time import settled
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import translate
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.language.dates import MONTHS, WEEKDAYS
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import fold
from desktop_agent.records import Message

_LONGEST_TRANSLATED = 200
_TIMED = ("remind", "wake", "when")
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")
_ABBREVIATED = re.compile(r"\b(?:[ap]\.m|appt|mon|tues?|wed|thur?s?|fri|jan|feb|aug|sept?|oct|nov|dec)\.$", re.I)


@dataclass(frozen=True)
class Request:
    errand: Errand
    sentence: str
    """In English."""
    covers: tuple[str, ...]
    """The parts of the message that it accounts for."""
    agreed: bool = False
    """In a private chat, the user has said that it may be stored."""
    choice: int | None = None
    """The place of the reminder that the user picked, of several that fitted."""
    may_mean_forget: bool = False
    """As "cancel that" does, unless a reminder was just spoken of."""

    @property
    def subject(self) -> str:
        return " ".join(self.errand.what)

    @property
    def subject_comes_first(self) -> bool:
        """As in "I fly on Friday. Remind me at noon", where the subject gives the day."""
        first_word, time = self.subject.partition(" ")[0], "".join(self.errand.when[:1])
        return self.sentence.find(first_word) < self.sentence.find(time)

    @property
    def names_reminders(self) -> bool:
        """ "Cancel that" may be about anything, and "cancel that reminder" cannot be."""
        return bool(re.search(r"(?i)\b(?:remind\w*|alarms?|alerts?|timers?|calend[ae]r|diary|snooze)\b", self.sentence))

    @property
    def says_list(self) -> bool:
        return bool(re.search(r"(?i)\blists?\b", self.sentence))

    @property
    def names_a_list(self) -> bool:
        return bool(self.errand.name) or self.says_list

    def with_parts(self, **parts: tuple[str, ...]) -> "Request":
        return replace(self, errand=replace(self.errand, **parts))  # type: ignore[arg-type]


@dataclass
class RequestReader:
    _model: ChatModel
    _encoders: Encoders

    def errands(self, sentences: Sequence[str], now: datetime) -> list[Errand]:
        found = zip(sentences, self._encoders.errands(sentences), strict=True)
        return [settled(one, sentence, now) if one.kind in _TIMED else one for sentence, one in found]

    def read(self, reading: Reading, history: Sequence[Message], now: datetime, stop: threading.Event) -> list[Request]:
        """One for each typed sentence, errand or not, unless a later one covers it."""
        sentences = _rejoined(reading)
        if 0 < len(reading.text) <= _LONGEST_TRANSLATED and sentences:
            language = self._encoders.classify([reading.text])[0].language
            if language != ENGLISH_NAME:
                return [self._translated(" ".join(sentences), language, now, stop)]
        found: list[Request] = []
        ordered = {order.sentence for order in reading.orders}
        for sentence, errand in zip(sentences, self.errands(sentences, now), strict=True):
            request = Request(errand, sentence, (sentence,))
            if sentence in ordered and not (errand.is_request and request.names_reminders):
                if errand.kind == "cancel" and not (errand.what or errand.when):
                    found.append(replace(request, may_mean_forget=True))
                continue
            if errand.kind in ("remind", "add") and not errand.what:
                told = found.pop() if found and not found[-1].errand.is_request else None
                request = self._completed(request, reading.text, told, history, now)
                found += [told] if told and told.sentence not in request.covers else []
            found.append(_with_what_follows(request, reading.text))
        return found

    def _completed(
        self, request: Request, text: str, told: Request | None, history: Sequence[Message], now: datetime
    ) -> Request:
        """ "Add it to my list" and "remind me at noon" are about what was said just before."""
        said = [one.text for one in history[-2:] if one.role == "user"]
        before = told.sentence if told else "".join(Reading("".join(said)).own_sentences[-1:])
        if not before or not (told or request.errand.when or request.errand.kind == "add"):
            return request
        joined = f"{before.rstrip('.!')}, {request.sentence}"
        alone, both = self.errands([before, joined], now)
        if alone.is_request:
            return request
        covers = (before, *request.covers) if told else request.covers
        if request.errand.kind == "add":
            return Request(both, joined, covers) if both.kind == "add" else request
        if request.errand.when or not both.when:
            return replace(request.with_parts(what=(before,)), sentence=joined, covers=covers)
        return replace(request.with_parts(what=both.what or (before,), when=both.when), covers=covers)

    def _translated(self, text: str, language: str, now: datetime, stop: threading.Event) -> Request:
        """What is stored is in the user's own words, so a part counts only if it translates back to them."""
        english = translate(self._model, text, language, ENGLISH_NAME, stop)
        (errand,) = self.errands([english], now)
        request = Request(errand, english, (text,))
        if not errand.is_request or errand.kind in ("calculate", "convert"):
            return request

        def own(part: str) -> str:
            back = part if fold(part) in fold(text) else translate(self._model, part, ENGLISH_NAME, language, stop)
            found = re.search(re.escape(back.strip(". ")), text, re.IGNORECASE)
            return found[0] if found else text if errand.kind == "remind" else part

        return request.with_parts(what=tuple(dict.fromkeys(map(own, errand.what))))


def _rejoined(reading: Reading) -> list[str]:
    """The stop in "at 7 p.m. tomorrow" ends no sentence."""
    found: list[str] = []
    for sentence in reading.typed_sentences:
        goes_on = found and _ABBREVIATED.search(found[-1]) and f"{found[-1]} {sentence}" in reading.text
        opens = sentence[0].isupper() and sentence[:3].lower() not in (*MONTHS, *(day[:3] for day in WEEKDAYS))
        found.append(f"{found.pop()} {sentence}" if goes_on and not opens else sentence)
    return found


def _with_what_follows(request: Request, text: str) -> Request:
    """The text after "add these to my list:" or "remind me to email Jo:" gives no order, but belongs to this one."""
    errand, rest = request.errand, text.partition(request.sentence)[2]
    if (
        errand.kind == "add"
        and not errand.what
        and (request.sentence.endswith(":") or rest.lstrip(" ").startswith("\n"))
    ):
        lines = rest.strip().splitlines()
        items = (_BULLET.sub("", one).strip() for one in (lines if lines[1:] else rest.split(",")))
        return replace(request.with_parts(what=tuple(filter(None, items))), covers=(request.sentence + rest,))
    if errand.kind == "remind" and request.sentence.endswith(":") and rest.strip():
        subject = f"{request.subject.rstrip(':')}: {rest.strip()}".removeprefix(": ")
        return replace(request.with_parts(what=(subject,)), covers=(request.sentence + rest,))
    return request
