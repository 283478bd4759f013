"""The button that shows which space or person is chosen, and opens their menu."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu

from desktop_agent.ui.widgets import icons, theme
from desktop_agent.ui.widgets.controls import NameButton


class Switcher(NameButton):
    def __init__(self, what: str, icon: str, menu: QMenu) -> None:
        # With `setMenu`, Qt would ignore the style sheet's padding.
        super().__init__(what, lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())), "switcher", icon)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            arrow = icons.tinted("arrow", theme.colours().muted)
            arrow.paint(painter, self.width() - 22, (self.height() - 16) // 2, 16, 16)
