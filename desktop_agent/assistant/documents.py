"""The user's documents."""

from desktop_agent.assistant.core import Core


class Documents(Core):
    pass
