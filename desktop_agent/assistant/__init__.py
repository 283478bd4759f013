"""The assistant builds the parts, and offers as its own methods those that the manual shows.

Any thread may call any method. Each write announces what it changed, through `changes`.
"""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any, Self

from desktop_agent import paths, settings
from desktop_agent.agenda.due_times import DueTimes
from desktop_agent.agenda.planner import Planner
from desktop_agent.assistant.configuration import Configuration
from desktop_agent.assistant.delegation import delegate, in_space
from desktop_agent.assistant.eraser import Eraser
from desktop_agent.assistant.switcher import SPACE_NAME, SpaceSwitcher
from desktop_agent.background.attachments import Attachments
from desktop_agent.background.events import Event
from desktop_agent.background.queued_work import QueuedWork
from desktop_agent.background.runner import Runner
from desktop_agent.backups import cleaning, relocking
from desktop_agent.backups.keeper import BackupKeeper
from desktop_agent.changes import Changes
from desktop_agent.chat.answers.answerer import Answerer
from desktop_agent.chat.errands.runner import Errands
from desktop_agent.chat.history import History
from desktop_agent.chat.messaging import Messaging
from desktop_agent.chat.preparation import Preparer
from desktop_agent.chat.prompt.cache import Prompts
from desktop_agent.chat.prompt.composer import PromptComposer
from desktop_agent.chat.prompt.shelf import Shelf
from desktop_agent.chat.summaries.compaction import Compactor
from desktop_agent.chat.transcripts import Transcripts
from desktop_agent.chat.turn import Chat
from desktop_agent.documents.watching import FolderWatch
from desktop_agent.folders import relocation
from desktop_agent.folders.memory_lock import MemoryLock
from desktop_agent.inference.chat.model import ChatModel, LlamaModel
from desktop_agent.inference.encoders.client import Encoders, LocalEncoders
from desktop_agent.inference.loading import ModelLoader
from desktop_agent.keys import Keyring
from desktop_agent.local_time import local_now
from desktop_agent.memory.editing.browser import MemoryBrowser
from desktop_agent.memory.editing.editor import MemoryEditor
from desktop_agent.memory.editing.tidying import Tidier
from desktop_agent.memory.finder import Finder
from desktop_agent.memory.learning.learner import Learner
from desktop_agent.memory.learning.reflection import Reflector
from desktop_agent.memory.recall.selection import Recall
from desktop_agent.models.catalogue import recommended_sampling
from desktop_agent.models.choice import Models
from desktop_agent.paths import PathLike
from desktop_agent.records import AgendaEntry, Backlog, Reminder
from desktop_agent.settings import Settings
from desktop_agent.store import Store
from desktop_agent.store.backup import unlocking
from desktop_agent.store.tables.jobs import COMPACT, LEARN, READ, REFLECT
from desktop_agent.store.tables.spaces import DEFAULT_SPACE
from desktop_agent.text import checked_clock, checked_name
from desktop_agent.transfer.transfers import Transfers


class Assistant:
    def __init__(
        self,
        models: Models,
        data_dir: Path,
        model: ChatModel,
        encoders: Encoders,
        space: str | None = None,
        clock: Callable[[], datetime] = local_now,
    ) -> None:
        """Programs use `Assistant.open`."""
        name = DEFAULT_SPACE if space is None else checked_name(space, SPACE_NAME)
        chosen = partial(settings.load, data_dir)
        self.models = models
        self.data_dir = data_dir
        self._store = store = Store(paths.database(data_dir), clock=clock)
        try:
            self.changes = changes = Changes(store.db.outside_version)
            self.switcher = switcher = SpaceSwitcher(store, data_dir, changes, name)
            store.messages.recover_replies()
            store.index.use_embedder(chosen().embedder)
            store.documents.sweep()
            cleaning.resume(store, data_dir)
            relocking.resume(store, data_dir)
        except BaseException:
            store.close()
            raise

        self.planner = Planner(store, clock, changes)
        self.loader = ModelLoader(model, encoders)
        self._transcripts = transcripts = Transcripts(store, lambda: chosen().learning)
        self.transfers = Transfers(store, transcripts, data_dir, clock, changes)
        self.attachments = Attachments(store, self.transfers, changes)
        self.watch = FolderWatch(store, clock, changes)
        self.work = QueuedWork(
            store, self.loader, encoders, clock, changes, lambda: chosen().learning, self.attachments, self.watch
        )
        recall = Recall(store, encoders)
        prompts = Prompts(store, model, Shelf(store, model, paths.read_conversations(data_dir)), chosen)
        preparer = Preparer(store, encoders, Errands(self.planner, model, encoders), self.work.learn_what_was_said)
        composer = PromptComposer(store, model, recall, prompts)
        answerer = Answerer(store, model, encoders)
        chat = Chat(store, model, encoders, prompts, composer, preparer, answerer, clock, changes.announce)
        learner = Learner(store, model, encoders, clock)
        self.work.assign(LEARN, learner.learn)
        self.work.assign(READ, learner.read_only)
        reflector = Reflector(store, model, encoders, clock)
        self.work.assign(REFLECT, reflector.reflect)
        self.work.assign(COMPACT, Compactor(store, model, encoders, changes.announce, chat.start_afresh).compact)

        self.browser = browser = MemoryBrowser(store, clock)
        self.editor = editor = MemoryEditor(store, browser, clock, changes)
        self.tidier = Tidier(store, model, encoders, learner, reflector)
        self.finder = Finder(store, encoders, recall, browser, clock)
        self.messaging = Messaging(store, transcripts, chat, prompts, data_dir, clock, changes)
        self.history = History(store, transcripts, browser, self.planner, clock, changes)
        self.eraser = Eraser(
            store, transcripts, self.history, chat, model, encoders, browser, switcher, data_dir, clock, changes
        )
        self.backups = BackupKeeper(store, data_dir, clock, changes)
        self.configuration = Configuration(store, models, model, encoders, chat, data_dir, changes)
        self.locking = MemoryLock(store, data_dir, changes)
        due_times = DueTimes(store, data_dir, clock)
        due_times.write()
        changes.subscribe(due_times.notice)
        changes.subscribe(lambda change: editor.notice(switcher.current, change))

    @classmethod
    def open(
        cls,
        data_dir: PathLike | None = None,
        model: PathLike | None = None,
        space: str | None = None,
        *,
        now: Callable[[], datetime] | None = None,
        passphrase: str | None = None,
    ) -> Self:
        """Open a data folder, making it if need be. Models load when they are first needed.

        `now` gives the present, with its time zone, in place of this computer's clock. A locked memory needs its
        `passphrase`, or its recovery code in place of that. One that is not locked stays so.
        """
        clock = local_now if now is None else checked_clock(now)
        folder = paths.present_data_dir(data_dir)
        relocation.recover(folder)
        models = Models(folder, model)
        chat_model = LlamaModel(models.require_chat, settings.load(folder).context_tokens, recommended_sampling)
        encoders = LocalEncoders(models.require_encoders, models.require_checker)
        with Keyring(unlocking.key_for(folder, passphrase)):
            return cls(models, folder, chat_model, encoders, space, clock)

    def close(self) -> None:
        self.attachments.close()
        self.messaging.put_aside()
        self.loader.unload()
        self._transcripts.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def catch_up(self, learn: bool = True) -> Backlog:
        """Finish the queued work now; without `learn`, only index. The result names any job that was set aside."""
        self.watch.look_again()
        while self.work.step(learn=learn, early=True):
            pass
        self.backups.keep_safe()
        return self.work.backlog()

    def reminders(self) -> list[Reminder]:
        """This space's pending ones, soonest first."""
        return self.planner.reminders.pending(self.space_id)

    def agenda(self, first: date | None = None, days: int = 7) -> list[AgendaEntry]:
        """What is on in this space, from that day or today: each time of each reminder, and learned plans."""
        return self.planner.ahead(self.space_id, first, days)

    def lists(self) -> dict[str, list[str]]:
        """Each list's name, and its open items."""
        return {one.name: one.open for one in self.planner.lists.all(self.space_id)}

    def start_runner(self, listener: Callable[[Event], None], **options: Any) -> Runner:
        """Reply and work on a thread of its own, for an interactive program. Close it before the assistant."""
        open_space = partial(getattr, self.switcher, "current")
        return Runner(
            self.loader,
            self.messaging,
            self.work,
            self.attachments,
            self.backups,
            self.changes,
            open_space,
            self._store.db.drop_cache,
            listener,
            **options,
        )

    @property
    def settings(self) -> Settings:
        return settings.load(self.data_dir)

    @property
    def is_locked(self) -> bool:
        """Whether the memory is encrypted on the disk."""
        return self.locking.key is not None

    @property
    def learning(self) -> bool:
        return self.settings.learning

    @property
    def embedder(self) -> str:
        """The model that compares meanings: "english" or "multilingual"."""
        return self._store.index.embedder()

    @property
    def space(self) -> str:
        return self.switcher.current.name

    @property
    def space_id(self) -> int:
        """Renaming a space does not change this."""
        return self.switcher.current.id

    @property
    def space_exists(self) -> bool:
        """False once another program has removed the open space."""
        return self.space_id in self._store.spaces.names()

    @property
    def in_default_space(self) -> bool:
        """That is where a program that names no space works, so it can be emptied but not removed."""
        return self._store.spaces.is_default(self.space_id)

    ask = in_space("messaging", Messaging.ask)
    send = in_space("messaging", Messaging.send)
    answer = delegate("messaging", Messaging.answer)
    context_use = in_space("messaging", Messaging.context_use)
    correct_summary = in_space("messaging", Messaging.correct_summary)

    conversations = in_space("history", History.conversations)
    messages = in_space("history", History.messages)
    find_in_conversations = in_space("history", History.find_in_conversations)
    given_to = in_space("history", History.given_to)
    sources_in = in_space("history", History.sources_in)
    learned_in = in_space("history", History.learned_in)
    learned_by_message = in_space("history", History.learned_by_message)
    undo_learning = in_space("history", History.undo_learning)
    edit_message = in_space("eraser", Eraser.edit_message)
    give_feedback = in_space("history", History.give_feedback)
    rename_conversation = in_space("history", History.rename_conversation)
    drafts = in_space("history", History.drafts)
    save_draft = in_space("history", History.save_draft)
    end_private_chat = delegate("history", History.end_private_chat)

    recall = in_space("finder", Finder.recall)
    try_message = in_space("finder", Finder.try_message)
    search = in_space("finder", Finder.search)
    browse_similar = in_space("finder", Finder.browse_similar)

    memories = in_space("browser", MemoryBrowser.memories)
    suggestions = in_space("browser", MemoryBrowser.suggestions)
    profile = in_space("browser", MemoryBrowser.profile)
    profile_overflow = in_space("browser", MemoryBrowser.profile_overflow)
    questions = in_space("browser", MemoryBrowser.questions)
    read_note = in_space("browser", MemoryBrowser.read_note)
    browse = in_space("browser", MemoryBrowser.browse)
    entries = in_space("browser", MemoryBrowser.entries)
    detail = in_space("browser", MemoryBrowser.detail)
    sorted_out = in_space("browser", MemoryBrowser.sorted_out)
    about = in_space("browser", MemoryBrowser.about)
    stale = in_space("browser", MemoryBrowser.stale)
    timeline = in_space("browser", MemoryBrowser.timeline)

    remember = in_space("editor", MemoryEditor.remember)
    edit = in_space("editor", MemoryEditor.edit)
    retire = in_space("editor", MemoryEditor.retire)
    retire_all = in_space("editor", MemoryEditor.retire_all)
    restore = in_space("editor", MemoryEditor.restore)
    restore_all = in_space("editor", MemoryEditor.restore_all)
    pin = in_space("editor", MemoryEditor.pin)
    pin_all = in_space("editor", MemoryEditor.pin_all)
    settle = in_space("editor", MemoryEditor.settle)
    settle_all = in_space("editor", MemoryEditor.settle_all)
    move = in_space("editor", MemoryEditor.move)
    write_note = in_space("editor", MemoryEditor.write_note)
    undo = in_space("editor", MemoryEditor.undo)
    redo = in_space("editor", MemoryEditor.redo)
    undoable = in_space("editor", MemoryEditor.undoable)
    tidy = in_space("editor", MemoryEditor.tidy)
    tidy_preview = in_space("tidier", Tidier.tidy_preview)
    untidied = in_space("tidier", Tidier.untidied)

    forget_preview = in_space("eraser", Eraser.forget_preview)
    forget_many_preview = in_space("eraser", Eraser.forget_many_preview)
    forget_learned_preview = in_space("eraser", Eraser.forget_learned_preview)
    forget_ticked = in_space("eraser", Eraser.forget_ticked)
    forget = in_space("eraser", Eraser.forget)
    forget_many = in_space("eraser", Eraser.forget_many)
    delete_conversation = in_space("eraser", Eraser.delete_conversation)
    remove_document = in_space("eraser", Eraser.remove_document)
    remove_documents = in_space("eraser", Eraser.remove_documents)
    undo_import = in_space("eraser", Eraser.undo_import)
    erase_preview = in_space("eraser", Eraser.erase_preview)
    erase_space = in_space("eraser", Eraser.erase_space)
    erase_everything = delegate("eraser", Eraser.erase_everything)

    documents = in_space("transfers", Transfers.documents)
    add_documents = in_space("transfers", Transfers.add_documents)
    outdated_documents = in_space("transfers", Transfers.outdated_documents)
    read_documents_again = in_space("transfers", Transfers.read_documents_again)
    import_file = in_space("transfers", Transfers.import_file)
    preview_import = in_space("transfers", Transfers.preview_import)
    import_memories = in_space("transfers", Transfers.import_memories)
    is_document = delegate("transfers", Transfers.is_document)
    imports = in_space("transfers", Transfers.imports)
    export_conversation = in_space("transfers", Transfers.export_conversation)
    export_memory = in_space("transfers", Transfers.export_memory)
    export_calendar = in_space("transfers", Transfers.export_calendar)
    export_everything = in_space("transfers", Transfers.export_everything)

    watch_folder = in_space("watch", FolderWatch.watch_folder)
    watched_folder = in_space("watch", FolderWatch.watched_folder)

    backup = delegate("backups", BackupKeeper.backup)
    keep_safe = delegate("backups", BackupKeeper.keep_safe)
    finish_erasing = delegate("backups", BackupKeeper.finish_erasing)
    safety = delegate("backups", BackupKeeper.safety)
    set_backup_folder = delegate("backups", BackupKeeper.set_backup_folder)

    lock = delegate("locking", MemoryLock.lock)
    remove_lock = delegate("locking", MemoryLock.remove_lock)
    keep_in_keychain = delegate("locking", MemoryLock.keep_in_keychain)

    change_settings = delegate("configuration", Configuration.change_settings)
    change_model = delegate("configuration", Configuration.change_model)
    set_learning = delegate("configuration", Configuration.set_learning)
    set_embedder = delegate("configuration", Configuration.set_embedder)

    spaces = delegate("switcher", SpaceSwitcher.spaces)
    switch_space = delegate("switcher", SpaceSwitcher.switch_space)
    create_space = delegate("switcher", SpaceSwitcher.create_space)
    rename_space = in_space("switcher", SpaceSwitcher.rename_space)
    remove_space = in_space("switcher", SpaceSwitcher.remove_space)
    keep_space = in_space("switcher", SpaceSwitcher.keep_space)
    resume_space = delegate("switcher", SpaceSwitcher.resume_space)
