"""The small window that shows reminders where the system has no notifications."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QDialog, QFrame, QWidget

from desktop_agent.agenda import wording
from desktop_agent.agenda.ringing import Ring
from desktop_agent.ui.widgets import theme
from desktop_agent.ui.widgets.controls import Button, Emblem, Label
from desktop_agent.ui.widgets.layouts import Scrolling, column, row
from desktop_agent.ui.widgets.phrases import TITLE, excerpt
from desktop_agent.ui.widgets.rows import Post, Rows

_WIDTH, _MOST_HEIGHT, _EDGE = 380, 440, 16
_MOST_SHOWN = 30


def buttons_for(ring: Ring) -> dict[str, str]:
    return {"unlock": "Unlock to see it"} if ring.locked else {"done": "Done", "snooze": "Snooze 10 minutes"}


def occasion(ring: Ring) -> str:
    """When it rings for, and in which space."""
    when = f"Missed: {wording.moment(ring.at)}" if ring.missed else f"Reminder for {ring.at:%H:%M}"
    return " · ".join(filter(None, (when, ring.space)))


class Popup(QDialog):
    pressed = Signal(object, str)
    """A `Ring`, and a key of `buttons_for`."""

    def __init__(self, post: Post) -> None:
        super().__init__(None, Qt.WindowType.WindowStaysOnTopHint)
        self.setWindowTitle(f"Reminder – {TITLE}")
        # It must not take the keys that are being typed elsewhere.
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.rings: Sequence[Ring] = ()
        box = column(spacing=8)
        self._rows: Rows[Ring] = Rows(box, self._make, post)
        self._page = Scrolling(column(box, None, spacing=0))
        self._page.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._heading = row(Emblem(22), Label("Reminder", "strong"), None, Button("Dismiss", self.reject, "quiet"))
        self.setLayout(column(self._heading, self._page, margins=(14, 12), spacing=10))
        self.rejected.connect(lambda: self.keep(()))

    def add(self, rings: Sequence[Ring]) -> None:
        again = {ring.reminder.id for ring in rings}
        self.keep([*(ring for ring in self.rings if ring.reminder.id not in again), *rings])
        self.show()
        self.raise_()
        QApplication.beep()

    def keep(self, rings: Sequence[Ring]) -> None:
        self.rings = rings
        self._rows.show(rings[:_MOST_SHOWN])
        if not rings:
            self.hide()
            return
        self.ensurePolished()
        width = theme.dialog_width(_WIDTH)
        needed = self._page.content.heightForWidth(width - 28) + self._heading.sizeHint().height() + 36
        self.resize(width, min(needed, _MOST_HEIGHT))
        if self.isHidden():
            free = self.screen().availableGeometry()
            self.move(free.right() - width - _EDGE, free.top() + _EDGE)

    def _make(self, ring: Ring) -> QWidget:
        text = Label(excerpt(ring.reminder.text, 280), "title")
        buttons = [
            Button(words, partial(self.pressed.emit, ring, key), "" if key == "snooze" else "primary")
            for key, words in buttons_for(ring).items()
        ]
        for button in buttons:
            button.setAccessibleDescription(text.text())
        card = QFrame()
        card.setObjectName("card")
        when = Label(occasion(ring), "caution" if ring.missed else "small")
        card.setLayout(column(text, when, 6, row(*buttons, None), margins=(14, 12), spacing=3))
        return card
