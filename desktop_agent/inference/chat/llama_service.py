"""The chat model, inside its worker. Calls arrive one at a time, which llama.cpp needs."""

import codecs
import ctypes
import hmac
import os
import re
import zlib
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import llama_cpp as llama

from desktop_agent.errors import ModelError
from desktop_agent.inference.caller import Caller
from desktop_agent.inference.chat import state_file
from desktop_agent.inference.chat.generation import Generation, Lane, Request, Vocabulary
from desktop_agent.inference.chat.llama_context import Context, rewinds

_GUESS_LENGTHS = (0, 0, 0, 3, 3, 3, 15)
"""By how many of the latest tokens were copied. Checking 4 costs about as much as writing 3, and 16 as much as 6."""

_REASONING_OPENERS = ("<think>", "<|channel>", "<|channel|>")
"""Most models', Gemma 4's and gpt-oss's. Thinking aloud would take minutes on a CPU, and be shown as the reply."""

_ALL_LAYERS = 999
_NO_DEVICES = (ctypes.c_void_p * 1)()

_log: list[str] = []


def _keep_errors(_level: int, text: bytes, _data: Any) -> None:
    if b"error" in text.lower() and not _log:
        _log.append(text.decode(errors="replace").split(":", 1)[-1].strip())


def guess(written: Sequence[int], likely: Sequence[int]) -> list[int]:
    """What followed, in `likely`, the longest ending of what has been written."""
    ends = [end for end, token in enumerate(likely, 1) if token == written[-1]]
    for length in range(min(len(written), len(_GUESS_LENGTHS) - 1), 0, -1):
        for end in ends:
            if list(likely[max(0, end - length) : end]) == list(written[-length:]):
                return list(likely[end : end + _GUESS_LENGTHS[length]])
    return []


def _added_tokens(vocab: llama.llama_vocab_p) -> dict[int, str]:
    """Their texts, by token. Single characters and runs of white space are added too, but are only ever text."""
    texts = {
        token: llama.llama_vocab_get_text(vocab, token).decode(errors="replace")
        for token in range(llama.llama_vocab_n_tokens(vocab))
        if llama.llama_vocab_get_attr(vocab, token) & llama.LLAMA_TOKEN_ATTR_USER_DEFINED
    }
    return {token: text for token, text in texts.items() if len(text) > 1 and text.replace("▁", " ").strip()}


class LlamaService:
    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._contexts: dict[str, Context] = {}
        self._log_callback = llama.llama_log_callback(_keep_errors)
        llama.llama_log_set(self._log_callback, ctypes.c_void_p())
        llama.llama_backend_init()

    def has_gpu(self) -> bool:
        return bool(llama.llama_supports_gpu_offload())

    def load(self, path: str, on_gpu: bool, repack: bool) -> Vocabulary:
        params = llama.llama_model_default_params()
        params.n_gpu_layers = _ALL_LAYERS if on_gpu else 0
        params.use_extra_bufts = repack
        if not on_gpu:
            # With no devices named, llama.cpp would still send large batches to a GPU that has just failed.
            params.devices = ctypes.addressof(_NO_DEVICES)
        model = llama.llama_model_load_from_file(os.fsencode(path), params)
        vocab = model and llama.llama_model_get_vocab(model)
        if not model or not vocab:
            raise ModelError(
                f"{Path(path).name} could not be loaded ({_log[0] if _log else 'no reason was given'})."
                " It may be damaged, too large for this computer, or newer than this program. Choose another model."
            )
        self._model, self._vocab, self._on_gpu = model, vocab, on_gpu
        status = Path(path).stat()
        self._identity = repr((path, status.st_size, status.st_mtime, on_gpu, llama.__version__)).encode()
        self._rewinds = rewinds(model)
        self._added = _added_tokens(vocab)
        self._banned = [tokens[0] for text in _REASONING_OPENERS if len(tokens := self.tokenize(text, True)) == 1]
        bos, eos = llama.llama_vocab_bos(vocab), llama.llama_vocab_eos(vocab)
        bos_text, eos_text = (self._piece(t, True).decode(errors="replace") if t >= 0 else "" for t in (bos, eos))
        return Vocabulary(bos_text, eos_text, llama.llama_vocab_get_add_bos(vocab), self._rewinds)

    def tokenize(self, text: str, markup: bool) -> list[int]:
        """Only `markup` may yield control tokens, or others that were added to the vocabulary."""
        data = text.encode()
        room = len(data) + 8
        buffer = (llama.llama_token * room)()
        tokens = list(buffer[: llama.llama_tokenize(self._vocab, data, len(data), buffer, room, False, markup)])
        if markup or not (typed := [self._added[token] for token in self._added.keys() & tokens]):
            return tokens
        # llama.cpp matches added tokens whatever it is told, so it is given each one in two parts.
        parts = re.split("|".join(f"(?<={re.escape(one[0])})(?={re.escape(one[1:])})" for one in typed), text)
        return [token for part in parts for token in self.tokenize(part, False)] if len(parts) > 1 else tokens

    def prepare(self, lane: Lane, prompt: list[int]) -> int:
        return self._context(lane, len(prompt)).read(prompt, need_logits=False)

    def logits(self, lane: Lane, prompt: list[int], tokens: list[int]) -> list[float]:
        context = self._context(lane, len(prompt))
        context.read(prompt, need_logits=True)
        if self._caller.cancelled.is_set():
            return []
        logits = llama.llama_get_logits_ith(context.handle, -1)
        return [logits[token] for token in tokens]

    def save(self, lane: Lane, prompt: list[int], note: str, file: Path, key: bytes) -> None:
        context = self._context(lane, 0)
        context.keep(context.shared_with(prompt))
        if context.tokens:
            state_file.write(file, self._own(key), state_file.State(context.tokens, note, context.cache()))

    def restore(self, lane: Lane, file: Path, key: bytes) -> str | None:
        if state := state_file.read(file, self._own(key)):
            self._context(lane, 0).adopt(state.tokens, state.cache)
        return state.note if state else None

    def _own(self, key: bytes) -> bytes:
        """No other model, nor another llama.cpp, can then read the file, whose numbers would mean nothing to it."""
        return hmac.digest(key, self._identity, "sha256")

    def release(self, lane: str) -> None:
        self._contexts.pop(lane).free()

    def clear(self) -> None:
        for context in self._contexts.values():
            context.keep(0)

    def generate(self, request: Request) -> Generation:
        context = self._context(request.lane, len(request.prompt) + request.max_tokens)
        evaluated = context.read(request.prompt, need_logits=True)
        if self._caller.cancelled.is_set():
            return Generation("", [], evaluated, "stopped")
        # A character can span tokens.
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        text, tokens = "", []
        finish: Literal["end", "length", "stopped"] | None = None
        with closing(self._write(context, request)) as written:
            while not finish:
                if llama.llama_vocab_is_eog(self._vocab, token := next(written)):
                    finish = "end"
                    break
                tokens.append(token)
                if piece := decoder.decode(self._piece(token, False)):
                    text += piece
                    self._caller.tell(piece)
                if any(ending in text for ending in request.until) and not decoder.getstate()[0]:
                    finish = "end"
                elif len(tokens) == request.max_tokens:
                    finish = "length"
                elif self._caller.cancelled.is_set():
                    finish = "stopped"
        return Generation(text, tokens, evaluated, finish)

    def _write(self, context: Context, request: Request) -> Generator[int, None, None]:
        """Tokens without end. A guess is kept only as far as the model would have written it anyway."""
        sampler = self._sampler(request)
        try:
            written = [llama.llama_sampler_sample(sampler, context.handle, -1)]
            yield written[-1]
            while True:
                room = context.size - len(context.tokens) - 1
                guessed = guess(written, request.likely)[:room] if self._rewinds else []
                context.append([written[-1], *guessed], all_logits=True)
                for i, expected in enumerate([*guessed, None]):
                    written.append(llama.llama_sampler_sample(sampler, context.handle, i))
                    yield written[-1]
                    if written[-1] != expected:
                        context.keep(len(context.tokens) - (len(guessed) - i))
                        break
        finally:
            llama.llama_sampler_free(sampler)

    def _sampler(self, request: Request) -> Any:
        size = llama.llama_vocab_n_tokens(self._vocab)
        biases = [llama.llama_logit_bias(token, float("-inf")) for token in (*self._banned, *request.banned)]
        bans = (llama.llama_logit_bias * len(biases))(*biases)
        chain = llama.llama_sampler_chain_init(llama.llama_sampler_chain_default_params())
        sampling = request.sampling
        # With the seed alone, every reply would draw the same numbers, and open with equally unlikely words.
        seed = zlib.crc32(repr((request.seed, request.prompt)).encode()) >> 1
        # Temperature comes before the cut-offs, as in transformers, where the makers' figures were chosen.
        for step in (
            llama.llama_sampler_init_logit_bias(size, len(bans), bans),
            llama.llama_sampler_init_top_k(sampling.top_k),
            llama.llama_sampler_init_penalties(size, 64, request.repeat_penalty, 0.0, 0.0),
            llama.llama_sampler_init_temp(sampling.temperature),
            llama.llama_sampler_init_top_p(sampling.top_p, 1),
            llama.llama_sampler_init_min_p(sampling.min_p, 1),
            llama.llama_sampler_init_dist(seed),
        ):
            llama.llama_sampler_chain_add(chain, step)
        return chain

    def _context(self, lane: Lane, needed: int) -> Context:
        if needed > lane.size:
            raise ModelError(f"{needed:,} tokens do not fit in a context of {lane.size:,}.")
        context = self._contexts.get(lane.name)
        if context and context.size != lane.size:
            self.release(lane.name)
        if lane.name not in self._contexts:
            self._contexts[lane.name] = Context(self._model, lane.size, self._caller, self._on_gpu)
        return self._contexts[lane.name]

    def _piece(self, token: int, markup: bool) -> bytes:
        buffer = ctypes.create_string_buffer(64)
        if (length := llama.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, markup)) < 0:
            buffer = ctypes.create_string_buffer(-length)
            length = llama.llama_token_to_piece(self._vocab, token, buffer, len(buffer), 0, markup)
        return buffer.raw[:length]
