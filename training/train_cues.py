"""Train resources/adapters/cues.npz from the examples in `cues/`: `python -m training.train_cues [--further]`.

`--further` makes one pass from the adapter that ships, and dwells on the lines that it gets wrong.
One line in ten is held back, and the figures printed are for those.
"""

import argparse
import random
import tempfile
import zlib
from itertools import compress
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import binary_cross_entropy_with_logits

from desktop_agent import paths
from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.meaning import CUES, KINDS, QUESTIONS
from desktop_agent.inference.encoders.message_classifier import text_logits
from desktop_agent.language.words import words
from desktop_agent.models.choice import Models
from training import message_examples
from training.fitting import fit, in_batches, part_way, untrained

Labelled = tuple[str, dict[str, bool]]
"""A text, and its labels for those cues on which its file has a view."""
_FILE = paths.resource("adapters/cues.npz")
_PASSES, _BORROWED, _REPEATS = 6, 2200, 8
_RARE = ("reply", "overview", "recap", "elsewhere", "summary", "at_hand", "on_form")
_MAY_LOOK_BACK = {"did", "was", "were", "had", "used", "before", "old", "last", "previous", "first", "ever"}
_VIEWS = {
    "memory.txt": (*_RARE, "past", "when", "leans", "rule", "decided"),
    "form.txt": (*_RARE, "past", "explain", "how_to", "writing", "rule", "decided"),
    "ideas.txt": ("ideas",),
}


def written() -> list[Labelled]:
    return [
        (text, {cue: cue in labels.split(",") for cue in view})
        for name, view in _VIEWS.items()
        for labels, text in message_examples.labelled(f"cues/{name}")
    ]


def borrowed() -> list[Labelled]:
    """The message classifier's examples show what everyday messages lack."""
    found = []
    for text, labels in message_examples.messages():
        if isinstance(number := labels.get("kind"), int):
            kind, cues = KINDS[number], dict.fromkeys(_RARE, False)
            if kind in (*QUESTIONS, "followup", "general", "advice"):
                cues["leans"] = kind == "followup"
            if kind in ("general", "advice", "draft", "chat") or _MAY_LOOK_BACK.isdisjoint(words(text)):
                cues["past"] = False
            if kind in (*QUESTIONS, "followup", "draft"):
                cues |= {"writing": kind == "draft", "decided": False, "ideas": False}
            found.append((text, cues))
    return found


def train(embedder: Any, *, further: bool) -> Adapter:
    encoder = embedder[0].auto_model.eval()
    head = {"head": torch.zeros(2 * encoder.config.hidden_size, len(CUES)), "bias": torch.full([len(CUES)], -3.0)}
    adapter = Adapter(encoder, untrained(encoder, r"^encoder\.") | head)
    adapter = Adapter.read(encoder, _FILE) if further else adapter
    own = written()
    texts = {text for text, _ in own}
    others = [one for one in borrowed() if one[0] not in texts]
    held_back = [one for one in own if zlib.crc32(one[0].encode()) % 10 == 0]
    taught = [one for one in own if one not in held_back]

    def compared(batch: list[Labelled]) -> tuple[Any, Any]:
        """The logits and the labels, with -1 for no label."""
        labels = torch.tensor([[float(cues.get(cue, -1)) for cue in CUES] for _, cues in batch])
        return text_logits(embedder, adapter, [text for text, _ in batch]), labels

    def loss(batch: list[Labelled]) -> Any:
        logits, labels = compared(batch)
        return binary_cross_entropy_with_logits(logits[labels >= 0], labels[labels >= 0], reduction="sum") / len(batch)

    def batched(cases: list[Labelled]) -> list[list[Labelled]]:
        return in_batches(cases, 32, lambda case: len(case[0]))

    def mistaken(batch: list[Labelled]) -> list[Labelled]:
        with torch.inference_mode():
            logits, labels = compared(batch)
        return list(compress(batch, ((labels >= 0) & ((logits > 0) != labels)).any(1).tolist()))

    if further:
        taught += _REPEATS * [one for batch in batched(taught) for one in mistaken(batch)]
    passes = (taught + random.sample(others, _BORROWED) for _ in range(1 if further else _PASSES))
    fit(adapter, [one for some in passes for one in batched(some)], loss, 1e-3 if further else 3e-3)
    adapter = part_way(Adapter.read(encoder, _FILE), adapter) if further else adapter
    with torch.inference_mode():
        logits, labels = compared(held_back)
    for cue, heard, label in zip(CUES, (logits > 0).T, labels.T, strict=True):
        print(f"{cue}: {heard[label == 1].sum()} of {(label == 1).sum()} heard, and {heard[label == 0].sum()} wrongly")
    return adapter


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the adapter for cues.")
    parser.add_argument("--further", action="store_true", help="go on from the adapter that ships")
    options = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as no_settings:
        folder = Models(Path(no_settings)).require_encoders()[0]
    train(SentenceTransformer(str(folder), device="cpu", local_files_only=True), further=options.further).write(_FILE)


if __name__ == "__main__":
    main()
