"""Train resources/adapters/cues.npz from the examples in `cues/`: `python -m training.train_cues`.

One line in ten is held back, and the figures printed are for those.
"""

import random
import tempfile
import zlib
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
from training.fitting import fit, in_batches, untrained

Labelled = tuple[str, dict[str, bool]]
"""A text, and its labels for those cues on which its file has a view."""
_PASSES, _BORROWED = 6, 2200
_RARE = ("reply", "overview", "recap", "elsewhere", "summary", "at_hand", "on_form")
_MAY_LOOK_BACK = {"did", "was", "were", "had", "used", "before", "old", "last", "previous", "first", "ever"}
_VIEWS = {
    "memory.txt": (*_RARE, "past", "when", "leans", "rule", "decided"),
    "form.txt": (*_RARE, "past", "explain", "how_to", "writing", "rule", "decided"),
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
                cues |= {"writing": kind == "draft", "decided": False}
            found.append((text, cues))
    return found


def train(embedder: Any) -> Adapter:
    encoder = embedder[0].auto_model.eval()
    head = {"head": torch.zeros(2 * encoder.config.hidden_size, len(CUES)), "bias": torch.full([len(CUES)], -3.0)}
    adapter = Adapter(encoder, untrained(encoder, r"^encoder\.") | head)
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

    passes = (taught + random.sample(others, _BORROWED) for _ in range(_PASSES))
    fit(adapter, [one for some in passes for one in in_batches(some, 32, lambda case: len(case[0]))], loss, 3e-3)
    with torch.inference_mode():
        logits, labels = compared(held_back)
    for cue, heard, label in zip(CUES, (logits > 0).T, labels.T, strict=True):
        print(f"{cue}: {heard[label == 1].sum()} of {(label == 1).sum()} heard, and {heard[label == 0].sum()} wrongly")
    return adapter


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as no_settings:
        folder = Models(Path(no_settings)).require_encoders()[0]
    train(SentenceTransformer(str(folder), device="cpu", local_files_only=True)).write(
        paths.resource("adapters/cues.npz")
    )


if __name__ == "__main__":
    main()
