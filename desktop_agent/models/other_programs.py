"""Where LM Studio, Ollama, Jan and Hugging Face's libraries keep their models. Their folders are only read."""

import contextlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs

_OLLAMA_SERVICES = (
    "/usr/share/ollama/.ollama",
    "/var/lib/ollama/.ollama",
    "/var/lib/ollama",
    "/var/snap/ollama/common",
)
_OLLAMA_WEIGHTS = "application/vnd.ollama.image.model"
_DEEPEST = 5
"""Folders below a program's own. Links are followed, so there must be an end."""
_Named = Iterator[tuple[str, Path]]


class ModelFile(NamedTuple):
    name: str
    program: str
    path: Path


def model_files() -> list[ModelFile]:
    """Each file once, however many programs link to it. It may not be a chat model, or even whole."""
    found: dict[str, ModelFile] = {}
    for program, search in PROGRAMS.items():
        for name, path in search():
            found.setdefault(os.path.realpath(path), ModelFile(name, program, path))
    return list(found.values())


def _lm_studio() -> _Named:
    for home in _folders(_text(Path.home() / ".lmstudio-home-pointer"), "~/.lmstudio", "~/.cache/lm-studio"):
        yield from _ggufs(_folders(_field(home / "settings.json", "downloadsFolder"), home / "models"))


def _ollama() -> _Named:
    """Its files are named by their checksums. A manifest, at HOST/OWNER/NAME/TAG, says which holds the weights."""
    homes = ("~/.ollama", *_OLLAMA_SERVICES)
    for store in _folders(os.environ.get("OLLAMA_MODELS"), *(f"{home}/models" for home in homes)):
        for manifest in _files(store / "manifests"):
            layers = _field(manifest, "layers")
            for layer in layers if isinstance(layers, list) else ():
                if isinstance(layer, dict) and layer.get("mediaType") == _OLLAMA_WEIGHTS:
                    algorithm, _, checksum = str(layer.get("digest")).partition(":")
                    if (algorithm + checksum).isalnum():
                        yield f"{manifest.parent.name}:{manifest.name}", store / "blobs" / f"{algorithm}-{checksum}"


def _jan() -> _Named:
    usual = platformdirs.user_data_path("Jan", appauthor=False, roaming=True)
    homes = _folders(usual, "~/.config/Jan", "~/.var/app/ai.jan.Jan/data/Jan")
    moved = (_field(home / "settings.json", "data_folder") for home in homes)
    for data in _folders(*moved, *(home / "data" for home in homes), "~/jan"):
        yield from _ggufs([data / "llamacpp" / "models", data / "models"])


def _hugging_face() -> _Named:
    home = os.environ.get("HF_HOME") or f"{os.environ.get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    return _ggufs(_folders(os.environ.get("HF_HUB_CACHE") or f"{home}/hub"))


PROGRAMS: dict[str, Callable[[], _Named]] = {
    "LM Studio": _lm_studio,
    "Ollama": _ollama,
    "Jan": _jan,
    "Hugging Face": _hugging_face,
}


def _folders(*stated: object) -> list[Path]:
    """Those that exist. Some come from other programs' settings, and may be anything."""
    named = (os.path.expanduser(one) for one in stated if isinstance(one, str | Path))  # noqa: PTH111 - it never raises
    return [Path(one) for one in dict.fromkeys(named) if os.path.isdir(one) and Path(one).is_absolute()]  # noqa: PTH112


def _ggufs(folders: Iterable[Path]) -> _Named:
    for folder in folders:
        for file in _files(folder):
            if file.suffix.lower() == ".gguf":
                # Jan calls every file model.gguf.
                yield file.parent.name if file.stem == "model" else file.stem, file


def _files(folder: Path) -> Iterator[Path]:
    for place, inner, names in os.walk(folder, followlinks=True):
        inner[:] = sorted(inner) if len(Path(place).parts) - len(folder.parts) < _DEEPEST else []
        yield from (Path(place, name) for name in sorted(names))


def _text(file: Path) -> str:
    with contextlib.suppress(OSError, ValueError):
        return file.read_text(encoding="utf-8-sig").strip()
    return ""


def _field(file: Path, key: str) -> Any:
    with contextlib.suppress(ValueError, AttributeError):
        return json.loads(_text(file)).get(key)
    return None
