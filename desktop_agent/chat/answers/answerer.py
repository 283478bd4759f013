"""The stages of an answer, in order: guess at it, gather notes, read them, and put what they say into words."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.chat import citations
from desktop_agent.chat.answers import amounts, guessing, phrasing
from desktop_agent.chat.answers.routing import LONGEST_QUESTION, Route, route
from desktop_agent.chat.model_tasks import translate
from desktop_agent.chat.prompt.wording import dated
from desktop_agent.chat.reply_check import support
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME, FOLLOWS
from desktop_agent.language import dates
from desktop_agent.language.words import stems
from desktop_agent.memory.indexing import embed_all
from desktop_agent.memory.recall import clauses, evidence
from desktop_agent.memory.recall.query import Query, asks_the_past, prepare
from desktop_agent.memory.recall.reader import FoundWords, Reader
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store

NOT_SURE = "I'm not sure that you have told me that. This is the nearest thing that I found."
LOOKING, CHECKING = "Looking it up", "Checking the answer"
_MOST_NOTES, _MOST_LINKED, _MOST_TRANSLATED = 20, 8, 6
_MOST_NAMED = 20
_IN_FOCUS, _ON_ITS_SUBJECT, _CLOSE = 0.17, 0.27, 0.42
"""How near a document must be: when it is being talked about, to a question for the record, and to any other."""
_LEAST, _LEAST_UNASKED = 0.3, 0.8
"""The chance that an answer needs: if only the record could give one, and if an ordinary reply would do."""
_LEAST_SUPPORT = 0.5


@dataclass(frozen=True)
class RecordAnswer:
    text: str
    """The whole reply."""
    notes: list[Hit]
    """Those that bear on the question."""


class Answerer:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders, recall: Recall) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._recall = recall

    def warm_up(self, stop: threading.Event | None) -> None:
        guessing.warm_up(self._model, stop)
        phrasing.warm_up(self._model, stop)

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
        whole = f"{way.subject} {question}".strip()
        written = self._written(message, now, way, question, whole, message.text)
        if not (way.life or way.sure or written) or self._recall.wants_roundup(space_id, message.text, now):
            return None
        on_step(LOOKING)
        english: dict[Hit, str] = {}
        asked = FOLLOWS.join(filter(None, [way.subject, dates.anchored(question, now)]))
        readers = [Reader(encoders, asked, english.__getitem__) for _ in range(2)]

        def skim(reader: Reader, notes: Sequence[Hit]) -> None:
            english.update(self._in_english(notes, stop))
            reader.skim([note for note in notes if note in english])

        skim(readers[0], written)
        if way.life:
            guess = guessing.guess(self._model, whole, stop)
            queries = self._queries(message, now, question, whole, message.text, guess)
            matches = evidence.Matches(encoders, scope, space_id)
            skim(readers[1], evidence.gather(encoders, matches, queries, _MOST_NOTES))
            # The rest of a list, or the other half of an answer, resembles what has been found more than the question.
            for lead in readers[1].evidence[:2]:
                alike = self._queries(message, now, question, lead.text)
                skim(readers[1], evidence.gather(encoders, matches, alike, _MOST_LINKED))
        on_step(CHECKING)
        least, every = _LEAST if way.sure or way.keeps_to_files else _LEAST_UNASKED, way.kind != "lookup"
        findings = [
            found
            for reader in readers
            if (found := reader.finding(least, every=every, earlier=asks_the_past(question)))
        ]
        notes = [note for reader in readers for note in reader.evidence]
        if finding := max(findings, key=lambda one: one.chance, default=None):
            text = self._in_words(finding, english, question, way, stop)
            sources = [*finding.words, *(one for one in finding.beside[:1] if not one.file)]
            quoted = "".join(f"\n\n> {citations.as_text(one.text)}" for one in finding.words if one.file)
            lines = citations.sources(sources, question, text, now)
            return RecordAnswer(((text and worded(text)) + quoted).lstrip() + lines, notes or sources)
        if way.sure and (
            near := [one for one in english if not one.file and set() < stems(question) <= stems(one.text)]
        ):
            return RecordAnswer(worded(NOT_SURE) + citations.sources(near[:1], question, "", now), near[:1])
        if way.sure or (way.keeps_to_files and written):
            return RecordAnswer(worded(_silence(written[:1], way)), written[:1])
        return None

    def _queries(self, message: Message, now: datetime, *texts: str) -> list[Query]:
        """All about the time that the first names, whatever time a made-up answer does."""
        found = [
            prepare(self._store, self._encoders, message.space_id, one, now) for one in dict.fromkeys(texts) if one
        ]
        return [replace(query, period=found[0].period) for query in found]

    def _written(self, message: Message, now: datetime, way: Route, *texts: str) -> list[Hit]:
        """The clauses to read. There are none for most messages, which are near no document."""
        if not self._store.documents.in_space(message.space_id):
            return []
        embed_all(self._store, self._encoders, "document")
        written = clauses.gather(self._store, self._encoders, self._queries(message, now, *texts), way.files)
        if way.files:
            least = 0.0 if way.sure else _IN_FOCUS if way.keeps_to_files else _ON_ITS_SUBJECT
        else:
            least = _ON_ITS_SUBJECT if way.sure or way.keeps_to_files else _CLOSE
        return written if written and written[0].score >= least else []

    def _in_english(self, notes: Sequence[Hit], stop: threading.Event) -> dict[Hit, str]:
        """Each note as it is to be read. Translating is slow, so only the first few that need it are kept."""
        meanings = self._encoders.classify([note.text for note in notes])
        languages = {note: meaning.language for note, meaning in zip(notes, meanings, strict=True)}
        left_out = [note for note in notes if languages[note] != ENGLISH_NAME][_MOST_TRANSLATED:]
        return {
            note: translate(self._model, _as_it_reads_now(note), languages[note], ENGLISH_NAME, stop)
            for note in notes
            if note not in left_out
        }

    def _in_words(
        self, finding: FoundWords, english: dict[Hit, str], question: str, way: Route, stop: threading.Event
    ) -> str:
        """Empty if the answer is in a document and no sentence could be trusted, since its clause is quoted anyway."""
        found = [words for some in finding.words.values() for words in some]
        if way.kind == "sum" and (total := amounts.total(found)):
            return f"That comes to {total}: {citations.as_text(phrasing.listed(found))}."
        items = [
            one for n, one in enumerate(found) if not any(set() < stems(one) <= stems(other) for other in found[:n])
        ]
        notes = [english[note] for note in finding.words]
        text = phrasing.sentence(self._model, notes, question, items, stop)
        if any(note.file for note in finding.words):
            return text if text and self._encoders.support([(" ".join(notes), text)])[0] >= _LEAST_SUPPORT else ""
        counted = way.kind == "sum" and len(items) > 1 and not support.numbers(" ".join(items))
        text = text or f"From what you told me: {citations.as_text(phrasing.listed(items))}."
        return text + f" That makes {len(items)}." * counted

    def _documents(self, space_id: int) -> str:
        files = [citations.as_text(document.name) for document in self._store.documents.in_space(space_id)]
        if not files:
            return "You haven't added any documents yet."
        more = f", and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
        return f"I have {len(files)} document{'s' * (len(files) > 1)}: {', '.join(files[:_MOST_NAMED])}{more}."


def _as_it_reads_now(note: Hit) -> str:
    label = note.lead_in if note.file else note.name or "Assistant" * (note.role == "assistant")
    return f"{label}: " * bool(label) + " ".join(dated(note).split())


def _silence(notes: Sequence[Hit], way: Route) -> str:
    """A document was searched and not read whole, so it is not said to be silent for certain."""
    files = " or ".join(map(citations.as_text, dict.fromkeys(note.file for note in notes if note.file) or way.files))
    if not files:
        return NOT_TOLD
    if way.life:
        return f"You haven't told me that, and I can't find it in {files}."
    return f"I can't find that in {files}, so it doesn't seem to say."
