"""All of the SQL. One file holds everything, and text, indexes and history change in one transaction."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Self

from desktop_agent.local_time import local_now
from desktop_agent.store.connection import Database
from desktop_agent.store.search.index import Index
from desktop_agent.store.search.lookup import Lookup
from desktop_agent.store.tables.actions import ActionTable
from desktop_agent.store.tables.agenda import AgendaTable
from desktop_agent.store.tables.attachments import AttachmentTable
from desktop_agent.store.tables.conversations import ConversationTable
from desktop_agent.store.tables.documents import DocumentTable
from desktop_agent.store.tables.drafts import DraftTable
from desktop_agent.store.tables.forgotten_sentences import ForgottenSentenceTable
from desktop_agent.store.tables.imports import ImportTable
from desktop_agent.store.tables.jobs import JobTable
from desktop_agent.store.tables.memories import MemoryTable
from desktop_agent.store.tables.memory_listings import MemoryListings
from desktop_agent.store.tables.messages import MessageTable
from desktop_agent.store.tables.questions import QuestionTable
from desktop_agent.store.tables.spaces import SpaceTable
from desktop_agent.store.tables.summaries import SummaryTable
from desktop_agent.store.tables.watched import WatchedTable
from desktop_agent.store.transfer.reminder_changes import ReminderChanges

FIRST_TRANSIENT_ID = 2**52


class Store:
    def __init__(self, path: Path | None, *, shared: bool = True, clock: Callable[[], datetime] = local_now) -> None:
        """`clock` dates the backup that is made before an upgrade."""
        self.db = Database(path, shared=shared, clock=clock)
        self.transaction = self.db.transaction
        self.index = Index(self.db)
        self.lookup = Lookup(self.db)
        self.spaces = SpaceTable(self.db)
        self.conversations = ConversationTable(self.db)
        self.messages = MessageTable(self.db, self.index)
        self.memories = MemoryTable(self.db, self.index)
        self.questions = QuestionTable(self.db, self.memories)
        self.actions = ActionTable(self.db, self.memories)
        self.summaries = SummaryTable(self.db)
        self.documents = DocumentTable(self.db, self.memories)
        self.attachments = AttachmentTable(self.db, self.documents)
        self.forgotten_sentences = ForgottenSentenceTable(self.db)
        self.watched = WatchedTable(self.db)
        self.drafts = DraftTable(self.db)
        self.browsing = MemoryListings(self.db, self.memories)
        self.agenda = AgendaTable(self.db)
        self.jobs = JobTable(self.db)
        self.reminder_changes = ReminderChanges(self.db)
        self.imports = ImportTable(self.db, self.reminder_changes.standing)
        try:
            if shared:
                self.index.complete()
        except BaseException:
            self.close()
            raise

    @classmethod
    def transient(cls) -> Self:
        """A store in RAM, whose ids cannot be mistaken for those of a file."""
        store = cls(None)
        store.db.rows("UPDATE meta SET value = ? WHERE key = 'last_id'", FIRST_TRANSIENT_ID)
        return store

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
