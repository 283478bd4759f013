"""Rows, columns and scrolling pages. Among their items, None is a stretch and a number is a gap."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

READING_WIDTH = 760
Item = QWidget | QLayout | int | None
Margins = tuple[int, int] | tuple[int, int, int, int]
"""Sideways and upright, or left, top, right and bottom."""
Box = TypeVar("Box", bound=QBoxLayout)


def row(*items: Item, margins: Margins = (0, 0), spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def column(*items: Item, margins: Margins = (0, 0), spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def centred(layout: QLayout, width: int, margins: Margins = (24, 0)) -> QHBoxLayout:
    """As wide as there is room for, up to `width`."""
    inner = holding(layout)
    inner.setMaximumWidth(width)
    outer = row(margins=margins, spacing=0)
    outer.addStretch()
    outer.addWidget(inner, 1)
    outer.addStretch()
    return outer


def arrange(box: QBoxLayout, widgets: Sequence[QWidget]) -> None:
    """Make these the contents of a layout, deleting the rest and moving no more than is needed."""
    wanted = set(widgets)
    for place in reversed(range(box.count())):
        if (item := box.itemAt(place)) and (old := item.widget()) and old not in wanted:
            box.removeWidget(old)
            old.hide()
            old.deleteLater()
    # Showing a widget would otherwise lay out all the others again, at once.
    whole = (holder.layout() if (holder := box.parentWidget()) else None) or box
    whole.setEnabled(False)
    for place, widget in enumerate(widgets):
        if box.indexOf(widget) != place:
            box.removeWidget(widget)
            box.insertWidget(place, widget)
            widget.show()
    whole.setEnabled(True)
    whole.invalidate()


class Scrolling(QScrollArea):
    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.content = holding(layout)
        self.content.setObjectName("scrolled")
        self.setWidget(self.content)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)


def _filled(box: Box, items: Sequence[Item], margins: Margins, spacing: int) -> Box:
    box.setContentsMargins(*(*margins, *margins)[:4])
    box.setSpacing(spacing)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, int):
            box.addSpacing(item)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box
