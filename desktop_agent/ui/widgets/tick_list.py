"""A heading, and under it things that can each be ticked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import column, row
from desktop_agent.ui.widgets.rows import Post, Rows

_PAGE = 40
_IN_VIEW = 8
"""These are there from the start, so that a dialog can be fitted to them."""
T = TypeVar("T")


class _Row(QWidget):
    """A check box cannot wrap its text, so the text is beside it, and a click anywhere ticks it."""

    def __init__(self, text: str, note: str) -> None:
        super().__init__()
        words = Label(text)
        self.box = QCheckBox()
        self.box.setAccessibleName(words.text())
        texts = column(words, spacing=1)
        if note:
            texts.addWidget(Label(note, "small"))
        self.setLayout(whole := row(spacing=0))
        whole.addWidget(self.box, 0, Qt.AlignmentFlag.AlignTop)
        whole.addLayout(texts, 1)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.box.toggle()


class TickList(QWidget, Generic[T]):
    def __init__(
        self,
        heading: str,
        candidates: Sequence[T],
        ticked: set[T],
        describe: Callable[[T], tuple[str, str]],
        post: Post,
    ) -> None:
        """It keeps `ticked` up to date. `describe` gives a text and a note. A long list is shown a page at a time."""
        super().__init__()
        self._candidates = candidates
        self._ticked = ticked
        self._describe = describe
        self._boxes: list[QCheckBox] = []
        self._rows: Rows[int] = Rows(box := column(), self._make, post)
        self._most = 0
        self._all = Button("Tick all", self._tick_all, "quiet")
        self._all.setHidden(len(candidates) < 2)
        self._more = Button("Show more", self._show_more, "quiet")
        top = row()
        top.addWidget(Label(heading), 1)
        top.addWidget(self._all, 0, Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(top, box, row(self._more, None)))
        self._show_more()
        self._name_button()

    def _show_more(self) -> None:
        self._most = min(self._most + _PAGE, len(self._candidates))
        self._rows.show(range(self._most), _IN_VIEW)
        left = len(self._candidates) - self._most
        self._more.rename(f"Show more ({left:,} left)")
        self._more.setHidden(not left)

    def _make(self, place: int) -> QWidget:
        line = _Row(*self._describe(candidate := self._candidates[place]))
        line.box.setChecked(candidate in self._ticked)
        line.box.toggled.connect(partial(self._tick, candidate))
        self._boxes.append(line.box)
        return line

    def _tick(self, candidate: T, on: bool) -> None:
        (self._ticked.add if on else self._ticked.discard)(candidate)
        self._name_button()

    def _tick_all(self) -> None:
        on = not self._ticked.issuperset(self._candidates)
        (self._ticked.update if on else self._ticked.difference_update)(self._candidates)
        for box in self._boxes:
            box.setChecked(on)
        self._name_button()

    def _name_button(self) -> None:
        self._all.rename("Untick all" if self._ticked.issuperset(self._candidates) else "Tick all")
