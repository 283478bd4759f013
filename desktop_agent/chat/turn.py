"""One turn: compose the prompt, stream the reply, and save it as it goes."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import datetime

from desktop_agent.chat.composer import MOST_HISTORY, Composer
from desktop_agent.chat.draft import ReplyDraft
from desktop_agent.chat.honesty import Screen
from desktop_agent.chat.preparation import Preparer
from desktop_agent.errors import InvalidInputError, ModelCrashedError, ModelError, NotFoundError, StoppedError
from desktop_agent.inference.chat_model import ChatModel
from desktop_agent.inference.generation import Lane, Request
from desktop_agent.memory.recall import Recall
from desktop_agent.records import Change, Message, MessageStatus, Reply
from desktop_agent.store import Store

MOST_REPLY_TOKENS = 1536
# A small model keeps to its notes best when it takes its likeliest words. Asking again should give something else.
_TEMPERATURE = 0.0
_TEMPERATURE_AGAIN = 0.8
_REPEAT_PENALTY = 1.05
_STATUS: dict[str, MessageStatus] = {"end": "complete", "length": "cut_off", "stopped": "stopped"}


class Chat:
    def __init__(
        self,
        store: Store,
        model: ChatModel,
        recall: Recall,
        preparer: Preparer,
        clock: Callable[[], datetime],
        announce: Callable[[Change], None],
    ) -> None:
        self._store = store
        self._model = model
        self._preparer = preparer
        self._clock = clock
        self._announce = announce
        self._composer = Composer(store, model, recall)
        self._busy = threading.Lock()
        self._answering: int | None = None

    def warm_up(self, space_id: int, conversation: int | None, stop: threading.Event | None) -> None:
        with self._busy:
            history = self._store.messages.in_conversation(conversation)[-MOST_HISTORY:] if conversation else []
            tokens = self._composer.opening(space_id, conversation, history, self._clock())
            self._model.prepare(self._lane(), tokens, stop)

    def between_replies(self) -> AbstractContextManager[object]:
        """Hold this to wait for the reply in hand, and keep the next from starting."""
        return self._busy

    def drop_caches(self) -> None:
        """After an erasure. If a reply is being written, that turn does it on its way out."""
        if self._busy.acquire(blocking=False):
            try:
                self._composer.discard_prompts()
                self._model.clear()
            finally:
                self._busy.release()

    def answer(
        self,
        transcript: Store,
        message: Message,
        max_tokens: int | None,
        on_text: Callable[[str], None] | None,
        stop: threading.Event,
    ) -> Reply:
        """`transcript` is where the conversation is kept, which for a private one is not the store."""
        if self._answering == threading.get_ident():
            raise InvalidInputError("A message cannot be answered from inside another reply's on_text.")
        erasures = self._store.db.erasures()
        try:
            with self._busy:
                self._answering = threading.get_ident()
                try:
                    return self._answer(transcript, message, max_tokens, on_text, stop)
                finally:
                    self._answering = None
        except ModelCrashedError as error:
            raise ModelCrashedError(f"{error} Your message is saved. Try again, and it will restart.") from error
        finally:
            if self._store.db.erasures() != erasures:
                self.drop_caches()

    def _answer(
        self,
        transcript: Store,
        message: Message,
        max_tokens: int | None,
        on_text: Callable[[str], None] | None,
        stop: threading.Event,
    ) -> Reply:
        self._model.load()
        erasures = self._store.db.erasures()
        if not (current := transcript.messages.get(message.id)):
            raise NotFoundError("That conversation has been deleted.")
        history = transcript.messages.before(current, MOST_HISTORY)
        prepared = self._preparer.prepare(current, history, self._clock(), stop, private=transcript is not self._store)
        if prepared.actions:
            self._announce(Change("memories"))
        composed = self._composer.compose(current, history, self._clock(), prepared)
        again = transcript.messages.has_reply(current)
        draft = ReplyDraft(self._store, transcript, current, composed, erasures, self._clock, self._announce)
        screen = Screen(current.text)

        def show(piece: str) -> None:
            if piece := piece if draft.text else piece.lstrip():
                if not draft.add(piece):
                    stop.set()
                elif on_text:
                    on_text(piece)

        def hear(piece: str) -> None:
            show(screen.add(piece))
            if screen.tripped:
                stop.set()

        opening = prepared.report + ("\n\n" if prepared.report and prepared.needs_model else "")
        written = self._model.tokenize(opening)
        prompt = composed.prompt.tokens() + composed.turn.tokens + written
        evaluated = 0
        status: MessageStatus = "interrupted"
        try:
            show(opening)
            if prepared.needs_model:
                generation = self._model.generate(self._request(prompt, max_tokens, again), hear, stop)
                show(screen.rest())
                evaluated = generation.evaluated
                written = self._model.tokenize(draft.text) if screen.tripped else written + generation.tokens
            status = _STATUS[generation.finish] if prepared.needs_model and not screen.tripped else "complete"
        except KeyboardInterrupt:
            status = "stopped"
            raise
        finally:
            reply = draft.finish(status)
        if not reply:
            if stop.is_set():
                raise StoppedError("Stopped before the reply began. Your message is saved.")
            raise ModelError("The model gave an empty reply. Your message is saved. Try again, or reword it.")
        turn = composed.turn
        composed.prompt.turns.append(
            replace(turn, said=(*turn.said, (reply.id, draft.text.rstrip())), tokens=turn.tokens + written)
        )
        recalled = composed.given.recalled
        return Reply(
            reply.text, reply.conversation, recalled, len(prompt), evaluated, reply.id, reply.status, prepared.actions
        )

    def _request(self, prompt: list[int], max_tokens: int | None, again: bool) -> Request:
        lane = self._lane()
        most = min(max_tokens or MOST_REPLY_TOKENS, lane.size - len(prompt))
        return Request(lane, prompt, most, _TEMPERATURE_AGAIN if again else _TEMPERATURE, _REPEAT_PENALTY)

    def _lane(self) -> Lane:
        return Lane("chat", self._model.load().context_tokens)
