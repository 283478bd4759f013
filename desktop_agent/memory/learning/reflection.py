"""Look back over a conversation that has gone quiet: give it a title and an episode, and notice recurring themes."""

import threading
from collections.abc import Callable, Sequence
from datetime import datetime
from itertools import islice

from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.language import secrets, titles
from desktop_agent.language.reading import Reading, read
from desktop_agent.language.words import content_words, is_question
from desktop_agent.memory.learning import episodes
from desktop_agent.memory.learning.themes import suggest_themes
from desktop_agent.memory.learning.written_lines import complete_lines, is_supported
from desktop_agent.records import Message
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import Job
from desktop_agent.store.tables.memories import NewMemory

_LEAST_ANSWER = 12
"""In words of substance."""
_MOST_READ = 3
"""Of the messages at each end of a conversation."""
_TITLE_TASK = "Write short lines about the chat, using only its own words. Title: three to five words."


def _title(model: ChatModel, messages: Sequence[Message], stop: threading.Event | None) -> str:
    """Empty unless the conversation's own words bear it out."""
    lines = (f"{one.role.title()}: {' '.join(secrets.mask(one.text[:2000]).split())[:240]}" for one in messages[:4])
    transcript = "\n".join(lines)
    title = complete_lines(model, _TITLE_TASK, transcript, {"Title": ""}, stop).get("Title", "").strip(" \"'*.")
    fitting = len(title) <= titles.LENGTH and is_supported(title.capitalize(), transcript, 0.5)
    return title if fitting and not secrets.has_secret(title) else ""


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
        messages = self._on_record(last.conversation)
        episode = self._episode(messages)
        # The first message is title enough when it is short and the only one. An import is not worth the model's time.
        needs_title = len(messages) > 2 or (len(messages) == 2 and (episode or len(messages[0].text) > titles.LENGTH))
        title = _title(self._model, messages, stop) if needs_title and not last.imported else ""
        with job.guard.transaction():
            if not store.jobs.finish(job):
                return False
            if title:
                store.conversations.suggest_title(last.conversation, title)
            if episode:
                self._store_episode(*episode)
        return suggest_themes(store, self._encoders, last.conversation, self._clock()) or bool(episode or title)

    def account_of(self, conversation: int) -> str:
        """The text of its episode, if it merits one. Nothing is stored."""
        episode = self._episode(self._on_record(conversation))
        return episode[0] if episode else ""

    def _on_record(self, conversation: int) -> list[Message]:
        if self._store.conversations.is_off_record(conversation):
            return []
        every = self._store.messages.in_conversation(conversation)
        withheld = {one.id for one in every if one.withheld == "all"}
        return [one for one in every if not withheld & {one.id, one.reply_to}]

    def _episode(self, messages: Sequence[Message]) -> tuple[str, Message, str] | None:
        """Its text, and the request that began it. A greeting, an errand, a told fact or a quick look-up is none."""
        taught = self._store.memories.learned_in(messages[0].conversation) if messages else []
        eventful = any(memory.kind in ("lesson", "decision") for memory in taught)
        replies = {one.reply_to: one for one in messages if one.role == "assistant"}
        said = [(n, one) for n, one in enumerate(messages) if one.role == "user"]
        weighty = (
            (n, one)
            for n, one in said
            if one.id in replies and (eventful or len(content_words(replies[one.id].text)) >= _LEAST_ANSWER)
        )
        for n, message in islice(weighty, _MOST_READ):
            reading = read(self._encoders, message, messages[:n])
            if self._asks_for_help(reading, message):
                later = [read(self._encoders, one, messages[:at]) for at, one in said[-_MOST_READ:] if at > n]
                text = episodes.account(self._encoders, reading.request, replies[message.id], later)
                return text, message, reading.request
        return None

    def _asks_for_help(self, reading: Reading, message: Message) -> bool:
        rest = reading.request
        for fact in reading.having("fact"):
            rest = rest.replace(reading.words(fact), "")
        if reading.orders or reading.off_record or not (len(content_words(rest)) > 1 or is_question(reading.request)):
            return False
        errands = [] if message.imported else self._encoders.errands(reading.typed_sentences[:2])
        return not any(one.is_request or one.kind == "when" for one in errands)

    def _store_episode(self, text: str, opening: Message, request: str) -> None:
        """A conversation has one episode. If the user has edited or retired it, theirs stands."""
        memories = self._store.memories
        earlier = memories.episodes_of(opening.conversation)
        if any(one.by_user or one.pinned or one.status != "current" for one in earlier):
            return
        for one in earlier:
            memories.delete(one.id)
        draft = NewMemory(
            "episode",
            text,
            opening.said_at,
            event_date=opening.said_at.date(),
            conversation=opening.conversation,
        )
        memories.add_source(memories.add(opening.space_id, draft, self._clock()), opening.id, request, opening.said_at)
