"""Reading and marking past conversations."""

from desktop_agent.assistant.core import Core
from desktop_agent.errors import NotFoundError
from desktop_agent.memory import editing
from desktop_agent.memory.ageing import aged
from desktop_agent.records import (
    Action,
    Change,
    Conversation,
    Given,
    Memory,
    Message,
)
from desktop_agent.text import MOST_COMMENT, checked, checked_id, checked_name


class Conversations(Core):
    def conversations(self) -> list[Conversation]:
        """Latest first."""
        return self._store.conversations.latest_first(self._space_id)

    def messages(self, conversation: int) -> list[Message]:
        """In order: each reply follows the message it answers."""
        conversation = self._conversation(conversation)
        return self._transcripts.holding(conversation).messages.in_conversation(conversation)

    def given_to(self, reply_id: int) -> Given:
        reply = self._store.messages.get(checked_id(reply_id, "reply"))
        if not reply or reply.space_id != self._space_id:
            return Given([], [])
        given, now = self._store.messages.given_to(reply.id), self._clock()
        return Given([aged(hit, now) for hit in given.profile], [aged(hit, now) for hit in given.recalled])

    def actions_in(self, conversation: int) -> list[Action]:
        """The memory tools that were used in a conversation, in order."""
        return self._store.actions.in_conversation(self._conversation(conversation))

    def give_feedback(self, reply_id: int, helpful: bool | None, comment: str = "") -> Memory | None:
        """Thumbs up, down, or neither. A comment becomes a lesson for similar requests, which is returned."""
        reply = self._store.messages.get(checked_id(reply_id, "reply"))
        if not reply or reply.role != "assistant" or reply.space_id != self._space_id:
            raise NotFoundError(f"There is no reply {reply_id} in this space. A private one takes no feedback.")
        comment = checked(comment, "A comment", MOST_COMMENT) if comment and comment.strip() else ""
        lesson = editing.give_feedback(self._store, reply, helpful, comment, self._clock())
        self._announce(Change("messages", reply.conversation))
        return self._changed(lesson) if lesson else None

    def rename_conversation(self, conversation: int, title: str) -> None:
        self._store.conversations.rename(self._conversation(conversation), checked_name(title, "A title"), by_user=True)
        self._announce(Change("conversations"))
