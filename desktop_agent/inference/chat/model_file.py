"""Judge a file as a chat model before llama.cpp sees it, which would die on it or say only "failed to load"."""

import mmap
import platform
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from desktop_agent import hardware
from desktop_agent.errors import ModelError, ModelMissingError
from desktop_agent.hardware import describe_size
from desktop_agent.inference.chat.generation import MODERATE, Sampling
from desktop_agent.inference.chat.gguf_header import MAGIC, Header, read_header

_ADVICE = 'Choose the .gguf file of a chat model, which usually has "instruct", "it" or "chat" in its name.'
_ENCODER_ARCHITECTURES = re.compile(r"bert|embed|t5encoder")
_PART = re.compile(r"(.+)-\d{5}-of-(\d{5})\.gguf")
_KV_VALUE_BYTES = 2
_WORKING_BYTES = 250_000_000
"""The worker's interpreter and llama.cpp's compute buffers, at the least."""
_REPACKED = ("Q2_K", "Q4_0", "Q4_K", "IQ4_NL", "MXFP4")
"""Types of weights that llama.cpp copies out of the file, into a layout that is faster on the processor."""
_REPACKED_ON_ARM = (*_REPACKED, "Q5_K", "Q6_K", "Q8_0")


@dataclass(frozen=True)
class ModelFacts:
    name: str
    architecture: str
    chat_template: str
    trained_context: int
    """0 if the file does not say."""
    size_bytes: int
    kv_bytes_per_token: int
    sampling: Sampling = MODERATE
    repacked_bytes: int = 0
    has_vision: bool = False
    """Ollama puts those weights in the same file, which llama.cpp then cannot load."""


def inspect_chat_model(path: Path) -> ModelFacts:
    header = _whole_header(path)
    metadata = header.metadata
    if metadata.get("split.no"):
        raise ModelError(f'{path} is a later part of a model in several files. Choose the one with "00001-of" in it.')
    architecture = str(metadata.get("general.architecture", ""))
    if kind := _other_kind(header, architecture):
        raise ModelError(f"{path} is {kind}, not a chat model. {_ADVICE}")
    template = metadata.get("tokenizer.chat_template")
    if not isinstance(template, str) or not template.strip():
        raise ModelError(
            f"{path} has no chat template, so it is probably a base model, which only continues text. {_ADVICE}"
        )
    shape = {key.removeprefix(f"{architecture}."): value for key, value in metadata.items()}
    parts = [header, *map(_whole_header, _later_parts(path, metadata))]
    repacked = _REPACKED_ON_ARM if platform.machine().lower() in ("arm64", "aarch64") else _REPACKED
    return ModelFacts(
        name=str(metadata.get("general.name") or path.stem),
        architecture=architecture,
        chat_template=template,
        trained_context=_count(shape, "context_length"),
        size_bytes=sum(part.file_size for part in parts),
        kv_bytes_per_token=_kv_bytes_per_token(shape),
        sampling=_sampling(metadata),
        repacked_bytes=sum(part.matrix_bytes[kind] for part in parts for kind in repacked),
        has_vision="vision.block_count" in shape,
    )


def check_ram(facts: ModelFacts, context_tokens: int) -> None:
    """Refuse only what plainly cannot run.

    Weights are mapped from the file, and the system makes room for them, so they are held against all the RAM.
    Only the context must come out of what is spare at this moment.
    """
    working = _working_bytes(facts, context_tokens)
    if (needed := facts.size_bytes + working) > (total := hardware.total_ram()):
        shorter = ', or lower "context_tokens" in settings.json' if facts.size_bytes + _WORKING_BYTES < total else ""
        raise ModelError(
            f"{facts.name} needs about {describe_size(needed)} of RAM with a context of {context_tokens:,} tokens, "
            f"and this computer has {describe_size(total)}. Choose a smaller model{shorter}."
        )
    if working > (spare := hardware.spare_ram()):
        raise ModelError(
            f"{facts.name} needs at least {describe_size(working)} of free RAM, and only {describe_size(spare)} is "
            "free. Close some other programs and try again, or choose a smaller model."
        )


def room_to_repack(facts: ModelFacts, context_tokens: int) -> bool:
    """Repacked weights are not mapped, so they too must come out of what is spare. Without them it runs, but slower."""
    return _working_bytes(facts, context_tokens) + facts.repacked_bytes <= hardware.spare_ram()


def _working_bytes(facts: ModelFacts, context_tokens: int) -> int:
    return facts.kv_bytes_per_token * context_tokens + _WORKING_BYTES


def _whole_header(path: Path) -> Header:
    incomplete = f"{path} is incomplete, probably because its download was cut short. Download it again."
    try:
        if path.is_dir():
            raise ModelError(f"{path} is a folder, not a model file. {_ADVICE}")
        # Opening a pipe would wait for ever.
        if path.exists() and not path.is_file():
            raise ModelError(f"{path} is not a GGUF model file. {_ADVICE}")
        with path.open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise ModelError(f"{path} is not a GGUF model file. {_ADVICE}")
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                header, size = read_header(data), len(data)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise ModelMissingError(f"The model file {path} does not exist. Put it back, or choose another.") from error
    except OSError as error:
        raise ModelError(f"The model file {path} cannot be read: {error.strerror}.") from error
    except EOFError as error:
        raise ModelError(incomplete) from error
    except ValueError as error:
        raise ModelError(f"{path} is not a usable GGUF file: {error}. Download it again, or choose another.") from error
    if size < header.file_size:
        raise ModelError(incomplete)
    return header


def _other_kind(header: Header, architecture: str) -> str | None:
    metadata = header.metadata
    if metadata.get("general.type") == "adapter":
        return "a LoRA adapter, which only adjusts another model"
    if architecture == "clip" or metadata.get("general.type") == "mmproj":
        return "a vision projector, which only helps another model to see images"
    if (
        _ENCODER_ARCHITECTURES.search(architecture)
        or metadata.get(f"{architecture}.pooling_type")
        or metadata.get(f"{architecture}.attention.causal") is False
    ):
        return "an embedding model, made for searching"
    if not header.tensors and not metadata.get("split.count"):
        return "a GGUF file without weights"
    if "tokenizer.ggml.tokens" not in metadata:
        return "a GGUF file without a vocabulary"
    return None


def parts_of(path: Path) -> list[Path]:
    """This file and, if the model is split, the rest."""
    return [path, *_later_parts(path, _whole_header(path).metadata)]


def _later_parts(path: Path, metadata: dict[str, Any]) -> list[Path]:
    if (count := _count(metadata, "split.count")) < 2:
        return []
    if not (name := _PART.fullmatch(path.name)) or int(name[2]) != count:
        raise ModelError(f'{path} is the first of {count} files, so its name must end in "-00001-of-{count:05}.gguf".')
    return [path.with_name(f"{name[1]}-{number:05}-of-{count:05}.gguf") for number in range(2, count + 1)]


def _count(values: dict[str, Any], key: str) -> int:
    value = values.get(key)
    if isinstance(value, tuple):
        value = max(value, default=0)
    return value if isinstance(value, int) and value > 0 else 0


def _sampling(metadata: dict[str, Any]) -> Sampling:
    """What the file recommends, with moderate values for whatever is missing or out of range."""

    def stated(key: str, most: float, otherwise: float) -> float:
        value = metadata.get(f"general.sampling.{key}")
        return value if isinstance(value, int | float) and 0 <= value <= most else otherwise

    return Sampling(
        temperature=stated("temp", 2, MODERATE.temperature),
        top_p=stated("top_p", 1, MODERATE.top_p),
        top_k=int(stated("top_k", 10**6, MODERATE.top_k)),
        min_p=stated("min_p", 1, MODERATE.min_p),
    )


def _kv_bytes_per_token(shape: dict[str, Any]) -> int:
    """Errs low for unusual architectures, because it is used to refuse a model."""
    if not (heads := _count(shape, "attention.head_count")):
        return 0
    layers = max(0, _count(shape, "block_count") - _count(shape, "attention.shared_kv_layers"))
    if latent := _count(shape, "attention.kv_lora_rank"):
        return layers * latent * _KV_VALUE_BYTES
    if isinstance(per_layer := shape.get("attention.head_count_kv"), tuple):
        kv_heads = int(sum(per_layer[:layers]))
    else:
        attending = layers // (_count(shape, "full_attention_interval") or 1)
        kv_heads = attending * (_count(shape, "attention.head_count_kv") or heads)
    width = sum(
        _count(shape, f"attention.{part}_length_swa")
        or _count(shape, f"attention.{part}_length")
        or _count(shape, "embedding_length") // heads
        for part in ("key", "value")
    )
    return kv_heads * width * _KV_VALUE_BYTES
