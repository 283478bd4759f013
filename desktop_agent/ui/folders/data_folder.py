"""Which data folder a window belongs to, and how to open it."""

from collections.abc import Callable
from pathlib import Path

from desktop_agent import paths
from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, LockedError
from desktop_agent.folders import keychain, relocation
from desktop_agent.keys import Keyring
from desktop_agent.store.backup import unlocking
from desktop_agent.ui.folders.single_instance import InstanceLock


class Home:
    def __init__(
        self,
        folder: Path,
        open_folder: Callable[[Path], Assistant],
        *,
        may_create: bool,
        space: str | None = None,
        from_keychain: bool = True,
    ) -> None:
        """With no space, it is the one that the window was last in."""
        self.folder = folder
        self.claim = InstanceLock()
        self.ring = Keyring()
        self._open_folder = open_folder
        self._may_create = may_create
        self._space = space
        self._from_keychain = from_keychain

    def open(self) -> Assistant:
        folder = paths.after_moves(self.folder)
        if folder != self.folder:
            self.settle_in(folder)
        if not self._may_create:
            paths.require_folder(folder)
        if not self.claim.take(folder):
            raise DesktopAgentError(f"Another window of Desktop Agent is using {folder}. Close it and try again.")
        relocation.recover(folder)
        try:
            unlocking.key_in_hand(folder)
        except LockedError:
            if not (self._from_keychain and (key := keychain.key_for(folder))):
                raise
            self.ring.add(key)
        assistant = self._open_folder(folder)
        try:
            if self._space is None:
                assistant.resume_space()
            else:
                assistant.switch_space(self._space)
        except BaseException:
            assistant.close()
            raise
        self._space = None
        return assistant

    def settle_in(self, folder: Path) -> None:
        """Belong to this folder from the next opening on."""
        self.folder, self._may_create = folder, False
