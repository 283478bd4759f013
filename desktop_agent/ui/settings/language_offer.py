"""Offer the search model for many languages, once the user has written in one."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from desktop_agent.background.events import Event, TurnEnded
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory.page import LongViewQuery
from desktop_agent.ui.widgets.controls import Button, Notice
from desktop_agent.ui.widgets.layouts import column


class LanguageOffer(QWidget):
    def __init__(self, bridge: Bridge, switch: Callable[[], object]) -> None:
        super().__init__()
        self._bridge = bridge
        self._switch = switch
        # The models have just answered, so a failure of theirs will be met, and explained, by the next message.
        self._judging = LongViewQuery(bridge, self._show, lambda _: None)
        self._checking = ViewQuery(bridge, self._keep_if)
        self._notice = Notice(Button("Switch", self._accept), Button("No, thanks", self._end))
        self.setLayout(column(self._notice, margins=(24, 0, 24, 6)))
        self.hide()
        bridge.heard.connect(self._hear)
        bridge.changed.connect(self._note_change)

    def _hear(self, event: Event) -> None:
        if isinstance(event, TurnEnded) and event.reply and self.isHidden():
            said = event.message.text
            self._judging.request(lambda assistant: assistant.configuration.language_offer(said))

    def _note_change(self, change: Change) -> None:
        if change.topic == "settings" and not self.isHidden():
            self._checking.request(lambda assistant: assistant.settings.offer_multilingual)

    def _show(self, offer: str) -> None:
        if offer:
            self._notice.say(offer)
            self.show()

    def _keep_if(self, unanswered: bool) -> None:
        if not unanswered:
            self.hide()

    def _accept(self) -> None:
        self._end()
        self._switch()

    def _end(self) -> None:
        self._bridge.call(lambda assistant: assistant.change_settings(offer_multilingual=False))
