"""The stages of an answer, in order: guess at it, gather notes, read them, check, and word the result."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.chat import citations
from desktop_agent.chat.answers import guessing, reader
from desktop_agent.chat.answers.checking import Answer, Checks
from desktop_agent.chat.answers.routing import LONGEST_QUESTION, Route, route
from desktop_agent.chat.model_tasks import translate
from desktop_agent.chat.reply_check import support
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders, similarity
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.language import dates
from desktop_agent.language.words import names, stems
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.recall import document_sentences, evidence
from desktop_agent.memory.recall.query import Query, prepare
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store

NOT_SURE = "I'm not sure that you have told me that. This is the nearest thing that I found."
LOOKING, CHECKING = "Looking it up", "Checking the answer"
_MOST_NOTES = {"lookup": 8, "sum": 6, "list": 10}
_MOST_NAMED = 20
_IN_FOCUS, _ON_ITS_SUBJECT, _CLOSE = 0.17, 0.27, 0.42
"""How near a document must be: when it is being talked about, to a question for the record, and to any other."""
_FAR_AHEAD = 0.15
_LEADING = 3
_RELATED, _ON_ONE_MATTER = 0.2, 0.35
_SAME_BUT_FOR_ITS_VALUE = 0.5


@dataclass(frozen=True)
class RecordAnswer:
    text: str
    """The whole reply."""
    notes: list[Hit]
    """All that was read for it."""


class Answerer:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders, recall: Recall) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._recall = recall

    def warm_up(self, stop: threading.Event | None) -> None:
        guessing.warm_up(self._model, stop)
        reader.warm_up(self._model, stop)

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

        if meaning.kind == "documents":
            return RecordAnswer(worded(self._documents(space_id)), [])
        if not (way := route(store, transcript, encoders, replace(message, text=question), meaning, history)):
            return None
        store.memories.lapse(now)
        scope = evidence.Scope(
            list(dict.fromkeys([store, transcript])), message.conversation, transcript.messages.ids_from(message)
        )
        if way.life and not any(one.lookup.has_passages(space_id, scope.besides) for one in scope.stores):
            way = replace(way, life=False)
        if not (way.life or way.sure or self._near_a_document(message, way, now)):
            return None
        if self._recall.wants_roundup(space_id, message.text, now):
            return None
        on_step(LOOKING)
        whole = f"{way.subject} {question}".strip()
        guess = guessing.guess(self._model, whole, stop) if way.life else ""
        queries = self._queries(message, now, question, whole, message.text, guess)
        notes = self._notes(scope, queries, way)
        if notes and (answer := self._read(notes, queries[0], way, stop, on_step)):
            return RecordAnswer(
                worded(answer.text) + citations.sources(answer.sources, question, answer.text, now), notes
            )
        if way.sure and notes and not notes[0].file and stems(question) and stems(question) <= stems(notes[0].text):
            return RecordAnswer(worded(NOT_SURE) + citations.sources(notes[:1], question, "", now), notes)
        if way.sure or (way.keeps_to_files and any(note.file for note in notes)):
            return RecordAnswer(worded(_silence(notes, way)), notes)
        return None

    def _queries(self, message: Message, now: datetime, *texts: str) -> list[Query]:
        """All about the time that the first names, whatever time a made-up answer does."""
        found = [
            prepare(self._store, self._encoders, message.space_id, one, now) for one in dict.fromkeys(texts) if one
        ]
        return [replace(query, period=found[0].period) for query in found]

    def _near_a_document(self, message: Message, way: Route, now: datetime) -> bool:
        """Asked before the model is, since most messages are near none."""
        if not self._store.documents.in_space(message.space_id):
            return False
        return bool(self._written(self._queries(message, now, message.text), way))

    def _written(self, queries: Sequence[Query], way: Route) -> list[Hit]:
        embed_all(self._store, self._encoders, "document")
        written = document_sentences.gather(self._store, self._encoders, queries, way.files)
        if way.files:
            least = 0.0 if way.sure else _IN_FOCUS if way.keeps_to_files else _ON_ITS_SUBJECT
        else:
            least = _ON_ITS_SUBJECT if way.sure or way.keeps_to_files else _CLOSE
        return written if written and written[0].score >= least else []

    def _notes(self, scope: evidence.Scope, queries: Sequence[Query], way: Route) -> list[Hit]:
        """What to read, best first."""
        written = self._written(queries, way)
        most = _MOST_NOTES[way.kind] // (2 if written else 1)
        said = evidence.gather(self._encoders, scope, queries, most) if way.life else []
        said = [note for note in said if not written or note.score >= written[0].score - _FAR_AHEAD]
        return sorted([*written, *said], key=lambda note: -note.score)

    def _read(
        self,
        notes: Sequence[Hit],
        query: Query,
        way: Route,
        stop: threading.Event,
        on_step: Callable[[str], None],
    ) -> Answer | None:
        languages = [meaning.language for meaning in self._encoders.classify([note.text for note in notes])]
        originals = {
            replace(note, text=translate(self._model, note.text, language, ENGLISH_NAME, stop)): note
            for note, language in zip(notes, languages, strict=True)
        }
        notes, question, kind = list(originals), query.text, way.kind
        day = dates.event_date(question, query.now) or query.now.date()
        context = " ".join([dates.weekday(day), dates.spelled(day), way.subject, *(way.before or ())])
        read = reader.Reader(self._model, query.now, stop, way.before)

        def from_these(some: Sequence[Hit]) -> Answer | None:
            written = read.sentence(some, question)
            on_step(CHECKING)
            return Checks(self._encoders, some, question, context).sentence(written)

        if kind != "lookup":
            lead, items = read.listing(notes, question, kind)
            on_step(CHECKING)
            add_up = kind == "sum" or "how many" in question.lower()
            answer = Checks(self._encoders, notes, question, context).listing(lead, items, add_up=add_up)
        elif (answer := from_these(notes)) and not answer.sources[0].file:
            answer = _of_the_right_time(self._encoders, answer, notes, query, from_these)
            answer = _with_namesakes(answer, notes, question)
        return answer and replace(answer, sources=[originals[note] for note in answer.sources])

    def _documents(self, space_id: int) -> str:
        files = [citations.as_text(document.name) for document in self._store.documents.in_space(space_id)]
        if not files:
            return "You haven't added any documents yet."
        more = f", and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
        return f"I have {len(files)} document{'s' * (len(files) > 1)}: {', '.join(files[:_MOST_NAMED])}{more}."


def _of_the_right_time(
    encoders: Encoders,
    answer: Answer,
    notes: Sequence[Hit],
    query: Query,
    read: Callable[[Sequence[Hit]], Answer | None],
) -> Answer:
    """A small model cannot compare dates. So if later notes answer the question by themselves, they hold.

    Asked how things were before, the earlier ones do.
    """
    if query.period and not query.asks_the_past:
        return answer
    when = answer.sources[0].said_at, answer.sources[0].id
    others = [
        note
        for note in notes[:_LEADING]
        if not note.file and note not in answer.sources and ((note.said_at, note.id) < when) == query.asks_the_past
    ]
    source, *vectors = encoders.embed([note.text for note in (answer.sources[0], *others)])
    nearness = {note: similarity(source, vector) for note, vector in zip(others, vectors, strict=True)}
    others = [note for note in others if nearness[note] >= _RELATED]
    if not (others and (second := read(others))):
        return answer
    # Given notes that hold no answer, the model says something true of another matter.
    alike = similarity(*encoders.embed([answer.text, second.text])) >= _SAME_BUT_FOR_ITS_VALUE
    return second if alike or nearness[second.sources[0]] >= _ON_ONE_MATTER else answer


def _with_namesakes(answer: Answer, notes: Sequence[Hit], question: str) -> Answer:
    """Two people can share a name. Another note that has every word of a question about one is shown too."""
    rivals = [
        note
        for note in notes
        if names(question) and len(stems(question)) > 1 and stems(question) <= stems(note.text)
        if note.role == "user" and not (note in answer.sources or note.past)
    ]
    if not rivals:
        return answer
    also = f"{'Earlier' if rivals[0].said_at <= answer.sources[0].said_at else 'Later'} you also said"
    text = f"{answer.text} {also}: “{citations.quote(rivals[0], question, '')}”"
    return Answer(text, [*answer.sources, rivals[0]], answer.chance)


def _silence(notes: Sequence[Hit], way: Route) -> str:
    """A document was searched and not read whole, so it is not said to be silent for certain."""
    files = " or ".join(map(citations.as_text, dict.fromkeys(note.file for note in notes if note.file) or way.files))
    if not files:
        return NOT_TOLD
    if way.life:
        return f"You haven't told me that, and I can't find it in {files}."
    return f"I can't find that in {files}, so it doesn't seem to say."
