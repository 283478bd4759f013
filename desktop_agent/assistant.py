"""The assistant: a method for each thing a user can do. Each write announces what changed.

Any thread may call any method. Only `ask`, `answer`, `load`, `warm_up`, `work` and `catch_up` wait for the chat
model, and only they, `search` and `recall` for the search models. Nothing here uses the network.
"""

import threading
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from desktop_agent import paths, settings
from desktop_agent.chat.preparation import Preparer
from desktop_agent.chat.tools import KINDS as TYPED_KINDS
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.chat.turn import Chat
from desktop_agent.errors import InvalidInputError, NotFoundError, StoreError
from desktop_agent.exchange import importer, transcript
from desktop_agent.inference.chat_model import ChatModel, LlamaModel
from desktop_agent.inference.encoders import Encoders, LocalEncoders
from desktop_agent.memory import editing, forget, notes, search
from desktop_agent.memory.ageing import aged
from desktop_agent.memory.profile import overflow, profile
from desktop_agent.memory.recall import Recall
from desktop_agent.memory.upkeep import Upkeep
from desktop_agent.models import Models
from desktop_agent.paths import PathLike
from desktop_agent.records import (
    KINDS,
    Action,
    Backlog,
    Change,
    Conversation,
    ForgetPreview,
    Given,
    Hit,
    ImportReport,
    Memory,
    MemoryStatus,
    Message,
    Question,
    Reply,
)
from desktop_agent.store import Store, backup
from desktop_agent.text import MOST_COMMENT, MOST_MEMORY, MOST_MESSAGE, checked, checked_id, checked_name, checked_query

DEFAULT_SPACE = "Personal"


def local_now() -> datetime:
    return datetime.now().astimezone()


class Assistant:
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
        self._store = store = Store(paths.database(data_dir))
        try:
            self._space_id, self._space = store.spaces.open(name)
            store.messages.recover_replies()
            store.db.scrub(wait=False)
            self._outside_version = store.db.outside_version()
            self._transcripts = Transcripts(store)
            self._recall = Recall(store, encoders)
            self._upkeep = Upkeep(store, chat_model, encoders, clock, self._announce)
            learn_now = self._upkeep.learn_what_was_said
            preparer = Preparer(store, chat_model, encoders, self._recall, learn_now, lambda: self.tool_use)
            self._chat = Chat(store, chat_model, self._recall, preparer, clock, self._announce)
        except BaseException:
            store.close()
            raise

    @classmethod
    def open(cls, data_dir: PathLike | None = None, model: PathLike | None = None, space: str | None = None) -> Self:
        """Open a data folder, making it if need be. Models load when they are first needed."""
        folder = paths.data_dir(data_dir)
        models = Models(folder, model)
        chat_model = LlamaModel(models.require_chat, settings.load(folder).context_tokens)
        return cls(models, folder, chat_model, LocalEncoders(models.require_encoders), space)

    def close(self) -> None:
        self.unload()
        self._transcripts.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # Spaces

    @property
    def space(self) -> str:
        return self._space

    def switch_space(self, name: str) -> None:
        """Create the space if it is new."""
        self._space_id, self._space = self._store.spaces.open(checked_name(name, "A space's name"))
        self._announce(Change("conversations"), Change("memories"))

    # Chat

    def ask(
        self,
        text: str,
        conversation: int | None = None,
        private: bool = False,
        max_tokens: int | None = None,
        on_text: Callable[[str], None] | None = None,
    ) -> Reply:
        """Send a message and wait for the reply. `on_text` is given each new piece of it."""
        _check_count(max_tokens, "max_tokens", least=1)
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
    ) -> Reply:
        """Reply to a message of the user's, in the space it was sent in, replacing any earlier reply to it."""
        _check_count(max_tokens, "max_tokens", least=1)
        kept_in = self._transcripts.holding(message_id := checked_id(message_id, "message"))
        message = kept_in.messages.get(message_id)
        if not message or message.role != "user":
            raise NotFoundError(f"There is no message {message_id} to answer. It may have been deleted.")
        return self._chat.answer(kept_in, message, max_tokens, on_text, stop or threading.Event())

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

    @property
    def tool_use(self) -> str:
        """Whether the model may call the memory tools: "on", "off", or "auto" for models able to."""
        return settings.load(self.data_dir).tools

    def set_tool_use(self, mode: str) -> None:
        if mode not in settings.TOOL_MODES:
            raise InvalidInputError(f'Tool use is "auto", "on" or "off", not {mode!r}.')
        settings.change(self.data_dir, tools=mode)

    def rename_conversation(self, conversation: int, title: str) -> None:
        self._store.conversations.rename(self._conversation(conversation), checked_name(title, "A title"), by_user=True)
        self._announce(Change("conversations"))

    def delete_conversation(self, conversation: int, forget_learned: bool = False) -> None:
        """`forget_learned` also forgets the memories that came from this conversation alone."""
        conversation = self._conversation(conversation)
        if forget_learned:
            for taught in self.learned_in(conversation):
                # Forgetting one may take another with it.
                if (memory := self._store.memories.get(taught.id)) and all(
                    source.conversation == conversation for source in memory.sources
                ):
                    forget.forget(self._store, memory, paths.backups(self.data_dir))
        self._transcripts.holding(conversation).conversations.delete(conversation)
        self._after_erasure()

    # Memory

    def profile(self) -> list[Memory]:
        """What every conversation starts with."""
        return self._current(lambda: profile(self._store, self._space_id))

    def profile_overflow(self) -> list[Memory]:
        """What belongs in the profile but no longer fits. It can still be recalled."""
        return self._current(lambda: overflow(self._store, self._space_id))

    def recall(self, text: str) -> list[Hit]:
        """What else a new conversation would be given for this message."""
        essential = {memory.id for memory in self.profile()}
        recalled = self._recall(self._space_id, checked_query(text), (), self._clock())
        return [hit for hit in recalled.hits if hit.id not in essential]

    def search(
        self, query: str, limit: int = 10, kinds: Iterable[str] | None = None, now: datetime | None = None
    ) -> list[Hit]:
        """Best first, however weak. `now` anchors words such as "yesterday"."""
        _check_count(limit, "limit", least=0)
        if now is not None and not isinstance(now, datetime):
            raise InvalidInputError(f"now must be a datetime, not {type(now).__name__}.")
        wanted = set(KINDS if kinds is None else [kinds] if isinstance(kinds, str) else kinds)
        if unknown := wanted - set(KINDS):
            raise InvalidInputError(f"There is no kind called {unknown.pop()!r}. The kinds are {', '.join(KINDS)}.")
        self._store.memories.lapse(self._clock())
        return search.search(
            self._store, self._encoders, self._space_id, checked_query(query), limit, wanted, now or self._clock()
        )

    def memories(self, past: bool = False) -> list[Memory]:
        """Oldest first."""
        statuses: list[MemoryStatus] = ["current", "past"] if past else ["current"]
        return self._current(lambda: self._store.memories.in_space(self._space_id, statuses))

    def suggestions(self) -> list[Memory]:
        """Memories that wait for the user: `restore` accepts one, and `retire` turns it down."""
        return self._store.memories.in_space(self._space_id, ["suggested"])

    def learned_in(self, conversation: int) -> list[Memory]:
        """The memories, of any status, that have a source in this conversation."""
        return self._current(lambda: self._store.memories.learned_in(self._conversation(conversation)))

    def remember(self, text: str, kind: str | None = None) -> Memory:
        """Store a memory as typed: it is never masked, merged, or made to replace another."""
        if kind is not None and kind not in TYPED_KINDS:
            raise InvalidInputError(f"A memory's kind is one of {', '.join(TYPED_KINDS)}, not {kind!r}.")
        text = checked(text, "A memory", MOST_MEMORY)
        return self._changed(editing.remember(self._store, self._space_id, text, self._clock(), kind))

    def edit(self, memory_id: int, text: str) -> Memory:
        text = checked(text, "A memory", MOST_MEMORY)
        with self._store.transaction():
            editing.edit(self._store, self._memory(memory_id), text, self._clock())
        return self._changed(memory_id)

    def retire(self, memory_id: int) -> Memory:
        """Mark a memory as no longer true. Unlike forgetting, this keeps it, and `restore` undoes it."""
        with self._store.transaction():
            if (memory := self._memory(memory_id)).status != "past":
                self._store.memories.retire(memory.id, self._clock())
        return self._changed(memory_id)

    def restore(self, memory_id: int) -> Memory:
        """Say that a memory is true now: bring back a past one, accept a suggestion, or confirm a stale one."""
        with self._store.transaction():
            editing.restore(self._store, self._memory(memory_id), self._clock())
        return self._changed(memory_id)

    def pin(self, memory_id: int, pinned: bool = True) -> Memory:
        """Keep a memory in the profile, as far as there is room."""
        self._store.memories.pin(self._memory(memory_id).id, pinned)
        return self._changed(memory_id)

    def questions(self) -> list[Question]:
        return self._store.questions.open(self._space_id)

    def settle(self, question_id: int, keep: int | None = None) -> None:
        """Answer a question: the memory to `keep` stays and the other is retired. With None, both are true."""
        with self._store.transaction():
            if not (question := next((one for one in self.questions() if one.id == question_id), None)):
                raise NotFoundError(f"There is no open question {question_id} in this space.")
            pair = {question.older.id: question.newer.id, question.newer.id: question.older.id}
            if keep is not None and keep not in pair:
                raise InvalidInputError(f"That question is about memories {' and '.join(map(str, pair))}, not {keep}.")
            if keep is not None:
                self._store.memories.retire(pair[keep], self._clock())
            self._store.questions.delete(question.id)
        self._announce(Change("memories"))

    def write_note(self, key: str, value: str, hours: float = 24) -> Memory:
        """Keep something for a while, in place of any note with that key."""
        if not isinstance(hours, (int, float)) or not 0 < hours <= 24 * 366:
            raise InvalidInputError(f"A note lasts for more than 0 hours and at most a year, not {hours!r} hours.")
        key, value, now = checked_name(key, "A note's key"), checked(value, "A note", MOST_MEMORY), self._clock()
        note = notes.draft(key, f"{key}: {value}", now, now + timedelta(hours=hours), by_user=True)
        return self._changed(notes.write(self._store, self._space_id, note, now))

    def read_note(self, key: str) -> Memory | None:
        """None if there is no such note, or it has lapsed."""
        self._store.memories.lapse(self._clock())
        return notes.read(self._store, self._space_id, checked_name(key, "A note's key"))

    def forget_preview(self, memory_id: int) -> ForgetPreview:
        return forget.preview(self._store, self._memory(memory_id), paths.backups(self.data_dir))

    def forget(self, memory_id: int) -> None:
        """Erase a memory, and what `forget_preview` lists. It cannot be undone."""
        forget.forget(self._store, self._memory(memory_id), paths.backups(self.data_dir))
        self._after_erasure()

    # Files

    def import_file(self, path: PathLike) -> ImportReport:
        found = transcript.read(paths.checked(path))
        try:
            return importer.add_transcript(self._store, self._space_id, found, self._clock())
        finally:
            self._announce(Change("conversations"), Change("messages"), Change("backlog"))

    def backup(self) -> Path:
        return backup.write(self._store, paths.backups(self.data_dir), self._clock())

    # Background work

    def backlog(self) -> Backlog:
        """Across all spaces."""
        return self._upkeep.backlog()

    def has_work(self) -> bool:
        return self._upkeep.has_work()

    def seconds_to_next_work(self) -> float | None:
        return self._upkeep.seconds_to_next()

    def work(
        self, learn: bool = True, imported: bool = True, stop: threading.Event | None = None, early: bool = False
    ) -> bool:
        """Do one short piece of queued work; False if none is due. `early` treats every conversation as quiet."""
        return self._upkeep.step(stop, learn=learn, imported=imported, early=early)

    def catch_up(self, learn: bool = True) -> Backlog:
        """Finish the queued work now; without `learn`, only index. The result names any job that was set aside."""
        while self.work(learn, early=True):
            pass
        return self.backlog()

    def retry_set_aside(self) -> None:
        self._store.jobs.retry_set_aside()
        self._announce(Change("backlog"))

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

    def warm_up(self, conversation: int | None = None, stop: threading.Event | None = None) -> None:
        """Read a conversation, or the start of a new one, so that the next reply begins sooner."""
        self._chat.warm_up(self._space_id, conversation, stop)

    # Changes

    def subscribe(self, listener: Callable[[Change], None]) -> None:
        """The listener is called after each change, on the thread that made it."""
        self._listeners.append(listener)

    def notice_outside_changes(self) -> bool:
        """Announce everything if another program has written to the file since this was last called."""
        version = self._store.db.outside_version()
        if changed := version != self._outside_version:
            self._outside_version = version
            self._announce(Change("conversations"), Change("messages"), Change("memories"), Change("backlog"))
        return changed

    def _announce(self, *changes: Change) -> None:
        for change in changes:
            for listener in self._listeners:
                listener(change)

    def _changed(self, memory_id: int) -> Memory:
        memory = aged(self._memory(memory_id), self._clock())
        self._announce(Change("memories"), Change("backlog"))
        return memory

    def _current(self, read: Callable[[], list[Memory]]) -> list[Memory]:
        """Memories as they stand at this moment."""
        self._store.memories.lapse(now := self._clock())
        return [aged(memory, now) for memory in read()]

    def _after_erasure(self) -> None:
        self._announce(Change("conversations"), Change("messages"), Change("memories"), Change("backlog"))
        scrubbed = self._store.db.scrub()
        self._chat.drop_caches()
        if not scrubbed:
            raise StoreError(
                "It is gone from your memory, but another program is reading the memory file, so an old copy is still"
                " on the disk. That copy will be erased once the other program has finished."
            )

    def _conversation(self, conversation: int) -> int:
        return self._transcripts.conversation(self._space_id, checked_id(conversation, "conversation")).id

    def _memory(self, memory_id: int) -> Memory:
        memory = self._store.memories.get(checked_id(memory_id, "memory"))
        if not memory or memory.space_id != self._space_id:
            raise NotFoundError(f"There is no memory {memory_id} in the space {self._space}.")
        return memory


def _check_count(value: int | None, name: str, *, least: int) -> None:
    if value is not None and (not isinstance(value, int) or value < least):
        raise InvalidInputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
