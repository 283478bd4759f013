"""The embedder with the adapter that hears cues. Runs only in a worker, and in training."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import torch

from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.meaning import CUES, Cue
from desktop_agent.inference.encoders.message_classifier import in_slices, text_logits


def cues(embedder: Any, adapter: Adapter, texts: Sequence[str]) -> list[frozenset[Cue]]:
    found: dict[str, frozenset[Cue]] = {}
    for some in in_slices(texts):
        with torch.inference_mode():
            heard = (text_logits(embedder, adapter, some) > 0).tolist()
        found |= {text: frozenset(compress(CUES, row)) for text, row in zip(some, heard, strict=True)}
    return [found[text] for text in texts]
