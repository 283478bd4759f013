"""Chat models on USB sticks and other disks that get unplugged."""

import contextlib
import filecmp
import itertools
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from desktop_agent import filesystem, hardware
from desktop_agent.errors import ModelError, StoppedError
from desktop_agent.inference.chat.model_file import inspect_chat_model, parts_of
from desktop_agent.records import Progress

_MOUNTED_UNDER = ("/media/", "/run/media/", "/Volumes/")
_BLOCK = 8 << 20


def plugged_in() -> list[Path]:
    with contextlib.suppress(OSError):
        return [
            Path(disk.mountpoint)
            for disk in psutil.disk_partitions()
            if disk.mountpoint.startswith(_MOUNTED_UNDER) or "removable" in disk.opts.split(",")
        ]
    return []


def holds(path: Path) -> bool:
    return any(path.is_relative_to(stick) for stick in plugged_in())


def chat_models() -> list[Path]:
    """Those in no folder, because searching a whole disk would take too long."""
    found: list[Path] = []
    for stick in plugged_in():
        with contextlib.suppress(OSError):
            found += filter(_is_chat_model, sorted(stick.glob("*.[gG][gG][uU][fF]")))
    return found


def copy(model: Path, folder: Path, on_progress: Callable[[Progress], None], stop: threading.Event) -> Path:
    """Copy it into the folder, unless it is there already. Another model of the same name is left alone."""
    parts = parts_of(model)
    on_progress(Progress(f"Copying {model.name} to this computer"))
    place = next(place for place in _places(folder) if all(_is_free_for(part, place) for part in parts))
    wanted = [part for part in parts if not (place / part.name).exists()]
    place.mkdir(parents=True, exist_ok=True)
    hardware.require_disk(place, sum(part.stat().st_size for part in wanted), f"a copy of {model.name}")
    for part in wanted:
        _copy_file(part, place / part.name, on_progress, stop)
    return place / model.name


def _is_chat_model(path: Path) -> bool:
    try:
        inspect_chat_model(path)
    except ModelError:
        return False
    return True


def _places(folder: Path) -> Iterator[Path]:
    yield folder
    yield from (folder / f"copy-{number}" for number in itertools.count(2))


def _is_free_for(source: Path, place: Path) -> bool:
    return not (there := place / source.name).exists() or filecmp.cmp(source, there, shallow=False)


def _copy_file(source: Path, target: Path, on_progress: Callable[[Progress], None], stop: threading.Event) -> None:
    partial, size = target.with_name(f"{target.name}.copying"), source.stat().st_size
    try:
        with partial.open("wb") as file:
            for block in _blocks(source):
                if stop.is_set():
                    raise StoppedError("The copying was stopped.")
                file.write(block)
                on_progress(Progress(f"Copying {source.name} to this computer", file.tell(), size))
            filesystem.flush(file)
        filesystem.replace(partial, target)
    finally:
        filesystem.delete(partial)


def _blocks(source: Path) -> Iterator[bytes]:
    try:
        with source.open("rb") as file:
            while block := file.read(_BLOCK):
                yield block
    except OSError as error:
        raise ModelError(f"{source} could not be read ({error.strerror}). Plug it in again, and retry.") from error
