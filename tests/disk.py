"""Look at a data folder the way a stranger with the disk would, and spoil or age one."""

import gzip
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "store" / "formats" / "format-1.db.gz"


def holding(folder, word):
    """The names of the files whose bytes hold the word, in any case."""
    wanted = word.encode() if isinstance(word, str) else word
    return [path.name for path in folder.rglob("*") if path.is_file() and wanted in path.read_bytes().lower()]


def scribble(path):
    data = bytearray(path.read_bytes())
    data[8192:60000] = b"\xa5" * (60000 - 8192)
    path.write_bytes(data)


def write_format_1(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    return path
