"""The files inside what the user chose: itself, or the members of a ZIP or a folder. Nothing is unpacked to disk."""

import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from desktop_agent.errors import InvalidInputError
from desktop_agent.text import storable

MOST_BYTES = 2 * 2**30
"""Of text to read. Pictures and other media in a ZIP do not count."""
MOST_FILES = 200_000
MOST_RATIO = 500
_RATIO_FROM_BYTES = 256 * 2**20
_HEAD_BYTES = 2**16
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


@dataclass(frozen=True)
class SourceFile:
    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    packed_size: int | None = None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with _explained(self.name), self.opener() as file:
            yield file

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Line ends are left as they are, and so is a byte order mark, so that offsets can be counted."""
        with self.binary() as file, io.TextIOWrapper(file, self.encoding(), "surrogatepass", newline="") as text:
            yield text

    def start(self) -> bytes:
        with self.binary() as file:
            return file.read(_HEAD_BYTES)

    def head(self) -> str:
        """The start of the text, to tell its format by."""
        return self.start().decode(self.encoding(), "replace").lstrip("\ufeff \t\r\n")

    def encoding(self) -> str:
        start = self.start()[:4]
        name = json.detect_encoding(start)
        if name in ("utf-16", "utf-32"):
            return name + ("-le" if start[0] == 0xFF else "-be")
        return name.removesuffix("-sig")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise not_unicode(name) from error
    except _ZIP_ERRORS as error:
        raise _damaged(name) from error
    except OSError as error:
        raise InvalidInputError(f"{name} cannot be read: {error.strerror or error}.") from error


def not_unicode(name: str, line: int = 0) -> InvalidInputError:
    """A guess at some older encoding would store wrong letters without a word."""
    where = f" (see line {line})" if line else ""
    return InvalidInputError(f"{name} is not UTF-8 or UTF-16 text{where}. Save it as UTF-8, and try again.")


def _damaged(name: str) -> InvalidInputError:
    return InvalidInputError(f"{name} cannot be unpacked: the ZIP is damaged or cut short. Download it again.")


def of_file(path: Path, name: str = "") -> SourceFile:
    name = storable(name or path.name)
    with _explained(name):
        size = path.stat().st_size
        if not path.is_file():
            raise InvalidInputError(f"{name} is not an ordinary file. Save it as one first.")
    return SourceFile(name, size, lambda: path.open("rb"))


def is_zip(source: SourceFile) -> bool:
    return source.start().startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def members(path: Path) -> Iterator[list[SourceFile]]:
    """The files in a folder or a ZIP, by name, without the hidden ones that systems add."""
    name = storable(path.name)
    with _explained(name):
        if path.is_dir():
            files = list(islice(_walk(path), MOST_FILES + 1))
            yield _listed(name, [of_file(file, file.relative_to(path).as_posix()) for file in files])
            return
        try:
            archive = zipfile.ZipFile(path)
        except ValueError as error:
            raise _damaged(name) from error
        with archive:
            entries = [entry for entry in archive.infolist() if entry.filename[-1:] not in ("", "/")]
            yield _listed(name, [_of_entry(archive, entry) for entry in entries])


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (file for name in names if (file := Path(parent, name)).is_file())


def _listed(name: str, sources: list[SourceFile]) -> list[SourceFile]:
    if len(sources) > MOST_FILES:
        raise InvalidInputError(f"{name} holds more than the limit of {MOST_FILES:,} files. Choose the export itself.")
    return sorted((one for one in sources if not one.name.rpartition("/")[2].startswith(".")), key=lambda one: one.name)


def _of_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> SourceFile:
    name = storable(entry.filename.replace("\\", "/"))

    def opener() -> IO[bytes]:
        if entry.flag_bits & 1:
            raise InvalidInputError(f"{name} is locked with a password. Unpack the ZIP, and import the folder.")
        # Only deflate is unpacked a piece at a time.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InvalidInputError(f"{name} is packed in an unusual way. Unpack the ZIP, and import the folder.")
        try:
            return archive.open(entry)
        except (ValueError, OverflowError) as error:
            raise _damaged(name) from error

    return SourceFile(name, entry.file_size, opener, entry.compress_size)


def check_size(name: str, sources: Sequence[SourceFile]) -> int:
    """The bytes that are to be read, which are refused unread if they are too many."""
    total = sum(source.size for source in sources)
    if total > MOST_BYTES:
        raise InvalidInputError(f"{name} holds more than the limit of {MOST_BYTES >> 30} GB of text. Split it up.")
    packed = sum(source.size if source.packed_size is None else source.packed_size for source in sources)
    if total > max(_RATIO_FROM_BYTES, MOST_RATIO * packed):
        raise InvalidInputError(
            f"{name} unpacks to more than the limit of {MOST_RATIO} times its size, which no real export does."
        )
    return total
