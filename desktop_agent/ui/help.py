"""What the Help menu shows."""

from collections.abc import Iterator
from importlib import metadata

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QWidget

from desktop_agent.errors import DesktopAgentError
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Emblem, Label
from desktop_agent.ui.widgets.dialog import WIDTH
from desktop_agent.ui.widgets.layouts import Item, Scrolling, column, row
from desktop_agent.ui.widgets.phrases import TITLE

_IN_THE_MESSAGE_BOX = (("Send", "Return"), ("Start a new line", "Shift+Return"))
_ANYWHERE = (("Next control", "Tab"), ("Previous control", "Shift+Tab"), ("Press the button in focus", "Space"))


class _Sheet(QDialog):
    def __init__(self, parent: QWidget | None, title: str, *body: Item) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        close = Button("Close", self.accept, "primary")
        close.setDefault(True)
        self.setLayout(column(*body, row(None, close), margins=(24, 22), spacing=12))
        width = theme.dialog_width(WIDTH)
        self.ensurePolished()
        self.resize(width, self.heightForWidth(width))

    def open(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        super().open()


def show_about(window: QWidget) -> None:
    _Sheet(
        window,
        f"About {TITLE}",
        Emblem(64),
        Label(TITLE, "headline", centred=True),
        Label(f"Version {metadata.version('desktop-agent')}", "muted", centred=True),
        Label("An assistant that remembers, and runs entirely on this computer.", centred=True),
        Label("It uses the internet only for a model download that you start.", centred=True),
        Label("MIT licence. Built with Qt (LGPL 3), llama.cpp and SQLite.", "small", centred=True),
    ).open()


def show_shortcuts(window: QMainWindow) -> None:
    """The list is read from the menus, so it cannot fall behind them."""
    menus = window.menuBar().findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly)
    groups = {"In the message box": _IN_THE_MESSAGE_BOX, "Anywhere": _ANYWHERE}
    groups |= {_plain(menu.title()): tuple(_shortcuts(menu)) for menu in menus}
    lines: list[Item] = []
    for heading, shortcuts in groups.items():
        if shortcuts:
            lines += [8, Label(heading, "kind")]
        for name, keys in shortcuts:
            native = QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)
            lines.append(row(Label(name, wrap=False), None, Label(native, "muted", wrap=False)))
    listing = Scrolling(column(*lines, None, margins=(0, 0, 12, 0), spacing=5))
    listing.setAccessibleName("Keyboard shortcuts")
    sheet = _Sheet(window, "Keyboard shortcuts", Label("Keyboard shortcuts", "title"), listing)
    sheet.resize(sheet.width(), min(640, window.height()))
    sheet.open()


def explain_failed_start(error: DesktopAgentError) -> None:
    """Someone who started from an icon has no terminal to read it in."""
    _Sheet(None, TITLE, Label(f"{TITLE} could not start", "title"), Label(str(error))).exec()


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str]]:
    for action in menu.actions():
        if not action.shortcut().isEmpty():
            yield _plain(action.text()), action.shortcut().toString()


def _plain(text: str) -> str:
    return text.replace("&", "").removesuffix("…")
