"""Where the automatic backups are: in the data folder, and in the second place if the user has named one."""

from pathlib import Path

from desktop_agent import paths, settings
from desktop_agent.store import backup
from desktop_agent.store.history.erasure_ledger import Place


def second_place(data_dir: Path) -> Path | None:
    chosen = settings.load(data_dir).backup_folder
    return paths.checked(chosen) if chosen else None


def is_within_reach(folder: Path) -> bool:
    """We never make the second place ourselves here, so a disk that is not connected is not taken for an empty one."""
    try:
        next(folder.iterdir(), None)
    except OSError:
        return False
    return True


def places(data_dir: Path) -> dict[Place, Path]:
    """Those that can be reached now."""
    found: dict[Place, Path] = {"here": paths.backups(data_dir)}
    if (second := second_place(data_dir)) and is_within_reach(second):
        found["there"] = second
    return found


def existing(data_dir: Path) -> list[Path]:
    return [path for at, folder in places(data_dir).items() for path in backup.existing(folder, renamed=at == "here")]
