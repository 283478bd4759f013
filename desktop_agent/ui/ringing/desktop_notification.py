"""A notification of a Linux desktop's own, over D-Bus. Qt can send one only through a tray, and with no buttons."""

import contextlib
import html
import threading
from collections.abc import Callable, Mapping

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from desktop_agent import paths
from desktop_agent.ui.widgets import icons
from desktop_agent.ui.widgets.phrases import TITLE

_NAME = "org.freedesktop.Notifications"
_SERVICE = DBusAddress("/org/freedesktop/Notifications", _NAME, _NAME)
_SIGNALS = MatchRule(type="signal", interface=_NAME)
_FROM_US = {"desktop-entry": ("s", paths.APP_NAME)}
_RINGING = (_FROM_US | {"sound-name": ("s", "alarm-clock-elapsed")}, 0)
_PASSING = (_FROM_US, -1)
"""Hints, and how long it stays: 0 is until it is dismissed, and -1 as long as is usual."""
_NO_SERVICE = (OSError, KeyError, ValueError, RuntimeError, DBusErrorResponse)
_PATIENCE_SECONDS = 5
_LOOK_SECONDS = 0.5


class DesktopNotification(threading.Thread):
    """It waits on a thread of its own for a button to be pressed, and calls back on that thread."""

    def __init__(
        self,
        title: str,
        body: str,
        buttons: Mapping[str, str],
        pressed: Callable[[str], object],
        refused: Callable[[], object],
        *,
        rings: bool,
    ) -> None:
        """`buttons` has the words for each key. "default" is a click on the notification itself."""
        super().__init__(name="notification", daemon=True)
        actions = [part for button in buttons.items() for part in button]
        # The body is read as markup, and the title is not.
        text = (title, html.escape(body, quote=False))
        self._content = (TITLE, 0, str(icons.path("app")), *text, actions, *(_RINGING if rings else _PASSING))
        self._pressed = pressed
        self._refused = refused
        self._withdrawn = threading.Event()

    def withdraw(self) -> None:
        self._withdrawn.set()

    def run(self) -> None:
        shown = None
        with (
            contextlib.suppress(*_NO_SERVICE),
            open_dbus_connection() as bus,
            bus.filter(_SIGNALS, bufsize=64) as heard,
        ):
            _call(bus, message_bus.AddMatch(_SIGNALS))
            (shown,) = _call(bus, new_method_call(_SERVICE, "Notify", "susssasa{sv}i", self._content))
            while not self._withdrawn.is_set():
                with contextlib.suppress(TimeoutError):
                    signal = bus.recv_until_filtered(heard, timeout=_LOOK_SECONDS)
                    event = signal.header.fields[HeaderFields.member] if signal.body[:1] == (shown,) else ""
                    if event == "NotificationClosed":
                        return
                    if event == "ActionInvoked":
                        self._pressed(signal.body[1])
                        break
            _call(bus, new_method_call(_SERVICE, "CloseNotification", "u", (shown,)))
        if shown is None:
            self._refused()


def _call(bus: DBusConnection, message: object) -> tuple[int, ...]:
    return tuple(unwrap_msg(bus.send_and_get_reply(message, timeout=_PATIENCE_SECONDS)))
