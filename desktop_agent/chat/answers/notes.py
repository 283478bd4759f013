"""Gather the notes for one question, and have the reader go through them."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from desktop_agent.chat.answers import guessing, table_totals
from desktop_agent.chat.answers.routing import Route
from desktop_agent.chat.prompt.wording import dated
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.chat.tasks import translate
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, FOLLOWS
from desktop_agent.language import dates
from desktop_agent.memory.indexing import BATCH, BULK, embed
from desktop_agent.memory.recall import clauses, evidence
from desktop_agent.memory.recall.query import Query, prepare
from desktop_agent.memory.recall.reader import Reader
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store

_MOST_NOTES = {"lookup": 16, "sum": 16, "list": 24}
_MOST_LINKED = _MOST_TRANSLATED = 6
_MOST_TOTALS = 8
_IN_FOCUS, _ON_ITS_SUBJECT = 0.17, 0.25
"""How near a document must be to be read: when it is being talked about, and otherwise."""
_PER_COSINE, _IF_FOLLOWING, _IF_QUOTED, _HOPELESS = 14.0, 0.4, -1.5, 5.0
"""Log-odds against a clause."""


class Notes:
    def __init__(
        self,
        store: Store,
        model: ChatModel,
        encoders: Encoders,
        message: Message,
        way: Route,
        now: datetime,
        stop: threading.Event,
    ) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._message = message
        self._way = way
        self._now = now
        self._stop = stop
        self._whole = f"{way.thread.subject} {way.question}".strip()
        self.question = dates.anchored(way.question, now)
        self.english: dict[Hit, str] = {}
        """Each note that has been read, as it was read."""

    def clauses(self) -> list[Hit]:
        """Those worth reading, best first. There are none for most messages, which are near no document."""
        store, encoders, way = self._store, self._encoders, self._way
        if not store.documents.in_space(self._message.space_id):
            return []
        self._index_documents()
        found = clauses.gather(store, encoders, self._queries(self._whole, self._message.text), way.files, way.only)
        least = _ON_ITS_SUBJECT if not way.files else 0.0 if way.sure else _IN_FOCUS
        return found if found and found[0].score >= least else []

    def totals(self, clause: Hit) -> list[Hit]:
        """Those nearest to the question, of the tables in that clause's document."""
        documents = self._store.documents.in_space(self._message.space_id)
        own = [one.id for one in documents if one.name == clause.file and one.id in (self._way.attached or [one.id])]
        found = [total for one in own[:1] for total in table_totals.totals(self._store, one, self._way.question)]
        texts = [f"{one.lead_in} {one.text}" for one in found]
        scores = dict(zip(found, evidence.nearness(self._encoders, self._queries(), texts), strict=True))
        return sorted(scores, key=lambda one: -scores[one])[:_MOST_TOTALS]

    def read_clauses(self, notes: Sequence[Hit]) -> Reader:
        """Best first. Any price can pass for an answer to "how much", so the further behind, the more doubt."""
        reader, thread = self._reader(), self._way.thread
        # A list has many answers, which cannot all be nearest.
        rate, least = _PER_COSINE * (self._way.kind == "lookup"), _IF_FOLLOWING * bool(thread.subject)
        doubts = {one: least + rate * (notes[0].score - one.score) for one in notes}
        # A follow-up most often asks for more of the same clause.
        doubts |= {one: doubts[one] + _IF_QUOTED for one in notes if thread.has_quoted(one)}
        reader.skim(self._translated([one for one in notes if doubts[one] < _HOPELESS]), doubts.__getitem__)
        return reader

    def read_life(self, scope: evidence.Scope) -> Reader:
        matches = evidence.Matches(self._encoders, scope, self._message.space_id)

        reader = self._reader()

        def read_nearest(most: int, *texts: str) -> None:
            several = self._way.kind != "lookup"
            found = evidence.gather(self._encoders, matches, self._queries(*texts), most, several=several)
            thread, question = self._way.thread, self._way.question
            notes = [one for one in self._translated(found) if thread.may_concern(question, self.english[one])]
            reader.skim([one for one in notes if one.id not in matches.doubted])
            reader.skim_doubted([one for one in notes if one.id in matches.doubted], matches.doubt, several=several)

        guess = guessing.guess(self._model, self._whole, self._stop)
        read_nearest(_MOST_NOTES[self._way.kind], self._whole, self._message.text, guess)
        # The rest of a list, or the other half of an answer, resembles what has been found more than the question.
        for lead in reader.likeliest[:2]:
            read_nearest(_MOST_LINKED, lead.text)
        reader.reconsider()
        return reader

    def _reader(self) -> Reader:
        asked = FOLLOWS.join(filter(None, [self._way.thread.subject, self.question]))
        return Reader(self._encoders, asked, self.english.__getitem__)

    def _index_documents(self) -> None:
        store, encoders = self._store, self._encoders
        while not self._stop.is_set() and embed(store, encoders, store.index.unembedded_of(self._way.attached, BATCH)):
            pass
        # A watched folder may hold thousands. Until their turn comes, the rest are found by their words.
        embed(store, encoders, store.index.unembedded("document", BULK))

    def _queries(self, *others: str) -> list[Query]:
        """The question and those other texts, all about the time that the question names."""
        texts = filter(None, dict.fromkeys([self._way.question, *others]))
        found = [prepare(self._store, self._encoders, self._message.space_id, text, self._now) for text in texts]
        return [replace(query, period=found[0].period, documents=self._way.attached) for query in found]

    def _translated(self, notes: Sequence[Hit]) -> list[Hit]:
        """Add the new ones to `english`. Translating is slow, so only the first few that need it are kept."""
        new = [note for note in notes if note not in self.english]
        meanings = self._encoders.classify([note.text for note in new])
        languages = {note: meaning.language for note, meaning in zip(new, meanings, strict=True)}
        left_out = [note for note in new if languages[note] != ENGLISH_NAME][_MOST_TRANSLATED:]
        for note in (kept := [note for note in new if note not in left_out]):
            label = note.lead_in if note.file else note.name or "Assistant" * (note.role == "assistant")
            text = f"{label}: " * bool(label) + " ".join(dated(note).split())
            self.english[note] = translate(self._model, text, languages[note], ENGLISH_NAME, self._stop)
        return kept
