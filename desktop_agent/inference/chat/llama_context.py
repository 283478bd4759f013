"""A llama.cpp context that knows which tokens it holds. Runs only in the worker."""

import ctypes
from collections.abc import Sequence

import llama_cpp as llama

from desktop_agent.errors import ModelError
from desktop_agent.inference.caller import Caller

SLICE = 256
"""Tokens evaluated together. More is a little faster, but a slice that is cancelled is lost whole."""
_MOST_SCORES = 2**19
"""Of one head's attention, held at once: the tokens evaluated together, times the context's size."""
_ABORTED = 2


def rewinds(model: llama.llama_model_p) -> bool:
    """Whether its cache can drop its last tokens and keep the rest."""
    return not (llama.llama_model_is_hybrid(model) or llama.llama_model_is_recurrent(model))


class Context:
    def __init__(self, model: llama.llama_model_p, size: int, caller: Caller, on_gpu: bool = False) -> None:
        params = llama.llama_context_default_params()
        params.n_ctx = size
        params.n_batch = params.n_ubatch = SLICE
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
        self._caller = caller
        self._abort = llama.ggml_abort_callback(lambda _: caller.cancelled.is_set())
        self.size = size
        self.tokens: list[int] = []
        self._has_logits = False
        self._batch = llama.llama_batch_init(SLICE, 0, 1)

    def free(self) -> None:
        llama.llama_batch_free(self._batch)
        llama.llama_free(self.handle)

    def read(self, prompt: Sequence[int], *, need_logits: bool) -> int:
        """Make the context hold the prompt, or as much as time allows. Returns how many tokens that took."""
        shared = self.shared_with(prompt)
        if not (self._has_logits and shared == len(prompt) == len(self.tokens)):
            self.keep(min(shared, len(prompt) - need_logits))
        cached = len(self.tokens)
        # llama.cpp asks between the steps of an evaluation, so even a long slice gives way at once.
        llama.llama_set_abort_callback(self.handle, self._abort, None)
        try:
            while len(self.tokens) < len(prompt) and not self._caller.cancelled.is_set():
                self.append(prompt[len(self.tokens) : len(self.tokens) + SLICE])
        finally:
            llama.llama_set_abort_callback(self.handle, llama.ggml_abort_callback(), None)
        return len(self.tokens) - cached

    def shared_with(self, prompt: Sequence[int]) -> int:
        unlike = (i for i, (a, b) in enumerate(zip(self.tokens, prompt, strict=False)) if a != b)
        return next(unlike, min(len(self.tokens), len(prompt)))

    def cache(self) -> bytearray:
        data = bytearray(size := llama.llama_state_seq_get_size(self.handle, 0))
        llama.llama_state_seq_get_data(self.handle, (ctypes.c_uint8 * size).from_buffer(data), size, 0)
        return data

    def adopt(self, tokens: list[int], cache: bytearray) -> None:
        """Hold what `cache` once gave, or nothing if it does not suit this context."""
        self.keep(0)
        if llama.llama_state_seq_set_data(self.handle, (ctypes.c_uint8 * len(cache)).from_buffer(cache), len(cache), 0):
            self.tokens = tokens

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
        threads = self._caller.cores.threads()
        llama.llama_set_n_threads(self.handle, threads, threads)
        code = llama.llama_decode(self.handle, batch)
        self.tokens += tokens
        self._has_logits = True
        if code == _ABORTED:
            self.keep(len(self.tokens) - len(tokens) if self._rewinds else 0)
        elif code:
            self.keep(0)
            raise ModelError(f"The model could not read its prompt (llama.cpp code {code}). Try again.")
