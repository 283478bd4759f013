"""A context's cache in a file, encrypted. Runs only in the worker.

The file is a nonce, then a line of JSON and llama.cpp's own bytes under AES-GCM, then the tag. These run to hundreds of
megabytes, so they pass through in blocks.
"""

import json
import os
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from desktop_agent import filesystem

_NONCE, _TAG, _BLOCK = 12, 16, 2**20


@dataclass(frozen=True)
class State:
    tokens: list[int]
    note: str
    cache: bytearray


def write(file: Path, key: bytes, state: State) -> None:
    cipher = Cipher(algorithms.AES(key), modes.GCM(nonce := os.urandom(_NONCE))).encryptor()
    cache, draft = memoryview(state.cache), file.with_suffix(".partial")
    try:
        with draft.open("wb") as out:
            out.write(nonce + cipher.update(f"{json.dumps([state.tokens, state.note])}\n".encode()))
            out.writelines(cipher.update(cache[at : at + _BLOCK]) for at in range(0, len(cache), _BLOCK))
            out.write(cipher.finalize() + cipher.tag)
        filesystem.replace(draft, file)
    finally:
        filesystem.delete(draft)


def read(file: Path, key: bytes) -> State | None:
    """None if it was written with another key, or is not whole."""
    with file.open("rb") as source:
        if (length := os.fstat(source.fileno()).st_size - _NONCE - _TAG) <= 0:
            return None
        cipher = Cipher(algorithms.AES(key), modes.GCM(source.read(_NONCE))).decryptor()
        plain = bytearray(length)
        for at in range(0, length, _BLOCK):
            plain[at : at + _BLOCK] = cipher.update(source.read(min(_BLOCK, length - at)))
        try:
            cipher.finalize_with_tag(source.read().ljust(_TAG))
        except InvalidTag:
            return None
    tokens, note = json.loads(plain[: (end := plain.index(b"\n"))])
    del plain[: end + 1]
    return State(tokens, note, plain)
