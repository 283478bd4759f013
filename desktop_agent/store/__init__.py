"""All of the SQL. One file holds everything, and text, indexes and history change in one transaction."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Self

from desktop_agent.local_time import local_now

FIRST_TRANSIENT_ID = 2**52


class Store:
    def __init__(self, path: Path | None, *, shared: bool = True, clock: Callable[[], datetime] = local_now) -> None:
        """`clock` dates the backup that is made before an upgrade."""
        # Not above, or the window would wait for them all in order to read `glimpse`.
        from desktop_agent.store.actions import Actions
        from desktop_agent.store.browsing import Browsing
        from desktop_agent.store.connection import Database
        from desktop_agent.store.conversations import Conversations
        from desktop_agent.store.documents import Documents
        from desktop_agent.store.drafts import Drafts
        from desktop_agent.store.imports import Imports
        from desktop_agent.store.index import Index
        from desktop_agent.store.jobs import Jobs
        from desktop_agent.store.lookup import Lookup
        from desktop_agent.store.memories import Memories
        from desktop_agent.store.messages import Messages
        from desktop_agent.store.questions import Questions
        from desktop_agent.store.spaces import Spaces
        from desktop_agent.store.summaries import Summaries

        self.db = Database(path, shared=shared, clock=clock)
        self.transaction = self.db.transaction
        self.index = Index(self.db)
        self.lookup = Lookup(self.db)
        self.spaces = Spaces(self.db)
        self.conversations = Conversations(self.db)
        self.messages = Messages(self.db, self.index)
        self.memories = Memories(self.db, self.index)
        self.questions = Questions(self.db, self.memories)
        self.actions = Actions(self.db, self.memories)
        self.summaries = Summaries(self.db)
        self.documents = Documents(self.db, self.memories)
        self.drafts = Drafts(self.db)
        self.browsing = Browsing(self.db, self.memories)
        self.jobs = Jobs(self.db)
        self.imports = Imports(self.db)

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
