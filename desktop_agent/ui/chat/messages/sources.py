"""The links under a reply, one for each thing that its source lines point to."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_agent.records import Hit
from desktop_agent.ui.chat.state.rows import Row
from desktop_agent.ui.memory.wording import place
from desktop_agent.ui.widgets.controls import Button, plain_tip
from desktop_agent.ui.widgets.layouts import arrange, column
from desktop_agent.ui.widgets.phrases import excerpt, today


def _name(source: Hit, shown: Row) -> str:
    if source.file:
        return f"Open {place(source.file, source.part, source.page)}"
    if source.kind != "message":
        return "Open the memory"
    said = source.said_at
    whose = f"{source.name}'s message" if source.name else "your message" if source.role == "user" else "the reply"
    year = f" {said.year}" * (said.year != today().year)
    leaves = shown.private and shown.stored is not None and shown.stored.conversation != source.conversation
    return f"Open {whose} of {said.day} {said:%B}{year}" + " (ends this private chat)" * leaves


class _Link(Button):
    """As wide as its name, which loses its middle where there is less room."""

    def __init__(self, name: str, words: str, action: Callable[[], object]) -> None:
        super().__init__(name, action, "link")
        self._name = name
        self.setAccessibleDescription(words)
        self.setToolTip(plain_tip(f"{name}\n{words}"))
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self._name) + self._padding() + 2, super().sizeHint().height()
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        fitted = self.fontMetrics().elidedText(self._name, Qt.TextElideMode.ElideMiddle, self.width() - self._padding())
        self.setText(fitted.replace("&", "&&"))

    def _padding(self) -> int:
        return super().sizeHint().width() - self.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, self.text()).width()


class SourcesView(QWidget):
    def __init__(self, open_source: Callable[[Hit], object]) -> None:
        super().__init__()
        self._open = open_source
        self._sources: Sequence[Hit] = ()
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self.hide()

    def show_row(self, shown: Row) -> None:
        if shown.sources != self._sources:
            self._sources = shown.sources
            links = [
                _Link(_name(one, shown), excerpt(one.text, 160), partial(self._open, one)) for one in shown.sources
            ]
            arrange(self._column, links)
            self.setVisible(bool(links))
