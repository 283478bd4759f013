"""Named lists. A name is matched in any case, and "Shopping list" is the list "Shopping"."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from desktop_agent.agenda.steps import Steps
from desktop_agent.errors import InvalidInputError, NotFoundError
from desktop_agent.records import ListItem, NamedList
from desktop_agent.store import Store
from desktop_agent.store.tables.agenda import ItemRow, ListRow
from desktop_agent.text import checked_id, checked_ids, checked_line, checked_name

MOST_ITEMS = 1000


@dataclass
class Lists:
    _store: Store
    _steps: Steps
    _clock: Callable[[], datetime]

    def all(self, space_id: int) -> list[NamedList]:
        """Oldest first, as are their items."""
        items = [_item(row) for row in self._store.agenda.items(space_id)]
        return [
            NamedList(row.id, row.name, tuple(item for item in items if item.list_id == row.id))
            for row in self._store.agenda.lists(space_id)
        ]

    def find(self, space_id: int, name: str) -> NamedList | None:
        return next((one for one in self.all(space_id) if _key(one.name) == _key(_plain(name))), None)

    def named(self, space_id: int, name: str) -> NamedList:
        if not (found := self.find(space_id, name)):
            raise NotFoundError(f"There is no list called “{name}” in this space.")
        return found

    def items_called(self, space_id: int, name: str, texts: Iterable[str]) -> list[int]:
        """The ids of a list's items, by their exact words in any case."""
        ids = {_key(item.text): item.id for item in self.named(space_id, name).items}
        try:
            return [ids[_key(text)] for text in texts]
        except KeyError as error:
            raise NotFoundError(f"“{error.args[0]}” is not on the list “{name}”, so nothing was changed.") from None

    def add(self, space_id: int, name: str, texts: Iterable[str], *, message: int | None = None) -> list[ListItem]:
        """The list is made if it is new. Returns what was added or unticked, and not what was open already."""
        name, at = _plain(name), self._clock().timestamp()
        wanted = [checked_line(text, "A list item") for text in ([texts] if isinstance(texts, str) else texts)]
        added = []
        with self._steps.taking(space_id, message) as step:
            list_id = found.id if (found := self.find(space_id, name)) else self._store.db.next_id()
            if not found:
                step.put(ListRow(list_id, space_id, name, at))
            held = {_key(row.text): row for row in self._store.agenda.items(space_id) if row.list_id == list_id}
            if len(held.keys() | set(map(_key, wanted))) > MOST_ITEMS:
                raise InvalidInputError(f"A list can have at most {MOST_ITEMS:,} items, so nothing was added.")
            for text in wanted:
                old = held.get(_key(text))
                if not old or old.done:
                    row = replace(old, done=0) if old else ItemRow(self._store.db.next_id(), list_id, text, at, message)
                    step.put(row)
                    held[_key(text)] = row
                    added.append(_item(row))
        return added

    def tick(
        self, space_id: int, item_ids: Iterable[int], done: bool = True, *, message: int | None = None
    ) -> list[ListItem]:
        with self._steps.taking(space_id, message) as step:
            rows = [replace(row, done=int(done)) for row in self._items(space_id, item_ids)]
            for row in rows:
                step.put(row)
        return list(map(_item, rows))

    def remove(self, space_id: int, item_ids: Iterable[int], *, message: int | None = None) -> list[ListItem]:
        with self._steps.taking(space_id, message) as step:
            for row in (rows := self._items(space_id, item_ids)):
                step.delete(row)
        return list(map(_item, rows))

    def rename(self, space_id: int, list_id: int, name: str, *, message: int | None = None) -> None:
        with self._steps.taking(space_id, message) as step:
            row = self._list(space_id, list_id)
            if (other := self.find(space_id, name)) and other.id != row.id:
                raise InvalidInputError(f"There is already a list called “{other.name}”. Choose another name.")
            step.put(replace(row, name=_plain(name)))

    def delete(self, space_id: int, list_id: int, *, message: int | None = None) -> NamedList:
        with self._steps.taking(space_id, message) as step:
            row = self._list(space_id, list_id)
            items = [item for item in self._store.agenda.items(space_id) if item.list_id == row.id]
            for item in items:
                step.delete(item)
            step.delete(row)
        return NamedList(row.id, row.name, tuple(map(_item, items)))

    def _list(self, space_id: int, list_id: int) -> ListRow:
        row = self._store.agenda.get(ListRow, checked_id(list_id, "list"))
        if not row or row.space_id != space_id:
            raise NotFoundError(f"There is no list {list_id} in this space.")
        return row

    def _items(self, space_id: int, item_ids: Iterable[int]) -> list[ItemRow]:
        held = {row.id: row for row in self._store.agenda.items(space_id)}
        try:
            return [held[item] for item in checked_ids(item_ids, "list item")]
        except KeyError as error:
            raise NotFoundError(f"There is no list item {error.args[0]} in this space.") from None


def _plain(name: str) -> str:
    name = checked_name(name, "A list's name")
    return name[: -len(" list")] if name.lower().endswith(" list") else name


def _key(text: str) -> str:
    return " ".join(text.casefold().split())


def _item(row: ItemRow) -> ListItem:
    return ListItem(row.id, row.list_id, row.text, bool(row.done), row.message_id)
