"""Documents, whose passages are memories."""

from desktop_agent.store.connection import Database
from desktop_agent.store.memories import Memories


class Documents:
    def __init__(self, db: Database, memories: Memories) -> None:
        self._db = db
        self._memories = memories
