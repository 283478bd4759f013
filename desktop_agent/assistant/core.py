"""What every part of the assistant shares: the store, the models, the open space, and announcing changes."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Self

from desktop_agent import paths, settings
from desktop_agent.background.queued_work import QueuedWork
from desktop_agent.backups import cleaning
from desktop_agent.chat.answers.answerer import Answerer
from desktop_agent.chat.preparation import Preparer
from desktop_agent.chat.prompt.cache import Prompts
from desktop_agent.chat.prompt.composer import PromptComposer
from desktop_agent.chat.summaries.compaction import Compactor
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.chat.turn import Chat
from desktop_agent.errors import InvalidInputError, NotFoundError, StoreError, UnfinishedErasureError
from desktop_agent.inference.chat.model import ChatModel
from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.local_time import local_now
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.models.choice import Models
from desktop_agent.records import (
    Change,
    Memory,
)
from desktop_agent.store import Store
from desktop_agent.store.tables.jobs import COMPACT
from desktop_agent.text import checked_id, checked_name

DEFAULT_SPACE = "Personal"
_ERASED = (Change("conversations"), Change("messages"), Change("memories"), Change("documents"), Change("backlog"))
_READER_IN_THE_WAY = "That is because another program is reading the memory file."


def checked_clock(now: Callable[[], datetime]) -> Callable[[], datetime]:
    """The caller's clock, which is tried at once and then held to aware times."""
    if not callable(now):
        raise InvalidInputError(f"now must be a function that returns the present as a datetime, not {now!r}.")

    def clock() -> datetime:
        if not isinstance(moment := now(), datetime) or moment.utcoffset() is None:
            raise InvalidInputError(
                f"now must return a datetime with a time zone, such as datetime.now().astimezone(), not {moment!r}."
            )
        return moment

    clock()
    return clock


def check_count(value: int | None, name: str, *, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise InvalidInputError(f"{name} must be a whole number, {least} or more, not {value!r}.")


class Core:
    def __init__(
        self,
        models: Models,
        data_dir: Path,
        chat_model: ChatModel,
        encoders: Encoders,
        space: str | None = None,
        clock: Callable[[], datetime] = local_now,
    ) -> None:
        """Programs use `Assistant.open`."""
        name = DEFAULT_SPACE if space is None else checked_name(space, "A space's name")
        self.models = models
        self.data_dir = data_dir
        self._model = chat_model
        self._encoders = encoders
        self._clock = clock
        self._listeners: list[Callable[[Change], None]] = []
        chosen = partial(settings.load, data_dir)
        self._store = store = Store(paths.database(data_dir), clock=clock)
        try:
            self._space_id, self._space = store.spaces.open(name)
            store.messages.recover_replies()
            store.index.use_embedder(chosen().embedder)
            store.documents.sweep()
            cleaning.resume(store, data_dir)
            self._outside_version = store.db.outside_version()
            self._transcripts = Transcripts(store, lambda: chosen().learning)
            self._recall = Recall(store, encoders)
            self._upkeep = QueuedWork(store, chat_model, encoders, clock, self._announce, lambda: chosen().learning)
            preparer = Preparer(store, encoders, self._upkeep.learn_what_was_said)
            self._prompts = Prompts(store, chat_model, chosen)
            composer = PromptComposer(store, chat_model, self._recall, self._prompts)
            answerer = Answerer(store, chat_model, encoders, self._recall)
            self._chat = Chat(
                store, chat_model, encoders, self._prompts, composer, preparer, answerer, clock, self._announce
            )
            self._upkeep.assign(COMPACT, Compactor(store, chat_model, self._announce, self._chat.start_afresh).compact)
        except BaseException:
            store.close()
            raise

    def close(self) -> None:
        self.unload()
        self._transcripts.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def ready(self) -> bool:
        """Whether the models are loaded."""
        return self._model.ready and self._encoders.ready

    def load(self) -> None:
        """Load all the models now, side by side, instead of each when it is first needed."""
        self._encoders.start()
        self._model.load()
        self._encoders.load()

    def unload(self) -> None:
        """End the models' processes, even in the middle of a call."""
        self._model.close()
        self._encoders.close()

    def subscribe(self, listener: Callable[[Change], None]) -> None:
        """The listener is called after each change, on the thread that made it."""
        self._listeners.append(listener)

    def notice_outside_changes(self) -> bool:
        """Announce everything if another program has written to the file since this was last called."""
        version = self._store.db.outside_version()
        if changed := version != self._outside_version:
            self._outside_version = version
            self._announce(Change("conversations"), Change("messages"), Change("memories"), Change("backlog"))
            self._announce(Change("documents"))
        return changed

    def _announce(self, *changes: Change) -> None:
        for change in changes:
            for listener in self._listeners:
                listener(change)

    def _after_erasure(self, known: cleaning.Known | None = None) -> None:
        """Call once a transaction that noted an erasure has been committed."""
        self._announce(*_ERASED)
        self._chat.drop_caches()
        cause = ""
        try:
            cleaning.finish(self._store, self.data_dir, known, wait=True)
        except StoreError as error:
            cause = str(error)
        try:
            cause = cause if self._store.db.scrub() else _READER_IN_THE_WAY
        except StoreError as error:
            cause = str(error)
        self._announce(Change("backups"))
        if cause:
            raise UnfinishedErasureError(
                f"It is gone from your memory, but an old copy is still on the disk. {cause}"
                " Desktop Agent will keep trying, and erase that copy as soon as it can."
            )

    def _changed(self, memory_id: int) -> Memory:
        memory = aged(self._memory(memory_id), self._clock())
        self._announce(Change("memories"), Change("backlog"))
        return memory

    def _current(self, read: Callable[[], list[Memory]]) -> list[Memory]:
        """Memories as they stand at this moment."""
        self._store.memories.lapse(now := self._clock())
        return [aged(memory, now) for memory in read()]

    def _conversation(self, conversation: int) -> int:
        return self._transcripts.conversation(self._space_id, checked_id(conversation, "conversation")).id

    def _memory(self, memory_id: int) -> Memory:
        memory = self._store.memories.get(checked_id(memory_id, "memory"))
        if not memory or memory.space_id != self._space_id:
            raise NotFoundError(f"There is no memory {memory_id} in the space {self._space}.")
        return memory
