"""Listings for the memory window."""

from desktop_agent.store.connection import Database
from desktop_agent.store.memories import Memories


class Browsing:
    def __init__(self, db: Database, memories: Memories) -> None:
        self._db = db
        self._memories = memories
