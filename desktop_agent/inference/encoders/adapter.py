"""A small trained addition to a pretrained encoder (a low-rank adapter). Runs only in a worker, and in training.

It is a few hundred kilobytes, so it ships with the program. The encoder's own weights never change, and outside
`applied` it behaves as it was published.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch


class Adapter:
    def __init__(self, encoder: Any, weights: dict[str, Any]) -> None:
        """A layer is adapted if `weights` has "<its name>.down" and "<its name>.up"."""
        self.weights = weights
        self._layers = {name: layer for name, layer in encoder.named_modules() if f"{name}.down" in weights}

    @classmethod
    def read(cls, encoder: Any, file: Path) -> "Adapter":
        with np.load(file) as stored:
            return cls(encoder, {name: torch.from_numpy(stored[name]).float() for name in stored})

    def write(self, file: Path) -> None:
        np.savez_compressed(file, **{name: one.detach().half().numpy() for name, one in self.weights.items()})

    @contextmanager
    def applied(self) -> Iterator[None]:
        hooks = [layer.register_forward_hook(partial(self._add, name)) for name, layer in self._layers.items()]
        try:
            yield
        finally:
            for hook in hooks:
                hook.remove()

    def _add(self, name: str, _layer: Any, inputs: Any, output: Any) -> Any:
        return output + inputs[0] @ self.weights[f"{name}.down"] @ self.weights[f"{name}.up"]
