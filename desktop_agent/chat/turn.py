"""One turn: compose the prompt, stream the reply, and save it as it goes."""

import secrets
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from datetime import datetime

from desktop_agent.chat import citations, pastes
from desktop_agent.chat.answers.answerer import Answerer, RecordAnswer
from desktop_agent.chat.exchanges import answered
from desktop_agent.chat.heeding import Heeding
from desktop_agent.chat.preparation import Prepared, Preparer
from desktop_agent.chat.prompt.cache import MOST_HISTORY, Prompts
from desktop_agent.chat.prompt.composer import Composed, PromptComposer
from desktop_agent.chat.prompt.tokens import PromptTurn, said
from desktop_agent.chat.reply_check import precautions
from desktop_agent.chat.reply_draft import ReplyDraft
from desktop_agent.chat.reply_in_progress import Asking, ReplyInProgress
from desktop_agent.chat.summaries import long_texts
from desktop_agent.chat.writer import Writer
from desktop_agent.errors import InvalidInputError, MessageTooLongError, ModelCrashedError, NotFoundError
from desktop_agent.inference.chat.generation import Request
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language.reading import Reading, read
from desktop_agent.records import Change, Given, Hit, Message, Reply
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.tables.jobs import COMPACT

MOST_REPLY_TOKENS = 1536
_LEAST_TEMPERATURE_AGAIN = 0.8
"""Asking again should give something else."""
_REPEAT_PENALTY = 1.05
_UNPREPARED = Prepared([], "", needs_model=True)


class Chat:
    def __init__(
        self,
        store: Store,
        model: ChatModel,
        encoders: Encoders,
        prompts: Prompts,
        composer: PromptComposer,
        preparer: Preparer,
        answerer: Answerer,
        clock: Callable[[], datetime],
        announce: Callable[[Change], None],
    ) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._prompts = prompts
        self._composer = composer
        self._preparer = preparer
        self._answerer = answerer
        self._writer = Writer(store, model, encoders)
        self._clock = clock
        self._announce = announce
        self._busy = threading.Lock()
        self._answering: int | None = None

    def warm_up(self, transcript: Store, space_id: int, conversation: int | None, stop: threading.Event | None) -> None:
        with self._using_model():
            history = transcript.messages.in_conversation(conversation)[-MOST_HISTORY:] if conversation else []
            self._prompts.turn_to(conversation)
            prompt = self._prompts.of(space_id, conversation, answered(history), self._clock(), 0)
            self._model.prepare(self._prompts.lane(), prompt.expecting(self._model), stop)
            self._encoders.support([])
            self._answerer.warm_up(stop)
            precautions.PROMPT.warm_up(self._model, stop)

    def read_ahead(self, transcript: Store, unsent: Message, stop: threading.Event | None) -> None:
        """Recall for a message that is still being typed, and read the prompt as far as its last word."""
        with self._using_model(), suppress(MessageTooLongError):
            if self._model.load().rewinds:
                self._prompts.turn_to(unsent.conversation or None)
                self._model.prepare(self._prompts.lane(), self._so_far(transcript, unsent), stop)

    def _so_far(self, transcript: Store, unsent: Message) -> list[int]:
        history, now = transcript.messages.before(unsent, MOST_HISTORY), self._clock()
        if not unsent.text.strip():
            prompt = self._prompts.of(unsent.space_id, unsent.conversation, answered(history), now, 0)
            return prompt.expecting(self._model)
        composed = self._composer.compose(transcript, unsent, history, now, _UNPREPARED, 0)
        return composed.prompt.tokens() + composed.turn.tokens

    def start_afresh(self, message: Message, stop: threading.Event | None) -> None:
        """Take up the new summary of that message's conversation, and read it now if that one is in use."""
        self._prompts.discard(message.conversation)
        if self._prompts.in_lane == message.conversation:
            self.warm_up(self._store, message.space_id, message.conversation, stop)

    def between_replies(self) -> AbstractContextManager[object]:
        """Hold this to wait for the reply in hand, and keep the next from starting."""
        return self._busy

    @property
    def is_answering_here(self) -> bool:
        """Whether this thread is in the middle of a reply."""
        return self._answering == threading.get_ident()

    def drop_caches(self) -> None:
        """After an erasure. If the model is in use, `_using_model` does it on its way out."""
        if self._busy.acquire(blocking=False):
            try:
                self._prompts.discard_all()
                self._model.clear()
            finally:
                self._busy.release()

    def put_aside(self) -> None:
        """Before the model is unloaded. A reply in hand is not waited for."""
        if self._busy.acquire(blocking=False):
            try:
                self._prompts.shelve()
            finally:
                self._busy.release()

    @contextmanager
    def _using_model(self) -> Iterator[None]:
        guard = ErasureGuard(self._store.db)
        try:
            with self._busy:
                yield
        finally:
            if guard.tripped():
                self.drop_caches()

    def answer(self, transcript: Store, message: Message, asking: Asking) -> Reply:
        """`transcript` is where the conversation is kept, which for a private one is not the store."""
        if self.is_answering_here:
            raise InvalidInputError("A message cannot be answered from inside another reply's on_text.")
        try:
            with self._using_model():
                self._answering = threading.get_ident()
                try:
                    return self._answer(transcript, message.id, asking)
                finally:
                    self._answering = None
        except ModelCrashedError as error:
            raise ModelCrashedError(f"{error} Your message is saved. Try again, and it will restart.") from error

    def _answer(self, transcript: Store, message_id: int, asking: Asking) -> Reply:
        self._model.load()
        guard = ErasureGuard(self._store.db)
        if not (message := transcript.messages.get(message_id)):
            raise NotFoundError("That conversation has been deleted.")
        history = transcript.messages.before(message, MOST_HISTORY)

        def writing(composed: Composed) -> ReplyInProgress:
            draft = ReplyDraft(self._store, transcript, message, composed, guard, self._clock, self._announce)
            return ReplyInProgress(draft, asking)

        later = transcript.messages.several(transcript.messages.ids_from(message))
        earlier_reply = next((one for one in later if one.reply_to == message.id), None)
        begun = earlier_reply if asking.carry_on else None
        if source := long_texts.source_for(self._store, self._model, self._encoders, message, history):
            return self._digest(message, source, begun, writing)
        # A reply that is only being continued has had its orders obeyed, and is checked as if in earnest.
        reading, prepared = Reading(message.text) if begun else read(self._encoders, message, history), _UNPREPARED
        if not begun:
            private = transcript is not self._store
            prepared = self._preparer.prepare(message, reading, history, self._clock(), asking.stop, private=private)
        if prepared.actions:
            self._announce(Change("memories"))
        if not (begun or prepared.report) and reading.in_earnest:
            found = self._answerer.answer(transcript, message, history, self._clock(), asking.stop, asking.on_step)
            if found:
                return self._give(found, message, writing)
        opening = prepared.report + ("\n\n" if prepared.report and prepared.needs_model else "")
        # Of a long reply that is to be continued, its end is enough to go on from.
        written = self._model.tokenize(begun.text if begun else opening)[-self._prompts.lane().size // 3 :]
        against = Heeding(self._model, self._encoders, message.text, reading, asking, is_begun=bool(begun)).of
        self._prompts.turn_to(message.conversation)
        composed = self._composer.compose(transcript, message, history, self._clock(), prepared, len(written), against)
        written += self._model.tokenize(composed.precautions.opening)
        prompt = composed.prompt.tokens() + composed.turn.tokens + written
        out, evaluated = writing(composed), 0
        if begun:
            out.draft.resume(begun)
        with out.saved():
            out.show(f"{pastes.READ_IN_PART}\n\n" if composed.turn.abridged and not begun else "")
            out.show(opening)
            if prepared.needs_model:
                request = self._request(prompt, composed, asking.max_tokens, again=bool(earlier_reply and not begun))
                generation = self._writer.write(request, [*history, message], composed, reading, out, self._clock())
                evaluated, written = generation.evaluated, written + generation.tokens
            else:
                out.status = "complete"
        reply, turn = out.stored(), composed.turn
        composed.prompt.turns.append(
            replace(turn, said=(*turn.said, (reply.id, out.draft.text.rstrip())), tokens=turn.tokens + written)
        )
        if transcript is self._store and self._prompts.needs_folding(composed.prompt, history):
            self._store.jobs.add_for_conversation(COMPACT, message, self._clock())
        self._announce(Change("messages", message.conversation))
        recalled = composed.given.recalled
        return Reply(
            reply.text, reply.conversation, recalled, len(prompt), evaluated, reply.id, reply.status, prepared.actions
        )

    def _aside(self, asked: Sequence[Message], told: Sequence[Hit], given: Given) -> Composed:
        """For a reply that is written without the chat's own prompt, which takes it in as plain text next time."""
        return Composed(
            self._prompts.begin(asked[0].space_id, None, self._clock()), PromptTurn(said(asked), [], told), given
        )

    def _give(self, found: RecordAnswer, message: Message, writing: Callable[[Composed], ReplyInProgress]) -> Reply:
        out = writing(self._aside([message], found.notes, Given([], found.notes)))
        with out.saved():
            text = pastes.opening(self._model, answer := citations.without_source(found.text), out.asking.max_tokens)
            out.show(found.text if text == answer else text)
            out.status = "complete" if text == answer else "cut_off"
        reply = out.stored()
        return Reply(reply.text, reply.conversation, found.notes, 0, 0, reply.id, reply.status)

    def _digest(
        self,
        message: Message,
        source: long_texts.LongText,
        begun: Message | None,
        writing: Callable[[Composed], ReplyInProgress],
    ) -> Reply:
        # One passage is enough to record that the reply was given the document.
        given = Given([], list(source.passages[:1]))
        asked: Sequence[Message] = [message, source.message] if source.message else [message]
        out = writing(self._aside(asked, source.passages, given))
        if begun:
            out.draft.resume(begun)
        with out.saved():
            progress = out.asking.on_progress or (lambda _done, _total: None)
            for point in long_texts.points(self._model, source, out.draft.text, progress, out.asking.stop):
                out.show(point)
                if (most := out.asking.max_tokens) and len(self._model.tokenize(out.draft.text)) >= most:
                    out.status = "cut_off"
                    break
            else:
                out.show(citations.source_line([replace(hit, page=None, part=None) for hit in given.recalled]))
                out.status = "complete"
        reply = out.stored()
        return Reply(reply.text, reply.conversation, given.recalled, 0, 0, reply.id, reply.status)

    def _request(self, prompt: list[int], composed: Composed, max_tokens: int | None, again: bool) -> Request:
        lane = self._prompts.lane()
        most = min(max_tokens or MOST_REPLY_TOKENS, lane.size - len(prompt))
        sampling, seed = self._model.load().sampling, 0
        if again:
            sampling = replace(sampling, temperature=max(sampling.temperature, _LEAST_TEMPERATURE_AGAIN))
            seed = secrets.randbits(31)
        # Asked to edit a text, it copies most of it from the message or from the turn before.
        likely = tuple(token for turn in (composed.turn, *composed.prompt.turns[-1:]) for token in turn.tokens)
        return Request(lane, prompt, most, sampling, seed, _REPEAT_PENALTY, likely=likely)
