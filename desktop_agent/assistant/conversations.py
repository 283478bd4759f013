"""Reading, searching, marking and rewording conversations."""

from dataclasses import replace

from desktop_agent.assistant.core import Core, check_count
from desktop_agent.chat import citations
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.memory import conversation_search
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.conversation_search import Match
from desktop_agent.memory.editing import edits
from desktop_agent.memory.learning import retraction
from desktop_agent.records import Action, Change, Conversation, Given, Hit, Memory, Message
from desktop_agent.store.history.learned import Learned, Teaching
from desktop_agent.text import MOST_COMMENT, MOST_MESSAGE, checked, checked_id, checked_name, checked_query, storable

__all__ = ["Conversations", "Learned", "Match"]


class Conversations(Core):
    def conversations(self) -> list[Conversation]:
        """Latest first."""
        return self._store.conversations.latest_first(self._space_id)

    def find_in_conversations(self, text: str, limit: int = 50) -> list[Match]:
        """The messages and titles that have all of these words, or words that begin so. It needs no model."""
        check_count(limit, "limit", least=0)
        return conversation_search.find(self._store, self._space_id, checked_query(text), limit)

    def messages(self, conversation: int) -> list[Message]:
        """In order: each reply follows the message it answers."""
        conversation = self._conversation(conversation)
        return self._transcripts.holding(conversation).messages.in_conversation(conversation)

    def given_to(self, reply_id: int) -> Given:
        kept_in = self._transcripts.holding(reply_id := checked_id(reply_id, "reply"))
        reply = kept_in.messages.get(reply_id)
        if not reply or reply.space_id != self._space_id:
            return Given([], [])
        given, now = kept_in.messages.given_to(reply.id), self._clock()
        if kept_in is not self._store:
            given = Given(self._still_held(given.profile), self._still_held(given.recalled))
        return Given([aged(hit, now) for hit in given.profile], [aged(hit, now) for hit in given.recalled])

    def sources_in(self, conversation: int) -> dict[int, list[Hit]]:
        """By the id of a reply: what its source lines point to, as far as that is still there, in their order."""
        kept_in = self._transcripts.holding(conversation := self._conversation(conversation))
        sources = {}
        for reply in kept_in.messages.replies_holding(conversation, "\n\nSource"):
            hits = citations.cited(kept_in.messages.given_to(reply.id).recalled, reply.text)
            if kept_in is not self._store:
                hits = [hit for hit in hits if self._is_still_there(hit)]
            if hits:
                sources[reply.id] = sorted(hits, key=lambda hit: (hit.file or "", hit.page or 0, hit.said_at))
        return sources

    def actions_in(self, conversation: int) -> list[Action]:
        """What the user's orders did in a conversation, in order."""
        return self._store.actions.in_conversation(self._conversation(conversation))

    def learned_by_message(self, conversation: int) -> list[Learned]:
        """What each message was the first to teach, as far as it is still current."""
        self._store.memories.lapse(self._clock())
        return Teaching(self._store.db).in_conversation(self._conversation(conversation))

    def undo_learning(self, memory_id: int) -> None:
        """Take back a learned memory. What it replaced comes back, and its message will not teach it again."""
        with self._store.transaction():
            if not (memory := self._memory(memory_id)).sources:
                raise InvalidInputError("That memory was not learned from a message. Retire or forget it instead.")
            retraction.undo(self._store, memory, self._clock())
        self._announce(Change("memories"), Change("backlog"))

    def edit_message(self, message_id: int, text: str) -> Message:
        """Put a new message, to be answered with `answer`, in place of one of the user's and all that follows it."""
        text = checked(text, "A message", MOST_MESSAGE)
        kept_in = self._transcripts.holding(message_id := checked_id(message_id, "message"))
        private = kept_in is not self._store
        with kept_in.transaction():
            old = kept_in.messages.get(message_id)
            if not old or old.role != "user" or old.space_id != self._space_id:
                raise NotFoundError(f"There is no message {message_id} of yours here. It may have been deleted.")
            if old.imported:
                raise InvalidInputError("An imported message cannot be edited. Send a new one instead.")
            retraction.discard_from(kept_in, old, now := self._clock())
            new = self._transcripts.send(old.space_id, old.conversation, text, now, private=private)
            if not private:
                retraction.retitle(kept_in, old.conversation)
        self._announce(
            Change("conversations"), Change("messages", new.conversation), Change("memories"), Change("backlog")
        )
        return new

    def end_private_chat(self, conversation: int) -> None:
        """Let go of a private chat, in whichever space it was held. A saved conversation is left alone."""
        kept_in = self._transcripts.holding(conversation := checked_id(conversation, "conversation"))
        if kept_in is not self._store:
            kept_in.messages.delete(message.id for message in kept_in.messages.in_conversation(conversation))
            kept_in.conversations.delete(conversation)
            self._announce(Change("messages", conversation))

    def drafts(self) -> dict[int | None, str]:
        """What was typed in this space but not sent, by conversation. None is one that has not begun."""
        return self._store.drafts.in_space(self._space_id)

    def save_draft(self, text: str, conversation: int | None = None, space_id: int | None = None) -> None:
        """Blank text removes the draft. `space_id` is for text typed before a change of space."""
        if not isinstance(text, str):
            raise InvalidInputError(f"A draft must be text, not {type(text).__name__}.")
        conversation = None if conversation is None else checked_id(conversation, "conversation")
        if conversation is None or self._transcripts.holding(conversation) is self._store:
            self._store.drafts.put(space_id or self._space_id, conversation, storable(text))

    def give_feedback(self, reply_id: int, helpful: bool | None, comment: str = "") -> Memory | None:
        """Thumbs up, down, or neither. A comment becomes a lesson for similar requests, which is returned."""
        reply = self._store.messages.get(checked_id(reply_id, "reply"))
        if not reply or reply.role != "assistant" or reply.space_id != self._space_id:
            raise NotFoundError(f"There is no reply {reply_id} in this space. A private one takes no feedback.")
        comment = checked(comment, "A comment", MOST_COMMENT) if comment and comment.strip() else ""
        lesson = edits.give_feedback(self._store, reply, helpful, comment, self._clock())
        self._announce(Change("messages", reply.conversation))
        return self._changed(lesson) if lesson else None

    def rename_conversation(self, conversation: int, title: str) -> None:
        self._store.conversations.rename(self._conversation(conversation), checked_name(title, "A title"), by_user=True)
        self._announce(Change("conversations"))

    def _is_still_there(self, hit: Hit) -> bool:
        if hit.kind == "message":
            return bool(self._transcripts.holding(hit.id).messages.get(hit.id))
        return any(one.space_id == self._space_id for one in self._store.memories.several([hit.id]))

    def _still_held(self, hits: list[Hit]) -> list[Hit]:
        """Forgetting does not reach what a private reply was given, so that is checked against the file."""
        ids = [hit.id for hit in hits]
        memories = {one.id: one.text for one in self._store.memories.several(ids) if one.space_id == self._space_id}
        said = {one.id: one.text for one in self._store.messages.several(ids)}
        return [
            replace(hit, text=memories.get(hit.id, hit.text))
            for hit in hits
            if hit.id in memories or hit.text in said.get(hit.id, "")
        ]
