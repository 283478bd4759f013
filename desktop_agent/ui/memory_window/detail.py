"""The selected memory in full, or a count of several, with what can be done to them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu

from desktop_agent.assistant import Assistant
from desktop_agent.store.tables.memory_listings import Detail, Sorted
from desktop_agent.ui.bridge import Bridge, ViewQuery
from desktop_agent.ui.memory import offers, wording
from desktop_agent.ui.memory.offers import Offer
from desktop_agent.ui.memory.page import MemoryViewPage
from desktop_agent.ui.memory_window.story import LEAD, Links, Story
from desktop_agent.ui.widgets.controls import Button, CopyButton, Label
from desktop_agent.ui.widgets.layouts import Scrolling, arrange, column, row
from desktop_agent.ui.widgets.phrases import excerpt, today

_MARGIN = 18
_MOVE = "Move to…"
_OFFERS: dict[Offer, str] = {
    "edit": "Edit",
    "pin": "Pin",
    "unpin": "Unpin",
    "confirm": "Still true",
    "retire": "No longer true",
    "restore": "Restore",
    "accept": "Remember it",
    "decline": "No thanks",
    "forget": "Forget…",
}


@dataclass(frozen=True)
class Selection:
    count: int
    sorted: Sorted
    detail: Detail | None
    other_spaces: list[str]

    def offers(self) -> dict[Offer, list[int]]:
        """Each with the memories that it would change."""
        found, memory = self.sorted, self.detail and self.detail.entry.memory
        current = found.pinned + found.unpinned
        possible: dict[Offer, list[int]] = {
            "edit": current + found.past if memory else [],
            "pin": found.unpinned,
            "unpin": found.pinned,
            "confirm": current if memory and memory.stale else [],
            "retire": current,
            "restore": found.past,
            "accept": found.suggested,
            "decline": found.suggested,
            "forget": current + found.past + found.suggested + found.passages,
        }
        return {offer: ids for offer, ids in possible.items() if ids}


def _read(assistant: Assistant, ids: list[int]) -> Selection:
    detail = assistant.detail(ids[0]) if len(ids) == 1 and assistant.entries(ids) else None
    others = [name for name in assistant.spaces() if name != assistant.space]
    return Selection(len(ids), assistant.sorted_out(ids), detail, others)


class DetailPane(MemoryViewPage):
    def __init__(self, bridge: Bridge, links: Links) -> None:
        super().__init__(bridge)
        self._links = links
        self._ids: list[int] = []
        self._selection: Selection | None = None
        self._reading: ViewQuery[tuple[list[int], Selection]] = ViewQuery(bridge, self._receive)
        self._kind, self._text = Label(look="kind"), Label(look="memory")
        self._remarks = Label(look="muted")
        self._copy = CopyButton("Copy", self._words)
        self._buttons = {offer: Button(name, partial(self._take, offer), "compact") for offer, name in _OFFERS.items()}
        self._move = Button(_MOVE, self._offer_spaces, "compact")
        self._grid, self._story = QGridLayout(), column()
        self._grid.setSpacing(6)
        kind = row(self._kind, self._copy)
        kind.setStretchFactor(self._kind, 1)
        self._scrolling = Scrolling(
            column(kind, self._text, self._remarks, 4, self._grid, self._story, None, margins=(_MARGIN, 16))
        )
        self._scrolling.setAccessibleName("Details of the selected memory")
        for button in (*self._buttons.values(), self._move):
            button.setParent(self._scrolling.content)
        self.setLayout(column(self._scrolling))
        self.setMinimumWidth(270)
        self._show(None)

    def select(self, ids: list[int]) -> None:
        if ids != self._ids:
            self._ids = ids
            self._scrolling.verticalScrollBar().setValue(0)
            self.refresh()

    def refresh(self) -> None:
        if ids := self._ids:
            self._reading.request(lambda assistant: (ids, _read(assistant, ids)))
        else:
            self.clear()

    def clear(self) -> None:
        self._show(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out_buttons(self._selection)

    def take(self, offer: Offer) -> None:
        """For a key, which can be pressed before the selection has been read."""
        self._with_selection(lambda selection: self._take(offer, selection))

    def pop_up(self, at: QPoint) -> None:
        self._with_selection(partial(self._pop_up, at))

    def _with_selection(self, then: Callable[[Selection], object]) -> None:
        self._bridge.call(partial(_read, ids=self._ids), then)

    def _receive(self, read: tuple[list[int], Selection]) -> None:
        ids, selection = read
        if ids == self._ids:
            self._show(selection)

    def _show(self, selection: Selection | None) -> None:
        earlier, self._selection = self._selection and self._selection.detail, selection
        detail = selection.detail if selection else None
        self._copy.setVisible(bool(detail))
        self._kind.say(wording.KINDS[detail.entry.memory.kind] if detail else "")
        if detail:
            self._text.say(excerpt(detail.entry.memory.text, LEAD))
            self._remarks.say(" ".join(wording.remarks(detail.entry, today())))
        elif selection and selection.count > 1:
            self._text.say(f"{wording.memories(selection.count)} selected")
            self._remarks.say("Passages of documents can only be forgotten." if selection.sorted.passages else "")
        else:
            self._text.say("")
            self._remarks.say(
                "Select a memory to see where it came from, or to change it.\n\n"
                f"To select several, hold Shift or {'Command' if sys.platform == 'darwin' else 'Ctrl'} as you click."
            )
        if detail != earlier:
            arrange(self._story, [Story(detail, self._links)] if detail else [])
        self._lay_out_buttons(selection)

    def _lay_out_buttons(self, selection: Selection | None) -> None:
        offered = selection.offers() if selection else {}
        wanted = [(self._buttons[offer], _OFFERS[offer], ids) for offer, ids in offered.items()]
        if selection and selection.sorted.movable:
            wanted.insert(-1, (self._move, _MOVE, selection.sorted.movable))
        focused = self.window().focusWidget()
        before: Button = self._copy
        widest = self._buttons["retire"].sizeHint().width()
        columns = 2 if 2 * widest < self.width() - 2 * _MARGIN else 1
        for place in range(2):
            self._grid.setColumnStretch(place, int(place < columns))
        for place, (button, name, ids) in enumerate(wanted):
            button.rename(_counted(name, ids, selection))
            self._grid.removeWidget(button)
            self._grid.addWidget(button, *divmod(place, columns))
            button.show()
            self.setTabOrder(before, before := button)
        for button in {*self._buttons.values(), self._move} - {button for button, _, _ in wanted}:
            if button is focused and wanted:
                # Pin gives way to Unpin, and the keyboard should stay among the buttons.
                wanted[min(1, len(wanted) - 1)][0].setFocus()
            self._grid.removeWidget(button)
            button.hide()

    def _words(self) -> str:
        return self._selection.detail.entry.memory.text if self._selection and self._selection.detail else ""

    def _take(self, offer: Offer, selection: Selection | None = None) -> None:
        if (selection := selection or self._selection) and (ids := selection.offers().get(offer)):
            offers.take(self, self._bridge, offer, ids, self._links.memory)

    def _offer_spaces(self) -> None:
        if self._selection:
            self._add_spaces(menu := self._menu(), self._selection)
            menu.popup(self._move.mapToGlobal(self._move.rect().bottomLeft()))

    def _pop_up(self, at: QPoint, selection: Selection) -> None:
        if not (offered := selection.offers()):
            return
        menu = self._menu()
        for offer, ids in offered.items():
            if offer == "forget":
                if selection.sorted.movable:
                    self._add_spaces(menu.addMenu("Move to"), selection)
                menu.addSeparator()
            menu.addAction(_counted(_OFFERS[offer], ids, selection), partial(self._take, offer, selection))
        menu.popup(at)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        return menu

    def _add_spaces(self, menu: QMenu, selection: Selection) -> None:
        for name in selection.other_spaces:
            menu.addAction(name.replace("&", "&&"), partial(self._move_to, selection.sorted.movable, name))
        if not selection.other_spaces:
            menu.addAction("There is no other space yet. Make one in the main window.").setEnabled(False)

    def _move_to(self, ids: list[int], space: str) -> None:
        offers.change(self._bridge, len(ids), lambda assistant: assistant.move(ids, space))


def _counted(name: str, ids: list[int], selection: Selection | None) -> str:
    """Says how many it would change, if that is not all."""
    return f"{name} ({len(ids):,})" if selection and len(ids) < selection.count else name
