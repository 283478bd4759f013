"""The embedder, the reranker and the checker, inside their worker. They load from folders, so nothing goes online."""

from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from desktop_agent import paths
from desktop_agent.errors import ModelError
from desktop_agent.inference.caller import Caller
from desktop_agent.inference.encoders import (
    cue_classifier,
    errand_classifier,
    message_classifier,
    part_tagger,
    quantised_embedder,
)
from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.checker import Case, Checker
from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.inference.encoders.meaning import Cue, Marks, Meaning
from desktop_agent.inference.encoders.parts import Bearing, Part

_SLICE = 8
_SLICE_TOKENS = 640
"""About a tenth of a second's work on two cores, which is how long a new message may wait."""


def _checked(vectors: Any) -> Any:
    # One such vector in the index would spoil every ranking.
    if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
        raise ModelError("The search model gave a meaningless answer. Its files may be damaged.")
    return vectors.astype(np.float32)


def _vectors(model: Any, texts: list[str]) -> Any:
    return _checked(model.encode(texts, batch_size=_SLICE, normalize_embeddings=True, show_progress_bar=False))


def _of_tokens(model: Any, rows: list[list[int]]) -> Any:
    """As `_vectors`, for texts that are tokenised already. The longest comes first."""
    width, padding = len(rows[0]), model.tokenizer.pad_token_id
    features = {
        "input_ids": torch.tensor([row + [padding] * (width - len(row)) for row in rows]),
        "attention_mask": (torch.arange(width) < torch.tensor([[len(row)] for row in rows])).long(),
    }
    with torch.inference_mode():
        return _checked(torch.nn.functional.normalize(model(features)["sentence_embedding"]).numpy())


class EncoderService:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        caller.cores.on_change = torch.set_num_threads
        self._english: Any = None
        self._quick: Any = None
        self._other: Any = None
        self._reranker: Any = None
        self._checker: Checker | None = None
        self._adapters: dict[str, Adapter] = {}

    def load(self, embedder: str, reranker: str) -> None:
        self._english = SentenceTransformer(embedder, device="cpu", local_files_only=True)
        self._reranker = CrossEncoder(reranker, device="cpu", local_files_only=True, max_length=256)
        for name in ("messages", "cues", "errands"):
            self._adapters[name] = Adapter.read(self._english[0].auto_model, paths.resource(f"adapters/{name}.npz"))

    def embed(self, texts: list[str], folder: str | None) -> list[bytes]:
        return [vector.tobytes() for vector in _vectors(self._embedder(folder), texts)]

    def embed_many(self, texts: list[str], folder: str | None) -> dict[int, bytes]:
        """Slices of nearly equal texts need little padding, and small ones stay in the processor's cache."""
        # The multilingual embedder has not been measured in 8 bits.
        if not folder and self._quick is None:
            self._quick = (
                quantised_embedder.quickened(self._english) if quantised_embedder.available() else self._english
            )
        model = (self._embedder(folder) if folder else self._quick).eval()
        tokens = model.tokenizer([text.strip() for text in texts], truncation=True, max_length=model.max_seq_length)
        rows = tokens["input_ids"]
        waiting, done = sorted(range(len(rows)), key=lambda i: -len(rows[i])), dict[int, bytes]()
        while waiting and not self._caller.cancelled.is_set():
            count = max(1, _SLICE_TOKENS // len(rows[waiting[0]]))
            now, waiting = waiting[:count], waiting[count:]
            vectors = _of_tokens(model, [rows[i] for i in now])
            done |= {i: vector.tobytes() for i, vector in zip(now, vectors, strict=True)}
        return done

    def classify(self, texts: list[str]) -> list[Meaning]:
        return message_classifier.meanings(self._english, self._adapters["messages"], texts)

    def cues(self, texts: list[str]) -> list[frozenset[Cue]]:
        return cue_classifier.cues(self._english, self._adapters["cues"], texts)

    def errands(self, sentences: list[str]) -> list[Errand]:
        return errand_classifier.errands(self._english, self._adapters["errands"], sentences)

    def support(self, cases: list[tuple[str, str]], folder: str) -> list[float]:
        checker = self._checking(folder)
        return checker.support(cases) if cases else []

    def mark(self, cases: list[Case], folder: str) -> list[list[Marks]]:
        return self._checking(folder).marks(self._adapters["notes"], cases)

    def read(self, before: str, text: str, folder: str) -> list[Part]:
        return part_tagger.parts(self._checking(folder), self._adapters["reading"], before, text)

    def compare(self, pairs: list[tuple[str, str]], folder: str) -> list[Bearing]:
        return part_tagger.bearings(self._checking(folder), self._adapters["changes"], pairs)

    def _checking(self, folder: str) -> Checker:
        if not self._checker:
            checker = Checker(folder)
            for name in ("notes", "reading", "changes"):
                self._adapters[name] = Adapter.read(checker.encoder, paths.resource(f"adapters/{name}.npz"))
            self._checker = checker
        return self._checker

    def rerank(self, query: str, texts: list[str]) -> list[float]:
        scores = self._reranker.predict([(query, text) for text in texts], batch_size=_SLICE, show_progress_bar=False)
        return [float(score) for score in scores]

    def _embedder(self, folder: str | None) -> Any:
        if folder and self._other is None:
            self._other = SentenceTransformer(folder, device="cpu", local_files_only=True)
            # It is saved as reading 128 tokens, which is less than a passage in most languages.
            self._other.max_seq_length = 256
        return self._other if folder else self._english
