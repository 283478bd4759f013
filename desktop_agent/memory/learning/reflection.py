"""Look back over a conversation that has gone quiet: give it a title and an episode, then tidy what it taught."""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import titles
from desktop_agent.language.reading import Reading
from desktop_agent.language.words import content_words, is_question, sentences
from desktop_agent.memory.learning import episodes
from desktop_agent.memory.learning.consolidation import consolidate
from desktop_agent.records import Memory, Message
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import Job
from desktop_agent.store.tables.memories import NewMemory

_LEAST_ANSWER = 12
"""In words of substance."""


def opening_request(messages: Sequence[Message], taught: Sequence[Memory]) -> tuple[Message, str] | None:
    """What the user came for, if anything happened: greetings, a told fact or a quick look-up are no episode."""
    facts = [source.quote for memory in taught if memory.kind in ("fact", "preference") for source in memory.sources]
    replies = {message.reply_to: message for message in messages if message.role == "assistant"}
    asked = [
        (message, reading.request)
        for message in messages
        if message.id in replies and not (reading := Reading(message.text)).orders
        if any(is_question(one) or not any(quote in one for quote in facts) for one in sentences(reading.request))
    ]
    eventful = any(memory.kind in ("lesson", "decision") for memory in taught) or any(
        len(content_words(replies[message.id].text)) >= _LEAST_ANSWER for message, _ in asked
    )
    return asked[0] if asked and eventful else None


class Reflector:
    def __init__(self, store: Store, model: ChatModel, encoders: Encoders, clock: Callable[[], datetime]) -> None:
        self._store = store
        self._model = model
        self._encoders = encoders
        self._clock = clock

    def reflect(self, job: Job, stop: threading.Event | None) -> bool:
        """Do a claimed job, and say whether anything changed."""
        store = self._store
        if not (last := store.messages.get(job.message)):
            return False
        messages = store.messages.in_conversation(last.conversation)
        opening = opening_request(self._without_errands(messages), store.memories.learned_in(last.conversation))
        # The first message is title enough when it is short and the only one.
        needs_title = len(messages) > 2 or (len(messages) == 2 and len(messages[0].text) > titles.LENGTH)
        episode = None
        if (opening or needs_title) and any(message.role == "user" for message in messages):
            written = episodes.write(self._model, messages, stop, title_only=not opening)
            episode = episodes.checked(written, messages, opening[1] if opening else "")
        with job.guard.transaction():
            if not store.jobs.finish(job):
                return False
            if episode and episode.title:
                store.conversations.suggest_title(last.conversation, episode.title)
            if episode and opening:
                self._store_episode(episode, *opening)
        return consolidate(store, self._encoders, last.conversation, self._clock()) or bool(episode)

    def _without_errands(self, messages: Sequence[Message]) -> list[Message]:
        """Setting a reminder or reading a list is no episode."""

        def is_errand(message: Message) -> bool:
            return any(
                one.is_request or one.kind == "when"
                for one in self._encoders.errands(Reading(message.text).typed_sentences[:2])
            )

        errands = {one.id for one in messages if one.role == "user" and not one.imported and is_errand(one)}
        return [one for one in messages if not errands & {one.id, one.reply_to}]

    def _store_episode(self, episode: episodes.Episode, opening: Message, request: str) -> None:
        """A conversation has one episode. If the user has edited or retired it, theirs stands."""
        memories = self._store.memories
        earlier = memories.episodes_of(opening.conversation)
        if any(one.by_user or one.pinned or one.status != "current" for one in earlier):
            return
        for one in earlier:
            memories.delete(one.id)
        draft = NewMemory(
            "episode",
            episode.text,
            opening.said_at,
            event_date=opening.said_at.date(),
            conversation=opening.conversation,
        )
        memories.add_source(memories.add(opening.space_id, draft, self._clock()), opening.id, request, opening.said_at)
