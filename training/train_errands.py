"""Train resources/adapters/errands.npz. The errands benchmark measures it.

python -m training.train_errands
"""

import random
import tempfile
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import cross_entropy

from desktop_agent import paths
from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.errand import KINDS
from desktop_agent.inference.encoders.errand_classifier import TAGS, errand_logits, tokenised
from desktop_agent.models.choice import Models
from training.errand_examples import Example, examples
from training.fitting import fit, in_batches, untrained

_EXAMPLES = 60_000
_UNTAGGED = -100
"""The label that `cross_entropy` passes over."""


def _tags(example: Example, encoding: Any) -> list[int]:
    tags = [_UNTAGGED if word is None or example.kind == "other" else 0 for word in encoding.word_ids]
    for part, start, stop in example.parts:
        inside = [n for n, (first, last) in enumerate(encoding.offsets) if first < stop and last > start]
        for n in inside:
            tags[n] = TAGS.index("first" if part == "what" and n == inside[0] else part)
    return tags


def train(models: Models) -> Adapter:
    embedder = SentenceTransformer(str(models.require_encoders()[0]), device="cpu", local_files_only=True)
    encoder = embedder[0].auto_model.eval()
    width = encoder.config.hidden_size
    heads = {"kinds": torch.zeros(2 * width, len(KINDS)), "tags": torch.zeros(width, len(TAGS))}
    biases = {f"{name}.bias": torch.zeros(head.shape[1]) for name, head in heads.items()}
    adapter = Adapter(encoder, untrained(encoder, r"^encoder\.") | heads | biases)

    def loss(batch: list[Example]) -> Any:
        tokens = tokenised(embedder, [one.text for one in batch])
        kinds, tags = errand_logits(embedder, adapter, tokens)
        wanted = torch.tensor([_tags(*pair) for pair in zip(batch, tokens.encodings, strict=True)])
        of_kinds = cross_entropy(kinds, torch.tensor([KINDS.index(one.kind) for one in batch]), label_smoothing=0.02)
        return of_kinds + 0.25 * cross_entropy(tags.flatten(0, 1), wanted.flatten(), reduction="sum") / len(batch)

    taught = examples(_EXAMPLES)
    lengths = {one.text: len(embedder.tokenizer.tokenize(one.text)) for one in taught}
    fit(adapter, in_batches(taught, 32, lambda one: lengths[one.text]), loss, 4e-3)
    return adapter


if __name__ == "__main__":
    random.seed(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as no_settings:
        train(Models(Path(no_settings))).write(paths.resource("adapters/errands.npz"))
