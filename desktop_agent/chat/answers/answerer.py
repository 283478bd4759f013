"""The stages of an answer, in order: route the question, gather notes, read them, and put what they say into words."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.chat import citations
from desktop_agent.chat.answers import deciding, guessing, phrasing, replies, second_opinion
from desktop_agent.chat.answers.follow_ups import LONGEST_QUESTION
from desktop_agent.chat.answers.notes import Notes
from desktop_agent.chat.answers.routing import Route, files_in_focus, route
from desktop_agent.chat.reply_check import support
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import STOPPED, translate
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.language.words import stems
from desktop_agent.memory.recall.evidence import Scope
from desktop_agent.memory.recall.reader import Offer, Reader
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store

LOOKING, CHECKING = "Looking it up", "Checking the answer"
_LEAST, _LEAST_UNASKED = -0.5, 0.5
"""The log-odds that an answer needs: if only the record could give one, and if an ordinary reply would do."""
_LEAST_BY_SUPPORT: dict[replies.Support, float] = {"plain": -2.5, "unclear": 0.0, "none": 1.2}
"""What a single answer about the user's life needs instead, once it has been put into a sentence."""
_LEAST_FOR_A_DAY = 1.0
_IF_REPEATED, _TOTAL_MAY_TRAIL = 2.6, 2.0
_PLAINLY = 0.8
_CLAUSES_REREAD, _NOTES_REREAD, _PARTS_REREAD = 4, 6, 8


@dataclass(frozen=True)
class RecordAnswer:
    text: str
    """The whole reply."""
    notes: list[Hit]
    """Those that bear on the question."""


class Answerer:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders

    def warm_up(self, stop: threading.Event | None) -> None:
        for task in (guessing, phrasing, second_opinion):
            task.PROMPT.warm_up(self._model, stop)

    def answer(
        self,
        transcript: Store,
        message: Message,
        history: Sequence[Message],
        now: datetime,
        stop: threading.Event,
        on_step: Callable[[str], None],
    ) -> RecordAnswer | None:
        """None if the message is for an ordinary reply."""
        store, encoders, space_id = self._store, self._encoders, message.space_id
        if len(message.text) > LONGEST_QUESTION:
            return None
        (meaning,) = encoders.classify([message.text])
        # The classifier and the checker read English best, and so does a small model.
        language = meaning.language
        if (question := translate(self._model, message.text, language, ENGLISH_NAME, stop)) != message.text:
            (meaning,) = encoders.classify([question])

        def worded(text: str) -> str:
            """In the user's language, unless translating it changes a number."""
            translated = translate(self._model, text, ENGLISH_NAME, language, stop)
            return text if support.numbers(translated) - support.numbers(text) else translated

        # After an answer from a document, "does that go on my credit file?" is more likely to follow on from it.
        plainly = meaning.chance("documents") >= _PLAINLY
        if meaning.kind == "documents" and (plainly or not files_in_focus(transcript, history)):
            return RecordAnswer(worded(replies.documents([one.name for one in store.documents.in_space(space_id)])), [])
        if not (way := route(store, transcript, encoders, replace(message, text=question), meaning, history)):
            return None
        store.memories.lapse(now)
        unsent = transcript.messages.ids_from(message)
        scope = Scope(list(dict.fromkeys([store, transcript])), message.conversation, unsent)
        if way.life and not any(one.lookup.has_passages(space_id, unsent) for one in scope.stores):
            way = replace(way, life=False)
        notes = Notes(store, self._model, encoders, message, way, now, stop)
        clauses = notes.clauses()
        if not (way.life or way.sure or clauses):
            return None
        on_step(LOOKING)
        readers = [notes.read_clauses(clauses), *([notes.read_life(scope)] if way.life else [])]
        on_step(CHECKING)
        offers = self._decide(readers, notes, way, stop)
        # The rows that were read are only some of a table, so its total outranks them, unless it is far less likely.
        if way.kind == "sum" and clauses and all(offer.note.file for offer in offers):
            totals = [notes.read_clauses(notes.totals(clauses[0]))]
            least = min(deciding.SURE, max((offer.odds for offer in offers), default=0)) - _TOTAL_MAY_TRAIL
            likely = [
                one for one in self._decide(totals, notes, replace(way, kind="lookup"), stop) if one.odds >= least
            ]
            for total in likely[:1]:
                text = worded(citations.stressed(total.note.text, total.words))
                return RecordAnswer(text + citations.source_line([total.note]), [total.note])
        if stop.is_set():
            raise StoppedError(STOPPED)
        if offers:
            sources = list(dict.fromkeys(note for offer in offers for note in (offer.note, offer.bridge) if note))
            said = [notes.english[note] for note in sources]
            if sources[0].file:
                text = f"{worded(' '.join(said))}\n\n" * (language != ENGLISH_NAME)
                text += "\n\n".join(map(replies.quoted, offers))
                return RecordAnswer(text + citations.sources(sources, question, text, now), sources)
            words = [one for offer in offers for one in offer.words]
            text, borne_out = replies.in_words(self._model, encoders, words, said, way, stop)
            text += " That has since changed." * all(offer.note.past for offer in offers)
            # "Went over to Orbis" bears out nothing by itself, but the note on the old bank says what it is about.
            least = min(_LEAST_BY_SUPPORT[borne_out], _LEAST if readers[-1].has_more_evidence else math.inf)
            least = least if deciding.own_words(offers[0]) else max(least, _LEAST_FOR_A_DAY)
            shown = replies.NOT_SURE if _is_single(offers, way) and offers[0].odds < least else text
            return RecordAnswer(worded(shown) + citations.sources(sources, question, text, now), sources)
        aside = readers[-1].set_aside
        near = [one for one in notes.english if not one.file and set() < stems(question) <= stems(one.text)]
        near = [*sorted(aside, key=lambda one: -aside[one]), *near]
        if way.sure and near:
            return RecordAnswer(worded(replies.NOT_SURE) + citations.sources(near[:1], question, "", now), near[:1])
        if way.sure or (way.keeps_to_files and clauses):
            # The conversation stays with its document, though another may have come nearer to this question.
            searched = sorted(clauses, key=lambda clause: clause.file not in way.files)[:1]
            return RecordAnswer(worded(replies.silence(searched, way)), searched)
        return None

    def _decide(self, readers: Sequence[Reader], notes: Notes, way: Route, stop: threading.Event) -> list[Offer]:
        """What the checking model offers, with the chat model's opinion wherever that is in doubt."""
        least, several = _LEAST if way.sure or way.keeps_to_files else _LEAST_UNASKED, way.kind != "lookup"
        (cues,) = self._encoders.cues([way.question])
        if several:
            found = {one: one.every(least, of_a_sum=way.kind == "sum") for one in readers}
        else:
            found = {one: one.best(earlier="past" in cues) for one in readers}
        reader = max(readers, key=lambda one: max((offer.odds for offer in found[one]), default=one.promise))
        offers = found[reader]
        most = _PARTS_REREAD if several else _CLAUSES_REREAD if offers and offers[0].note.file else _NOTES_REREAD
        read = reader.shortlist(most, with_nearest=not several)
        sure = {offer.note for offer in offers if offer.odds >= deciding.SURE}
        declined = False
        if any(one.note not in sure for one in read) and (several or not sure):
            # A small model heeds most what it read last.
            ordered = sorted((one.note for one in reversed(read)), key=lambda note: note.said_at)
            texts = [notes.english[note] for note in ordered]
            opinion = second_opinion.ask(self._model, texts, way.thread.subject, notes.question, stop, several=several)
            decide = {"lookup": deciding.one, "list": deciding.several, "sum": deciding.addends}[way.kind]
            offers = decide(offers, read, notes.english, opinion)
            declined = deciding.declines(opinion)
        if several and "when" not in cues:
            offers = [replace(one, words=deciding.own_words(one) or one.words) for one in offers]
        if way.kind == "sum":
            offers = deciding.to_add_up(offers)
        if _is_single(offers, way) and not declined:
            least = min(_LEAST_BY_SUPPORT.values())
        # Asked what a document does not say, both models tend to answer the earlier question again.
        repeated = [one for one in offers if not several and way.thread.has_given(one.note, one.words)]
        return [offer for offer in offers if offer.odds >= least + _IF_REPEATED * (offer in repeated)]


def _is_single(offers: Sequence[Offer], way: Route) -> bool:
    """Whether they are the one answer to a question that only the user's own words could answer."""
    return way.sure and way.kind == "lookup" and len(offers) == 1 and not offers[0].note.file
