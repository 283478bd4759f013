"""Train the adapters that ship in resources/adapters, from the examples in this folder.

python -m training.train messages|notes [--further NAME...]

`--further` makes one pass from the `notes` adapter that ships, over those files and half as many other examples.
A tenth of the messages is held back, and the figures printed are for those. The answers benchmark measures `notes`.
"""

import argparse
import random
import tempfile
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from desktop_agent import paths
from desktop_agent.inference.encoders import message_classifier
from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.checker import Checker, NoteLogits
from desktop_agent.models.choice import Models
from training import message_examples, note_examples
from training.fitting import Example, fit, in_batches, part_way, untrained
from training.note_examples import Group, LabelledNote


def _split(cases: list[Example]) -> tuple[list[Example], list[Example]]:
    random.shuffle(cases)
    return cases[len(cases) // 10 :], cases[: len(cases) // 10]


def train_messages(models: Models) -> Adapter:
    embedder = SentenceTransformer(str(models.require_encoders()[0]), device="cpu", local_files_only=True)
    encoder, outputs = embedder[0].auto_model, sum(message_classifier.OUTPUTS.values())
    head = {"head": torch.zeros(2 * encoder.config.hidden_size, outputs), "bias": torch.zeros(outputs)}
    adapter = Adapter(encoder, untrained(encoder, r"^encoder\.") | head)
    taught, held_back = _split(message_examples.messages())

    def compared(batch: list[message_examples.Labelled]) -> dict[str, tuple[Any, Any]]:
        """For each output, the logits and the labels of those examples that have one."""
        logits = message_classifier.message_logits(embedder, adapter, [text for text, _ in batch])
        rows = {name: [n for n, (_, labels) in enumerate(batch) if name in labels] for name in logits}
        return {
            name: (logits[name][some], torch.tensor([batch[n][1][name] for n in some]))
            for name, some in rows.items()
            if some
        }

    def loss(batch: list[message_examples.Labelled]) -> Any:
        return sum(
            cross_entropy(logits, labels, reduction="sum", label_smoothing=0.02)
            if labels.ndim == 1
            else binary_cross_entropy_with_logits(logits, labels, reduction="sum")
            for logits, labels in compared(batch).values()
        ) / len(batch)

    encoder.eval()
    fit(adapter, [one for _ in range(5) for one in in_batches(taught, 32, lambda case: len(case[0]))], loss, 4e-3)
    with torch.inference_mode():
        for name, (logits, labels) in compared(held_back).items():
            right = logits.argmax(1) == labels if labels.ndim == 1 else ((logits > 0) == labels).all(1)
            print(f"{name}: {int(right.sum())} of {len(right)}")
    return adapter


def train_notes(models: Models) -> Adapter:
    checker = Checker(str(models.require_checker()))
    head = {
        "head": 0.005 * torch.randn(checker.encoder.config.hidden_size, 3),
        "bias": torch.tensor([-1.0, -1.0, -2.0]),
    }
    adapter = Adapter(checker.encoder, untrained(checker.encoder, r"layer\.([4-9]|1\d)\.") | head)
    scenarios = note_examples.scenarios()
    for rate in (1.5e-3, 1.2e-3):
        _teach_notes(checker, adapter, note_examples.groups(scenarios), rate)
    return adapter


def teach_notes_further(models: Models, files: list[str]) -> Adapter:
    checker, file = Checker(str(models.require_checker())), paths.resource("adapters/notes.npz")
    adapter = Adapter.read(checker.encoder.requires_grad_(False), file)
    scenarios = note_examples.scenarios()
    new = note_examples.groups([one for one in scenarios if one.file in files])
    old = note_examples.groups([one for one in scenarios if one.file not in files])
    _teach_notes(checker, adapter, new + random.sample(old, min(len(old), len(new) // 2)), 8e-4)
    return part_way(Adapter.read(checker.encoder, file), adapter)


def _teach_notes(checker: Checker, adapter: Adapter, groups: list[Group], rate: float) -> None:
    def loss(batch: list[Group]) -> Any:
        logits = checker.logits(adapter, [(question, [one.text for one in notes]) for question, notes in batch])
        pairs = (pair for (_, notes), some in zip(batch, logits, strict=True) for pair in zip(notes, some, strict=True))
        return sum(_note_loss(*pair) for pair in pairs) / len(batch)

    fit(
        adapter, in_batches(groups, 8, lambda group: len(group[0]) + sum(len(one.text) for one in group[1])), loss, rate
    )


def _note_loss(note: LabelledNote, logits: NoteLogits) -> Any:
    labels = torch.tensor([float(label) for label in (note.evidence, note.answers) if label is not None])
    loss = binary_cross_entropy_with_logits(logits.whole[: len(labels)], labels, reduction="sum")
    if note.evidence and not note.words:
        return loss
    marked = torch.zeros(len(logits.tokens))
    for words in note.words:
        start = note.text.index(words)
        marked[(logits.offsets[:, 1] > start) & (logits.offsets[:, 0] < start + len(words))] = 1
    weight = 0.3 if note.words else 0.05
    return loss + weight * binary_cross_entropy_with_logits(logits.tokens, marked, reduction="sum")


def main() -> None:
    trainers = {"messages": train_messages, "notes": train_notes}
    parser = argparse.ArgumentParser(description="Train one of the adapters.")
    parser.add_argument("adapter", choices=trainers)
    parser.add_argument("--further", nargs="+", metavar="NAME", help="files in training/notes, without .txt")
    options = parser.parse_args()
    if options.further and options.adapter != "notes":
        parser.error("--further is for notes.")
    random.seed(0)
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as no_settings:
        models = Models(Path(no_settings))
        adapter = teach_notes_further(models, options.further) if options.further else trainers[options.adapter](models)
    adapter.write(paths.resource(f"adapters/{options.adapter}.npz"))


if __name__ == "__main__":
    main()
