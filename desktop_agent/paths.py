"""Where things live on this computer. Nothing here creates or changes a file."""

import os
from pathlib import Path

import platformdirs

from desktop_agent.errors import InvalidInputError

APP_NAME = "desktop-agent"

PathLike = str | os.PathLike[str]


def checked(path: PathLike) -> Path:
    if not isinstance(path, (str, os.PathLike)) or "\0" in str(path):
        raise InvalidInputError(f"{path!r} is not the path of a file or folder.")
    # Path.expanduser raises on a name such as "~$notes".
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def _given(explicit: PathLike | None, variable: str) -> Path | None:
    value = explicit or os.environ.get(variable)
    return checked(value) if value else None


def data_dir(explicit: PathLike | None = None) -> Path:
    return _given(explicit, "DESKTOP_AGENT_DATA_DIR") or platformdirs.user_data_path(APP_NAME, appauthor=False)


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


def layout(data: Path) -> Path:
    return data / "layout.json"


def resource(name: str) -> Path:
    """A shipped file: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent
    installed = package / "resources"
    return (installed if installed.is_dir() else package.parent / "resources") / name
