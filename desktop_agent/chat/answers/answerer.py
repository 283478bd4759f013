"""The stages of an answer, in order: gather notes, read them, check what was written, and word the result."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.chat import citing, support
from desktop_agent.chat.answers.checking import Answer, Checks
from desktop_agent.chat.answers.reader import Reader
from desktop_agent.chat.answers.routing import LONGEST_QUESTION, Route, route
from desktop_agent.chat.tasks import translate
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.encoders import Encoders
from desktop_agent.inference.meaning import ENGLISH_NAME, Meaning
from desktop_agent.memory import clauses, dates, evidence
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.query import Query, prepare
from desktop_agent.memory.recall import Recall
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store

NOT_TOLD = "You haven't told me that."
LOOKING, CHECKING = "Looking it up", "Checking the answer"
_MOST_NOTES = {"lookup": 6, "sum": 6, "list": 10}
_MOST_NAMED = 20
_ON_ITS_SUBJECT, _CLOSE = 0.27, 0.42
"""How near a document must be, to a question for the record and to any other."""
_FAR_AHEAD = 0.15


@dataclass(frozen=True)
class Found:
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
        Reader(self._model, stop).warm_up()

    def answer(
        self,
        transcript: Store,
        message: Message,
        history: Sequence[Message],
        now: datetime,
        stop: threading.Event,
        on_step: Callable[[str], None],
    ) -> Found | None:
        """None if the message is for an ordinary reply."""
        store, encoders = self._store, self._encoders
        if len(message.text) > LONGEST_QUESTION:
            return None
        (meaning,) = encoders.classify([message.text])
        if meaning.kind == "documents":
            return Found(self._worded(self._documents(message.space_id), meaning, stop), [])
        way = route(store, transcript, encoders, message, meaning, history)
        if not way or not (way.life or way.files or store.documents.in_space(message.space_id)):
            return None
        if self._recall.wants_roundup(message.space_id, message.text, now):
            return None
        # The checker reads only English, and a small model reads it best.
        question = translate(self._model, message.text, meaning.language, ENGLISH_NAME, stop)
        reader = Reader(self._model, stop)
        if way.sure:
            on_step(LOOKING)
        scope = evidence.Scope(
            list(dict.fromkeys([store, transcript])), message.conversation, transcript.messages.ids_from(message)
        )
        notes, sure = self._notes(scope, message, question, way, reader, now)
        if not notes and not sure:
            return None
        on_step(LOOKING)
        if notes and (answer := self._read(notes, question, way, reader, now, stop, on_step)):
            sources = citing.sources(answer.sources, question, answer.text, now)
            return Found(self._worded(answer.text, meaning, stop) + sources, notes)
        return Found(self._worded(_silence(notes, way), meaning, stop), notes) if sure else None

    def _notes(
        self, scope: evidence.Scope, message: Message, question: str, way: Route, reader: Reader, now: datetime
    ) -> tuple[list[Hit], bool]:
        """What to read, best first, and whether the record alone may answer."""
        store, encoders = self._store, self._encoders
        store.memories.lapse(now)
        embed_all(store, encoders, "document")

        def queries(*texts: str) -> list[Query]:
            return [prepare(store, encoders, message.space_id, text, now) for text in dict.fromkeys(texts) if text]

        whole = f"{way.subject} {question}".strip()
        asked = queries(question, whole, message.text)
        written = clauses.gather(store, encoders, asked, way.files)
        nearest = written[0].score if written else 0.0
        # In a conversation about a document, a question that is nothing like it has moved on.
        keeps_to_it = bool(way.files) and (way.sure or nearest >= _ON_ITS_SUBJECT + 0.05)
        if not keeps_to_it and nearest < (_ON_ITS_SUBJECT if way.sure else _CLOSE):
            written = []
        said: list[Hit] = []
        if way.life and any(one.lookup.has_passages(message.space_id, scope.besides) for one in scope.stores):
            lifelike = asked[: 1 if way.files else None]
            guess = [
                replace(one, period=asked[0].period)
                for one in queries(reader.guess(lifelike[-1].text if way.subject else question))
            ]
            said = evidence.gather(encoders, scope, lifelike + guess, _MOST_NOTES[way.kind] // (1 + bool(written)))
            said = [note for note in said if note.score >= nearest - _FAR_AHEAD] if written else said
        return sorted([*written, *said], key=lambda note: -note.score), way.sure or (keeps_to_it and bool(written))

    def _read(
        self,
        notes: list[Hit],
        question: str,
        way: Route,
        reader: Reader,
        now: datetime,
        stop: threading.Event,
        on_step: Callable[[str], None],
    ) -> Answer | None:
        languages = [meaning.language for meaning in self._encoders.classify([note.text for note in notes])]
        english = {
            replace(note, text=translate(self._model, note.text, language, ENGLISH_NAME, stop)): note
            for note, language in zip(notes, languages, strict=True)
        }
        dated = dates.anchored(question, now)
        written = reader.answer(list(english), dated, way.kind, way.before, now)
        on_step(CHECKING)
        day = dates.event_date(question, now) or now.date()
        context = " ".join([*(way.before or ()), dates.weekday(day), dates.spelled(day)])
        checks = Checks(self._encoders, list(english), question, context)
        if way.kind == "lookup":
            answer = checks.sentence(written)
        else:
            answer = checks.items(written, reader.another, add_up=way.kind == "sum" or "how many" in question.lower())
        return answer and Answer(answer.text, [english[note] for note in answer.sources])

    def _worded(self, text: str, meaning: Meaning, stop: threading.Event) -> str:
        """In the user's language, unless translating it changes a number."""
        translated = translate(self._model, text, ENGLISH_NAME, meaning.language, stop)
        return text if any(one[0].isdigit() for one in support.unsupported(translated, text)) else translated

    def _documents(self, space_id: int) -> str:
        names = [citing.as_text(document.name) for document in self._store.documents.in_space(space_id)]
        if not names:
            return "You haven't added any documents yet."
        more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        return f"I have {len(names)} document{'s' * (len(names) > 1)}: {', '.join(names[:_MOST_NAMED])}{more}."


def _silence(notes: Sequence[Hit], way: Route) -> str:
    """A document was searched and not read whole, so it is not said to be silent for certain."""
    files = " or ".join(map(citing.as_text, dict.fromkeys(note.file for note in notes if note.file) or way.files))
    if not files:
        return NOT_TOLD
    if way.life:
        return f"You haven't told me that, and I can't find it in {files}."
    return f"I can't find that in {files}, so it doesn't seem to say."
