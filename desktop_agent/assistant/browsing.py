"""What the memory window reads."""

from desktop_agent.assistant.core import Core


class Browsing(Core):
    pass
