"""Build the window's hidden parts once it has been painted, in steps, so that keys are taken in between."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QBoxLayout

from desktop_agent.ui.widgets.layouts import order_tabs, row

if TYPE_CHECKING:
    from desktop_agent.ui.window import Window

_LATEST_MILLISECONDS = 500
"""A window that starts minimised is never painted."""


def _steps(window: "Window") -> Iterator[object]:
    """Each yields what it has loaded or built."""
    chat, sidebar, inspector = window.chat, window.sidebar, window.inspector
    window.home.claim.open_door()
    yield window.home.claim
    from desktop_agent import records

    yield records
    from desktop_agent.background import runner

    yield runner
    yield chat.banner, chat.private_strip
    from desktop_agent.ui.chat.text import views

    yield views
    yield chat.dialogue
    yield window.spaces, window.people
    yield window.menus
    yield sidebar.search, sidebar.status
    yield inspector.all
    yield inspector.to_check
    yield window.refusal
    from desktop_agent.ui.backups.notices import SafetyNotice
    from desktop_agent.ui.drops import Drops

    notice = SafetyNotice(window.bridge, lambda: window.show_settings("Backups"))
    cast(QBoxLayout, chat.layout()).insertLayout(1, row(notice, margins=(24, 0)))
    Drops(window.panes, window.bridge)
    order_tabs(sidebar, chat)
    window.completed.emit()


class Afterwards(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._steps = _steps(window)
        self._next = QTimer(self, singleShot=True)
        self._next.timeout.connect(self._step)
        self._next.start(_LATEST_MILLISECONDS)

    def note_painting(self) -> None:
        if self._next.interval() == _LATEST_MILLISECONDS:
            self._next.start(1)

    def _step(self) -> None:
        self._next.setInterval(1)
        with suppress(StopIteration):
            next(self._steps)
            self._next.start()
