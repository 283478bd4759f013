import contextlib
import os
import platform
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_agent import hardware
from desktop_agent.errors import ModelError
from desktop_agent.inference.chat.generation import MODERATE, Sampling
from desktop_agent.inference.chat.model_file import ModelFacts, check_ram, inspect_chat_model, room_to_repack
from tests.tiny_models import TEMPLATE, gguf_bytes

GOOD = gguf_bytes()
GB = 10**9


def inspect(folder, data, name="model.gguf"):
    (folder / name).write_bytes(data)
    return inspect_chat_model(folder / name)


def test_the_facts_come_from_the_file(tmp_path):
    two_layers_of_two_heads_of_sixteen = 2 * 2 * 16 * 2 * 2
    expected = ModelFacts("Tiny", "llama", TEMPLATE, 2048, len(GOOD), two_layers_of_two_heads_of_sixteen)
    assert inspect(tmp_path, GOOD) == expected


@pytest.mark.parametrize(
    ("metadata", "kv_bytes"),
    [
        ({"llama.attention.head_count_kv": [0, 2]}, 128),
        ({"llama.full_attention_interval": 2}, 128),
        ({"llama.attention.shared_kv_layers": 1}, 128),
        ({"llama.attention.key_length": 32, "llama.attention.value_length": 32}, 512),
        ({"llama.attention.head_count": 0}, 0),
    ],
)
def test_the_cache_size_follows_the_architecture(tmp_path, metadata, kv_bytes):
    assert inspect(tmp_path, gguf_bytes(metadata=metadata)).kv_bytes_per_token == kv_bytes


def test_a_large_vocabulary_is_passed_over_quickly(tmp_path):
    (tmp_path / "model.gguf").write_bytes(gguf_bytes(vocabulary=150_000))
    started = time.thread_time()
    inspect_chat_model(tmp_path / "model.gguf")
    assert time.thread_time() - started < 0.5


UNUSABLE = {
    "empty": (b"", "not a GGUF"),
    "web page": (b"<html>Not found</html>", "not a GGUF"),
    "cut in the header": (GOOD[:300], "incomplete"),
    "one byte short": (GOOD[:-1], "incomplete"),
    "future version": (b"GGUF\x09" + GOOD[5:], "version 9"),
    "bert": (gguf_bytes("nomic-bert"), "embedding model"),
    "pooled": (gguf_bytes("qwen3", metadata={"qwen3.pooling_type": 3}), "embedding model"),
    "projector": (gguf_bytes("clip"), "vision projector"),
    "adapter": (gguf_bytes(metadata={"general.type": "adapter"}), "LoRA adapter"),
    "vocabulary only": (gguf_bytes(tensors=0), "without weights"),
    "image model": (gguf_bytes("flux", vocabulary=0), "without a vocabulary"),
    "base model": (gguf_bytes(template=None), "no chat template"),
    "second part": (gguf_bytes(metadata={"split.no": 1, "split.count": 2}), "later part"),
}


@pytest.mark.parametrize("case", UNUSABLE)
def test_an_unusable_file_is_explained(tmp_path, case):
    data, explanation = UNUSABLE[case]
    with pytest.raises(ModelError, match=explanation):
        inspect(tmp_path, data)


def test_what_is_not_a_readable_file_is_explained(tmp_path):
    with pytest.raises(ModelError, match="does not exist"):
        inspect_chat_model(tmp_path / "gone.gguf")
    with pytest.raises(ModelError, match="is a folder"):
        inspect_chat_model(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        with pytest.raises(ModelError, match="not a GGUF"):
            inspect_chat_model(tmp_path / "pipe")
        (tmp_path / "loop").symlink_to(tmp_path / "loop")
        with pytest.raises(ModelError, match="cannot be read"):
            inspect_chat_model(tmp_path / "loop")


def test_a_model_in_parts_needs_them_all(tmp_path):
    first = gguf_bytes(metadata={"split.no": 0, "split.count": 2})
    with pytest.raises(ModelError, match=r"big-00002-of-00002\.gguf does not exist"):
        inspect(tmp_path, first, "big-00001-of-00002.gguf")
    (tmp_path / "big-00002-of-00002.gguf").write_bytes(GOOD)
    assert inspect(tmp_path, first, "big-00001-of-00002.gguf").size_bytes == len(first) + len(GOOD)


@settings(deadline=None, max_examples=300)
@given(st.dictionaries(st.integers(4, 1000), st.integers(0, 255), min_size=1, max_size=4))
def test_a_damaged_header_raises_nothing_but_a_model_error(tmp_path_factory, damage):
    data = bytearray(GOOD)
    for position, value in damage.items():
        data[position] = value
    with contextlib.suppress(ModelError):
        inspect(tmp_path_factory.getbasetemp(), data, "damaged.gguf")


@pytest.mark.parametrize(
    ("total", "spare", "context", "refusal"),
    [
        (8 * GB, 1 * GB, 4096, None),
        (2 * GB, 2 * GB, 4096, r"needs about 3\.4 GB of RAM .* has 2\.0 GB\. Choose a smaller model\.$"),
        (8 * GB, 8 * GB, 65536, "lower .context_tokens."),
        (8 * GB, GB // 10, 4096, "only 100 MB is free"),
    ],
)
def test_only_a_model_that_plainly_cannot_fit_is_refused(monkeypatch, total, spare, context, refusal):
    monkeypatch.setattr(hardware, "total_ram", lambda: total)
    monkeypatch.setattr(hardware, "spare_ram", lambda: spare)
    with pytest.raises(ModelError, match=refusal) if refusal else contextlib.nullcontext():
        check_ram(ModelFacts("Model", "llama", TEMPLATE, 65536, 2_500_000_000, 147_456), context)


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({"temp": 1.0, "top_p": 0.5, "top_k": 64, "min_p": 0.25}, Sampling(1.0, 0.5, 64, 0.25)),
        ({"temp": 0.25}, Sampling(0.25, MODERATE.top_p)),
        ({"temp": float("nan"), "top_p": 7.0, "top_k": -1, "min_p": "low"}, MODERATE),
    ],
)
def test_sampling_is_as_the_file_recommends_where_that_makes_sense(tmp_path, stated, expected):
    metadata = {f"general.sampling.{key}": value for key, value in stated.items()}
    assert inspect(tmp_path, gguf_bytes(metadata=metadata)).sampling == expected


@pytest.mark.parametrize(("machine", "bytes_a_row"), [("x86_64", 144), ("arm64", 144 + 210)])
def test_weights_are_repacked_only_if_free_ram_holds_them_too(tmp_path, monkeypatch, machine, bytes_a_row):
    monkeypatch.setattr(platform, "machine", lambda: machine)
    tensors = {"token_embd.weight": "Q4_K", "blk.0.ffn_up.weight": "Q4_K", "blk.0.ffn_down.weight": "Q6_K"}
    facts = inspect(tmp_path, gguf_bytes(quantised=tensors))
    needed = 250_000_000 + 1024 * facts.kv_bytes_per_token + 256 * bytes_a_row
    for spare in (needed, needed - 1):
        monkeypatch.setattr(hardware, "spare_ram", lambda spare=spare: spare)
        check_ram(facts, 1024)
        assert room_to_repack(facts, 1024) == (spare == needed)
