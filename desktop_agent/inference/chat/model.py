"""The chat model, as the rest of the program uses it. It loads on first need, and again after a crash."""

import contextlib
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from desktop_agent.errors import DesktopAgentError, ModelCrashedError, ModelError
from desktop_agent.inference.chat import model_file
from desktop_agent.inference.chat.generation import Generation, Lane, Request, Sampling, Vocabulary
from desktop_agent.inference.chat.template import read_format
from desktop_agent.inference.process import Worker

BACKGROUND_TOKENS = 5120
"""The size of the other lanes together, such as learning and reading. Each is made when first needed."""


@dataclass(frozen=True)
class Loaded:
    """A model's `ChatFormat` as tokens, and its limits. Tokens from one `Loaded` mean nothing to another."""

    path: Path
    context_tokens: int
    opening: list[int]
    before_first: list[int]
    before_reply: list[int]
    before_next: list[int]
    sampling: Sampling
    """For replies: what its makers recommend."""
    rewinds: bool = True
    """Whether a wrong guess at the prompt costs only the tokens that were wrong."""

    def task(self, system: list[int], request: list[int]) -> list[int]:
        """A prompt of one request, up to where its answer begins."""
        return [*self.opening, *system, *self.before_first, *request, *self.before_reply]


class ChatModel(Protocol):
    @property
    def ready(self) -> bool: ...

    def load(self) -> Loaded: ...

    def adopt(self, path: Path, context_tokens: int) -> Loaded:
        """Load this model with this context, to see that it runs. If it does not, the next `load` is as before."""

    def tokenize(self, text: str) -> list[int]:
        """Whatever the text holds, it stays text: it yields no control tokens, and no added ones such as `<think>`."""

    def prepare(self, lane: Lane, prompt: list[int], stop: threading.Event | None = None) -> None:
        """Read a prompt into the cache ahead of need."""

    def generate(
        self, request: Request, on_text: Callable[[str], None] | None = None, stop: threading.Event | None = None
    ) -> Generation: ...

    def logits(self, lane: Lane, prompt: list[int], tokens: list[int], stop: threading.Event | None) -> list[float]:
        """The score of each of these tokens as the one that comes next. Empty if it was stopped."""

    def save(self, lane: Lane, prompt: list[int], note: str, file: Path, key: bytes) -> None:
        """Encrypt into the file as much of the prompt as the lane has read, with a note of the caller's."""

    def restore(self, lane: Lane, file: Path, key: bytes) -> str | None:
        """Have the lane hold what was saved, and return the note. None if the file is damaged, or another model's."""

    def clear(self) -> None:
        """Empty every cache."""

    def close(self) -> None: ...


class LlamaModel:
    def __init__(
        self,
        locate: Callable[[], Path],
        context_tokens: int,
        recommended_sampling: Callable[[str], Sampling | None] = lambda _: None,
    ) -> None:
        """`recommended_sampling` is given a model's file name. What it returns outranks what the file says."""
        self._locate = locate
        self._recommended_sampling = recommended_sampling
        self._context_tokens = context_tokens
        self._try_gpu = True
        self._loading = threading.Lock()
        self._worker: Worker | None = None
        self._loaded: Loaded | None = None

    @property
    def ready(self) -> bool:
        try:
            return self._holds(self._locate())
        except DesktopAgentError:
            return False

    def _holds(self, path: Path) -> bool:
        loaded, worker = self._loaded, self._worker
        return bool(loaded and loaded.path == path and worker and worker.alive)

    def load(self) -> Loaded:
        with self._loading:
            path = self._locate()
            if not (self._loaded and self._holds(path)):
                self.close()
                try:
                    self._loaded = self._start(path, self._context_tokens)
                except BaseException:
                    self.close()
                    raise
            return self._loaded

    def adopt(self, path: Path, context_tokens: int) -> Loaded:
        with self._loading:
            # Two models at once may not fit in RAM.
            self.close()
            try:
                self._loaded = loaded = self._start(path, context_tokens)
                # A context is only made when it is first used, and that is where a size too large fails.
                self.prepare(Lane("chat", loaded.context_tokens), loaded.opening + loaded.before_first)
            except BaseException:
                self.close()
                raise
            self._context_tokens = context_tokens
            return loaded

    def _start(self, path: Path, context_tokens: int) -> Loaded:
        facts = model_file.inspect_chat_model(path)
        size = min(context_tokens, facts.trained_context or context_tokens) // 256 * 256
        model_file.check_ram(facts, size + BACKGROUND_TOKENS)
        worker, vocabulary = self._spawn(path, size, model_file.room_to_repack(facts, size + BACKGROUND_TOKENS))
        form = read_format(facts.chat_template, vocabulary, path.name)
        pieces = (form.opening, form.before_first, form.before_reply, form.before_next)
        opening, before_first, before_reply, before_next = (worker.call("tokenize", piece, True) for piece in pieces)
        sampling = self._recommended_sampling(path.name) or facts.sampling
        return Loaded(path, size, opening, before_first, before_reply, before_next, sampling, vocabulary.rewinds)

    def _spawn(self, path: Path, size: int, repack: bool) -> tuple[Worker, Vocabulary]:
        """On the GPU if this build of llama.cpp has one that works, and otherwise on the CPU."""
        self._worker = worker = Worker("chat", "The chat model")
        if self._try_gpu and worker.call("has_gpu"):
            try:
                vocabulary = worker.call("load", str(path), True, repack)
                # Too little video memory only shows once the contexts are made and used.
                for lane in (Lane("chat", size), Lane("trial", BACKGROUND_TOKENS)):
                    worker.call("prepare", lane, [0])
                worker.call("release", "trial")
            except ModelError:
                self._try_gpu = False
                worker.close()
                self._worker = worker = Worker("chat", "The chat model")
            else:
                return worker, vocabulary
        return worker, worker.call("load", str(path), False, repack)

    def _running(self) -> Worker:
        """The worker that `load` started, even if it has died: the caller should hear of that."""
        if not self._worker:
            self.load()
        assert self._worker
        return self._worker

    def tokenize(self, text: str) -> list[int]:
        tokens: list[int] = self._running().call("tokenize", text, False)
        return tokens

    def prepare(self, lane: Lane, prompt: list[int], stop: threading.Event | None = None) -> None:
        self._running().call("prepare", lane, prompt, stop=stop)

    def generate(
        self, request: Request, on_text: Callable[[str], None] | None = None, stop: threading.Event | None = None
    ) -> Generation:
        generation: Generation = self._running().call("generate", request, on_event=on_text, stop=stop)
        return generation

    def logits(self, lane: Lane, prompt: list[int], tokens: list[int], stop: threading.Event | None) -> list[float]:
        logits: list[float] = self._running().call("logits", lane, prompt, tokens, stop=stop)
        return logits

    def save(self, lane: Lane, prompt: list[int], note: str, file: Path, key: bytes) -> None:
        self._running().call("save", lane, prompt, note, file, key)

    def restore(self, lane: Lane, file: Path, key: bytes) -> str | None:
        note: str | None = self._running().call("restore", lane, file, key)
        return note

    def clear(self) -> None:
        # A worker that has died holds nothing.
        with contextlib.suppress(ModelCrashedError):
            if self._loaded and (worker := self._worker):
                worker.call("clear")

    def close(self) -> None:
        worker, self._worker, self._loaded = self._worker, None, None
        if worker:
            worker.close()
