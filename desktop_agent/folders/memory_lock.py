"""Lock a memory, change its passphrase, and take the lock off."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.backups import relocking
from desktop_agent.changes import Changes
from desktop_agent.chat.prompt import shelf
from desktop_agent.errors import DesktopAgentError, InvalidInputError
from desktop_agent.folders import keychain
from desktop_agent.keys import Key
from desktop_agent.records import Change
from desktop_agent.store import Store
from desktop_agent.store.backup import writing
from desktop_agent.store.maintenance import converting


@dataclass
class MemoryLock:
    _store: Store
    _data_dir: Path
    _changes: Changes

    @property
    def key(self) -> Key | None:
        return self._store.db.key

    def lock(self, passphrase: str) -> str:
        """Encrypt the memory and its automatic backups, and return the recovery code.

        If it is locked already, this changes the passphrase, and the recovery code with it.
        """
        self.use(key := Key.new(passphrase))
        return key.recovery_code

    def remove_lock(self) -> None:
        """Make the memory and its automatic backups plain SQLite files again."""
        if self.key:
            self.use(None)

    def use(self, key: Key | None) -> None:
        """Once the memory file has the key nothing is raised, or the caller would never get the recovery code."""
        former = self.key
        with writing.turn(self._data_dir):
            converting.convert_memory(self._store.db, key)
        with suppress(DesktopAgentError):
            # Any old copy of the memory file has the key to these.
            self._store.db.drop_cache_key()
            shelf.delete_all(paths.read_conversations(self._data_dir))
        with suppress(DesktopAgentError):
            relocking.resume(self._store, self._data_dir, wait=True)
        with suppress(DesktopAgentError):
            if former:
                wanted = settings.load(self._data_dir).keychain
                keychain.keep(self._data_dir, former, False)
                if key and wanted:
                    keychain.keep(self._data_dir, key, True)
        self._changes.announce(Change("settings"), Change("backups"), Change("agenda"))

    def keep_in_keychain(self, wanted: bool) -> None:
        """While the key is there, the window, the terminal and MCP open the memory without asking."""
        if not self.key:
            raise InvalidInputError("Your memory is not locked, so there is no key to keep.")
        keychain.keep(self._data_dir, self.key, wanted)
        self._changes.announce(Change("settings"))

    def left_plain(self) -> list[Path]:
        """The backups of other memories in the second place, which locking this one does not touch."""
        return relocking.left_plain(self._store, self._data_dir)
