"""A copy of the embedder that multiplies in 8 bits, for indexing in bulk. Runs only in the encoders' worker.

A few of BERT's channels and tokens are far larger than the rest, and would leave those only a bit or two. So each
channel's size is shared out between the input and the weights, and the most uneven inputs are scaled token by token.
"""

import copy
import warnings
from collections.abc import Callable
from typing import Any

import torch

_LARGEST_WEIGHT = 64
"""AVX2 adds two products in 16 bits. Giving up a bit of the weights costs less than a bit of the inputs."""
_SAMPLE = [
    "I moved to Porto in March 2019, and my sister's dog still can't climb the stairs!",
    "Could you explain why `total = sum(prices) * 1.2` gives the wrong answer? Here's what I tried so far.",
    "The committee reviewed the proposal, approved a budget of $4,500, and asked for a report on water quality.",
    "Thanks, that worked. Any ideas for a quick vegetarian dinner tonight?",
]
"""Which channels are large hardly depends on the text."""


def available() -> bool:
    """Other processors multiply floats about as fast."""
    return torch.backends.quantized.engine == "x86" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


def _multiplier(layer: Any, peaks: Any) -> Callable[[Any], Any]:
    shares = (peaks.clamp_min(0.1) / layer.weight.abs().amax(0).clamp_min(1e-3)).sqrt()
    weight, bias = layer.weight * shares, layer.bias.detach()
    steps = weight.abs().amax(1).clamp_min(1e-8).double() / _LARGEST_WEIGHT
    whole = torch.quantize_per_channel(weight, steps, torch.zeros(len(steps), dtype=torch.long), 0, torch.qint8)
    by_token = layer.in_features > layer.out_features
    packed, evening = torch.ops.quantized.linear_prepack(whole, None if by_token else bias), 1 / shares

    def multiply(inputs: Any) -> Any:
        inputs = inputs * evening
        if not by_token:
            return torch.ops.quantized.linear_dynamic(inputs, packed, False)
        # These come from a GELU, so are never far below zero.
        sizes = inputs.amax(-1, keepdim=True).clamp_min(0.2)
        return torch.ops.quantized.linear_dynamic(inputs.div_(sizes), packed, False).mul_(sizes).add_(bias)

    return multiply


def quickened(embedder: Any) -> Any:
    """The copy shares the original's weights."""
    quick = copy.deepcopy(embedder, {id(weights): weights for weights in embedder.parameters()})
    layers = [layer for layer in quick[0].auto_model.encoder.modules() if isinstance(layer, torch.nn.Linear)]
    peaks: dict[Any, Any] = {}
    hooks = [
        layer.register_forward_pre_hook(lambda layer, inputs: peaks.update({layer: inputs[0].abs().amax((0, 1))}))
        for layer in layers
    ]
    quick.encode(_SAMPLE, show_progress_bar=False)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        for layer, hook in zip(layers, hooks, strict=True):
            hook.remove()
            layer.forward = _multiplier(layer, peaks[layer])
    return quick
