"""What will go, what will stay, and one last question."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from desktop_agent.assistant import Assistant
from desktop_agent.errors import DesktopAgentError, UnfinishedErasureError
from desktop_agent.language.words import series
from desktop_agent.memory.forgetting.preview import SpaceContents
from desktop_agent.ui.bridge import Bridge
from desktop_agent.ui.widgets.controls import Label
from desktop_agent.ui.widgets.dialog import Dialog
from desktop_agent.ui.widgets.layouts import Item
from desktop_agent.ui.widgets.message_dialog import MessageDialog
from desktop_agent.ui.widgets.phrases import count, excerpt

OUT_OF_REACH = "This cannot be undone. Exports and backup files that you saved elsewhere are not changed."
_TO_TYPE = "erase"


class ErasingDialog(Dialog):
    """An erasure that is only held up has happened, so the question closes, and the news takes its place."""

    def __init__(self, parent: QWidget, bridge: Bridge, title: str, verb: str, *body: Item) -> None:
        super().__init__(parent, bridge, title, verb, *body, erases=True)
        self._asker = parent

    def _set_saving(self, saving: bool) -> None:
        super()._set_saving(saving)
        if saving:
            self.confirm.rename("Erasing…")

    def _fail(self, error: DesktopAgentError) -> None:
        if isinstance(error, UnfinishedErasureError):
            self.accept()
            MessageDialog(self._asker, self._bridge, "Not quite finished", str(error)).open()
        else:
            self.confirm.rename("Try again")
            super()._fail(error)


class EraseSpaceDialog(ErasingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, contents: SpaceContents) -> None:
        backups = f", here and in {count(contents.copies.cleaned, 'backup')}" if contents.copies.cleaned else ""
        body = (
            Label(f"{_counted(contents)} will be erased{backups}. Your other spaces are not touched."),
            *about_copies(contents.copies.deleted, contents.copies.away),
            Label(OUT_OF_REACH, "muted"),
        )
        super().__init__(parent, bridge, f"Erase all of “{excerpt(contents.spaces[0], 60)}”?", "Erase", *body)

    def write(self) -> Callable[[Assistant], object]:
        return lambda assistant: assistant.erase_space()


class EraseEverythingDialog(ErasingDialog):
    def __init__(self, parent: QWidget, bridge: Bridge, contents: SpaceContents) -> None:
        field = QLineEdit()
        field.setAccessibleName(f"Type {_TO_TYPE} to confirm")
        copies = contents.copies.cleaned + len(contents.copies.deleted)
        body = (
            Label(
                f"{_counted(contents)} will be erased from {count(len(contents.spaces), 'space')}, with your"
                f" instructions to the assistant{f' and {_backups(copies)}' if copies else ''}."
                " Your other settings and the downloaded models stay."
            ),
            *about_copies([], contents.copies.away),
            *_about_others(contents.copies.others),
            Label(OUT_OF_REACH, "muted"),
            Label(f"To go ahead, type “{_TO_TYPE}”:"),
            field,
        )
        super().__init__(parent, bridge, "Erase everything?", "Erase everything", *body)
        self.field = field
        field.textChanged.connect(self._note_typing)
        field.setFocus()
        self._note_typing()

    def write(self) -> Callable[[Assistant], object]:
        return lambda assistant: assistant.erase_everything()

    def _note_typing(self) -> None:
        self.confirm.setEnabled(not self._saving and self.field.text().strip().casefold() == _TO_TYPE)


def _backups(number: int) -> str:
    return count(number, "automatic backup")


def _counted(contents: SpaceContents) -> str:
    parts = [count(contents.conversations, "conversation"), count(contents.memories, "memory", "memories")]
    parts += [
        count(number, one) for number, one in ((contents.reminders, "reminder"), (contents.lists, "list")) if number
    ]
    if contents.documents:
        parts.append(f"what was read from {count(contents.documents, 'document')}")
    return series(parts)


def about_copies(deleted: Sequence[str], away: Path | None) -> list[Label]:
    labels = []
    if deleted:
        names = excerpt(", ".join(deleted), 400)
        labels.append(Label(f"These backups cannot be cleaned, so they will be deleted: {names}", "problem"))
    if away:
        later = "Your second place for backups is not connected. It will be erased from there as soon as it is."
        labels.append(Label(later, "problem"))
    return labels


def _about_others(others: Sequence[Path]) -> list[Label]:
    folders = excerpt(" and ".join(dict.fromkeys(str(path.parent) for path in others)), 300)
    stay = f"This does not touch {count(len(others), 'backup')} of another memory, in {folders}."
    return [Label(stay, "problem")] if others else []
