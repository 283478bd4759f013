"""The settings that need technical words."""

from desktop_agent import paths
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.controls import Label
from desktop_agent.ui.phrases import excerpt
from desktop_agent.ui.settings.page import Page, section

_MODELS = "Shared by everyone on this account. DESKTOP_AGENT_MODELS_DIR names another folder."


class AdvancedPage(Page):
    def __init__(self, bridge: Bridge) -> None:
        folder = Label(excerpt(str(paths.models_dir()), 400))
        super().__init__(bridge, section("Models", _MODELS, folder))

    def draw(self) -> None:
        """Nothing here is a saved setting."""
