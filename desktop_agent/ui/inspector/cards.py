"""Memories as cards, a page at a time, so that thousands cost no more than a few."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.records import Hit, Memory
from desktop_agent.ui.controls import Button, Label
from desktop_agent.ui.layouts import arrange, column, row
from desktop_agent.ui.phrases import count, day, excerpt, today

PAGE = 25
_LENGTH = 280


@dataclass(frozen=True)
class Card:
    id: int
    text: str
    caption: str
    quote: str = ""
    is_memory: bool = True
    """False for a passage of an earlier conversation, which cannot be edited."""
    is_past: bool = False


def card_for(item: Memory | Hit, now: date) -> Card:
    when = day(item.said_at, now)
    if isinstance(item, Hit):
        if item.kind != "message":
            return Card(item.id, item.text, f"Noted {when}")
        speaker = item.name or ("You" if item.role == "user" else "The assistant")
        return Card(item.id, item.text, f"{excerpt(speaker, 40)} said this {when}", is_memory=False)
    if item.status == "past":
        return Card(item.id, item.text, "No longer true", item.quote or "", is_past=True)
    verb = "Learned" if not item.by_user else "Edited" if item.quote else "Added"
    return Card(item.id, item.text, f"{verb} {when}", item.quote or "")


class CardView(QFrame):
    def __init__(self, card: Card, cards: "CardList") -> None:
        super().__init__()
        self.card = card
        self.setObjectName("card")
        text = excerpt(card.text, _LENGTH)
        self.setAccessibleName(text)
        layout = column(Label(text, "muted" if card.is_past else ""), margins=(12, 10, 6, 4), spacing=4)
        if card.quote:
            layout.addWidget(Label(f"You said: “{excerpt(card.quote, _LENGTH)}”", "quote"))
        caption = Label(card.caption, "small")
        caption.setMinimumHeight(26)
        foot = row(caption, spacing=0)
        foot.setStretchFactor(caption, 1)
        for name, icon, wanted in (("Edit", "edit", cards.edit_wanted), ("Forget", "forget", cards.forget_wanted)):
            if card.is_memory and not (card.is_past and name == "Edit"):
                button = Button(name, partial(wanted.emit, card), "icon", icon)
                button.setAccessibleDescription(text)
                foot.addWidget(button)
        layout.addLayout(foot)
        self.setLayout(layout)


class CardList(QWidget):
    edit_wanted = Signal(object)
    forget_wanted = Signal(object)

    def __init__(self, caption: str = "") -> None:
        """A list with nothing in it takes up no room, even for its caption."""
        super().__init__()
        self._items: Sequence[Memory | Hit] = []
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
        cards = [card_for(item, now) for item in items[: self._limit]]
        self._views = {card: self._views.get(card) or CardView(card, self) for card in cards}
        arrange(self._column, self.views())
        self._more.rename(f"Show more ({count(len(items) - len(cards), 'other')})")
        self._more.setVisible(len(items) > len(cards))
        self.setVisible(bool(items))

    def show_more(self) -> None:
        if len(self._items) > self._limit:
            self._limit += PAGE
            self.show_items(self._items)
