"""Sending messages, and replying to them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from desktop_agent import settings
from desktop_agent.changes import Changes
from desktop_agent.chat.prompt.cache import Prompts
from desktop_agent.chat.reply_in_progress import Asking
from desktop_agent.chat.summaries import compaction
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.chat.turn import Chat
from desktop_agent.errors import NotFoundError
from desktop_agent.records import Change, ContextUse, Message, Reply, Summary
from desktop_agent.store import Store
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import MOST_MESSAGE, check_count, checked, checked_id, storable

MOST_READ_AHEAD = 4000
"""A longer text is a paste, which may well be summarised in parts instead."""
_UNSENT = 2**62
"""An id that comes after every message."""


@dataclass
class Messaging:
    _store: Store
    _transcripts: Transcripts
    _chat: Chat
    _prompts: Prompts
    _data_dir: Path
    _clock: Callable[[], datetime]
    _changes: Changes

    def ask(
        self,
        space: Space,
        text: str,
        conversation: int | None = None,
        private: bool = False,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        """Send a message and wait for the reply. `on_text` is given each new piece of it."""
        check_count(max_tokens, "max_tokens", least=1)
        return self.answer(self.send(space, text, conversation, private).id, max_tokens, on_text)

    def send(self, space: Space, text: str, conversation: int | None = None, private: bool = False) -> Message:
        """Store a message, to be answered with `answer`. With no conversation it starts one."""
        text = checked(text, "A message", MOST_MESSAGE)
        conversation = None if conversation is None else checked_id(conversation, "conversation")
        message = self._transcripts.send(space.id, conversation, text, self._clock(), private=private)
        self._changes.announce(Change("conversations"), Change("messages", message.conversation), Change("backlog"))
        return message

    def answer(
        self,
        message_id: int,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
        stop: threading.Event | None = None,
        carry_on: bool = False,
        on_progress: Callable[[int, int], None] | None = None,
        on_step: Callable[[str], None] | None = None,
    ) -> Reply:
        """Reply to a message of the user's, in the space it was sent in, replacing any earlier reply to it.

        `carry_on` extends that reply instead. `on_progress` is given the parts done, and their total, of a long text
        that is being summarised. `on_step` is given a few words on each search or check that the reply waits for.
        """
        check_count(max_tokens, "max_tokens", least=1)
        kept_in = self._transcripts.holding(message_id := checked_id(message_id, "message"))
        message = kept_in.messages.get(message_id)
        if not message or message.role != "user":
            raise NotFoundError(f"There is no message {message_id} to answer. It may have been deleted.")
        asking = Asking(
            max_tokens, on_text, on_progress, stop or threading.Event(), carry_on, on_step or (lambda _: None)
        )
        return self._chat.answer(kept_in, message, asking)

    def warm_up(self, space: Space, conversation: int | None = None, stop: threading.Event | None = None) -> None:
        """Read a conversation, or the start of a new one, so that the next reply begins sooner."""
        kept_in = self._transcripts.holding(conversation or 0)
        found = kept_in.conversations.get(conversation) if conversation else None
        self._chat.warm_up(kept_in, space.id, found.id if found and found.space_id == space.id else None, stop)

    def read_ahead(
        self, space: Space, text: str, conversation: int | None = None, stop: threading.Event | None = None
    ) -> None:
        """Read a message that is still being typed, so that its reply begins sooner. Nothing is stored.

        With no text yet, it reads up to where the message will begin.
        """
        conversation = self._transcripts.conversation(space.id, conversation).id if conversation else 0
        if len(text) <= MOST_READ_AHEAD:
            unsent = Message(_UNSENT, conversation, space.id, "user", storable(text), self._clock())
            self._chat.read_ahead(self._transcripts.holding(conversation), unsent, stop)

    def put_aside(self) -> None:
        """Call before the models are unloaded, so that the conversation in hand need not be read again."""
        self._chat.put_aside()

    def context_use(self, space: Space, conversation: int) -> ContextUse:
        """How full the model's context is. Until the model has read this conversation, it is an estimate."""
        conversation = self._transcripts.conversation(space.id, conversation).id
        return self._prompts.use(conversation, self._transcripts.holding(conversation))

    def correct_summary(self, space: Space, conversation: int, text: str) -> Summary:
        """Replace a conversation's rolling summary. Lines that are new or changed are kept from then on."""
        # The summary may take a fifth of the context, and a token is about four characters.
        most = settings.load(self._data_dir).context_tokens * 4 // 5
        text = checked(text, "A summary", most) if text != "" else ""
        with self._store.transaction():
            if not (summary := self._store.summaries.get(self._transcripts.conversation(space.id, conversation).id)):
                raise NotFoundError("That conversation has no summary: it is still short enough to be read whole.")
            self._store.summaries.put(summary := compaction.corrected(summary, text))
        self._prompts.discard(summary.conversation)
        self._changes.announce(Change("messages", summary.conversation))
        return summary
