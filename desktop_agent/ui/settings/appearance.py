"""The theme and the size of text."""

from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.preferences.appearance import SIZES
from desktop_agent.ui.settings.page import SettingsPage, section
from desktop_agent.ui.widgets.drop_down import DropDown
from desktop_agent.ui.widgets.layouts import row

_THEMES = {"Same as the system": "system", "Light": "light", "Dark": "dark"}


class AppearancePage(SettingsPage):
    def __init__(self, bridge: Bridge) -> None:
        look, size = DropDown("Theme", _THEMES), DropDown("Text size", SIZES)
        super().__init__(bridge, section("Theme", "", row(look, None)), section("Text size", "", row(size, None)))
        self.theme, self.text_size = look, size
        look.picked.connect(self.saver("theme"))
        size.picked.connect(self.saver("text_size"))

    def draw(self) -> None:
        self.theme.choose(self.saved.theme)
        self.text_size.choose(self.saved.text_size, f"{self.saved.text_size}%")
