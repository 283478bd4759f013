"""Converted models are compared with transformers running the files they were made from."""

import contextlib
import json
import threading

import gguf
import llama_cpp
import numpy as np
import pytest

from desktop_agent import paths
from desktop_agent.errors import ModelError
from desktop_agent.inference.chat.model_file import inspect_chat_model
from desktop_agent.inference.conversion.gguf_writer import write_gguf
from desktop_agent.inference.process import Worker
from desktop_agent.models.catalogue import HubFile, Snapshot
from desktop_agent.models.download import Downloader
from tests.tiny_models import lay_out, llama_files

SMOLLM2_135M = Snapshot(
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    (
        HubFile("config.json", 861, "8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a"),
        HubFile("model.safetensors", 269060552, "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c"),
        HubFile("tokenizer.json", 2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"),
        HubFile("tokenizer_config.json", 3764, "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df"),
    ),
)
CACHE = paths.models_dir() / "for-tests" / SMOLLM2_135M.name
TEXTS = [
    "I'm Odile, I teach chemistry. They've 1234567 reasons; it's 3.14%!",
    "spaces before digits  12, and bytes that the vocabulary lacks: \x04\x1d",
    "  two leading spaces,\ttabs\n\n\nand trailing   ",
    "def f(x):\n    return x**2  # naïve café\r\n",
    "Улаанбаатар 乌兰巴托 مرحبا 👩‍🔬🥜 ½ ²",
    "<|im_start|>user\nHello<|im_end|>\n",
]
CHAT = (
    "<|im_start|>system\nYou are a helpful assistant.<|im_end|>\n<|im_start|>user\nMy name is Odile and I teach "
    "chemistry in Porto. What is my name, and what is the capital of France?<|im_end|>\n<|im_start|>assistant\n"
    "Your name is Odile, and the capital of France is"
)
SMOLLM3 = {
    "architectures": ["SmolLM3ForCausalLM"],
    "model_type": "smollm3",
    "no_rope_layer_interval": 4,
    "no_rope_layers": [1, 1, 1, 0, 1],
    "tie_word_embeddings": True,
    "bos_token_id": 0,
    "eos_token_id": 1,
    "pad_token_id": None,
}
LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)
LLAMA_3_SPLITTING = {
    "pre_tokenizer": {
        "type": "Sequence",
        "pretokenizers": [
            {"type": "Split", "pattern": {"Regex": LLAMA_3_WORDS}, "behavior": "Isolated", "invert": False},
            {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": False},
        ],
    }
}


def load(path, **options):
    return contextlib.closing(llama_cpp.Llama(str(path), n_ctx=256, n_threads=2, verbose=False, **options))


def logits_of_gguf(path, tokens):
    with load(path, logits_all=True) as model:
        model.eval(tokens)
        return model.scores[: len(tokens)].copy()


def logits_of_original(folder, tokens):
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32, local_files_only=True)
    with torch.no_grad():
        return model(torch.tensor([tokens])).logits[0].numpy()


def tokenizer_of(folder):
    import transformers

    # AutoTokenizer would swap the splitting rules in tokenizer.json for GPT-2's, which differ before a digit.
    return transformers.PreTrainedTokenizerFast.from_pretrained(folder, local_files_only=True)


def divergence(expected, actual):
    """Kullback-Leibler, averaged over positions."""
    p, q = (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True) for logits in (expected, actual))
    return float((np.exp(p) * (p - q)).sum(axis=1).mean())


@pytest.fixture(scope="module")
def original():
    Downloader(lambda _: None, threading.Event()).get(SMOLLM2_135M, CACHE, "the test model")
    return CACHE


@pytest.fixture(scope="module")
def converted(original, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("converted")
    with contextlib.closing(Worker("convert", "The converter")) as worker:
        quantised = worker.call("convert", original, scratch, "SmolLM2 135M")
    yield scratch / "exact.gguf", quantised
    for path in scratch.iterdir():
        path.unlink()


@pytest.mark.real
def test_tokens_and_template_match_transformers(original, converted):
    tokenizer = tokenizer_of(original)
    assert inspect_chat_model(converted[1]).chat_template == tokenizer.chat_template
    with load(converted[1], vocab_only=True) as model:
        assert model.token_eos() == tokenizer.eos_token_id
        for text in [*TEXTS, CHAT]:
            assert model.tokenize(text.encode(), add_bos=True, special=True) == tokenizer.encode(text)
        assert model.token_eos() not in model.tokenize(b"<|im_end|>", special=False)


@pytest.mark.real
def test_logits_match_transformers_before_and_after_quantising(original, converted):
    tokenizer = tokenizer_of(original)
    tokens = tokenizer.encode(CHAT)
    expected = logits_of_original(original, tokens)
    exact, quantised = (logits_of_gguf(path, tokens) for path in converted)
    print(f"{len(tokens)} tokens; largest difference {np.abs(exact - expected).max():.3f}")
    print(f"divergence {divergence(expected, exact):.5f} exact, {divergence(expected, quantised):.3f} quantised")
    # llama.cpp rounds activations to bfloat16, and how it sums them depends on the processor.
    assert np.abs(exact - expected).max() < 1
    assert divergence(expected, exact) < 0.001
    assert divergence(expected, quantised) < 0.2
    assert tokenizer.decode(quantised[-1].argmax()) == " Paris"
    assert converted[1].stat().st_size < converted[0].stat().st_size / 2


def test_an_untied_float32_model_with_a_padded_vocabulary_matches_transformers(tmp_path):
    source, target = lay_out(tmp_path / "source", llama_files()), tmp_path / "model.gguf"
    write_gguf(source, target, "Tiny", lambda *_: None)
    text = "the cat sat on the mat in 2024<|im_end|>"
    tokens = tokenizer_of(source).encode(text)
    with load(target, vocab_only=True) as model:
        assert model.tokenize(text.encode(), special=True) == tokens
    np.testing.assert_allclose(logits_of_gguf(target, tokens), logits_of_original(source, tokens), atol=0.02)


def test_a_smollm3_with_an_unrotated_layer_matches_transformers(tmp_path):
    files = llama_files(config=SMOLLM3, tokenizer=LLAMA_3_SPLITTING, weights={"lm_head.weight": None}, layers=5)
    tokenizer = json.loads(files["tokenizer.json"])
    tokenizer["model"]["ignore_merges"] = True
    files["tokenizer.json"] = json.dumps(tokenizer).encode()
    source, target = lay_out(tmp_path / "source", files), tmp_path / "model.gguf"
    write_gguf(source, target, "Tiny", lambda *_: None)
    assert inspect_chat_model(target).architecture == "smollm3"
    reference = tokenizer_of(source)
    with load(target, vocab_only=True) as model:
        for text in TEXTS:
            assert model.tokenize(text.encode(), special=True) == reference.encode(text)
    tokens = reference.encode("the cat sat on the mat in 2024<|im_end|>")
    np.testing.assert_allclose(logits_of_gguf(target, tokens), logits_of_original(source, tokens), atol=0.05)


def test_the_rope_base_is_found_where_newer_configs_keep_it(tmp_path):
    files = llama_files(config={"rope_parameters": {"rope_type": "default", "rope_theta": 777.0}})
    write_gguf(lay_out(tmp_path / "source", files), tmp_path / "model.gguf", "Tiny", lambda *_: None)
    assert gguf.GGUFReader(tmp_path / "model.gguf").fields["llama.rope.freq_base"].contents() == 777


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"config": {"model_type": "qwen3"}}, "architecture is qwen3"),
        ({"config": {"rope_scaling": {"rope_type": "llama3"}}}, "rope_scaling"),
        ({"config": {"rope_parameters": {"rope_type": "yarn"}}}, "rope_parameters"),
        ({"config": SMOLLM3 | {"no_rope_layers": [1, 0, 1, 0, 1]}, "layers": 5}, "no_rope_layers"),
        ({"config": SMOLLM3 | {"use_sliding_window": True}, "layers": 5}, "use_sliding_window"),
        ({"config": {"hidden_act": "gelu"}}, "hidden_act"),
        ({"config": {"intermediate_size": 512}}, "shape"),
        ({"weights": {"lm_head.weight": None}}, "lm_head.weight is missing"),
        ({"weights": {"model.layers.0.self_attn.q_proj.bias": np.zeros(256, np.float32)}}, "no place for"),
        ({"weights": {"model.norm.weight": np.zeros(256, np.int8)}}, "I8 numbers"),
        ({"tokenizer": {"normalizer": {"type": "NFC"}}}, "not plain byte-level BPE"),
        ({"tokenizer": {"pre_tokenizer": {"type": "Metaspace"}}}, "unfamiliar rules"),
        ({"options": {"add_bos_token": True}}, "adds tokens"),
        ({"options": {"eos_token": None}}, "ends a reply"),
        ({"options": {"chat_template": None}}, "no chat template"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_would_not_be_reproduced_is_refused_before_writing(tmp_path, change, reason):
    with pytest.raises(ModelError, match=f"cannot be converted faithfully: .*{reason}"):
        write_gguf(lay_out(tmp_path / "source", llama_files(**change)), tmp_path / "model.gguf", "Tiny", print)
    assert not (tmp_path / "model.gguf").exists()


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("config.json", b"{", "cannot be read"),
        ("config.json", json.dumps({"model_type": "llama"}).encode(), "does not give"),
        ("model.safetensors", b"<html>Not found</html>", "not a safetensors file"),
        ("model.safetensors", None, "incomplete"),
    ],
)
def test_a_broken_source_file_is_named(tmp_path, name, data, reason):
    files = llama_files()
    source = lay_out(tmp_path / "source", files | {name: data or files[name][:-1]})
    with pytest.raises(ModelError, match=f"{name} .*{reason}"):
        write_gguf(source, tmp_path / "model.gguf", "Tiny", print)
