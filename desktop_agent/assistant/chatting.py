"""Sending messages, and replying to them."""

import threading
from collections.abc import Callable

from desktop_agent import settings
from desktop_agent.assistant.core import Core, check_count
from desktop_agent.chat.summaries import compaction
from desktop_agent.chat.writing import Asking
from desktop_agent.errors import NotFoundError
from desktop_agent.records import Change, ContextUse, Message, Reply, Summary
from desktop_agent.text import MOST_MESSAGE, checked, checked_id, storable

MOST_READ_AHEAD = 4000
"""A longer text is a paste, which may well be summarised in parts instead."""
_UNSENT = 2**62
"""An id that comes after every message."""


class Chatting(Core):
    def ask(
        self,
        text: str,
        conversation: int | None = None,
        private: bool = False,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        """Send a message and wait for the reply. `on_text` is given each new piece of it."""
        check_count(max_tokens, "max_tokens", least=1)
        return self.answer(self.send(text, conversation, private).id, max_tokens, on_text)

    def send(self, text: str, conversation: int | None = None, private: bool = False) -> Message:
        """Store a message, to be answered with `answer`. With no conversation it starts one."""
        text = checked(text, "A message", MOST_MESSAGE)
        conversation = None if conversation is None else checked_id(conversation, "conversation")
        message = self._transcripts.send(self._space_id, conversation, text, self._clock(), private=private)
        self._announce(Change("conversations"), Change("messages", message.conversation), Change("backlog"))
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

    def warm_up(self, conversation: int | None = None, stop: threading.Event | None = None) -> None:
        """Read a conversation, or the start of a new one, so that the next reply begins sooner."""
        space_id, kept_in = self._space_id, self._transcripts.holding(conversation or 0)
        found = kept_in.conversations.get(conversation) if conversation else None
        self._chat.warm_up(kept_in, space_id, found.id if found and found.space_id == space_id else None, stop)

    def read_ahead(self, text: str, conversation: int | None = None, stop: threading.Event | None = None) -> None:
        """Read a message that is still being typed, so that its reply begins sooner. Nothing is stored.

        With no text yet, it reads up to where the message will begin.
        """
        conversation = self._conversation(conversation) if conversation else 0
        if len(text) <= MOST_READ_AHEAD:
            unsent = Message(_UNSENT, conversation, self._space_id, "user", storable(text), self._clock())
            self._chat.read_ahead(self._transcripts.holding(conversation), unsent, stop)

    def context_use(self, conversation: int) -> ContextUse:
        """How full the model's context is. Until the model has read this conversation, it is an estimate."""
        conversation = self._conversation(conversation)
        return self._prompts.use(conversation, self._transcripts.holding(conversation))

    def correct_summary(self, conversation: int, text: str) -> Summary:
        """Replace a conversation's rolling summary. Lines that are new or changed are kept from then on."""
        # The summary may take a fifth of the context, and a token is about four characters.
        most = settings.load(self.data_dir).context_tokens * 4 // 5
        text = checked(text, "A summary", most) if text != "" else ""
        with self._store.transaction():
            if not (summary := self._store.summaries.get(self._conversation(conversation))):
                raise NotFoundError("That conversation has no summary: it is still short enough to be read whole.")
            self._store.summaries.put(summary := compaction.corrected(summary, text))
        self._prompts.discard(summary.conversation)
        self._announce(Change("messages", summary.conversation))
        return summary
