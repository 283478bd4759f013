"""Read a folder as Hugging Face publishes it: JSON files, and safetensors one tensor at a time.

The `safetensors` package needs torch to read bfloat16. Here such values stay as their 16 bits.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from desktop_agent.errors import ModelError

_STORAGE = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class UnconvertibleError(ModelError):
    """A GGUF made from this model would not behave as the model does."""

    def __str__(self) -> str:
        return f"It cannot be converted faithfully: {self.args[0]}."


@dataclass(frozen=True)
class Tensor:
    file: Path
    offset: int
    kind: str
    shape: tuple[int, ...]

    @property
    def storage(self) -> np.dtype[Any]:
        return np.dtype(_STORAGE[self.kind])

    @property
    def size_bytes(self) -> int:
        return math.prod(self.shape) * self.storage.itemsize

    def read(self) -> NDArray[Any]:
        return np.fromfile(self.file, self.storage, math.prod(self.shape), offset=self.offset).reshape(self.shape)

    def read_float32(self) -> NDArray[np.float32]:
        if self.kind == "BF16":
            return (self.read().astype(np.uint32) << 16).view(np.float32)
        return self.read().astype(np.float32)


def read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise UnconvertibleError(f"{path.name} cannot be read ({error})") from error


def list_tensors(folder: Path) -> dict[str, Tensor]:
    tensors = {}
    for path in sorted(folder.glob("*.safetensors")):
        size = path.stat().st_size
        with path.open("rb") as file:
            if (data_start := 8 + int.from_bytes(file.read(8), "little")) > size:
                raise UnconvertibleError(f"{path.name} is not a safetensors file")
            listed = json.loads(file.read(data_start - 8))
        listed.pop("__metadata__", None)
        for name, entry in listed.items():
            if entry["dtype"] not in _STORAGE:
                raise UnconvertibleError(f"{name} holds {entry['dtype']} numbers")
            tensor = Tensor(path, data_start + entry["data_offsets"][0], entry["dtype"], tuple(entry["shape"]))
            if tensor.offset + tensor.size_bytes > size:
                raise UnconvertibleError(f"{path.name} is incomplete")
            tensors[name] = tensor
    return tensors
