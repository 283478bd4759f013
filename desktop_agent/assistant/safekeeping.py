"""Backups."""

from pathlib import Path

from desktop_agent import paths
from desktop_agent.assistant.core import Core
from desktop_agent.store import backup


class Safekeeping(Core):
    def backup(self) -> Path:
        return backup.write(self._store, paths.backups(self.data_dir), self._clock())
