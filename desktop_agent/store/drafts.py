"""What was typed but not sent."""

from desktop_agent.store.connection import Database


class Drafts:
    def __init__(self, db: Database) -> None:
        self._db = db
