"""Carry out the errands of a message, in the light of the question that the last reply asked.

Nothing is kept between turns. An answer such as "yes" is understood by reading the message before it again.
"""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.agenda.planner import Planner
from desktop_agent.chat.errands import arithmetic, calendar_sums, lists, reminders, units
from desktop_agent.chat.errands.lists import ListErrands
from desktop_agent.chat.errands.overview import Overview
from desktop_agent.chat.errands.reminders import ReminderErrands
from desktop_agent.chat.errands.requests import Request, RequestReader
from desktop_agent.chat.errands.setting import Setting
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.language.numerals import in_digits
from desktop_agent.language.reading import Reading, read
from desktop_agent.language.when_grammar import read_when
from desktop_agent.language.words import content_words, is_question
from desktop_agent.records import Message

_REPLAYED = (reminders.ASKS_CONSENT, reminders.ASKS_WHICH, reminders.ASKS_NEW_TIME, lists.ASKS_ITEMS, lists.ASKS_NAME)
_ASKS_FOR_TIME = (reminders.ASKS_WHEN, reminders.ASKS_WHAT)
_LONGEST_ANSWER = 300
_LONGEST_EXCHANGE = 12
"""In messages, from a request to the last answer about it."""


@dataclass(frozen=True)
class Outcome:
    kind: str
    report: str
    covers: tuple[str, ...]
    """The parts of the message that need no other reply."""


class Errands:
    def __init__(self, planner: Planner, model: ChatModel, encoders: Encoders) -> None:
        self._planner = planner
        self._encoders = encoders
        self._reader = RequestReader(model, encoders)

    def run(
        self,
        message: Message,
        reading: Reading,
        history: Sequence[Message],
        now: datetime,
        stop: threading.Event,
        *,
        private: bool,
    ) -> list[Outcome]:
        # A reply that is written again must not move a reminder twice.
        if self._planner.can_undo(message.space_id, message.id):
            self._planner.undo(message.space_id, message.id)
        setting = Setting(self._planner, self._encoders, message, history, now, private)
        outcomes = []
        for request in self._requests(reading, history[-_LONGEST_EXCHANGE:], now, stop):
            try:
                report = _carry_out(request, setting)
            except (InvalidInputError, NotFoundError) as error:
                report = str(error)
            if report:
                outcomes.append(Outcome(request.errand.kind, report, request.covers))
        return outcomes

    def _requests(
        self, reading: Reading, history: Sequence[Message], now: datetime, stop: threading.Event
    ) -> list[Request]:
        found = self._reader.read(reading, history, now, stop)
        reply = history[-1].text if len(history) > 1 and history[-1].role == "assistant" else ""
        if not found or len(reading.text) > _LONGEST_ANSWER or not reply.endswith((*_REPLAYED, *_ASKS_FOR_TIME)):
            return found
        answer = found[0]
        if answer.errand.kind == "other" and read_when(answer.sentence, now):
            answer = replace(answer, errand=Errand("when", when=(answer.sentence,)))
        if reply.endswith(reminders.ASKS_WHAT) and answer.errand.kind == "other" and not is_question(answer.sentence):
            (whole,) = self._reader.errands([f"remind me to {answer.sentence}"], now)
            return [replace(answer, errand=replace(whole, kind="when")), *found[1:]]
        if reply.endswith(_ASKS_FOR_TIME):
            if answer.errand.kind == "remind" and answer.errand.when and not answer.subject:
                answer = replace(answer, errand=replace(answer.errand, kind="when"))
            return [answer, *found[1:]]
        earlier = self._requests(read(self._encoders, history[-2], history[:-2]), history[:-2], now, stop)
        asked = next((one for one in reversed(earlier) if one.errand.is_request), None)
        if asked and (resumed := _resumed(asked, reply, answer, reading)):
            rest = [] if reply.endswith(lists.ASKS_ITEMS) else found[1:]
            return [replace(resumed, covers=answer.covers if rest else (reading.text,)), *rest]
        return found


def _resumed(asked: Request, question: str, answer: Request, reading: Reading) -> Request | None:
    """The earlier request with the answer worked in, or None if the user has moved on."""
    errand = answer.errand
    if question.endswith(reminders.ASKS_CONSENT) and errand.kind == "yes":
        return replace(asked, agreed=True)
    if question.endswith(reminders.ASKS_WHICH):
        place = re.fullmatch(
            r"(?:the |number |no\.? ?|#)?(\d\d?)(?:th)?(?: 1)?(?: please)?\W*", in_digits(answer.sentence.lower())
        )
        if place and int(place[1]):
            return replace(asked, choice=int(place[1]) - 1)
        if errand.kind == "when":
            return asked.with_parts(**{"old" if asked.errand.kind in ("move", "snooze") else "when": errand.when})
    if errand.kind == "when" and question.endswith((reminders.ASKS_CONSENT, reminders.ASKS_NEW_TIME)):
        return asked.with_parts(when=errand.when)
    if errand.kind in ("other", "did") and not is_question(answer.sentence) and not reading.own_sentences[1:]:
        said = reading.text.strip(" .!")
        if question.endswith(reminders.ASKS_WHICH):
            return asked.with_parts(what=(re.sub(r"(?i) one$", "", said),))
        if question.endswith(lists.ASKS_NAME):
            return asked.with_parts(name=(said,))
    if question.endswith(lists.ASKS_ITEMS) and errand.kind == "other" and not is_question(answer.sentence):
        return asked.with_parts(what=tuple(one.strip() for one in re.split(r",? and |,|\n", reading.text)))
    return None


def _carry_out(request: Request, setting: Setting) -> str | None:
    """The reply, or None if the message is for an ordinary one after all."""
    errand, now = request.errand, setting.now
    on_reminders, on_lists = ReminderErrands(setting), ListErrands(setting)
    about_a_list = not request.names_reminders and request.names_a_list

    def either(ticking: bool, otherwise: Callable[[Request], str | None]) -> str | None:
        """ "Tick off the bins" may be about a list or a reminder."""
        if about_a_list or (not request.names_reminders and on_lists.has(request)):
            return on_lists.change(request, ticking=ticking)
        return otherwise(request)

    def if_one_fits(act: Callable[[Request], str | None]) -> Callable[[Request], str | None]:
        unknown = request.subject and not request.names_reminders
        return lambda one: None if unknown and not on_reminders.fitting(one.subject, ()) else act(one)

    def tick(one: Request) -> str | None:
        """ "Finished the book" ticks it off if it is there, and is otherwise only news."""
        if not one.subject or one.names_reminders or on_reminders.fitting(one.subject, ()):
            return on_reminders.complete(one)
        return None if setting.is_news(one.sentence) else on_lists.change(one, ticking=True)

    match errand.kind:
        case "remind" | "wake":
            return on_reminders.set(request)
        case "move":
            return if_one_fits(on_reminders.move)(request)
        case "snooze":
            return on_reminders.snooze(request)
        case "cancel" if request.may_mean_forget:
            return on_reminders.cancel(request) if on_reminders.in_hand() else None
        case "cancel":
            return either(False, on_reminders.cancel)
        case "cancel_all":
            return on_reminders.cancel_all(request)
        case "remove":
            return either(False, if_one_fits(on_reminders.cancel))
        case "done":
            return either(True, tick)
        case "did":
            bought = errand.what and not setting.private and on_lists.has(request)
            return on_lists.change(request, ticking=True) if bought else on_reminders.complete_if_rung(request)
        case "add":
            return on_lists.add(request)
        case "clear":
            return on_lists.clear(request)
        case "show":
            return on_lists.show(request)
        case "agenda":
            return Overview(setting).agenda(request)
        case "when":
            return _new_time(request, on_reminders, setting)
        case "no" | "undo":
            return _take_back(request, setting)
        case "calculate":
            formula = _stretch((*errand.what, *errand.when), request.sentence)
            return arithmetic.answer(formula) if _holds_every_number([formula], setting) else None
        case "convert" if errand.what and _holds_every_number((*errand.what, *errand.name), setting):
            return units.answer(_stretch(errand.what, request.sentence), " ".join(errand.name))
        case "convert" if len(errand.name) == 2 and _holds_every_number(errand.name, setting):
            return units.answer(*errand.name)
        case "count_days":
            return calendar_sums.count_days(errand, request.sentence, now)
        case "clock":
            return calendar_sums.clock(errand, request.sentence, now)
        case "other":
            return Overview(setting).time_of(request)
    return None


def _stretch(parts: Sequence[str], sentence: str) -> str:
    """From the first part to the last, with the brackets around them, so that no sign is lost."""
    spans = [found.span() for part in parts for found in re.finditer(rf"\(*{re.escape(part)}\)*", sentence)]
    return sentence[min(spans)[0] : max(end for _, end in spans)] if spans else ""


def _holds_every_number(parts: Sequence[str], setting: Setting) -> bool:
    """A word problem has more to it than the sum that is marked, so it is left to the model."""
    said, marked = (re.findall(r"\d+", in_digits(text.lower())) for text in (setting.message.text, " ".join(parts)))
    return (
        len(said) <= len(marked)
        and len(content_words(setting.message.text)) <= len(content_words(" ".join(parts))) + 12
    )


def _new_time(request: Request, on_reminders: ReminderErrands, setting: Setting) -> str | None:
    """ "No, 7pm" corrects the reminder that the last message set, and "Friday" gives it the time that it lacked."""
    last = setting.said_before[:1]
    touched = setting.touched_by(last)
    found = [one for one in on_reminders.in_hand() if one.id in touched or one.message in {said.id for said in last}]
    if setting.last_reply.endswith(reminders.ASKS_NEW_TIME):
        found = on_reminders.in_hand()
    if not found:
        return None
    subject = request.subject if found[0].text == reminders.UNTITLED else ""
    if subject and not request.errand.when:
        return on_reminders.name(found[0], subject)
    return on_reminders.retime(found[0], " ".join(request.errand.when), subject)


def _take_back(request: Request, setting: Setting) -> str | None:
    planner, reply = setting.planner, setting.last_reply
    if request.errand.kind == "no" and reply.endswith(_REPLAYED):
        return "All right. Nothing was stored." if reply.endswith(reminders.ASKS_CONSENT) else "All right."
    if request.errand.kind == "no" and not reply.endswith(_ASKS_FOR_TIME):
        return None
    for message in setting.said_before[:1]:
        if planner.can_undo(setting.space_id, message.id):
            planner.undo(setting.space_id, message.id)
            return "I've undone that."
    return None
