"""Switch between the people who share this computer. All of it works while the memory file is refused."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from desktop_agent import paths
from desktop_agent.errors import InvalidInputError
from desktop_agent.folders import people
from desktop_agent.folders.people import Person
from desktop_agent.text import checked_name
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.switchers.menu import SwitchMenu, name_field
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import FolderDialog
from desktop_agent.ui.widgets.layouts import Item, column
from desktop_agent.ui.widgets.phrases import excerpt

_APART = "Each person has their own conversations, memories and settings, in a folder of their own."
_NOT_A_LOCK = (
    "This is not a lock. Anyone using this computer account can switch to anyone else and read everything."
    " To keep a memory private, lock it in Settings."
)


def _called(person: Person) -> str:
    return person.name or f"Unnamed ({person.folder})"


def _removable(here: Path) -> list[Person]:
    return [person for person in people.everyone(here) if person.folder not in (here, paths.first_data_dir())]


class PeopleMenu(SwitchMenu):
    wanted = Signal(object)
    """The data folder of the person to switch to."""

    def __init__(self, parent: QWidget, bridge: Bridge) -> None:
        super().__init__("&People", parent)
        self._window = parent
        self._bridge = bridge
        self._me = Person("", bridge.data_dir)
        self._others: list[Person] = []
        self.addAction("&Add a person…", self._add)
        self._rename = self.addAction(
            "&Change my name…", lambda: self._ask(RenamePersonDialog(parent, bridge, self._me))
        )
        self._remove = self.addAction(
            "&Remove a person…", lambda: self._ask(RemovePersonDialog(parent, bridge, self._others))
        )
        for signal in (bridge.opened, bridge.refused, self.aboutToShow):
            signal.connect(self._read)

    def _read(self) -> None:
        here = self._bridge.data_dir
        # A list that cannot be read is reported when someone tries to change it.
        self._bridge.call_without(lambda: (here, people.everyone(here), _removable(here)), self._show, lambda _: None)

    def _show(self, read: tuple[Path, list[Person], list[Person]]) -> None:
        here, everyone, self._others = read
        self._me = next(person for person in everyone if person.folder == here)
        listed = everyone if len(everyone) > 1 else []
        self._rename.setVisible(bool(listed))
        self._remove.setVisible(bool(self._others))
        choices = {_called(person): partial(self._switch, person.folder) for person in listed}
        self.offer(choices, self._me.name if listed else "")

    def _switch(self, folder: Path) -> None:
        def go(_: object) -> None:
            self.wanted.emit(folder)

        self._bridge.call_without(lambda: people.note_last(folder), go, go)

    def _add(self) -> None:
        dialog = AddPersonDialog(self._window, self._bridge, self._me)
        dialog.accepted.connect(lambda: self._switch(dialog.added[0].folder))
        self._ask(dialog)

    def _ask(self, dialog: FolderDialog) -> None:
        dialog.accepted.connect(self._read)
        dialog.open()


class AddPersonDialog(FolderDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, me: Person) -> None:
        mine, theirs = name_field("Your name", me.name), name_field("Their name")
        asked = [theirs] if me.name else [mine, theirs]
        fields = [column(Label(field.accessibleName(), "strong"), field, spacing=4) for field in asked]
        body: tuple[Item, ...] = (Label(_APART, "muted"), *fields, Label(_NOT_A_LOCK))
        super().__init__(parent, bridge, "Add a person", "Add and switch", *body)
        self._me = me
        self.mine, self.theirs = mine, theirs
        self.added: list[Person] = []
        asked[0].setFocus()

    def change(self) -> Callable[[], object]:
        here, mine, theirs, added = self._me.folder, self.mine.text(), self.theirs.text(), self.added

        def add() -> None:
            if checked_name(mine, "Your name").casefold() == checked_name(theirs, "Their name").casefold():
                raise InvalidInputError("The two names must differ.")
            people.rename(here, mine)
            added.append(people.add(theirs, here))

        return add


class RenamePersonDialog(FolderDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, me: Person) -> None:
        field = name_field("Your name", me.name)
        note = Label("This only labels your memory in the list of people.", "muted")
        super().__init__(parent, bridge, "Change my name", "Change", note, field)
        self._folder = me.folder
        self.field = field
        field.setFocus()

    def change(self) -> Callable[[], object]:
        return partial(people.rename, self._folder, self.field.text())


class RemovePersonDialog(FolderDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, others: list[Person]) -> None:
        who, kept = QComboBox(), Label(look="muted")
        who.setAccessibleName("Who to remove")
        advice = Label("To erase their memory too, first switch to them and choose File, Erase everything.")
        super().__init__(parent, bridge, "Remove a person from the list?", "Remove", who, kept, advice, erases=True)
        self._others = others
        self._who = who
        who.currentIndexChanged.connect(lambda at: kept.setText(f"Their memory stays in {others[at].folder}."))
        who.addItems([excerpt(_called(person), 50) for person in others])

    def change(self) -> Callable[[], object]:
        return partial(people.remove, self._others[self._who.currentIndex()].folder)
