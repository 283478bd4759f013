"""Look at a data folder the way a stranger with the disk would, and spoil or age one."""

import gzip
from pathlib import Path

FORMATS = Path(__file__).parent / "store" / "formats"


def holding(folder, word):
    """The names of the files whose bytes hold the word, in any case."""
    wanted = word.encode() if isinstance(word, str) else word
    return [path.name for path in folder.rglob("*") if path.is_file() and wanted in path.read_bytes().lower()]


def scribble(path):
    data = bytearray(path.read_bytes())
    data[8192:60000] = b"\xa5" * (60000 - 8192)
    path.write_bytes(data)


def write_format_1(path):
    return write_old_file("format-1", path)


def write_old_file(name, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress((FORMATS / f"{name}.db.gz").read_bytes()))
    return path
