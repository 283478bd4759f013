"""Watch the clock, and show each reminder as its time comes, whether or not the window is open."""

import sys
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from desktop_agent.agenda import due_times
from desktop_agent.agenda.ringing import Ring
from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, LockedError
from desktop_agent.local_time import local_now, notice_travel
from desktop_agent.records import Change
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.ringing.desktop_notification import DesktopNotification
from desktop_agent.ui.ringing.popup import Popup, buttons_for, occasion
from desktop_agent.ui.widgets.phrases import excerpt

LONGEST_WAIT = timedelta(seconds=20)
"""A timer stands still while the computer sleeps, and knows nothing of a clock that is set or a change of zone."""
_MOST_APART = 3
_MOST_NAMED = 8

Balloon = Callable[[str, str, Callable[[], object]], bool]
"""Shows a title and a text from the tray, with what a click does. False if it cannot."""


class _Look(NamedTuple):
    new: list[Ring]
    answered: set[Ring]
    wait: timedelta | None


class Ringer(QObject):
    today_wanted = Signal(object)
    """The id of the space to show it in."""

    def __init__(self, bridge: Bridge, balloon: Balloon, parent: QObject) -> None:
        super().__init__(parent)
        self._bridge = bridge
        self._balloon = balloon
        self._shown: list[Ring] = []
        self._notifications: dict[DesktopNotification, Sequence[Ring]] = {}
        self.is_waiting = False
        """Whether any reminder has a time still to come."""
        self.is_locked = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._look)
        bridge.changed.connect(self._note_change)
        bridge.refused.connect(self._note_refusal)
        bridge.closed.connect(self._withdraw_all)
        bridge.quitting.connect(self._withdraw_all)

    @cached_property
    def popup(self) -> Popup:
        popup = Popup(self._bridge.post)
        popup.pressed.connect(self._answer)
        self.destroyed.connect(popup.deleteLater)
        return popup

    def tell(self, title: str, body: str) -> None:
        """News that is not worth a window of its own."""
        self._notify(title, body, (), lambda: None)

    def _note_change(self, change: Change) -> None:
        if change.topic == "agenda":
            self.is_locked = False
            self._timer.start(0)

    def _note_refusal(self, error: DesktopAgentError) -> None:
        self.is_locked = isinstance(error, LockedError)
        self._timer.start(0)

    def _look(self) -> None:
        shown = list(self._shown)

        def look(assistant: Assistant) -> _Look:
            notice_travel()
            bell = assistant.planner.bell
            answered = set(shown).difference(bell.unanswered(shown)) if shown else set()
            wait = bell.until_next()
            return _Look(bell.take(), answered, wait)

        self._timer.start(LONGEST_WAIT // timedelta(milliseconds=1))
        if self._bridge.is_open:
            # A file that is busy is tried again, and one that has gone bad is reported by the next thing the user does.
            self._bridge.call(look, self._take, lambda _: None)
        elif self.is_locked:
            self._bridge.call_without(partial(_look_while_locked, self._bridge.data_dir), self._take, lambda _: None)

    def _take(self, look: _Look) -> None:
        self.is_waiting = look.wait is not None
        if look.wait is not None and (wait := look.wait // timedelta(milliseconds=1) + 1) < self._timer.remainingTime():
            self._timer.start(wait)
        self._withdraw(look.answered)
        self._shown += look.new
        apart = sys.platform == "linux" and len(look.new) <= _MOST_APART
        for rings in [[ring] for ring in look.new] if apart else filter(None, [look.new]):
            self._notify(*_worded(rings), rings, partial(self._pop_up, rings))

    def _notify(self, title: str, body: str, rings: Sequence[Ring], otherwise: Callable[[], object]) -> None:
        open_today = partial(self.today_wanted.emit, rings[0].reminder.space_id if rings else None)
        if sys.platform != "linux":
            if not self._balloon(title, body, open_today):
                otherwise()
            return

        def pressed(key: str) -> None:
            self._bridge.post(partial(self._answer, rings[0], key) if key in answers else open_today)

        answers = buttons_for(rings[0]) if len(rings) == 1 else {}
        buttons = {"default": "Open"} | answers
        refused = partial(self._bridge.post, otherwise)
        notification = DesktopNotification(title, body, buttons, pressed, refused, rings=bool(rings))
        self._notifications[notification] = rings
        notification.start()

    def _pop_up(self, rings: Sequence[Ring]) -> None:
        if rings := [ring for ring in rings if ring in self._shown]:
            self.popup.add(rings)

    def _answer(self, ring: Ring, key: str) -> None:
        space_id, reminder_id = ring.reminder.space_id, ring.reminder.id
        if ring.locked:
            self._withdraw({ring})
            self.today_wanted.emit(None)
        elif key == "done":
            self._bridge.call(lambda assistant: assistant.planner.reminders.complete(space_id, reminder_id, ring.at))
        else:
            self._bridge.call(lambda assistant: assistant.planner.reminders.snooze(space_id, reminder_id))

    def _withdraw(self, answered: set[Ring]) -> None:
        """What has been ticked off or forgotten must not stay on the screen."""
        self._shown = [ring for ring in self._shown if ring not in answered]
        for notification, rings in list(self._notifications.items()):
            if answered.intersection(rings) or not notification.is_alive():
                notification.withdraw()
                del self._notifications[notification]
        if answered and "popup" in vars(self):
            self.popup.keep([ring for ring in self.popup.rings if ring not in answered])

    def _withdraw_all(self) -> None:
        for notification in (notifications := list(self._notifications)):
            notification.withdraw()
        self._withdraw(set(self._shown))
        for notification in notifications:
            notification.join(1)


def _look_while_locked(data_dir: Path) -> _Look:
    notice_travel()
    at, wait = due_times.take(data_dir, now := local_now())
    return _Look([Ring.while_locked(at, now)] if at else [], set(), wait)


def _worded(rings: Sequence[Ring]) -> tuple[str, str]:
    if len(rings) == 1:
        return excerpt(rings[0].reminder.text, 200), occasion(rings[0])
    lines = [" · ".join(filter(None, (excerpt(ring.reminder.text, 60), ring.space))) for ring in rings[:_MOST_NAMED]]
    missed = "missed " if all(ring.missed for ring in rings) else ""
    return f"{len(rings):,} {missed}reminders", "\n".join(lines + ["…"] * (len(rings) > _MOST_NAMED))
