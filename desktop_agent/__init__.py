"""An offline desktop assistant that remembers. The names exported here are the public API."""

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Hit, ImportReport, Memory, Reply

__all__ = ["Assistant", "DesktopAgentError", "Hit", "ImportReport", "Memory", "Reply"]
