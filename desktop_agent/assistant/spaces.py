"""Spaces: separate worlds of conversations and memories."""

from desktop_agent.assistant.core import Core
from desktop_agent.records import (
    Change,
)
from desktop_agent.text import checked_name


class Spaces(Core):
    @property
    def space(self) -> str:
        return self._space

    def switch_space(self, name: str) -> None:
        """Create the space if it is new."""
        self._space_id, self._space = self._store.spaces.open(checked_name(name, "A space's name"))
        self._announce(Change("conversations"), Change("memories"))
