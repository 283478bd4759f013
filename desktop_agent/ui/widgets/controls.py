"""The small widgets that every screen is built from. None of them reads text as HTML.

A `look` names a rule in resources/styles/window.qss.
"""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QPushButton, QSizePolicy, QWidget

from desktop_agent.ui.widgets import icons, theme
from desktop_agent.ui.widgets.layouts import column, row

_COPIED_MILLISECONDS = 1500
_BESIDE_A_NAME = 22
"""Pixels for each of the icon, the padding and a switcher's arrow."""


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so it is always given HTML."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return f'<span style="white-space: pre-wrap">{escaped}</span>'


def restyle(widget: QWidget, name: str, value: bool | str) -> None:
    """Set a property that the style sheet selects on."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class Label(QLabel):
    def __init__(self, text: str = "", look: str = "", *, wrap: bool = True, centred: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("look", look)
        self.setWordWrap(wrap)
        if wrap:
            # Otherwise one long word would widen the whole window.
            self.setMinimumWidth(1)
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def say(self, text: str) -> None:
        """Show this text, or with none take up no room."""
        self.setText(text)
        self.setVisible(bool(text))


class ElidedLabel(Label):
    """One line, which ends in an ellipsis when it does not fit."""

    def __init__(self, look: str) -> None:
        super().__init__(look=look, wrap=False)
        self.setMinimumWidth(1)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), shown)


class Emblem(QLabel):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.setPixmap(icons.application().pixmap(size, size))
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)


class Button(QPushButton, theme.Tinted):
    def __init__(self, name: str, action: Callable[[], object], look: str = "", icon: str = "") -> None:
        """The looks that show only an icon give the name as a tooltip."""
        super().__init__()
        self._look = look
        self._icon = icon
        self._action = action
        self.setProperty("look", look)
        self.setAutoDefault(False)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A click leaves the caret in the message box.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setIconSize(QSize(16, 16))
        if look in ("round", "floating"):
            self.setFixedSize(32, 32)
        self.rename(name)
        self.tint()
        self.clicked.connect(self._act)

    def rename(self, name: str) -> None:
        self.setAccessibleName(name)
        if self._look in ("icon", "round", "floating"):
            self.setToolTip(plain_tip(name))
        else:
            # Style sheets cannot set the gap after an icon.
            self.setText((" " if self._icon else "") + name.replace("&", "&&"))

    def show_icon(self, icon: str) -> None:
        self._icon = icon
        self.tint()

    def mark(self, on: bool) -> None:
        """Show a stored state. A click does not change it, so a write that fails leaves the button truthful."""
        self.setCheckable(True)
        self.setChecked(on)
        self.tint()

    def nextCheckState(self) -> None:
        """Only `mark` changes the state."""

    def _act(self) -> None:
        self._action()

    def tint(self) -> None:
        if self._icon:
            colours = theme.colours()
            plain = colours.accent if self.isChecked() else colours.muted
            self.setIcon(icons.tinted(self._icon, colours.on_accent if self._look == "round" else plain))


class NameButton(Button):
    """Shows the name of what is chosen, ending in an ellipsis when it does not fit."""

    def __init__(self, what: str, action: Callable[[], object], look: str, icon: str) -> None:
        super().__init__(what, action, look, icon)
        self._what = what
        self._name = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_name(self, name: str) -> None:
        self._name = name
        room = self.width() - _BESIDE_A_NAME * (3 if self._look == "switcher" else 2)
        self.rename(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room))
        self.setAccessibleName(f"{self._what}: {name}")
        self.setToolTip(plain_tip(self.accessibleName()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_name(self._name)


class CopyButton(Button):
    def __init__(self, name: str, text: Callable[[], str], look: str = "icon") -> None:
        super().__init__(name, self._copy, look, "copy")
        self._text = text

    def _copy(self) -> None:
        QApplication.clipboard().setText(self._text())
        self.show_icon("check")
        QTimer.singleShot(_COPIED_MILLISECONDS, self, lambda: self.show_icon("copy"))


class Pulse(QWidget):
    """Three dots that move while something is under way."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(24, 14)
        self._wave = QVariantAnimation(self, startValue=0, endValue=16, duration=1300)
        self._wave.setLoopCount(-1)
        self._wave.valueChanged.connect(self._advance)

    def showEvent(self, event: QShowEvent) -> None:
        self._wave.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._wave.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        phase = self._wave.currentTime() / self._wave.duration()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.colours().accent))
            for dot in range(3):
                painter.setOpacity(0.65 + 0.35 * math.sin(math.tau * (phase - dot / 5)))
                painter.drawEllipse(QPointF(4 + 8 * dot, 7), 2.5, 2.5)

    def _advance(self) -> None:
        self.update()


class Notice(QFrame):
    """Something that went wrong, with the buttons that may put it right."""

    def __init__(self, *buttons: Button) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.label = Label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.label, *([row(*buttons, None)] if buttons else []), margins=(14, 12), spacing=10))
        self.hide()

    def say(self, text: str) -> None:
        self.label.setText(text)
        self.setVisible(bool(text))
