import re

import pytest

from desktop_agent.models import catalogue


def test_every_file_is_pinned():
    loaded = catalogue.load()
    assert all(bool(entry.weights) == bool(entry.converted_name) for entry in loaded.chat)
    chat = [snapshot for entry in loaded.chat for snapshot in (entry.gguf, entry.weights) if snapshot]
    for snapshot in (loaded.embedder, loaded.reranker, loaded.checker, *chat):
        assert re.fullmatch("[0-9a-f]{40}", snapshot.revision)
        assert snapshot.files
        assert all(file.size > 0 and re.fullmatch("[0-9a-f]{64}", file.sha256) for file in snapshot.files)


@pytest.mark.parametrize(
    ("reported_gib", "expected"),
    [(2, "smollm2-1.7b"), (3.8, "smollm2-1.7b"), (5.8, "smollm3-3b"), (7.2, "qwen3-4b"), (64, "qwen3-4b")],
)
def test_the_recommendation_follows_the_ram(reported_gib, expected):
    assert catalogue.load().recommended(int(reported_gib * 2**30)).id == expected


def test_a_models_sampling_is_found_by_the_name_of_its_file():
    sampling_for = catalogue.load().sampling_for
    assert sampling_for("Qwen3-4B-Instruct-2507-Q4_K_M.gguf").top_k == 20
    assert sampling_for("smollm2-1.7b-instruct-q4_k_m.converted.gguf").temperature == 0.2
    assert sampling_for("mine.gguf") is None


@pytest.mark.parametrize(
    ("wanted", "gib", "expected"),
    [
        ("gemma-4-e4b", 16, ["smollm3-3b", "smollm2-1.7b"]),
        ("qwen3-4b", 8, ["smollm3-3b", "smollm2-1.7b"]),
        ("qwen3-4b", 2, ["smollm2-1.7b"]),
        ("smollm3-3b", 16, ["smollm2-1.7b"]),
        ("smollm2-1.7b", 16, []),
    ],
)
def test_the_fallbacks_are_smaller_and_follow_the_ram(wanted, gib, expected):
    loaded = catalogue.load()
    assert [entry.id for entry in loaded.fallbacks(loaded.entry(wanted), gib * 2**30)] == expected
