"""A notice that shows itself while an erasure is unfinished, backups fail, or the second place is out of date."""

from collections.abc import Callable

from desktop_agent.backups.keeper import Safety
from desktop_agent.records import Change
from desktop_agent.ui.backups.wording import concerns
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.widgets.controls import Button, Notice


class SafetyNotice(Notice):
    def __init__(self, bridge: Bridge, show_backups: Callable[[], object]) -> None:
        super().__init__(Button("Backup settings", show_backups), Button("Dismiss", lambda: self._dismiss()))
        self.setAccessibleName("Backups need attention")
        self._concerns: list[str] = []
        self._dismissed: set[str] = set()
        self._reading = ViewQuery(bridge, self._show)
        bridge.changed.connect(self._note_change)

    def _note_change(self, change: Change) -> None:
        if change.topic == "backups":
            self._reading.request(lambda assistant: assistant.safety())

    def _show(self, safety: Safety) -> None:
        self._concerns = concerns(safety)
        self._dismissed.intersection_update(self._concerns)
        self.say("\n".join(concern for concern in self._concerns if concern not in self._dismissed))

    def _dismiss(self) -> None:
        self._dismissed.update(self._concerns)
        self.hide()
