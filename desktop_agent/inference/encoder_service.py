"""The embedder and the reranker, inside their worker. They are loaded from folders, so nothing goes online."""

import warnings
from typing import Any

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from desktop_agent.errors import ModelError
from desktop_agent.inference.classifier import Classifier, examples
from desktop_agent.inference.encoders import Judgement
from desktop_agent.inference.worker import Caller

_SLICE = 8
_SLICE_CHARACTERS = 2400
"""About a tenth of a second's work on two cores, which is how long a new message may wait."""


def _quantised(model: Any) -> Any:
    """A copy that multiplies in 8 bits. Each block's last layer has inputs too uneven for that, and is left out."""
    if torch.backends.quantized.engine == "none":
        return model
    with warnings.catch_warnings(action="ignore"):
        from torch.ao import quantization

        layers = {
            name: quantization.per_channel_dynamic_qconfig
            for name, layer in model.named_modules()
            if isinstance(layer, torch.nn.Linear) and ("attention" in name or "intermediate" in name)
        }
        return quantization.quantize_dynamic(model, layers)


def _vectors(model: Any, texts: list[str], batch: int = _SLICE) -> Any:
    vectors = model.encode(texts, batch_size=batch, normalize_embeddings=True, show_progress_bar=False)
    # One such vector in the index would spoil every ranking.
    if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
        raise ModelError("The search model gave a meaningless answer. Its files may be damaged.")
    return vectors.astype(np.float32)


class EncoderService:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._english: Any = None
        self._quick: Any = None
        self._other: Any = None
        self._reranker: Any = None
        self._classifier: Classifier | None = None

    def load(self, embedder: str, reranker: str) -> None:
        self._english = SentenceTransformer(embedder, device="cpu", local_files_only=True)
        self._reranker = CrossEncoder(reranker, device="cpu", local_files_only=True, max_length=256)

    def embed(self, texts: list[str], folder: str | None) -> list[bytes]:
        return [vector.tobytes() for vector in _vectors(self._embedder(folder), texts)]

    def embed_many(self, texts: list[str], folder: str | None) -> dict[int, bytes]:
        # A second copy of the multilingual embedder would take half a gigabyte.
        if not folder and self._quick is None:
            self._quick = _quantised(self._english)
        model = self._embedder(folder) if folder else self._quick
        waiting, done = sorted(range(len(texts)), key=lambda i: -len(texts[i])), dict[int, bytes]()
        while waiting and not self._caller.cancelled.is_set():
            count = max(1, _SLICE_CHARACTERS // max(len(texts[waiting[0]]), 40))
            now, waiting = waiting[:count], waiting[count:]
            vectors = _vectors(model, [texts[i] for i in now], count)
            done |= {i: vector.tobytes() for i, vector in zip(now, vectors, strict=True)}
        return done

    def judge(self, sentences: list[str]) -> list[Judgement]:
        """Always with the English embedder, which the classifier is tuned to."""
        self._classifier = self._classifier or Classifier(lambda texts: _vectors(self._english, texts, 32), examples())
        return self._classifier.judge(sentences)

    def rerank(self, query: str, texts: list[str]) -> list[float]:
        scores = self._reranker.predict([(query, text) for text in texts], batch_size=_SLICE, show_progress_bar=False)
        return [float(score) for score in scores]

    def _embedder(self, folder: str | None) -> Any:
        if folder and self._other is None:
            self._other = SentenceTransformer(folder, device="cpu", local_files_only=True)
            # It is saved as reading 128 tokens, which is less than a passage in most languages.
            self._other.max_seq_length = 256
        return self._other if folder else self._english
