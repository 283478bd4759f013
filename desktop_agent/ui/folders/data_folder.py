"""Which data folder a window belongs to, and how to open it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_agent import paths, settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.folders import people
from desktop_agent.store.glimpse import glimpse
from desktop_agent.ui.folders.single_instance import InstanceLock

if TYPE_CHECKING:
    from desktop_agent.assistant import Assistant
    from desktop_agent.store.glimpse import Glimpse


class Home:
    def __init__(
        self, folder: Path, open_folder: Callable[[Path], Assistant], *, may_create: bool, space: str | None = None
    ) -> None:
        """With no space, it is the one that the window was last in."""
        self.folder = folder
        self.claim = InstanceLock()
        self._open_folder = open_folder
        self._may_create = may_create
        self._space = space

    def glimpse(self) -> Glimpse | None:
        """Of the space that `open` will be in. None if that cannot be told cheaply."""
        with suppress(DesktopAgentError):
            folder = paths.after_moves(self.folder)
            return glimpse(paths.database(folder), self._space or settings.load(folder).last_space)
        return None

    def person(self) -> str:
        """Whose folder it is, if the computer is shared."""
        with suppress(DesktopAgentError):
            if len(everyone := people.everyone(self.folder)) > 1:
                return next(person.name for person in everyone if person.folder == self.folder)
        return ""

    def open(self) -> Assistant:
        folder = paths.after_moves(self.folder)
        if folder != self.folder:
            self.settle_in(folder)
        if not self._may_create:
            paths.require_memory(folder)
        if not self.claim.take(folder):
            raise DesktopAgentError(f"Another window of Desktop Agent is using {folder}. Close it and try again.")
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
