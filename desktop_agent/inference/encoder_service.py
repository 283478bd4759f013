"""The embedder and the reranker, inside their worker. They are loaded from folders, so nothing goes online."""

from typing import Any

import numpy as np
from sentence_transformers import CrossEncoder, SentenceTransformer

from desktop_agent.errors import ModelError
from desktop_agent.inference.classifier import Classifier, examples
from desktop_agent.inference.encoders import Judgement
from desktop_agent.inference.worker import Caller


class EncoderService:
    def __init__(self, _caller: Caller) -> None:
        self._embedder: Any = None
        self._other: Any = None
        self._reranker: Any = None
        self._classifier: Classifier | None = None

    def load(self, embedder: str, reranker: str) -> None:
        self._embedder = SentenceTransformer(embedder, device="cpu", local_files_only=True)
        self._reranker = CrossEncoder(reranker, device="cpu", local_files_only=True, max_length=256)

    def embed(self, texts: list[str], folder: str | None) -> list[bytes]:
        """With the embedder in `folder`, if one is named. The first stays loaded for the classifier."""
        if folder and self._other is None:
            self._other = SentenceTransformer(folder, device="cpu", local_files_only=True)
            # It is saved as reading 128 tokens, which is less than a passage in most languages.
            self._other.max_seq_length = 256
        return [vector.astype(np.float32).tobytes() for vector in self._vectors(texts, other=bool(folder))]

    def judge(self, sentences: list[str]) -> list[Judgement]:
        self._classifier = self._classifier or Classifier(self._vectors, examples())
        return self._classifier.judge(sentences)

    def _vectors(self, texts: list[str], other: bool = False) -> Any:
        vectors = (self._other if other else self._embedder).encode(
            texts, normalize_embeddings=True, show_progress_bar=False
        )
        # One such vector in the index would spoil every ranking.
        if not (np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            raise ModelError("The search model gave a meaningless answer. Its files may be damaged.")
        return vectors

    def rerank(self, query: str, texts: list[str]) -> list[float]:
        scores = self._reranker.predict([(query, text) for text in texts], batch_size=8, show_progress_bar=False)
        return [float(score) for score in scores]
