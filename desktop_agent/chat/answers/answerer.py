"""The stages of an answer, in order: route the question, gather notes, read them, and put what they say into words."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.chat import citations
from desktop_agent.chat.answers import amounts, guessing, phrasing
from desktop_agent.chat.answers.notes import Notes
from desktop_agent.chat.answers.routing import LONGEST_QUESTION, Route, route
from desktop_agent.chat.model_tasks import STOPPED, translate
from desktop_agent.chat.reply_check import support
from desktop_agent.chat.reply_check.support import NOT_TOLD
from desktop_agent.errors import StoppedError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.inference.encoders.meaning import ENGLISH_NAME
from desktop_agent.language.words import stems
from desktop_agent.memory.recall.evidence import Scope
from desktop_agent.memory.recall.query import asks_the_past
from desktop_agent.memory.recall.reader import Offer
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.records import Hit, Message
from desktop_agent.store import Store

NOT_SURE = "I'm not sure that you have told me that. This is the nearest thing that I found."
LOOKING, CHECKING = "Looking it up", "Checking the answer"
_MOST_NAMED = 20
_LOOSE_ENDS = re.compile(r"^(?:(?:of|and) )+|(?: (?:of|and|a|the))+$")
_LEAST, _LEAST_UNASKED = -0.5, 0.5
"""The log-odds that an answer needs: if only the record could give one, and if an ordinary reply would do."""
_LEAST_SUPPORT = 0.1
"""Low, because the checking model doubts many a true paraphrase."""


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
        guessing.PROMPT.warm_up(self._model, stop)
        phrasing.PROMPT.warm_up(self._model, stop)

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
        unsent = transcript.messages.ids_from(message)
        scope = Scope(list(dict.fromkeys([store, transcript])), message.conversation, unsent)
        if way.life and not any(one.lookup.has_passages(space_id, unsent) for one in scope.stores):
            way = replace(way, life=False)
        notes = Notes(store, self._model, encoders, message, way, now, stop)
        clauses = notes.clauses()
        if not (way.life or way.sure or clauses) or self._recall.wants_roundup(space_id, message.text, now):
            return None
        on_step(LOOKING)
        readers = [notes.read(clauses), *([notes.read_life(scope)] if way.life else [])]
        on_step(CHECKING)
        least = _LEAST if way.sure or way.keeps_to_files else _LEAST_UNASKED
        found = [
            reader.best(least, earlier=asks_the_past(question))
            if way.kind == "lookup"
            else reader.every(least, of_a_sum=way.kind == "sum")
            for reader in readers
        ]
        if stop.is_set():
            raise StoppedError(STOPPED)
        if offers := max(found, key=lambda some: max((offer.odds for offer in some), default=least - 1)):
            sources = list(dict.fromkeys(note for offer in offers for note in (offer.note, offer.bridge) if note))
            said = [notes.english[note] for note in sources]
            if sources[0].file:
                text = f"{worded(' '.join(said))}\n\n" * (language != ENGLISH_NAME) + "\n\n".join(map(_quoted, offers))
            else:
                text = self._in_words([one for offer in offers for one in offer.words], said, way, stop)
                text = worded(text + " That has since changed." * all(offer.note.past for offer in offers))
            return RecordAnswer(text + citations.sources(sources, question, text, now), sources)
        near = [one for one in notes.english if not one.file and set() < stems(question) <= stems(one.text)]
        if way.sure and near:
            return RecordAnswer(worded(NOT_SURE) + citations.sources(near[:1], question, "", now), near[:1])
        if way.sure or (way.keeps_to_files and clauses):
            # The conversation stays with its document, though another may have come nearer to this question.
            searched = sorted(clauses, key=lambda clause: clause.file not in way.files)[:1]
            return RecordAnswer(worded(_silence(searched, way)), searched)
        return None

    def _in_words(self, found: Sequence[str], notes: Sequence[str], way: Route, stop: threading.Event) -> str:
        found = list(map(_trimmed, found))
        if way.kind == "sum" and (total := amounts.total(found)):
            return f"That comes to {total}: {citations.as_text(phrasing.listed(found))}."
        items = [one for n, one in enumerate(found) if not any(set() < stems(one) <= stems(old) for old in found[:n])]
        text = phrasing.sentence(self._model, notes, way.question, items, stop)
        # Its words can all be the user's, and yet be said of the wrong person.
        if not text or self._encoders.support([(" ".join(notes), text)])[0] < _LEAST_SUPPORT:
            text = f"From what you told me: {phrasing.listed(items)}."
        counts = way.kind == "sum" and len(items) > 1 and not support.numbers(" ".join(items))
        return citations.as_text(text) + f" That makes {len(items)}." * counts

    def _documents(self, space_id: int) -> str:
        files = [citations.as_text(document.name) for document in self._store.documents.in_space(space_id)]
        if not files:
            return "You haven't added any documents yet."
        more = f", and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
        return f"I have {len(files)} document{'s' * (len(files) > 1)}: {', '.join(files[:_MOST_NAMED])}{more}."


def _quoted(offer: Offer) -> str:
    """The clause, after its heading if the answer is in that."""
    clause = offer.note
    text = clause.text if all(words in clause.text for words in offer.words) else f"{clause.lead_in}: {clause.text}"
    return f"> {citations.stressed(text.removeprefix(': '), offer.words)}"


def _trimmed(words: str) -> str:
    """The checking model may mark "3200 a" or "of evening grosbeaks"."""
    return _LOOSE_ENDS.sub("", words) or words


def _silence(notes: Sequence[Hit], way: Route) -> str:
    """A document was searched and not read whole, so it is not said to be silent for certain."""
    files = " or ".join(map(citations.as_text, dict.fromkeys(note.file for note in notes if note.file) or way.files))
    if not files:
        return NOT_TOLD
    if way.life:
        return f"You haven't told me that, and I can't find it in {files}."
    return f"I can't find that in {files}, so it doesn't seem to say."
