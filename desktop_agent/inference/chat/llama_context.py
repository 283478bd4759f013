"""A llama.cpp context that knows which tokens it holds. Runs only in the worker."""

import ctypes
import sys
import threading
from collections.abc import Sequence

import llama_cpp as llama
import psutil

from desktop_agent.errors import ModelError

SLICE = 256
"""Tokens evaluated together. More is a little faster, but a slice that is cancelled is lost whole."""
_MOST_SCORES = 2**19
"""Of one head's attention, held at once: the tokens evaluated together, times the context's size."""
_ABORTED = 2


def threads() -> int:
    """Physical cores, within what this process may use: a thread too many slows llama.cpp down severely."""
    process = psutil.Process()
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
    return max(1, min(_fast_cores() or psutil.cpu_count(logical=False) or 1, allowed or 1))


def _fast_cores() -> int:
    """On Apple silicon, whose efficiency cores would keep the others waiting. Elsewhere, 0."""
    count, size = ctypes.c_int32(), ctypes.c_size_t(4)
    if sys.platform == "darwin":
        name = b"hw.perflevel0.physicalcpu"
        ctypes.CDLL(None).sysctlbyname(name, ctypes.byref(count), ctypes.byref(size), None, ctypes.c_size_t())
    return count.value


def rewinds(model: llama.llama_model_p) -> bool:
    """Whether its cache can drop its last tokens and keep the rest."""
    return not (llama.llama_model_is_hybrid(model) or llama.llama_model_is_recurrent(model))


class Context:
    def __init__(self, model: llama.llama_model_p, size: int, cancelled: threading.Event, on_gpu: bool = False) -> None:
        params = llama.llama_context_default_params()
        params.n_ctx = size
        params.n_batch = params.n_ubatch = SLICE
        params.n_threads = params.n_threads_batch = threads()
        if not on_gpu:
            # On a CPU, flash attention is slow for fewer than 64 tokens, which is nearly all that a chat evaluates:
            # 1,600 tokens in, it halves the speed of writing.
            params.flash_attn_type = llama.LLAMA_FLASH_ATTN_TYPE_DISABLED
            params.n_ubatch = max(64, min(SLICE, _MOST_SCORES // size))
        handle = llama.llama_init_from_model(model, params)
        if not handle:
            raise ModelError(
                f"There is not enough free memory (RAM) to run this model with a context of {size:,} tokens."
                " Close other programs, or choose a smaller model."
            )
        self.handle = handle
        self._rewinds = rewinds(model)
        self._cancelled = cancelled
        self._abort = llama.ggml_abort_callback(lambda _: cancelled.is_set())
        self.size = size
        self.tokens: list[int] = []
        self._has_logits = False
        self._batch = llama.llama_batch_init(SLICE, 0, 1)

    def free(self) -> None:
        llama.llama_batch_free(self._batch)
        llama.llama_free(self.handle)

    def read(self, prompt: Sequence[int], *, need_logits: bool) -> int:
        """Make the context hold the prompt, or as much as time allows. Returns how many tokens that took."""
        shared = next((i for i, (a, b) in enumerate(zip(self.tokens, prompt, strict=False)) if a != b), None)
        shared = min(len(self.tokens), len(prompt)) if shared is None else shared
        if not (self._has_logits and shared == len(prompt) == len(self.tokens)):
            self.keep(min(shared, len(prompt) - need_logits))
        cached = len(self.tokens)
        # llama.cpp asks between the steps of an evaluation, so even a long slice gives way at once.
        llama.llama_set_abort_callback(self.handle, self._abort, None)
        try:
            while len(self.tokens) < len(prompt) and not self._cancelled.is_set():
                self.append(prompt[len(self.tokens) : len(self.tokens) + SLICE])
        finally:
            llama.llama_set_abort_callback(self.handle, llama.ggml_abort_callback(), None)
        return len(self.tokens) - cached

    def keep(self, count: int) -> None:
        """Drop all but the first tokens. A hybrid model cannot, and starts again from none."""
        if count >= len(self.tokens):
            return
        self._has_logits = False
        memory = llama.llama_get_memory(self.handle)
        assert memory
        if not count or not llama.llama_memory_seq_rm(memory, 0, count, -1):
            llama.llama_memory_clear(memory, True)
            count = 0
        del self.tokens[count:]

    def append(self, tokens: Sequence[int], *, all_logits: bool = False) -> None:
        batch = self._batch
        batch.n_tokens = len(tokens)
        for i, token in enumerate(tokens):
            batch.token[i] = token
            batch.pos[i] = len(self.tokens) + i
            batch.n_seq_id[i] = 1
            batch.seq_id[i][0] = 0
            batch.logits[i] = all_logits or i == len(tokens) - 1
        code = llama.llama_decode(self.handle, batch)
        self.tokens += tokens
        self._has_logits = True
        if code == _ABORTED:
            self.keep(len(self.tokens) - len(tokens) if self._rewinds else 0)
        elif code:
            self.keep(0)
            raise ModelError(f"The model could not read its prompt (llama.cpp code {code}). Try again.")
