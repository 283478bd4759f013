"""Store a model's weights at half their size. It still loads, and computes, in float32."""

import json
import shutil
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from desktop_agent.models.catalogue import Snapshot
from setup_output import SetupError


def copy_as_float16(model: Snapshot, source: Path, target: Path, steps: int) -> None:
    """A matrix is rounded to about `steps` values within its standard deviation, so that it compresses well.

    With 8 it compresses to about six bits a weight, and with 32 to about nine.
    """
    for file in model.files:
        (copy := target / file.name).parent.mkdir(parents=True, exist_ok=True)
        if copy.suffix == ".safetensors":
            copy.write_bytes(_halved(source / file.name, steps))
        else:
            shutil.copyfile(source / file.name, copy)
    # Where the configuration names no type, transformers computes in that of the stored weights.
    config = json.loads((path := target / "config.json").read_bytes())
    config.pop("torch_dtype", None)
    path.write_text(json.dumps(config | {"dtype": "float32"}, indent=2) + "\n", encoding="utf-8")


def _halved(path: Path, steps: int) -> bytes:
    with safe_open(path, framework="numpy") as stored:
        names, metadata = stored.keys(), stored.metadata()
        tensors = {name: stored.get_tensor(name) for name in names}
    for name, tensor in tensors.items():
        if tensor.dtype != np.float32:
            continue
        if np.abs(tensor).max(initial=0) > np.finfo(np.float16).max:
            raise SetupError(f"{name} in {path} has values too large for float16, so it cannot be stored that way.")
        if tensor.ndim == 2 and tensor.std():
            # Multiples of a power of two are exact in float16. Adding zero turns -0 into 0.
            step = 2 ** np.round(np.log2(tensor.std() / steps))
            tensor = np.round(tensor / step) * step + 0.0
        tensors[name] = tensor.astype(np.float16)
    return save(tensors, metadata)
