"""Where things live on this computer. Nothing here creates or changes a file."""

import glob
import os
import sys
from pathlib import Path
from typing import Any

import platformdirs

from desktop_agent import settings
from desktop_agent.errors import InvalidInputError, StoreError

APP_NAME = "desktop-agent"

PathLike = str | os.PathLike[str]


class MissingFolderError(StoreError):
    """A data folder that the user chose is gone, or holds no memory. Nothing was made in its place."""


def checked(path: PathLike) -> Path:
    if not isinstance(path, (str, os.PathLike)) or "\0" in str(path):
        raise InvalidInputError(f"{path!r} is not the path of a file or folder.")
    # Path.expanduser raises on a name such as "~$notes".
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def with_wildcards(given: list[Path]) -> list[Path]:
    """Windows' shells leave * and ? to the program. No name there can hold either."""
    if sys.platform != "win32":
        return given
    found = []
    for path in given:
        pattern = os.path.expanduser(path).replace("[", "[[]")  # noqa: PTH111
        found += sorted(map(Path, glob.glob(pattern))) or [path]  # noqa: PTH207 - Path.glob refuses a whole path
    return found


def _given(explicit: PathLike | None, variable: str) -> Path | None:
    value = explicit or os.environ.get(variable)
    return checked(value) if value else None


def data_dir(explicit: PathLike | None = None) -> Path:
    """The folder named for this run, or else the first person's; if it has been moved, where it went."""
    return after_moves(named_data_dir(explicit) or first_data_dir())


def present_data_dir(explicit: PathLike | None = None) -> Path:
    """As `data_dir`, for opening it. Only the default folder, or one named for this run, may be made anew."""
    folder = data_dir(explicit)
    if folder != (named_data_dir(explicit) or default_data_dir()):
        require_folder(folder)
    return folder


def require_folder(folder: Path) -> None:
    """One that has lost only its memory file passes: opening it reports that, and a backup can take its place."""
    if not has_backups(folder):
        require_memory(folder)


def require_memory(folder: Path) -> None:
    if not any(os.path.lexists(database(place)) for place in (folder, arriving(folder))):
        problem = "has no memory.db in it" if os.path.isdir(folder) else "cannot be found"  # noqa: PTH112
        raise MissingFolderError(
            f"Your data folder, {folder}, {problem}. Nothing has been made in its place. If it is on another disk,"
            " connect that and try again. If you moved it, find it from Desktop Agent's window."
        )


def named_data_dir(explicit: PathLike | None = None) -> Path | None:
    return _given(explicit, "DESKTOP_AGENT_DATA_DIR")


def default_data_dir() -> Path:
    return platformdirs.user_data_path(APP_NAME, appauthor=False)


def first_data_dir() -> Path:
    folder = read_people().get("first")
    return checked(folder) if folder else default_data_dir()


def people_file() -> Path:
    """Says where each person's data folder is, so it is outside them all."""
    # On Windows and macOS the user's configuration folder is the default data folder itself.
    default = platformdirs.user_data_path(f"{APP_NAME}-people", appauthor=False)
    return (_given(None, "DESKTOP_AGENT_CONFIG_DIR") or default) / "people.json"


def read_people() -> dict[str, Any]:
    advice = "It says where the data folders are. Correct it, or name your folder with --data-dir."
    stored = settings.read_object(people_file(), advice)
    names = stored.get("names", {})
    texts = [stored.get("first", ""), stored.get("last", ""), *(names.values() if isinstance(names, dict) else [None])]
    if not all(isinstance(text, str) for text in texts):
        raise InvalidInputError(f"{people_file()} is not laid out as Desktop Agent wrote it. {advice}")
    return stored


def after_moves(folder: Path) -> Path:
    seen = {folder}
    while (onward := noted_folder(forwarding(folder))) and onward not in seen:
        seen.add(folder := onward)
    return folder


def noted_folder(note: Path) -> Path | None:
    # A folder that cannot be read is reported when it is opened. Path.is_file would raise here.
    if not os.path.isfile(note):  # noqa: PTH113
        return None
    folder = settings.read_object(note, "It says where this folder's memory was moved.").get("folder")
    return checked(folder) if folder else None


def forwarding(data: Path) -> Path:
    """The note left in a folder whose memory has been moved."""
    return data / "moved-to.json"


def arriving(data: Path) -> Path:
    """Where a memory that is being moved into a folder is put together."""
    return data / "arriving"


def models_dir(explicit: PathLike | None = None) -> Path:
    """Outside every data folder, so that people can share models and copy their data without gigabytes of weights."""
    default = platformdirs.user_data_path(f"{APP_NAME}-models", appauthor=False)
    return _given(explicit, "DESKTOP_AGENT_MODELS_DIR") or default


def chat_model(explicit: PathLike | None = None) -> Path | None:
    """The GGUF named for this run, if any."""
    return _given(explicit, "DESKTOP_AGENT_MODEL")


def database(data: Path) -> Path:
    return data / "memory.db"


def backups(data: Path) -> Path:
    return data / "backups"


def has_backups(data: Path) -> bool:
    return any(backups(data).glob("*"))


def read_conversations(data: Path) -> Path:
    """What the chat model has read of recent conversations. It can be deleted at any time."""
    return data / "model-cache"


def layout(data: Path) -> Path:
    return data / "layout.json"


def due_times(data: Path) -> Path:
    return data / "due-times.json"


def has_display() -> bool:
    names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in names)


def ocr_data() -> Path:
    """Where set-up and the installers put the languages that pictures are read in."""
    return Path(sys.prefix, "share", "tessdata")


def resource(name: str) -> Path:
    """A shipped file: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources") / name
