"""How much RAM, disk and power this computer has to spare, and how to say a size."""

import contextlib
import ctypes
import shutil
import sys
from pathlib import Path

import psutil

from desktop_agent.errors import DownloadError

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")
_DISK_RESERVE = 200_000_000
"""Left free, so that getting a model never stops the memory file from being written."""


class NoSpaceError(DownloadError):
    """The disk is too full for this model. A smaller one may fit."""


def describe_size(size: int) -> str:
    if size >= 999_500_000:
        return f"{size / 1e9:.1f} GB"
    if size >= 999_500:
        return f"{size / 1e6:.0f} MB"
    return f"{-(-size // 1000)} kB"


def total_ram() -> int:
    total = psutil.virtual_memory().total
    with contextlib.suppress(OSError, ValueError):
        return min(total, int(_CONTAINER_LIMIT.read_text()))
    return total


def spare_ram() -> int:
    """What a new process could get without another being ended."""
    spare = psutil.virtual_memory().available
    # Windows reads swap from performance counters, which can be switched off.
    with contextlib.suppress(OSError, RuntimeError):
        spare += psutil.swap_memory().free
    return spare


def return_free_ram() -> None:
    """glibc keeps what a program has freed, unless it lies at the very end of the heap."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def on_battery() -> bool:
    """False where that cannot be told."""
    with contextlib.suppress(OSError, AttributeError, NotImplementedError, ValueError):
        return (battery := psutil.sensors_battery()) is not None and battery.power_plugged is False
    return False


def require_disk(folder: Path, size: int, purpose: str) -> None:
    free = shutil.disk_usage(folder).free
    if free < (needed := size + _DISK_RESERVE):
        raise NoSpaceError(
            f"There is not enough disk space for {purpose}: it needs {describe_size(needed)}, and {folder} has "
            f"{describe_size(free)} free. Make room, or set DESKTOP_AGENT_MODELS_DIR to a folder on another disk."
        )
