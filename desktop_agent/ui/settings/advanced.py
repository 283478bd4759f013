"""The settings that need technical words."""

from desktop_agent import paths
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.settings.page import SettingsPage, section
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.phrases import excerpt

_MODELS = "Shared by everyone on this account. DESKTOP_AGENT_MODELS_DIR names another folder."


class AdvancedPage(SettingsPage):
    def __init__(self, bridge: Bridge) -> None:
        folder = Label(excerpt(str(paths.models_dir()), 400))
        super().__init__(bridge, section("Models", _MODELS, folder))

    def draw(self) -> None:
        """Nothing here is a saved setting."""
