"""Which space is open, and making, renaming and removing spaces. No other part knows which one is open."""

import threading
from pathlib import Path

from desktop_agent import settings
from desktop_agent.changes import Changes
from desktop_agent.errors import InvalidInputError
from desktop_agent.records import Change
from desktop_agent.store import Store
from desktop_agent.store.tables.spaces import DEFAULT_SPACE, Space
from desktop_agent.text import checked_name

SPACE_NAME = "A space's name"


class SpaceSwitcher:
    def __init__(self, store: Store, data_dir: Path, changes: Changes, name: str) -> None:
        self._store = store
        self._data_dir = data_dir
        self._changes = changes
        self._switching = threading.Lock()
        self.current = store.spaces.open(name)

    def spaces(self) -> list[str]:
        """Every space's name, oldest first."""
        return list(self._store.spaces.names().values())

    def switch_space(self, name: str) -> None:
        """Create the space if it is new."""
        space = self._store.spaces.open(checked_name(name, SPACE_NAME))
        with self._switching:
            self.current = space
        self._changes.announce(Change("spaces"), Change("conversations"), Change("memories"), Change("documents"))

    def create_space(self, name: str) -> None:
        """Make an empty space and switch to it. The name must not be taken."""
        with self._store.transaction():
            self._store.spaces.create(name := self._unused(name))
        self.switch_space(name)

    def rename_space(self, space: Space, name: str) -> None:
        """Rename the open space."""
        with self._store.transaction():
            self._store.spaces.rename(space.id, name := self._unused(name, space.id))
        with self._switching:
            if self.current.id == space.id:
                self.current = Space(space.id, name)
        self._changes.announce(Change("spaces"))

    def remove_space(self, space: Space) -> None:
        """Remove the open space, which must be empty (see `erase_space`), and switch to the default one."""
        with self._store.transaction():
            if self._store.spaces.is_default(space.id):
                raise InvalidInputError(f"{space.name} is the default space, so it stays.")
            if self._store.spaces.holds_anything(space.id):
                raise InvalidInputError(f"{space.name} is not empty, so it stays. Erase what is in it first.")
            self._store.spaces.remove(space.id)
        self.switch_space(DEFAULT_SPACE)

    def keep_space(self, space: Space) -> None:
        """Note the open space, for `resume_space`."""
        if settings.load(self._data_dir).last_space != space.id:
            settings.change(self._data_dir, last_space=space.id)

    def resume_space(self) -> None:
        """Switch to the space that was last kept, if it is still there."""
        self.enter_space(settings.load(self._data_dir).last_space)

    def enter_space(self, space_id: int) -> None:
        """Switch to it, if it is still there."""
        if name := self._store.spaces.names().get(space_id):
            self.switch_space(name)

    def _unused(self, name: str, but_for: int | None = None) -> str:
        if self._store.spaces.named(name := checked_name(name, SPACE_NAME)) not in (None, but_for):
            raise InvalidInputError(f"There is already a space called {name}. Choose another name.")
        return name
