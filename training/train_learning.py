"""Train the two adapters for learning, from the examples in `reading/` and `changes/`.

python -m training.train_learning reading|changes [--further NAME...]

`--further` makes two passes from the adapter that ships, each over those files and a sample of the rest.
One line in twenty is held back, and the figures printed are for those.
"""

import argparse
import random
import tempfile
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from desktop_agent import paths
from desktop_agent.inference.encoders import part_tagger
from desktop_agent.inference.encoders.adapter import Adapter
from desktop_agent.inference.encoders.checker import Checker, quickly
from desktop_agent.inference.encoders.parts import FORMS, ROLES, TOPICS
from desktop_agent.models.choice import Models
from training import learning_examples
from training.fitting import fit, in_batches, part_way, untrained
from training.learning_examples import Compared, Marked

_PASSES, _FURTHER_PASSES = 3, 2
_FEWEST_LINES = 600
"""Of the old ones, in a further pass. A short new file is repeated, so that it is not lost among them."""
_UNRELATED = 3
"""For each line of examples, this many unrelated pairs are tried."""
_UNLABELLED = -100
Lines = list[list[str]]


def _file(name: str) -> Path:
    return paths.resource(f"adapters/{name}.npz")


def _adapter(checker: Checker, outputs: int, earlier: Path | None) -> Adapter:
    head = {"head": 0.005 * torch.randn(checker.encoder.config.hidden_size, outputs), "bias": torch.zeros(outputs)}
    adapter = Adapter(checker.encoder, untrained(checker.encoder, r"layer\.([3-9]|1\d)\.") | head)
    return Adapter.read(checker.encoder, earlier) if earlier else adapter


def _split(folder: str, further: Sequence[str]) -> tuple[list[Lines], Lines]:
    """The lines for each pass, and those that are held back."""
    lines = learning_examples.lines(folder)
    held_back = [fields for fields in lines if zlib.crc32(fields[-1].encode()) % 20 == 0]
    taught = [fields for fields in lines if fields not in held_back]
    if not further:
        return [taught] * _PASSES, held_back
    new = [fields for name in further for fields in learning_examples.lines(folder, f"{name}.txt") if fields in taught]
    old = [fields for fields in taught if fields not in new]
    new *= max(1, _FEWEST_LINES // 3 // len(new))
    count = min(len(old), max(len(new), _FEWEST_LINES))
    return [new + random.sample(old, count) for _ in range(_FURTHER_PASSES)], held_back


def _labels(example: Marked, spans: list[tuple[int, int]]) -> Any:
    """For each word, a label for each of the tagger's outputs."""
    rows, last = [], None
    for start, _ in spans:
        part = next((one for one in example.parts if one.start <= start < one.stop), None)
        if part and part.role == "fact":
            named = start - example.text.find(part.person, part.start)
            details = [TOPICS.index(part.topic), FORMS.index(part.form), part != last, 0 <= named < len(part.person)]
        else:
            details = [_UNLABELLED] * 4
        rows.append([ROLES.index(part.role if part else "none"), *details])
        last = part
    return torch.tensor(rows)


def train_reading(checker: Checker, further: Sequence[str]) -> Adapter:
    adapter = _adapter(checker, sum(part_tagger.OUTPUTS.values()), _file("reading") if further else None)
    taught, held_back = _split("reading", further)

    def loss(batch: list[Marked]) -> Any:
        read = part_tagger.word_logits(checker, adapter, [(one.before, one.text) for one in batch])
        labels = torch.cat([_labels(one, words.spans) for one, words in zip(batch, read, strict=True)])
        role, topic, form, *flags = (torch.cat([words.outputs[name] for words in read]) for name in part_tagger.OUTPUTS)
        fact = labels[:, 1] != _UNLABELLED
        total = cross_entropy(role, labels[:, 0], reduction="sum", label_smoothing=0.01)
        total += 0.7 * cross_entropy(topic, labels[:, 1], reduction="sum")
        total += 0.3 * cross_entropy(form, labels[:, 2], reduction="sum")
        total += 2 * binary_cross_entropy_with_logits(
            torch.cat(flags, 1)[fact], labels[fact, 3:].float(), reduction="sum"
        )
        return total / len(labels)

    passes = map(learning_examples.messages, taught)
    fit(
        adapter,
        [one for some in passes for one in in_batches(some, 12, lambda case: len(case.before + case.text))],
        loss,
        5e-4 if further else 1.5e-3,
    )
    if further:
        adapter = part_way(Adapter.read(checker.encoder, _file("reading")), adapter)
    counts: Counter[str] = Counter()
    for example in map(learning_examples.marked, held_back):
        found = part_tagger.parts(checker, adapter, example.before, example.text)
        for name, ours, theirs in (("parts found", example.parts, found), ("parts right", found, example.parts)):
            for one in ours:
                counts[name] += any(one.role == o.role and one.start < o.stop and o.start < one.stop for o in theirs)
                counts[f"{name}, out of"] += 1
    print(dict(counts))
    return adapter


def train_changes(checker: Checker, further: Sequence[str]) -> Adapter:
    adapter = _adapter(checker, part_tagger.BEARINGS, _file("changes") if further else None)
    taught, held_back = _split("changes", further)

    def logits(batch: list[Compared]) -> Any:
        return part_tagger.bearing_logits(checker, adapter, [(one.fact, one.statement) for one in batch])

    def loss(batch: list[Compared]) -> Any:
        return cross_entropy(logits(batch), torch.tensor([one.bearing for one in batch]), label_smoothing=0.02)

    def in_order(cases: list[Compared], size: int) -> list[list[Compared]]:
        return in_batches(cases, size, lambda case: len(case.fact + case.statement))

    def most_tempting(cases: list[Compared]) -> list[Compared]:
        """A statement is compared with a dozen facts, so even rare false alarms soon retire a true one."""
        with quickly():
            chances = {
                one: chance
                for batch in in_order(cases, 64)
                for one, chance in zip(batch, logits(batch).softmax(1)[:, -1].tolist(), strict=True)
            }
        return sorted(chances, key=chances.__getitem__)[: len(cases) // 5]

    for lines in taught:
        unrelated = most_tempting(learning_examples.unrelated(_UNRELATED * len(lines)))
        fit(adapter, in_order(learning_examples.pairs(lines) + unrelated, 24), loss, 7e-4 if further else 1e-3)
    if further:
        adapter = part_way(Adapter.read(checker.encoder, _file("changes")), adapter)
    cases = [one for fields in held_back for one in learning_examples.compared(fields)]
    with quickly():
        judged = logits(cases).argmax(1).tolist()
    print("By label and verdict:", sorted(Counter(zip((one.bearing for one in cases), judged, strict=True)).items()))
    return adapter


def main() -> None:
    trainers = {"reading": train_reading, "changes": train_changes}
    parser = argparse.ArgumentParser(description="Train one of the adapters for learning.")
    parser.add_argument("adapter", choices=trainers)
    parser.add_argument("--further", nargs="+", default=[], metavar="NAME", help="files of examples, without .txt")
    options = parser.parse_args()
    random.seed(len(options.further))
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as no_settings:
        checker = Checker(str(Models(Path(no_settings)).require_checker()))
    trainers[options.adapter](checker, options.further).write(_file(options.adapter))


if __name__ == "__main__":
    main()
