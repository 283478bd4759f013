"""The theme and the size of text."""

from desktop_agent import settings
from desktop_agent.errors import DesktopAgentError
from desktop_agent.records import Change
from desktop_agent.settings import Settings
from desktop_agent.ui import theme
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.layouts import row
from desktop_agent.ui.settings.page import Choice, Page, section

_THEMES = {"system": "Same as the system", "light": "Light", "dark": "Dark"}
_SIZES = {85: "Small", 100: "Usual", 115: "Large", 130: "Larger", 150: "Largest"}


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
        beyond = [other for other in _SIZES if (other - size) * direction > 0]
        return min(beyond, key=lambda other: abs(other - size), default=size) if direction else Settings.text_size

    bridge.call(lambda assistant: assistant.change_settings(text_size=stepped(assistant.settings.text_size)))


class AppearancePage(Page):
    def __init__(self, bridge: Bridge) -> None:
        look, size = Choice("Theme", _THEMES), Choice("Text size", _SIZES)
        super().__init__(bridge, section("Theme", "", row(look, None)), section("Text size", "", row(size, None)))
        self.theme, self.text_size = look, size
        look.picked.connect(self.saver("theme"))
        size.picked.connect(self.saver("text_size"))

    def draw(self) -> None:
        self.theme.show_value(self.saved.theme)
        self.text_size.show_value(self.saved.text_size, f"{self.saved.text_size}%")
