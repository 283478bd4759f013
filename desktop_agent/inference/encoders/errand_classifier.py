"""The embedder with our errands adapter, which says what a sentence asks for and marks its parts. Runs in a worker."""

import re
from collections.abc import Sequence
from typing import Any

import torch

from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.errand import KINDS, PARTS, Errand

TAGS = ("", *PARTS, "first")
"""What a word is part of. The first word of a `what` has a tag of its own, which keeps "milk eggs" two items."""
_WORD = re.compile(r"\w+(?:['’:./-]\w+)*|\S")
_MOST_TOKENS = 128
_LEAST_CHANCE = 0.7
"""That a sentence is an errand of some kind."""


def tokenised(embedder: Any, texts: Sequence[str]) -> Any:
    plain = [text.replace("’", "'") for text in texts]
    return embedder.tokenizer(plain, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")


def errand_logits(embedder: Any, adapter: Adapter, tokens: Any) -> tuple[Any, Any]:
    """For the kind of each sentence, and for the tag of each token."""
    with adapter.applied():
        states = embedder[0].auto_model(**tokens).last_hidden_state
    mask, weights = tokens["attention_mask"].unsqueeze(-1), adapter.weights
    pooled = torch.cat([(states * mask).sum(1) / mask.sum(1), states[:, 0]], 1)
    return pooled @ weights["kinds"] + weights["kinds.bias"], states @ weights["tags"] + weights["tags.bias"]


def _parts(text: str, offsets: list[tuple[int, int]], tags: Any) -> dict[str, tuple[str, ...]]:
    spans: dict[str, list[tuple[int, int]]] = {part: [] for part in PARTS}
    before = ""
    for start, stop in (word.span() for word in _WORD.finditer(text)):
        inside = [n for n, (first, last) in enumerate(offsets) if first < stop and last > start]
        tag = TAGS[int(tags[inside[0]].argmax())] if inside else ""
        if part := "what" if tag == "first" else tag:
            spans[part].append((spans[part].pop()[0] if tag == before else start, stop))
        before = part
    return {part: tuple(text[start:stop] for start, stop in some) for part, some in spans.items()}


def errands(embedder: Any, adapter: Adapter, texts: Sequence[str]) -> list[Errand]:
    tokens, found = tokenised(embedder, texts), []
    with torch.inference_mode():
        kinds, tags = errand_logits(embedder, adapter, tokens)
    for text, encoding, chances, tagged in zip(texts, tokens.encodings, kinds.softmax(1), tags, strict=True):
        if 1 - chances[0] < _LEAST_CHANCE:
            found.append(Errand())
        else:
            found.append(Errand(KINDS[int(chances.argmax())], **_parts(text, encoding.offsets, tagged)))
    return found
