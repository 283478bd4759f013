"""Memories as cards, a page at a time, so that thousands cost no more than a few."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.records import Hit, Memory
from desktop_agent.ui.controls import Button, Label
from desktop_agent.ui.inspector.captions import Card, Offer, card_for
from desktop_agent.ui.layouts import Item, arrange, column, row
from desktop_agent.ui.phrases import count, excerpt, today

PAGE = 25
_LENGTH = 280
_FOOT: dict[Offer, tuple[str, str]] = {
    "pin": ("Pin, to always keep it in mind", "pin"),
    "unpin": ("Unpin", "pin"),
    "edit": ("Edit", "edit"),
    "forget": ("Forget", "forget"),
    "restore": ("Restore", ""),
}
_ANSWERS: dict[Offer, str] = {
    "confirm": "Still true",
    "retire": "No longer true",
    "accept": "Remember it",
    "decline": "No thanks",
}


class CardView(QFrame):
    def __init__(self, card: Card, cards: "CardList") -> None:
        super().__init__()
        self.card = card
        self.setObjectName("card")
        text = excerpt(card.text, _LENGTH)
        self.setAccessibleName(text)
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
        self.setLayout(column(*parts, margins=(12, 10, 6, 4), spacing=4))


class CardList(QWidget):
    wanted = Signal(str, object)
    """An `Offer` that the user took, and its `Card`."""

    def __init__(self, caption: str = "", *, quoted: bool = True) -> None:
        """A list with nothing in it takes up no room, even for its caption."""
        super().__init__()
        self._items: Sequence[Memory | Hit] = []
        self._quoted = quoted
        self._limit = PAGE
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

    def show_items(self, items: Sequence[Memory | Hit], *, from_start: bool = False) -> None:
        self._items = items
        if from_start:
            self._limit = PAGE
        now = today()
        cards = [card_for(item, now, quoted=self._quoted) for item in items[: self._limit]]
        self._views = {card: self._views.get(card) or CardView(card, self) for card in cards}
        arrange(self._column, self.views())
        self._more.rename(f"Show more ({count(len(items) - len(cards), 'other')})")
        self._more.setVisible(len(items) > len(cards))
        self.setVisible(bool(items))

    def show_more(self) -> None:
        if len(self._items) > self._limit:
            self._limit += PAGE
            self.show_items(self._items)
