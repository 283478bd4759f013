"""The two offers about reminders, shown above the chat until they are taken or turned down."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.ringing import start_at_login
from desktop_agent.ui.widgets.controls import Button, Notice
from desktop_agent.ui.widgets.layouts import column
from desktop_agent.ui.widgets.phrases import TITLE, count

_LOGIN = f"Reminders ring only while {TITLE} is running. Should it start, with no window, when you log in?"


class _Offer(NamedTuple):
    words: str
    verb: str
    setting: str
    """It is made while this is true."""
    take: Callable[[Assistant], object]


class Offers(QWidget):
    def __init__(self, bridge: Bridge, named: Path | None) -> None:
        """`named` is a data folder that was given for this run."""
        super().__init__()
        self._bridge = bridge
        self._named = named
        self._reading = ViewQuery(bridge, self._show)
        self._offer: _Offer | None = None
        self._yes = Button("Yes", self._accept)
        self._notice = Notice(self._yes, Button("No, thanks", self._close))
        self.setLayout(column(self._notice, margins=(24, 0, 24, 6)))
        self.hide()
        bridge.changed.connect(self._note_change)

    def _note_change(self, change: Change) -> None:
        if change.topic in ("agenda", "settings", "spaces"):
            self._reading.request(self._read)

    def _read(self, assistant: Assistant) -> _Offer | None:
        chosen, planner = assistant.settings, assistant.planner
        if chosen.offer_old_reminders and (notes := len(planner.old_notes.waiting())):
            words = (
                f"An earlier version kept {count(notes, 'reminder')} only as {'a note' if notes == 1 else 'notes'},"
                f" which cannot ring. Should {'it' if notes == 1 else 'they'} ring from now on?"
            )
            return _Offer(words, "Yes, ring", "offer_old_reminders", lambda now: now.planner.old_notes.convert())
        if chosen.offer_start_at_login and not start_at_login.is_on() and planner.bell.until_next() is not None:
            return _Offer(
                _LOGIN, "Start at login", "offer_start_at_login", lambda _: start_at_login.turn(True, self._named)
            )
        return None

    def _show(self, offer: _Offer | None) -> None:
        self._offer = offer
        self.setVisible(bool(offer))
        if offer:
            self._yes.rename(offer.verb)
            self._notice.say(offer.words)

    def _accept(self) -> None:
        if offer := self._offer:
            self._bridge.call(offer.take, lambda _: self._settle(offer))

    def _close(self) -> None:
        if offer := self._offer:
            self._settle(offer)

    def _settle(self, offer: _Offer) -> None:
        self._bridge.call(lambda assistant: assistant.change_settings(**{offer.setting: False}))
