"""A reply as it is being written. It is saved as it grows, so that a crash loses only its last few words."""

import time
from collections.abc import Callable
from datetime import datetime

from desktop_agent.chat.prompt.composer import Composed
from desktop_agent.errors import NotFoundError
from desktop_agent.records import BLANK, Change, Message, MessageStatus
from desktop_agent.store import Store
from desktop_agent.store.erasure_guard import ErasureGuard
from desktop_agent.store.history.erasure_ledger import ErasurePlan, Ledger

SAVE_SECONDS = 0.5


class ReplyDraft:
    def __init__(
        self,
        store: Store,
        transcript: Store,
        to: Message,
        composed: Composed,
        guard: ErasureGuard,
        clock: Callable[[], datetime],
        announce: Callable[[Change], None],
    ) -> None:
        self.text = ""
        self._store = store
        self._transcript = transcript
        self._to = to
        self._composed = composed
        self._guard = guard
        self._clock = clock
        self._announce = announce
        self._id: int | None = None
        self._saved_at = 0.0
        self._abandoned = False

    def resume(self, reply: Message) -> None:
        """Go on from a stored reply, instead of replacing it."""
        if not self._transcript.messages.resume_reply(reply.id):
            raise NotFoundError("That reply has been deleted, or is being written already.")
        self._id, self.text = reply.id, reply.text

    def add(self, piece: str) -> bool:
        """False once the reply must not go on."""
        self.text += piece
        if self._id is None or time.monotonic() - self._saved_at >= SAVE_SECONDS:
            self._save()
        return not self._abandoned

    def finish(self, status: MessageStatus) -> Message | None:
        """The stored reply, if there is one."""
        if self._id is None:
            return None
        with self._transcript.transaction():
            self._save()
            self._transcript.messages.finish_reply(self._id, "stopped" if self._abandoned else status)
        self._announce(Change("messages", self._to.conversation))
        return self._transcript.messages.get(self._id)

    def _save(self) -> None:
        messages, first = self._transcript.messages, self._id is None
        with self._transcript.transaction():
            self._abandoned = self._abandoned or self._holds_erased_text()
            if self._abandoned:
                return
            if self._id is None:
                if (earlier := messages.replies_to(self._to)) and self._transcript.db.path:
                    # Forgetting cannot list a reply that only a backup holds.
                    Ledger(self._transcript.db).enter(ErasurePlan(discarded=earlier), due=())
                self._id = messages.begin_reply(self._to, self.text.rstrip(), self._clock(), self._composed.given).id
            else:
                self._abandoned = not messages.extend_reply(self._id, self.text.rstrip())
        self._saved_at = time.monotonic()
        if first:
            self._announce(Change("messages", self._to.conversation))

    def _holds_erased_text(self) -> bool:
        """Whether the model is reading something that has since been forgotten or deleted, and might repeat it."""
        if not self._guard.tripped():
            return False
        self._guard = ErasureGuard(self._store.db)
        turns = [*self._composed.prompt.turns, self._composed.turn]
        said = dict(one for turn in turns for one in turn.said)
        if {message.id: message.text for message in self._transcript.messages.several(said)} != said:
            return True
        summary = self._composed.prompt.preamble.summary
        if summary and self._store.summaries.get(summary.conversation) != summary:
            return True
        told = [*self._composed.prompt.preamble.profile, *(hit for turn in turns for hit in turn.told)]
        memories = {hit.id for hit in told if hit.kind != "message"}
        quoted = {hit.id for hit in told if hit.kind == "message"}
        stored = {one.id: one for store in (self._store, self._transcript) for one in store.messages.several(quoted)}
        intact = [message for message in stored.values() if BLANK not in message.text]
        return len(intact) < len(quoted) or len(self._store.memories.several(memories)) < len(memories)
