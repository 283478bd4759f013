"""A middle pane between side panels, which give way when the window is too narrow for them."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from desktop_agent.ui.widgets import theme

GAVE_WAY = "gave_way"
"""A property of a panel that is hidden only for want of room, and will come back."""


class Panes(QWidget):
    """A panel that is opened without room pushes the middle pane partly out of sight, until that gets the focus."""

    def __init__(self, left: QWidget, middle: QWidget, right: QWidget) -> None:
        super().__init__()
        self.splitter = QSplitter(self, childrenCollapsible=False, handleWidth=1)
        self._middle, self._right = middle, right
        self._least = {panel: panel.minimumWidth() for panel in (left, right)}
        self._opened: QWidget | None = None
        self._fitting = False
        for pane in (left, middle, right):
            self.splitter.addWidget(pane)
            pane.show()
        for panel in self._least:
            panel.installEventFilter(self)
        self.splitter.setStretchFactor(1, 1)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._note_focus)

    def fit(self) -> None:
        """The right panel gives way first, unless it was the last to be opened."""
        self._fitting = True
        for panel, least in self._least.items():
            # Larger text needs wider panels.
            panel.setMinimumWidth(max(least, panel.minimumSizeHint().width()))
        wanted = [panel for panel in self._least if not panel.isHidden() or panel.property(GAVE_WAY)]
        kept = sorted(wanted, key=lambda panel: panel is not self._opened)
        while kept and kept != [self._opened] and not self._has_room(kept):
            kept.pop()
        for panel in wanted:
            panel.setProperty(GAVE_WAY, panel not in kept)
            panel.setVisible(panel in kept)
        self._fitting = False
        pushed = kept[0].minimumWidth() + 1 if kept and not self._has_room(kept) else 0
        self.splitter.setGeometry(-pushed if self._right in kept else 0, 0, self.width() + pushed, self.height())
        if pushed:
            self.splitter.setSizes([pushed - 1, self.width(), pushed - 1])
            if not kept[0].isAncestorOf(self.window().focusWidget()):
                kept[0].setFocus()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._middle.minimumWidth(), self.splitter.minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() < event.oldSize().width():
            self._opened = None
        self.fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent) and not self._fitting:
            assert isinstance(watched, QWidget)
            self._opened = None if watched.isHidden() else watched
            watched.setProperty(GAVE_WAY, False)
            self.fit()
        return False

    def _note_focus(self, before: QWidget | None, now: QWidget | None) -> None:
        is_pushed = self.splitter.width() > self.width()
        if now and is_pushed and not self._fitting and self._middle.isAncestorOf(now):
            # Qt also passes the focus on by itself, from a control that has been hidden or disabled.
            if not before or (before.isVisible() and before.isEnabled()):
                self._opened = None
            self.fit()

    def _has_room(self, panels: Sequence[QWidget]) -> bool:
        middle = self._middle.minimumWidth() * theme.growth()
        return middle + sum(panel.minimumWidth() + 1 for panel in panels) <= self.width()
