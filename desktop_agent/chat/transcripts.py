"""Where conversations are kept: in the store or, for private ones, in RAM alone."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta

from desktop_agent.errors import NotFoundError
from desktop_agent.language.titles import title_from
from desktop_agent.memory import quotations
from desktop_agent.records import Conversation, Message
from desktop_agent.store import FIRST_TRANSIENT_ID, Store
from desktop_agent.store.tables.jobs import LEARN, REFLECT
from desktop_agent.text import checked_id

QUIET_AFTER = timedelta(minutes=10)


class Transcripts:
    def __init__(self, store: Store, learning: Callable[[], bool]) -> None:
        self._store = store
        self._learning = learning
        self.private: Store | None = None

    def close(self) -> None:
        if self.private:
            self.private.close()

    def holding(self, item: int) -> Store:
        """The store that a conversation or a message is in."""
        return self.private if self.private and item > FIRST_TRANSIENT_ID else self._store

    def conversation(self, space_id: int, conversation: int) -> Conversation:
        conversation = checked_id(conversation, "conversation")
        found = self.holding(conversation).conversations.get(conversation)
        if not found or found.space_id != space_id:
            raise NotFoundError(f"There is no conversation {conversation} in this space. It may have been deleted.")
        return found

    def unquote(self, deleted: Collection[Message]) -> None:
        """Take these messages' words out of the private replies that quote them."""
        if self.private:
            quotations.remove(self.private, deleted)

    def send(self, space_id: int, conversation: int | None, text: str, now: datetime, *, private: bool) -> Message:
        """Commit a message, together with the jobs that will learn from it."""
        if private and (conversation is None or self.holding(conversation) is self._store):
            conversation = self._private_copy(space_id, conversation, now)
        store = self._store if conversation is None else self.holding(conversation)
        with store.transaction():
            if conversation is None:
                conversation = store.conversations.create(space_id, title_from(text), now)
            self.conversation(space_id, conversation)
            message = store.messages.add(conversation, "user", text, now)
            if store is self._store and self._learning():
                store.jobs.add(LEARN, message.id)
                store.jobs.add_for_conversation(REFLECT, message, now + QUIET_AFTER)
        return message

    def _private_copy(self, space_id: int, conversation: int | None, now: datetime) -> int:
        earlier = (
            self._store.messages.in_conversation(self.conversation(space_id, conversation).id) if conversation else []
        )
        self.private = private = self.private or Store.transient()
        private.spaces.mirror(space_id)
        copy = private.conversations.create(space_id, "Private", now)
        for message in earlier:
            private.messages.add(copy, message.role, message.text, message.said_at)
        return copy
