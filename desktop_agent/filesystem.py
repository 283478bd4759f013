"""Steps on files that are not the same on every system.

Windows refuses to rename or delete a file while anything has it open: another thread, or a virus scanner that is
looking at what was just written. It also refuses to open one that is being replaced. Both pass in a moment.
"""

import contextlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, TypeVar

RETRY_SECONDS: tuple[float, ...] = (0.001, 0.003, *[0.01] * 20, *[0.1] * 15) if sys.platform == "win32" else ()

_BLOCK = 2**20

T = TypeVar("T")


def read(path: Path) -> bytes:
    return _patiently(path.read_bytes)


def replace(draft: Path, path: Path) -> None:
    _patiently(lambda: draft.replace(path))


def delete(path: Path) -> None:
    """It need not exist."""
    if sys.platform == "win32":
        # There, a file that is marked read-only cannot be deleted either.
        with contextlib.suppress(OSError):
            path.chmod(0o600)
    _patiently(lambda: path.unlink(missing_ok=True))


def shred(path: Path) -> None:
    """Overwrite a file, so that undeleting it finds nothing, and delete it. One with another name only loses this."""
    # Some disks write elsewhere and keep the old bytes, and may have no room to. The file must go all the same.
    with contextlib.suppress(OSError):
        if (status := path.lstat()).st_nlink == 1 and not path.is_symlink():
            path.chmod(0o600)
            with path.open("rb+") as file:
                for start in range(0, status.st_size, _BLOCK):
                    file.write(bytes(min(_BLOCK, status.st_size - start)))
                flush(file)
    delete(path)


def delete_tree(path: Path) -> None:
    """A file, or a folder with all that it holds. A link goes, and what it leads to stays."""
    # Path.is_symlink does not know Windows' junctions.
    if path.is_dir() and path.resolve() == path.parent.resolve() / path.name:
        for entry in path.iterdir():
            delete_tree(entry)
        _patiently(path.rmdir)
    else:
        delete(path)


def flush(file: IO[Any]) -> None:
    """Returns once the file, which must be open for writing, would survive a power cut."""
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # There, fsync gets no further than the drive's cache. Network disks refuse this.
        with contextlib.suppress(OSError):
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _patiently(step: Callable[[], T]) -> T:
    for pause in RETRY_SECONDS:
        with contextlib.suppress(PermissionError):
            return step()
        time.sleep(pause)
    return step()
