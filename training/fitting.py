"""What the training of every adapter has in common."""

import random
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.checker import rounding

_RANK = 8
Example = TypeVar("Example")


def untrained(encoder: Any, layers: str) -> dict[str, Any]:
    encoder.requires_grad_(False)
    weights = {}
    for name, layer in encoder.named_modules():
        if isinstance(layer, torch.nn.Linear) and re.search(layers, name):
            weights[f"{name}.down"] = torch.randn(layer.in_features, _RANK) / layer.in_features**0.5
            weights[f"{name}.up"] = torch.zeros(_RANK, layer.out_features)
    return weights


def in_batches(cases: Sequence[Example], size: int, length: Callable[[Example], int]) -> list[list[Example]]:
    """Those of a batch are about equally long, so that little padding is computed."""
    ordered = sorted(cases, key=lambda case: length(case) * random.uniform(0.93, 1.07))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    return random.sample(batches, len(batches))


def part_way(before: Adapter, after: Adapter) -> Adapter:
    """A further pass also unsettles what an adapter knew, so the one that is kept is half-way between the two."""
    after.weights = {name: one.lerp(after.weights[name], 0.5) for name, one in before.weights.items()}
    return after


def fit(adapter: Adapter, batches: list[list[Example]], loss: Callable[[list[Example]], Any], rate: float) -> None:
    weights = [one.requires_grad_() for one in adapter.weights.values()]
    optimiser = torch.optim.AdamW(weights, rate)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, len(batches), pct_start=0.1)
    for batch in batches:
        optimiser.zero_grad()
        with rounding():
            total = loss(batch)
        total.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        schedule.step()
