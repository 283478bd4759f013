"""The user's settings."""

from desktop_agent import settings
from desktop_agent.assistant.core import Core
from desktop_agent.errors import InvalidInputError
from desktop_agent.records import Change
from desktop_agent.settings import Settings

_OWN_METHODS = {"model": "change_model", "context_tokens": "change_model", "embedder": "set_embedder"}


class Choices(Core):
    @property
    def settings(self) -> Settings:
        return settings.load(self.data_dir)

    def change_settings(self, **changes: str | int) -> None:
        """Save any fields of `Settings` but those that need a model to be loaded."""
        for name in changes.keys() & _OWN_METHODS:
            raise InvalidInputError(f'The setting "{name}" is changed with {_OWN_METHODS[name]}().')
        settings.change(self.data_dir, **changes)
        self._announce(Change("settings"), Change("backlog"))

    @property
    def learning(self) -> bool:
        return self.settings.learning

    def set_learning(self, on: bool) -> None:
        """While it is off, nothing is learned from what is said."""
        self.change_settings(learning=on)

    @property
    def tool_use(self) -> str:
        """Whether the model may call the memory tools: "on", "off", or "auto" for models able to."""
        return self.settings.tools

    def set_tool_use(self, mode: str) -> None:
        if mode not in settings.TOOL_MODES:
            raise InvalidInputError(f'Tool use is "auto", "on" or "off", not {mode!r}.')
        self.change_settings(tools=mode)
