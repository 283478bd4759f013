"""The checking model. As published it judges claims, and with our adapters it reads. Runs only in a worker."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.meaning import Marks

Case = tuple[str, Sequence[str]]
"""A question, and a few notes, oldest first."""
_MOST_TOKENS = 1024
"""Enough for four whole passages, since it is the latest note that would be cut."""
_HOPELESS = -100.0
_HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
"""Such a processor multiplies four times as fast in 16 bits, and any other far more slowly."""
_TO_ME = {"you are": "I am", "you were": "I was", "you're": "I am", "your": "my", "yours": "mine", "you": "I"}
_YOU = re.compile(rf"\b(?:{'|'.join(_TO_ME)})\b", re.IGNORECASE)


class NoteLogits(NamedTuple):
    whole: Any
    """That the note is evidence, and that it holds the answer."""
    tokens: Any
    """That each of its tokens is part of the answer."""
    offsets: Any
    """Where in the note each token starts and stops."""


def rounding() -> torch.autocast:
    """To bfloat16, on a processor that has it. Any other is far slower with it."""
    return torch.autocast("cpu", enabled=_HAS_BFLOAT16)


@contextmanager
def quickly() -> Iterator[None]:
    with torch.inference_mode(), rounding():
        yield


class Checker:
    def __init__(self, folder: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        self._model = AutoModelForSequenceClassification.from_pretrained(folder, local_files_only=True).eval()
        self.encoder = self._model.base_model
        if _HAS_BFLOAT16:
            # Otherwise every call would round these weights again.
            for layer in self._model.modules():
                if isinstance(layer, torch.nn.Linear):
                    layer.bfloat16()
        self.encoder.encoder.register_forward_pre_hook(_keep_to_near_distances)

    def support(self, cases: Sequence[tuple[str, str]]) -> list[float]:
        """For each text and claim. They are read together, since much of the cost is the same for one as for many."""
        texts, claims = ([_in_first_person(one) for one in side] for side in zip(*cases, strict=True))
        with quickly():
            logits = self._model(**self._tokens(texts, claims)).logits.float()
        chances: list[float] = logits.softmax(1)[:, self._model.config.label2id["entailment"]].tolist()
        return chances

    def marks(self, adapter: Adapter, cases: Sequence[Case]) -> list[list[Marks]]:
        with quickly():
            read = self.logits(adapter, cases)
        return [list(map(_marks, notes, logits)) for (_, notes), logits in zip(cases, read, strict=True)]

    def states(self, adapter: Adapter, pairs: Sequence[tuple[str, str]]) -> tuple[Any, Any]:
        """Of each token, with where it starts and stops in the second text. Any other token stops at 0."""
        tokens = self._tokens(*map(list, zip(*pairs, strict=True)), return_offsets_mapping=True)
        second = torch.tensor([[side == 1 for side in tokens.sequence_ids(n)] for n in range(len(pairs))])
        offsets = tokens.pop("offset_mapping") * second.unsqueeze(-1)
        with adapter.applied():
            return self.encoder(**tokens).last_hidden_state, offsets

    def logits(self, adapter: Adapter, cases: Sequence[Case]) -> list[list[NoteLogits]]:
        gap = f" {self._tokenizer.sep_token} "
        states, offsets = self.states(adapter, [(f"{asked.rstrip('?')}?", gap.join(notes)) for asked, notes in cases])
        logits = (states @ adapter.weights["head"]).float() + adapter.weights["bias"]

        def of_note(case: int, start: int, length: int) -> NoteLogits:
            stops = offsets[case, :, 1] - start
            own = (stops > 0) & (stops <= length)
            # Any one token can speak for the note. The 3 is about what a note's length alone adds.
            return NoteLogits(logits[case, own, :2].logsumexp(0) - 3, logits[case, own, 2], offsets[case, own] - start)

        return [
            [
                of_note(case, start, len(note))
                for note, start in zip(notes, accumulate((len(one + gap) for one in notes), initial=0), strict=False)
            ]
            for case, (_, notes) in enumerate(cases)
        ]

    def _tokens(self, firsts: list[str], seconds: list[str], **more: bool) -> Any:
        return self._tokenizer(
            firsts, seconds, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt", **more
        )


def _keep_to_near_distances(layers: Any, inputs: Any) -> None:
    """Each layer projects a vector for all 512 distances between tokens, which for a short text is most of its work."""
    middle = layers.position_buckets
    reach = min(inputs[0].shape[1], middle)
    layers.get_rel_embedding = lambda: type(layers).get_rel_embedding(layers)[middle - reach : middle + reach]
    for layer in layers.layer:
        layer.attention.self.pos_ebd_size = reach


def _in_first_person(text: str) -> str:
    """The user wrote "I", so a claim must say "I" too."""
    return _YOU.sub(lambda you: _TO_ME[you[0].lower()], text)


def _marks(note: str, logits: NoteLogits) -> Marks:
    chances = logits.tokens.tolist()
    # Whether the note answers is judged apart, so its likeliest words are marked even if they are not likely.
    least = min(0.0, max(chances, default=0.0) - 1)
    runs = groupby(zip(chances, logits.offsets.tolist(), strict=True), lambda token: token[0] >= least)
    spans = [[offsets for _, offsets in run] for marked, run in runs if marked]
    evidence, answers = logits.whole.tolist()
    words = (_whole_words(note, max(0, span[0][0]), span[-1][1]) for span in spans)
    marked = tuple(dict.fromkeys(filter(None, words)))
    return Marks(evidence, answers if marked else _HOPELESS, marked)


def _whole_words(note: str, start: int, stop: int) -> str:
    """A token can be half of a name, or of "£1,400"."""
    touched = [word for word in re.finditer(r"\S+", note) if word.end() > start and word.start() < stop]
    return note[touched[0].start() : touched[-1].end()].strip('.,;:!?()"“”*') if touched else ""
