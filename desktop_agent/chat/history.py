"""The conversations that have been held: read, search, rate and reword them, and keep their drafts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.agenda.planner import Planner
from desktop_agent.changes import Changes
from desktop_agent.chat import citations
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.memory import conversation_search
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.conversation_search import Match
from desktop_agent.memory.editing import edits
from desktop_agent.memory.editing.browser import MemoryBrowser
from desktop_agent.memory.learning import retraction
from desktop_agent.records import Action, Change, Conversation, Given, Hit, Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.history.erasure_ledger import ErasurePlan, Ledger
from desktop_agent.store.history.learned import Learned, Teaching
from desktop_agent.store.tables.spaces import Space
from desktop_agent.text import (
    MOST_COMMENT,
    MOST_MESSAGE,
    check_count,
    checked,
    checked_id,
    checked_name,
    checked_query,
    storable,
)


@dataclass
class History:
    _store: Store
    _transcripts: Transcripts
    _browser: MemoryBrowser
    _planner: Planner
    _clock: Callable[[], datetime]
    _changes: Changes

    def conversations(self, space: Space) -> list[Conversation]:
        """Latest first."""
        return self._store.conversations.latest_first(space.id)

    def find_in_conversations(self, space: Space, text: str, limit: int = 50) -> list[Match]:
        """The messages and titles that have all of these words, or words that begin so. It needs no model."""
        check_count(limit, "limit", least=0)
        return conversation_search.find(self._store, space.id, checked_query(text), limit)

    def messages(self, space: Space, conversation: int) -> list[Message]:
        """In order: each reply follows the message it answers."""
        conversation = self._transcripts.conversation(space.id, conversation).id
        return self._transcripts.holding(conversation).messages.in_conversation(conversation)

    def given_to(self, space: Space, reply_id: int) -> Given:
        kept_in = self._transcripts.holding(reply_id := checked_id(reply_id, "reply"))
        reply = kept_in.messages.get(reply_id)
        if not reply or reply.space_id != space.id:
            return Given([], [])
        given, now = kept_in.messages.given_to(reply.id), self._clock()
        if kept_in is not self._store:
            given = Given(self._still_held(space, given.profile), self._still_held(space, given.recalled))
        return Given([aged(hit, now) for hit in given.profile], [aged(hit, now) for hit in given.recalled])

    def attachments_in(self, space: Space, conversation: int) -> dict[int, list[str]]:
        """By the id of a message: the names of the documents attached to it."""
        return self._store.attachments.names_in(self._transcripts.conversation(space.id, conversation).id)

    def sources_in(self, space: Space, conversation: int) -> dict[int, list[Hit]]:
        """By the id of a reply: what its source lines point to, as far as that is still there, in their order."""
        kept_in = self._transcripts.holding(conversation := self._transcripts.conversation(space.id, conversation).id)
        sources = {}
        for reply in kept_in.messages.replies_holding(conversation, "\n\nSource"):
            hits = citations.cited(kept_in.messages.given_to(reply.id).recalled, reply.text)
            if kept_in is not self._store:
                hits = [hit for hit in hits if self._is_still_there(space, hit)]
            if hits:
                sources[reply.id] = sorted(hits, key=lambda hit: (hit.file or "", hit.page or 0, hit.said_at))
        return sources

    def actions_in(self, space: Space, conversation: int) -> list[Action]:
        """What the user's orders did in a conversation, in order."""
        return self._store.actions.in_conversation(self._transcripts.conversation(space.id, conversation).id)

    def learned_in(self, space: Space, conversation: int) -> list[Memory]:
        """The memories, of any status, that have a source in this conversation."""
        conversation = self._transcripts.conversation(space.id, conversation).id
        return self._browser.as_of_now(lambda: self._store.memories.learned_in(conversation))

    def learned_by_message(self, space: Space, conversation: int) -> list[Learned]:
        """What each message was the first to teach, as far as it is still current."""
        self._store.memories.lapse(self._clock())
        return Teaching(self._store.db).in_conversation(self._transcripts.conversation(space.id, conversation).id)

    def undo_learning(self, space: Space, memory_id: int) -> None:
        """Take back a learned memory. What it replaced comes back, and its message will not teach it again."""
        with self._store.transaction():
            if not (memory := self._browser.get(space, memory_id)).sources:
                raise InvalidInputError("That memory was not learned from a message. Retire or forget it instead.")
            retraction.undo(self._store, memory, self._clock())
        self._changes.announce(Change("memories"), Change("backlog"))

    def edit_message(self, space: Space, message_id: int, text: str) -> Message:
        """`Eraser.edit_message` calls this, and then cleans the backups."""
        text = checked(text, "A message", MOST_MESSAGE)
        kept_in = self._transcripts.holding(message_id := checked_id(message_id, "message"))
        private = kept_in is not self._store
        with kept_in.transaction():
            old = kept_in.messages.get(message_id)
            if not old or old.role != "user" or old.space_id != space.id:
                raise NotFoundError(f"There is no message {message_id} of yours here. It may have been deleted.")
            if old.imported:
                raise InvalidInputError("An imported message cannot be edited. Send a new one instead.")
            dropped = set(kept_in.messages.ids_from(old))
            taken_back = []
            for later in sorted(dropped, reverse=True):
                if self._planner.can_undo(space.id, later):
                    taken_back += self._planner.undo(space.id, later)
            attached = [one.id for one in kept_in.attachments.documents(old.id)]
            discarded = retraction.discard(kept_in, old, dropped, now := self._clock())
            new = self._transcripts.send(old.space_id, old.conversation, text, now, private=private)
            kept_in.attachments.add(new.id, attached)
            if not private:
                retraction.retitle(kept_in, old.conversation)
                Ledger(kept_in.db).enter(ErasurePlan(deleted=taken_back, discarded=sorted(dropped)), due=())
        self._transcripts.unquote(discarded)
        self._changes.announce(Change("conversations"), Change("messages"), Change("memories"), Change("backlog"))
        return new

    def end_private_chat(self, conversation: int) -> None:
        """Let go of a private chat, in whichever space it was held. A saved conversation is left alone."""
        kept_in = self._transcripts.holding(conversation := checked_id(conversation, "conversation"))
        if kept_in is not self._store:
            kept_in.messages.delete(message.id for message in kept_in.messages.in_conversation(conversation))
            kept_in.conversations.delete(conversation)
            self._changes.announce(Change("messages", conversation))

    def drafts(self, space: Space) -> dict[int | None, str]:
        """What was typed in this space but not sent, by conversation. None is one that has not begun."""
        return self._store.drafts.in_space(space.id)

    def save_draft(self, space: Space, text: str, conversation: int | None = None, space_id: int | None = None) -> None:
        """Blank text removes the draft. `space_id` is for text typed before a change of space."""
        if not isinstance(text, str):
            raise InvalidInputError(f"A draft must be text, not {type(text).__name__}.")
        conversation = None if conversation is None else checked_id(conversation, "conversation")
        if conversation is None or self._transcripts.holding(conversation) is self._store:
            self._store.drafts.put(space_id or space.id, conversation, storable(text))

    def give_feedback(self, space: Space, reply_id: int, helpful: bool | None, comment: str = "") -> Memory | None:
        """Thumbs up, down, or neither. A comment becomes a lesson for similar requests, which is returned."""
        reply = self._store.messages.get(checked_id(reply_id, "reply"))
        if not reply or reply.role != "assistant" or reply.space_id != space.id:
            raise NotFoundError(f"There is no reply {reply_id} in this space. A private one takes no feedback.")
        comment = checked(comment, "A comment", MOST_COMMENT) if comment and comment.strip() else ""
        lesson = edits.give_feedback(self._store, reply, helpful, comment, self._clock())
        self._changes.announce(Change("messages", reply.conversation))
        if not lesson:
            return None
        self._changes.announce(Change("memories"), Change("backlog"))
        return self._browser.get(space, lesson)

    def rename_conversation(self, space: Space, conversation: int, title: str) -> None:
        conversation = self._transcripts.conversation(space.id, conversation).id
        self._store.conversations.rename(conversation, checked_name(title, "A title"), by_user=True)
        self._changes.announce(Change("conversations"))

    def _is_still_there(self, space: Space, hit: Hit) -> bool:
        if hit.kind == "message":
            return bool(self._transcripts.holding(hit.id).messages.get(hit.id))
        return any(one.space_id == space.id for one in self._store.memories.several([hit.id]))

    def _still_held(self, space: Space, hits: list[Hit]) -> list[Hit]:
        """Forgetting does not reach what a private reply was given, so that is checked against the file."""
        ids = [hit.id for hit in hits]
        memories = {one.id: one.text for one in self._store.memories.several(ids) if one.space_id == space.id}
        said = {one.id: one.text for one in self._store.messages.several(ids)}
        return [
            replace(hit, text=memories.get(hit.id, hit.text))
            for hit in hits
            if hit.id in memories or hit.text in said.get(hit.id, "")
        ]
