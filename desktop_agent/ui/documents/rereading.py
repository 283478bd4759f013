"""Offer to read again the documents that an earlier version took in."""

from desktop_agent.assistant import Assistant
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.documents.adding import AddingDialog
from desktop_agent.ui.memory.page import LongViewQuery
from desktop_agent.ui.widgets.controls import Button, Notice
from desktop_agent.ui.widgets.phrases import count


class RereadingOffer(Notice):
    def __init__(self, bridge: Bridge, *, once: bool) -> None:
        """With `once` it can be declined, and either answer ends it. Otherwise it stays while any are left."""
        buttons = [Button("Read again", lambda: self._accept()), Button("Not now", lambda: self._end())]
        super().__init__(*buttons[: 1 + once])
        self.setAccessibleName("Documents can be read again")
        self._bridge = bridge
        self._once = once
        self._counting: LongViewQuery[int] = LongViewQuery(bridge, self._show)
        bridge.changed.connect(self._note_change)

    def _note_change(self, change: Change) -> None:
        if change.topic in ("documents", "spaces", "settings"):
            self._counting.request(self._count)

    def _count(self, assistant: Assistant) -> int:
        return len(assistant.outdated_documents()) if assistant.settings.offer_rereading or not self._once else 0

    def _show(self, outdated: int) -> None:
        offer = (
            f"An earlier version read {count(outdated, 'document')} here, and could get tables, columns, fractions and"
            f" tick boxes wrong. Read {'it' if outdated == 1 else 'them'} again?"
        )
        later = " You can also do it later, on the Documents page." if self._once else ""
        self.say(offer + later if outdated else "")

    def _accept(self) -> None:
        self._end()
        AddingDialog(self, self._bridge, Assistant.read_documents_again).show()

    def _end(self) -> None:
        self._bridge.call(lambda assistant: assistant.change_settings(offer_rereading=False))
