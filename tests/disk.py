"""Look at a data folder the way a stranger with the disk would, and spoil or age one."""

import gzip
from pathlib import Path

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from desktop_agent import keys

FORMATS = Path(__file__).parent / "store" / "formats"
_PAGE, _TRAILER = 4096, 32
_LOG_HEADER, _FRAME_HEADER = 32, 24


def holding(folder, word, read=Path.read_bytes):
    """The names of the files whose bytes hold the word, in any case."""
    wanted = word.encode() if isinstance(word, str) else word
    return [path.name for path in folder.rglob("*") if path.is_file() and wanted in read(path).lower()]


def decrypted(path):
    """Its bytes and, if its key is in hand, all its pages in the clear: free ones, and a log's stale ones, too.

    SQLite shows only pages that are in use, so this follows the cipher's published format instead.
    """
    data = path.read_bytes()
    is_log = path.name.endswith("-wal")
    start = Path(str(path).removesuffix("-wal")).read_bytes() if is_log else data
    if not (key := keys.in_hand().get(start[: keys.HEADER_BYTES])):
        return data
    if is_log:
        frames = range(_LOG_HEADER + _FRAME_HEADER, len(data) - _PAGE + 1, _FRAME_HEADER + _PAGE)
        pages = [(int.from_bytes(data[at - _FRAME_HEADER :][:4], "big"), at) for at in frames]
    else:
        pages = enumerate(range(0, len(data) - _PAGE + 1, _PAGE), 1)
    return data + b"".join(_page(key.part("pages"), number, data[at : at + _PAGE]) for number, at in pages)


def _page(key, number, page):
    def chacha20(key, counter, data):
        start = (counter % 2**32).to_bytes(4, "little") + nonce[:12]
        return Cipher(algorithms.ChaCha20(key, start), None).decryptor().update(data)

    nonce = page[-_TRAILER:][:16]
    counter = int.from_bytes(nonce[12:], "little") ^ number
    return chacha20(chacha20(key, counter, bytes(64))[32:], counter + 1, page[24 if number == 1 else 0 : -_TRAILER])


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
