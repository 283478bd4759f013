"""Read a GGUF's metadata without its vocabulary, on which `gguf.GGUFReader` spends seconds."""

import math
import mmap
import struct
from collections import Counter
from dataclasses import dataclass
from typing import Any

MAGIC = b"GGUF"
_VERSIONS = (2, 3)
_STRING, _ARRAY = 8, 9
_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_LONGEST_KEPT_ARRAY = 1024
"""Enough for a value per layer."""
_MOST_DIMENSIONS = 4


@dataclass(frozen=True)
class Header:
    metadata: dict[str, Any]
    """Arrays of strings and long arrays are None."""
    tensors: int
    file_size: int
    """How long the file must be to hold every tensor."""
    matrix_bytes: Counter[str]
    """The size of the tensors that are multiplied, and not looked up, by type, such as "Q4_K"."""


@dataclass(frozen=True)
class _Tensor:
    name: str
    kind: str
    offset: int
    size: int


class _Cursor:
    def __init__(self, data: mmap.mmap) -> None:
        self._data = data
        self.position = 0

    def skip(self, size: int) -> int:
        start, self.position = self.position, self.position + size
        if self.position > len(self._data):
            raise EOFError
        return start

    def numbers(self, code: str, count: int) -> tuple[Any, ...]:
        return struct.unpack_from(f"<{count}{code}", self._data, self.skip(count * struct.calcsize(code)))

    def number(self, code: str) -> Any:
        return self.numbers(code, 1)[0]

    def string(self) -> str:
        start = self.skip(self.number("Q"))
        return self._data[start : self.position].decode(errors="replace")

    def value(self) -> Any:
        kind = self.number("I")
        if kind == _STRING:
            return self.string()
        if kind != _ARRAY:
            return self.number(_code(kind))
        kind, count = self.number("I"), self.number("Q")
        if kind == _STRING:
            self._skip_strings(count)
        elif count > _LONGEST_KEPT_ARRAY:
            self.skip(count * struct.calcsize(_code(kind)))
        else:
            return self.numbers(_code(kind), count)
        return None

    def _skip_strings(self, count: int) -> None:
        # This runs once per token and per merge, so it avoids the method calls above.
        length_at, data, position = struct.Struct("<Q").unpack_from, self._data, self.position
        try:
            for _ in range(count):
                position += 8 + length_at(data, position)[0]
        except (struct.error, OverflowError) as error:
            raise EOFError from error
        self.skip(position - self.position)


def _code(kind: int) -> str:
    if kind not in _NUMBERS:
        raise ValueError(f"it has metadata of unknown type {kind}")
    return _NUMBERS[kind]


def _tensor(cursor: _Cursor, types: dict[int, tuple[str, int, int]]) -> _Tensor:
    name = cursor.string()
    if (dimensions := cursor.number("I")) > _MOST_DIMENSIONS:
        raise ValueError(f"it has a tensor of {dimensions} dimensions")
    elements = math.prod(cursor.numbers("Q", dimensions))
    # llama.cpp may know a newer type than the `gguf` package does. Such a tensor counts as empty.
    kind, per_block, block_bytes = types.get(cursor.number("I"), ("", 1, 0))
    return _Tensor(name, kind, cursor.number("Q"), elements // per_block * block_bytes)


def read_header(data: mmap.mmap) -> Header:
    """Raises EOFError if the header is cut short, and ValueError if it makes no sense."""
    from gguf.constants import GGML_QUANT_SIZES, GGUF_DEFAULT_ALIGNMENT

    cursor = _Cursor(data)
    cursor.skip(len(MAGIC))
    if (version := cursor.number("I")) not in _VERSIONS:
        raise ValueError(f"it is in version {version} of the format, and only versions 2 and 3 can be read")
    tensors, keys = cursor.numbers("Q", 2)
    metadata = {}
    for _ in range(keys):
        if not (key := cursor.string()):
            raise ValueError("it has metadata without a name")
        metadata[key] = cursor.value()
    types = {int(kind): (kind.name, *sizes) for kind, sizes in GGML_QUANT_SIZES.items()}
    end, matrix_bytes = 0, Counter[str]()
    for _ in range(tensors):
        tensor = _tensor(cursor, types)
        end = max(end, tensor.offset + tensor.size)
        if "token_embd" not in tensor.name:
            matrix_bytes[tensor.kind] += tensor.size
    alignment = metadata.get("general.alignment", GGUF_DEFAULT_ALIGNMENT)
    if not isinstance(alignment, int) or alignment < 1:
        raise ValueError("its alignment is not a positive number")
    padding = -cursor.position % alignment if tensors else 0
    return Header(metadata, tensors, cursor.position + padding + end, matrix_bytes)
