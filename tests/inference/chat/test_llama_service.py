"""llama.cpp itself, running a tiny model with random weights."""

import contextlib

import numpy as np
import pytest

from desktop_agent.inference.chat.generation import GREEDY, MODERATE, Lane, Request, Sampling
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.conversion.gguf_writer import write_gguf
from tests.tiny_models import lay_out, llama_files

LANE = Lane("chat", 256)
REASONING = ("<think>", "<|channel>", "<|channel|>")
ADDED = (*REASONING, "</think>", "<<think>>", "   ")


@contextlib.contextmanager
def running(folder, **changes):
    write_gguf(lay_out(folder / "source", llama_files(added=ADDED, **changes)), folder / "tiny.gguf", "Tiny", print)
    with contextlib.closing(LlamaModel(lambda: folder / "tiny.gguf", LANE.size)) as model:
        yield model


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    with running(tmp_path_factory.mktemp("tiny")) as model:
        yield model


@pytest.fixture(scope="module")
def tokenizer():
    import tokenizers

    return tokenizers.Tokenizer.from_str(llama_files(added=ADDED)["tokenizer.json"].decode())


@pytest.mark.parametrize(
    "text", ["the <think> cat</think>", "<|channel><|channel|>", "<<think>>", "<|im_end|>é<think>"]
)
def test_markup_that_is_typed_stays_text(tiny, tokenizer, text):
    tokens = tiny.tokenize(text)
    assert tokenizer.get_added_tokens_decoder().keys().isdisjoint(tokens)
    assert tokenizer.decode(tokens) == text


def test_ordinary_text_is_split_as_the_publisher_splits_it(tiny, tokenizer):
    text = "the cat   sat < think >"
    assert tiny.tokenize(text) == tokenizer.encode(text).ids


def test_a_model_that_would_reason_aloud_cannot_start_to(tmp_path, tokenizer):
    openers = [tokenizer.token_to_id(text) for text in REASONING]
    head = np.zeros((288, 256), np.float32)
    head[openers], head[cat := tokenizer.token_to_id("Ġcat")] = 2, 1
    weights = {"lm_head.weight": head, "model.embed_tokens.weight": np.full_like(head, 1000)}
    with running(tmp_path, weights=weights) as model:
        assert model.generate(Request(LANE, model.tokenize("the"), 3)).tokens == 3 * [cat]


def test_only_the_seed_changes_what_a_request_gives(tiny):
    def written(sampling, seed):
        return tiny.generate(Request(LANE, tiny.tokenize("the cat"), 12, sampling, seed)).tokens

    assert tiny.load().sampling == MODERATE
    assert written(MODERATE, 1) == written(MODERATE, 1) != written(MODERATE, 2)
    assert written(GREEDY, 1) == written(GREEDY, 2)
    for narrow in (Sampling(1, top_k=1), Sampling(1, top_p=0.001), Sampling(1, top_k=0, min_p=1)):
        assert written(narrow, 3) == written(GREEDY, 1)


def test_a_saved_cache_carries_on_in_a_new_worker_but_not_in_another_model(tiny, tmp_path):
    request, file, key = Request(LANE, tiny.tokenize("the cat sat " * 20), 8), tmp_path / "saved", bytes(32)
    expected = tiny.generate(request).tokens
    tiny.save(LANE, request.prompt[:-1], "a note", file, key)
    tiny.close()
    assert tiny.restore(LANE, file, b"k" * 32) is None
    assert tiny.restore(LANE, file, key) == "a note"
    again = tiny.generate(request)
    assert (again.tokens, again.evaluated) == (expected, 1)
    with running(tmp_path) as other:
        assert other.restore(LANE, file, key) is None
