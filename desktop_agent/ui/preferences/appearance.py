"""Keep the theme and the size of text as the settings say."""

from desktop_agent import settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change
from desktop_agent.settings import Settings
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets import theme

SIZES = {"Small": 85, "Usual": 100, "Large": 115, "Larger": 130, "Largest": 150}


def follow_settings(bridge: Bridge) -> None:
    """Look as the data folder's settings say, from before the window is first drawn."""

    def apply(chosen: Settings) -> None:
        theme.choose(chosen.theme, chosen.text_size)

    def note(change: Change) -> None:
        if change.topic == "settings":
            bridge.call(lambda assistant: assistant.settings, apply)

    bridge.changed.connect(note)
    try:
        apply(settings.load(bridge.data_dir))
    except DesktopAgentError:
        # Opening the folder reports this.
        apply(Settings())


def step_text_size(bridge: Bridge, direction: int) -> None:
    """To the next size up or down; 0 goes back to the usual one."""

    def stepped(size: int) -> int:
        beyond = [other for other in SIZES.values() if (other - size) * direction > 0]
        return min(beyond, key=lambda other: abs(other - size), default=size) if direction else Settings.text_size

    bridge.call(lambda assistant: assistant.change_settings(text_size=stepped(assistant.settings.text_size)))
