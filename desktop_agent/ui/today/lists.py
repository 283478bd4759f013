"""The lists, each with its items and a field for adding one."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QWidget

from desktop_agent.agenda.planner import Planner
from desktop_agent.records import ListItem, NamedList
from desktop_agent.ui.today.dialogs import line_field
from desktop_agent.ui.today.parts import Act, MenuButton, Tick
from desktop_agent.ui.widgets.controls import Button, Label
from desktop_agent.ui.widgets.layouts import Scrolling, column, holding, row
from desktop_agent.ui.widgets.phrases import excerpt
from desktop_agent.ui.widgets.rows import Post, Rows

_PAGE = 50
_HOW = "You have no lists yet. To start one, just ask: “Add milk and eggs to my shopping list.”"


class ListsPage(Scrolling):
    rename_wanted = Signal(object)
    """A `NamedList`."""

    def __init__(self, act: Act, post: Post) -> None:
        box, how = column(spacing=10), Label(_HOW, "muted")
        super().__init__(column(how, box, None, margins=(12, 12), spacing=0))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._act = act
        self._post = post
        self._how = how
        self._lists: dict[int, NamedList] = {}
        self._rows: Rows[int] = Rows(box, self._make, post)

    def show_lists(self, lists: Sequence[NamedList]) -> None:
        self._how.setVisible(not lists)
        self._lists = {one.id: one for one in lists}
        for list_id, card in self._rows.widgets.items():
            assert isinstance(card, _ListCard)
            if list_id in self._lists:
                card.show_list(self._lists[list_id])
        self._rows.show(list(self._lists), at_once=1)

    def _make(self, list_id: int) -> QWidget:
        card = _ListCard(self._act, self._post, self._lists[list_id])
        card.rename_wanted.connect(self.rename_wanted)
        return card


class _ListCard(QFrame):
    rename_wanted = Signal(object)

    def __init__(self, act: Act, post: Post, shown: NamedList) -> None:
        super().__init__()
        self.setObjectName("card")
        self._act = act
        self._list = shown
        self._most = _PAGE
        self._name = Label(look="strong")
        self._field = line_field("Add an item")
        self._field.returnPressed.connect(self._add)
        self._more = Button("Show more", self._show_more, "quiet")
        choices = {"Remove what is ticked": self._clear, "Rename…": self._rename, "Delete this list": self._delete}
        self._menu = MenuButton("More for this list", choices)
        heading, box = row(self._name, self._menu), column(spacing=0)
        heading.setStretchFactor(self._name, 1)
        self._rows: Rows[ListItem] = Rows(box, self._make, post)
        field = row(self._field, margins=(0, 4, 6, 0))
        self.setLayout(column(heading, box, self._more, field, margins=(10, 6, 4, 10), spacing=2))
        self.show_list(shown)

    def show_list(self, shown: NamedList) -> None:
        self._list = shown
        self._name.setText(excerpt(shown.name[:1].upper() + shown.name[1:], 100))
        self._menu.rename(f"More for the list {shown.name}")
        self._field.setAccessibleDescription(shown.name)
        self._rows.show(sorted(shown.items, key=lambda item: item.done)[: self._most])
        self._more.setVisible(len(shown.items) > self._most)

    def _show_more(self) -> None:
        self._most += _PAGE
        self.show_list(self._list)

    def _make(self, item: ListItem) -> QWidget:
        text = Label(excerpt(item.text, 280), "ticked" if item.done else "")
        remove = Button(f"Remove {text.text()}", partial(self._remove, item.text, [item.id]), "icon", "close")
        layout = row(Tick(text.text(), item.done, partial(self._tick, item)), text, remove)
        layout.setStretchFactor(text, 1)
        return holding(layout)

    def _add(self) -> None:
        name, text = self._list.name, self._field.text()
        if text.strip():
            self._act(f"Added: {text}", lambda planner, space: planner.lists.add(space, name, [text]))
            self._field.clear()

    def _tick(self, item: ListItem) -> None:
        def tick(planner: Planner, space: int) -> None:
            planner.lists.tick(space, [item.id], not item.done)

        self._act(f"{'Unticked' if item.done else 'Ticked'}: {item.text}", tick)

    def _remove(self, what: str, ids: list[int]) -> None:
        self._act(f"Removed: {what}", lambda planner, space: planner.lists.remove(space, ids))

    def _clear(self) -> None:
        if ticked := [item for item in self._list.items if item.done]:
            self._remove(", ".join(item.text for item in ticked), [item.id for item in ticked])

    def _rename(self) -> None:
        self.rename_wanted.emit(self._list)

    def _delete(self) -> None:
        shown = self._list
        self._act(f"Deleted the list: {shown.name}", lambda planner, space: planner.lists.delete(space, shown.id))
