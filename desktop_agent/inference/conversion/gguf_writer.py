"""Rewrite a Llama or SmolLM3 model from safetensors as a GGUF, without changing a number.

One tensor is in RAM at a time. A setting or tensor that the GGUF would not reproduce is refused, never dropped.
"""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from desktop_agent.inference.conversion.checkpoint import Tensor, UnconvertibleError, list_tensors, read_json
from desktop_agent.inference.conversion.vocabulary import add_vocabulary

_ARCHITECTURES = {"llama": "LlamaForCausalLM", "smollm3": "SmolLM3ForCausalLM"}
"""They have the same tensors. SmolLM3 leaves the rotation out of some layers."""
_UNROTATED_EVERY = 4
"""llama.cpp has this built in for SmolLM3, and does not read it from the file."""
_REQUIRED = {
    "attention_bias": False,
    "hidden_act": "silu",
    "mlp_bias": False,
    "partial_rotary_factor": 1,
    "quantization_config": None,
    "rope_interleaved": False,
    "rope_scaling": None,
    "use_sliding_window": False,
}


@dataclass(frozen=True)
class _Shape:
    architecture: str
    layers: int
    width: int
    feed_forward: int
    heads: int
    kv_heads: int
    head_width: int
    vocabulary: int
    context: int
    rope_base: float
    norm_epsilon: float
    tied: bool


@dataclass(frozen=True)
class _Slot:
    """A tensor that the architecture calls for."""

    source: str
    target: str
    shape: tuple[int, ...]
    rotary_heads: int = 0


def write_gguf(source: Path, target: Path, name: str, on_bytes: Callable[[int, int], None]) -> None:
    """`on_bytes(done, total)` is called after each tensor, and may raise to stop."""
    shape = _read_shape(read_json(source / "config.json"))
    tensors = _match(_slots(shape), list_tensors(source), shape)
    with contextlib.closing(gguf.GGUFWriter(target, shape.architecture)) as writer:
        _describe(writer, name, shape)
        add_vocabulary(writer, source, shape.vocabulary)
        for slot, tensor in tensors.items():
            # llama.cpp multiplies by norm weights only in float32.
            kind, storage = ("F32", np.dtype("<f4")) if len(slot.shape) == 1 else (tensor.kind, tensor.storage)
            size = math.prod(slot.shape) * storage.itemsize
            writer.add_tensor_info(slot.target, slot.shape, storage, size, gguf.GGMLQuantizationType[kind])
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        done, total = 0, sum(tensor.size_bytes for tensor in tensors.values())
        for slot, tensor in tensors.items():
            values = tensor.read_float32() if len(slot.shape) == 1 else tensor.read()
            writer.write_tensor_data(_pair_rows(values, slot.rotary_heads) if slot.rotary_heads else values)
            done += tensor.size_bytes
            on_bytes(done, total)


def _read_shape(config: dict[str, Any]) -> _Shape:
    if (architecture := config.get("model_type")) not in _ARCHITECTURES:
        raise UnconvertibleError(f"its architecture is {architecture}, not llama or smollm3")
    wanted: dict[str, Any] = _REQUIRED | {"architectures": [_ARCHITECTURES[architecture]]}
    if architecture == "smollm3":
        rotated = [int(layer % _UNROTATED_EVERY > 0) for layer in range(1, config.get("num_hidden_layers", 0) + 1)]
        wanted |= {"no_rope_layer_interval": _UNROTATED_EVERY, "no_rope_layers": rotated}
    for key, required in wanted.items():
        if config.get(key, required) != required:
            raise UnconvertibleError(f"its {key} is {config[key]}")
    rope = config.get("rope_parameters") or {}
    if rope.get("rope_type", "default") != "default" or rope.get("partial_rotary_factor", 1) != 1:
        raise UnconvertibleError(f"its rope_parameters are {rope}")
    try:
        heads = config["num_attention_heads"]
        return _Shape(
            architecture=architecture,
            layers=config["num_hidden_layers"],
            width=config["hidden_size"],
            feed_forward=config["intermediate_size"],
            heads=heads,
            kv_heads=config.get("num_key_value_heads") or heads,
            head_width=config.get("head_dim") or config["hidden_size"] // heads,
            vocabulary=config["vocab_size"],
            context=config["max_position_embeddings"],
            rope_base=rope.get("rope_theta") or config.get("rope_theta", 10000.0),
            norm_epsilon=config["rms_norm_eps"],
            tied=config.get("tie_word_embeddings", False),
        )
    except KeyError as error:
        raise UnconvertibleError(f"config.json does not give {error.args[0]}") from error


def _slots(shape: _Shape) -> list[_Slot]:
    width, queries, keys = shape.width, shape.heads * shape.head_width, shape.kv_heads * shape.head_width
    slots = [_Slot("model.embed_tokens.weight", "token_embd.weight", (shape.vocabulary, width))]
    slots += [
        _Slot(f"model.layers.{layer}.{source}.weight", f"blk.{layer}.{target}.weight", dimensions, rotary_heads)
        for layer in range(shape.layers)
        for source, target, dimensions, rotary_heads in (
            ("input_layernorm", "attn_norm", (width,), 0),
            ("self_attn.q_proj", "attn_q", (queries, width), shape.heads),
            ("self_attn.k_proj", "attn_k", (keys, width), shape.kv_heads),
            ("self_attn.v_proj", "attn_v", (keys, width), 0),
            ("self_attn.o_proj", "attn_output", (width, queries), 0),
            ("post_attention_layernorm", "ffn_norm", (width,), 0),
            ("mlp.gate_proj", "ffn_gate", (shape.feed_forward, width), 0),
            ("mlp.up_proj", "ffn_up", (shape.feed_forward, width), 0),
            ("mlp.down_proj", "ffn_down", (width, shape.feed_forward), 0),
        )
    ]
    slots.append(_Slot("model.norm.weight", "output_norm.weight", (width,)))
    if not shape.tied:
        slots.append(_Slot("lm_head.weight", "output.weight", (shape.vocabulary, width)))
    return slots


def _match(slots: list[_Slot], found: dict[str, Tensor], shape: _Shape) -> dict[_Slot, Tensor]:
    for slot in slots:
        if slot.source not in found:
            raise UnconvertibleError(f"{slot.source} is missing")
        if found[slot.source].shape != slot.shape:
            raise UnconvertibleError(f"{slot.source} does not have the shape that config.json implies")
    for name in sorted(found.keys() - {slot.source for slot in slots}):
        derived = name.endswith(".rotary_emb.inv_freq") or (name == "lm_head.weight" and shape.tied)
        if not derived:
            raise UnconvertibleError(f"the Llama architecture has no place for {name}")
    return {slot: found[slot.source] for slot in slots}


def _describe(writer: gguf.GGUFWriter, name: str, shape: _Shape) -> None:
    writer.add_type("model")
    writer.add_name(name)
    writer.add_block_count(shape.layers)
    writer.add_context_length(shape.context)
    writer.add_embedding_length(shape.width)
    writer.add_feed_forward_length(shape.feed_forward)
    writer.add_head_count(shape.heads)
    writer.add_head_count_kv(shape.kv_heads)
    writer.add_key_length(shape.head_width)
    writer.add_value_length(shape.head_width)
    writer.add_rope_dimension_count(shape.head_width)
    writer.add_rope_freq_base(shape.rope_base)
    writer.add_layer_norm_rms_eps(shape.norm_epsilon)
    writer.add_vocab_size(shape.vocabulary)


def _pair_rows(weights: NDArray[Any], heads: int) -> NDArray[Any]:
    """transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows."""
    rows, columns = weights.shape
    return weights.reshape(heads, 2, rows // heads // 2, columns).swapaxes(1, 2).reshape(rows, columns)
