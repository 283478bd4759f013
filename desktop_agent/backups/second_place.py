"""Choose the folder in which a memory's second copies are kept."""

from pathlib import Path

from desktop_agent.backups import catalogue
from desktop_agent.errors import InvalidInputError
from desktop_agent.store import files
from desktop_agent.store.backup import places

NAME = "Desktop Agent backups"


def folder_for(data_dir: Path, chosen: Path) -> Path:
    """The chosen folder if it is a second place already; else this memory's earlier one in it; else a new one."""
    with files.plain_os_errors(f"Backups cannot be kept in {chosen}"):
        if not chosen.is_dir():
            raise InvalidInputError(f"There is no folder {chosen}. Connect its disk, or choose another.")
        if chosen.resolve().is_relative_to(data_dir.resolve()):
            raise InvalidInputError("That is inside the data folder. Choose a folder on another disk, if you can.")
        if chosen.name.startswith(NAME) or _holds_only_backups(chosen):
            return chosen
        if (current := places.second_place(data_dir)) and current.parent == chosen and current.is_dir():
            return current
        own = catalogue.lineage(data_dir)
        if earlier := next((one for one in sorted(chosen.glob(f"{NAME}*")) if catalogue.own_backups(one, own)), None):
            return earlier
        (place := places.free_name(chosen, NAME, suffix="")).mkdir(mode=0o700)
    return place


def _holds_only_backups(folder: Path) -> bool:
    """Such as a second place that has been renamed."""
    entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
    if not entries or not all(entry.is_file() and places.examined(entry) for entry in entries):
        return False
    return any(not label.saved for label in places.backups(folder).values())
