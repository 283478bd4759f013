"""The user's settings."""

from desktop_agent import settings
from desktop_agent.assistant.core import Core
from desktop_agent.errors import InvalidInputError


class Choices(Core):
    @property
    def tool_use(self) -> str:
        """Whether the model may call the memory tools: "on", "off", or "auto" for models able to."""
        return settings.load(self.data_dir).tools

    def set_tool_use(self, mode: str) -> None:
        if mode not in settings.TOOL_MODES:
            raise InvalidInputError(f'Tool use is "auto", "on" or "off", not {mode!r}.')
        settings.change(self.data_dir, tools=mode)
