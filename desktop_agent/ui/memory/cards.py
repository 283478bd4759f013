"""Memories as cards, a page at a time, so that thousands cost no more than a few."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLayout, QWidget

from desktop_agent.records import Hit, Memory
from desktop_agent.ui.memory.captions import Card, card_for
from desktop_agent.ui.memory.offers import Offer
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import Item, arrange, column, row
from desktop_agent.ui.widgets.phrases import count, excerpt, today

PAGE = 25
_LENGTH = 280
_FOOT: dict[Offer, tuple[str, str]] = {
    "pin": ("Pin, to always keep it in mind", "pin"),
    "unpin": ("Unpin", "pin"),
    "edit": ("Edit", "edit"),
    "forget": ("Forget", "forget"),
    "restore": ("Restore", ""),
    "details": ("Details", "details"),
}
_ANSWERS: dict[Offer, str] = {
    "confirm": "Still true",
    "retire": "No longer true",
    "accept": "Remember it",
    "decline": "No thanks",
}


class Tickable(QFrame):
    """A card that can be picked out, to be settled together with others."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(name)
        self.tick: QCheckBox | None = None

    def fill(self, content: QLayout, on_tick: Callable[[], object] | None) -> None:
        whole = row(content, margins=(12, 10, 6, 4), spacing=2)
        if on_tick:
            self.tick = QCheckBox()
            self.tick.setAccessibleName(f"Select: {self.accessibleName()}")
            self.tick.toggled.connect(lambda: on_tick())
            whole.insertWidget(0, self.tick, alignment=Qt.AlignmentFlag.AlignTop)
        self.setLayout(whole)

    def is_ticked(self) -> bool:
        return bool(self.tick and self.tick.isChecked())


class CardView(Tickable):
    def __init__(self, card: Card, cards: "CardList") -> None:
        super().__init__(text := excerpt(card.text, _LENGTH))
        self.card = card
        caption = Label(card.caption, "small")
        caption.setMinimumHeight(26)
        foot, answers = row(caption, spacing=0), []
        foot.setStretchFactor(caption, 1)
        for offer in card.offers:
            ask = partial(cards.wanted.emit, offer, card)
            if offer in _ANSWERS:
                answers.append(button := Button(_ANSWERS[offer], ask, "compact"))
            else:
                name, icon = _FOOT[offer]
                foot.addWidget(button := Button(name, ask, "icon" if icon else "quiet", icon))
            if offer == "unpin":
                button.mark(True)
            button.setAccessibleDescription(text)
        parts: list[Item] = [Label(card.label, "kind")] if card.label else []
        parts.append(Label(text, "muted" if card.is_past else ""))
        parts += [Label(f"You said: “{excerpt(quote, _LENGTH)}”", "quote") for quote in card.quotes]
        parts.append(foot)
        if card.is_stale:
            parts.append(Label("May be out of date", "caution"))
        if answers:
            parts.append(row(*answers, None, margins=(0, 0, 0, 6), spacing=6))
        self.fill(column(*parts, spacing=4), cards.on_tick)


class CardList(QWidget):
    wanted = Signal(str, object)
    """An `Offer` that the user took, and its `Card`."""
    grown = Signal()
    """More are wanted than it has been given: as many as `limit`."""

    def __init__(self, caption: str = "", *, quoted: bool = True, on_tick: Callable[[], object] | None = None) -> None:
        """A list with nothing in it takes up no room, even for its caption."""
        super().__init__()
        self._items: Sequence[Memory | Hit] = []
        self._total = 0
        self._quoted = quoted
        self.on_tick = on_tick
        self.limit = PAGE
        self._views: dict[Card, CardView] = {}
        self._column = column(spacing=6)
        self._more = Button("Show more", self.show_more, "quiet")
        layout = column(self._column, spacing=6)
        if caption:
            layout.setContentsMargins(0, 4, 0, 0)
            layout.insertWidget(0, Label(caption, "small"))
        layout.addWidget(self._more, alignment=Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(layout)
        self.hide()

    def views(self) -> list[CardView]:
        return list(self._views.values())

    def show_items(self, items: Sequence[Memory | Hit], *, from_start: bool = False, total: int = 0) -> None:
        """`total` is how many there are, if these are only the first."""
        self._items, self._total = items, max(total, len(items))
        if from_start:
            self.limit = PAGE
        now = today()
        cards = [card_for(item, now, quoted=self._quoted) for item in items[: self.limit]]
        self._views = {card: self._views.get(card) or CardView(card, self) for card in cards}
        arrange(self._column, self.views())
        self._more.rename(f"Show more ({count(self._total - len(cards), 'other')})")
        self._more.setVisible(self._total > len(cards))
        self.setVisible(bool(items))

    def show_more(self) -> None:
        if self._total > self.limit:
            self.limit += PAGE
            if len(self._items) < self._total:
                self.grown.emit()
            else:
                self.show_items(self._items)
