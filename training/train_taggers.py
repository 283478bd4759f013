"""Train a tagger, which ships as resources/NAME.npz.

python -m training.train_taggers secrets | assertions | essentials | tense | shelf_life | phrasing

It starts from the embedder's vectors for whole words, made shorter.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import load_file
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, dropout, embedding_bag

from desktop_agent import paths
from desktop_agent.language import tagger
from desktop_agent.models.choice import Models
from training.assertion_examples import AssertionExamples
from training.essential_examples import EssentialExamples
from training.phrasing_examples import PhrasingExamples
from training.secret_examples import SecretExamples
from training.shelf_life_examples import ShelfLifeExamples
from training.templates import UNKNOWN, Example
from training.tense_examples import TenseExamples

Examples = SecretExamples | AssertionExamples | EssentialExamples | TenseExamples | ShelfLifeExamples | PhrasingExamples
_TAGGERS: dict[str, tuple[type[Examples], int, int | None]] = {
    "secrets": (SecretExamples, 750_000, None),
    "assertions": (AssertionExamples, 170_000, 12_000),
    "essentials": (EssentialExamples, 240_000, None),
    "tense": (TenseExamples, 60_000, 20_000),
    "shelf_life": (ShelfLifeExamples, 100_000, 20_000),
    "phrasing": (PhrasingExamples, 200_000, 20_000),
}
"""What makes the examples, how many there are, and how many of the commonest words have a meaning."""
_BATCH = 48
_MEANING, _SPELLING, _NEAR, _FAR = 64, 24, 96, 64
_STEPS = 24
"""A word's vector is stored as whole numbers of these steps to the standard deviation."""


def word_vectors(embedder: Path) -> tuple[list[str], Any]:
    """The first word is the empty one, which stands for any that is unknown."""
    pieces = (embedder / "vocab.txt").read_text(encoding="utf-8").split("\n")
    rows = [row for row, piece in enumerate(pieces) if piece.isascii() and piece.isalpha()]
    vectors = load_file(embedder / "model.safetensors")["embeddings.word_embeddings.weight"][rows]
    vectors -= vectors.mean(0)
    short = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_MEANING:]
    steps = np.clip(np.round(short / short.std() * _STEPS), -127, 127).astype(np.int8)
    return ["", *(pieces[row] for row in rows)], np.vstack([np.zeros_like(steps[:1]), steps])


def neighbours(words: list[str], vectors: Any) -> dict[str, list[str]]:
    common = vectors[1:9000] / np.linalg.norm(vectors[1:9000], axis=1, keepdims=True).astype(np.float32)
    nearest = (np.argpartition(-common @ one, 6)[:6] for one in common)
    return {word: [words[row + 1] for row in rows] for word, rows in zip(words[1:], nearest, strict=False)}


def batches(words: list[str], make: Callable[[], Example], count: int) -> list[tuple[Any, Any]]:
    """The examples of a batch are equally long, so that there is no padding."""
    vocabulary = {word: n for n, word in enumerate(words)}
    by_length = defaultdict(list)
    for _ in range(count):
        example = make()
        by_length[len(example)].append(example)
    seen = {word for some in by_length.values() for example in some for word, _ in example}
    known = {word: np.array(tagger.features(word, vocabulary), np.int16) for word in seen}
    found = [
        (
            np.array([[known[word] for word, _ in example] for example in some[start : start + _BATCH]]),
            np.array([[label for _, label in example] for example in some[start : start + _BATCH]], np.float16),
        )
        for some in by_length.values()
        for start in range(0, len(some), _BATCH)
    ]
    return random.sample(found, len(found))


class Network:
    def __init__(self, vectors: Any) -> None:
        self._vectors = vectors
        self._meanings = torch.from_numpy(vectors).float() / _STEPS
        self._buckets = nn.Embedding.from_pretrained(0.1 * torch.randn(tagger.BUCKETS, _SPELLING), freeze=False)
        self._near = nn.Conv1d(_MEANING + 2 * _SPELLING, _NEAR, 3, padding=1)
        self._far = nn.LSTM(_NEAR, _FAR, batch_first=True, bidirectional=True)
        self._both = nn.Conv1d(_NEAR + 2 * _FAR, _FAR, 3, padding=1)
        self._verdict = nn.Linear(_FAR, 1)

    def logits(self, rows: Any, noise: float = 0) -> Any:
        """`noise` is the share of words whose spelling is withheld, so that their meaning has to serve."""
        runs = embedding_bag(rows[..., 3:].flatten(0, 1), self._buckets.weight).unflatten(0, rows.shape[:2])
        shape, whole = self._buckets(rows[..., 1:3]).unbind(2)
        spelling = (whole + runs) / 2 * ((torch.rand(rows.shape[:2]) >= noise) | (rows[..., 0] == 0))[..., None]
        words = torch.cat([dropout(self._meanings[rows[..., 0]], noise), shape, spelling], 2)
        near = self._near(words.mT).relu().mT
        both = self._both(torch.cat([dropout(near, noise), self._far(near)[0]], 2).mT).relu().mT
        return self._verdict(both)[..., 0]

    def fit(self, taught: list[tuple[Any, Any]]) -> None:
        layers = nn.ModuleList([self._near, self._far, self._both, self._verdict])
        groups = [{"params": layers.parameters()}, {"params": self._buckets.parameters()}]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [5e-3, 3e-2], len(taught), pct_start=0.1)
        for rows, labels in taught:
            optimiser.zero_grad()
            logits = self.logits(torch.from_numpy(rows).long(), noise=0.15)
            wanted = torch.from_numpy(labels).float()
            loss = binary_cross_entropy_with_logits(logits, wanted, (wanted != UNKNOWN).float(), reduction="sum")
            (loss / _BATCH).backward()
            nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
            optimiser.step()
            schedule.step()

    def write(self, file: Path, words: list[str]) -> None:
        def paired(name: str) -> Any:
            return torch.stack([getattr(self._far, f"{name}_l0{way}") for way in ("", "_reverse")])

        near = self._near.weight.permute(2, 1, 0).clone()
        near[:, :_MEANING] /= _STEPS
        weights = {
            "buckets": self._buckets.weight,
            "near": near,
            "near_bias": self._near.bias,
            "inward": paired("weight_ih").mT,
            "inward_bias": paired("bias_ih") + paired("bias_hh"),
            "around": paired("weight_hh").mT,
            "both": self._both.weight.permute(2, 1, 0),
            "both_bias": self._both.bias,
            "verdict": self._verdict.weight[0],
            "verdict_bias": self._verdict.bias,
        }
        halves = {name: one.detach().half().contiguous().numpy() for name, one in weights.items()}
        spelled = np.frombuffer("\n".join(words).encode(), np.uint8)
        np.savez_compressed(file, words=spelled, meanings=self._vectors, **halves)


def train(name: str) -> None:
    examples, count, known = _TAGGERS[name]
    random.seed(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as no_settings:
        words, vectors = (one[:known] for one in word_vectors(Models(Path(no_settings)).require_encoders()[0]))
    network = Network(vectors)
    network.fit(batches(words, examples(words[1:], neighbours(words, vectors)).one, count))
    network.write(paths.resource(f"{name}.npz"), words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("name", choices=_TAGGERS)
    train(parser.parse_args().name)


if __name__ == "__main__":
    main()
