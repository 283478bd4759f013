"""Spaces: separate worlds of conversations and memories."""

from desktop_agent import settings
from desktop_agent.assistant.core import DEFAULT_SPACE, Core
from desktop_agent.errors import InvalidInputError
from desktop_agent.records import Change
from desktop_agent.text import checked_name

_NAME = "A space's name"


class Spaces(Core):
    @property
    def space(self) -> str:
        return self._space

    @property
    def space_id(self) -> int:
        """Renaming a space does not change this."""
        return self._space_id

    @property
    def space_exists(self) -> bool:
        """False once another program has removed the open space."""
        return self._space_id in self._store.spaces.names()

    @property
    def in_default_space(self) -> bool:
        """That is where a program that names no space works, so it can be emptied but not removed."""
        return self._store.spaces.find(DEFAULT_SPACE) == self._space_id

    def spaces(self) -> list[str]:
        """Every space's name, oldest first."""
        return list(self._store.spaces.names().values())

    def switch_space(self, name: str) -> None:
        """Create the space if it is new."""
        self._space_id, self._space = self._store.spaces.open(checked_name(name, _NAME))
        self._announce(Change("spaces"), Change("conversations"), Change("memories"), Change("documents"))

    def create_space(self, name: str) -> None:
        """Make an empty space and switch to it. The name must not be taken."""
        with self._store.transaction():
            self._store.spaces.create(name := self._unused(name))
        self.switch_space(name)

    def rename_space(self, name: str) -> None:
        """Rename the open space."""
        with self._store.transaction():
            self._store.spaces.rename(self._space_id, name := self._unused(name, self._space_id), DEFAULT_SPACE)
        self._space = name
        self._announce(Change("spaces"))

    def remove_space(self) -> None:
        """Remove the open space, which must be empty (see `erase_space`), and switch to the default one."""
        with self._store.transaction():
            if self.in_default_space:
                raise InvalidInputError(f"{self._space} is the default space, so it stays.")
            if self._store.spaces.holds_anything(self._space_id):
                raise InvalidInputError(f"{self._space} is not empty, so it stays. Erase what is in it first.")
            self._store.spaces.remove(self._space_id)
        self.switch_space(DEFAULT_SPACE)

    def keep_space(self) -> None:
        """Note the open space, for `resume_space`."""
        if settings.load(self.data_dir).last_space != self._space_id:
            settings.change(self.data_dir, last_space=self._space_id)

    def resume_space(self) -> None:
        """Switch to the space that was last kept, if it is still there."""
        if name := self._store.spaces.names().get(settings.load(self.data_dir).last_space):
            self.switch_space(name)

    def _unused(self, name: str, but_for: int | None = None) -> str:
        if self._store.spaces.named(name := checked_name(name, _NAME)) not in (None, but_for):
            raise InvalidInputError(f"There is already a space called {name}. Choose another name.")
        return name
