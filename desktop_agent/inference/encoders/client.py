"""The embedder, the reranker and the checker, as the rest of the program uses them. They load on first need."""

import math
import threading
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from desktop_agent.inference.encoders.errand import Errand
from desktop_agent.inference.encoders.meaning import Cue, Marks, Meaning
from desktop_agent.inference.encoders.parts import Bearing, Part
from desktop_agent.inference.process import Worker
from desktop_agent.records import ENGLISH


class Encoders(Protocol):
    @property
    def ready(self) -> bool: ...

    def start(self) -> None:
        """Begin loading, without waiting for it."""

    def load(self) -> None: ...

    def embed(self, texts: Sequence[str], embedder: str = ENGLISH) -> list[bytes]:
        """A vector of length 1 for each text, as 32-bit floats. Those of different embedders cannot be compared."""

    def embed_many(self, texts: Sequence[str], embedder: str, stop: threading.Event | None) -> dict[int, bytes]:
        """Faster, and very slightly less exact. By position, and only those that were done before `stop`."""

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query, as log-odds."""

    def classify(self, texts: Sequence[str]) -> list[Meaning]: ...

    def cues(self, texts: Sequence[str]) -> list[frozenset[Cue]]: ...

    def errands(self, sentences: Sequence[str]) -> list[Errand]: ...

    def support(self, cases: Sequence[tuple[str, str]]) -> list[float]:
        """For each text and claim, the chance that the text supports the claim. With none it loads the checker."""

    def mark(self, question: str, groups: Sequence[Sequence[str]]) -> list[list[Marks]]:
        """The notes of a group are read together. They are a handful, oldest first."""

    def read(self, before: str, text: str) -> list[Part]:
        """The parts of a message, in order. `before` is the `context` of the turn before it, if there was one."""

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Bearing]:
        """For each earlier fact and later statement."""

    def close(self) -> None: ...


def similarity(a: bytes, b: bytes) -> float:
    return math.fsum(x * y for x, y in zip(array("f", a), array("f", b), strict=True))


class LocalEncoders:
    def __init__(self, locate: Callable[[str], tuple[Path, Path]], locate_checker: Callable[[], Path]) -> None:
        """`locate` gives the folders of an embedder, by its name, and of the reranker."""
        self._locate = locate
        self._locate_checker = locate_checker
        self._loading = threading.Lock()
        self._worker: Worker | None = None
        self._loaded = False

    @property
    def ready(self) -> bool:
        return bool(self._loaded and self._worker and self._worker.alive)

    def start(self) -> None:
        with self._loading:
            self._started()

    def load(self) -> None:
        self._running()

    def _started(self) -> Worker:
        if not (self._worker and self._worker.alive):
            self.close()
            self._locate(ENGLISH)
            self._worker = Worker("encoders", "The search model")
        return self._worker

    def _running(self) -> Worker:
        with self._loading:
            worker = self._started()
            if not self._loaded:
                worker.call("load", *map(str, self._locate(ENGLISH)))
                self._loaded = True
            return worker

    def embed(self, texts: Sequence[str], embedder: str = ENGLISH) -> list[bytes]:
        return self._running().call("embed", list(texts), self._other(embedder)) if texts else []

    def embed_many(self, texts: Sequence[str], embedder: str, stop: threading.Event | None) -> dict[int, bytes]:
        return self._running().call("embed_many", list(texts), self._other(embedder), stop=stop) if texts else {}

    def _other(self, embedder: str) -> str | None:
        return None if embedder == ENGLISH else str(self._locate(embedder)[0])

    def rerank(self, query: str, texts: Sequence[str]) -> list[float]:
        return self._running().call("rerank", query, list(texts)) if texts else []

    def classify(self, texts: Sequence[str]) -> list[Meaning]:
        return self._running().call("classify", list(texts)) if texts else []

    def cues(self, texts: Sequence[str]) -> list[frozenset[Cue]]:
        return self._running().call("cues", list(texts)) if texts else []

    def errands(self, sentences: Sequence[str]) -> list[Errand]:
        return self._running().call("errands", list(sentences)) if sentences else []

    def support(self, cases: Sequence[tuple[str, str]]) -> list[float]:
        chances: list[float] = self._running().call("support", list(cases), str(self._locate_checker()))
        return chances

    def mark(self, question: str, groups: Sequence[Sequence[str]]) -> list[list[Marks]]:
        cases = [(question, list(notes)) for notes in groups]
        return self._running().call("mark", cases, str(self._locate_checker())) if cases else []

    def read(self, before: str, text: str) -> list[Part]:
        parts: list[Part] = self._running().call("read", before, text, str(self._locate_checker()))
        return parts

    def compare(self, pairs: Sequence[tuple[str, str]]) -> list[Bearing]:
        return self._running().call("compare", list(pairs), str(self._locate_checker())) if pairs else []

    def close(self) -> None:
        worker, self._worker, self._loaded = self._worker, None, False
        if worker:
            worker.close()
