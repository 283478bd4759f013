"""Measure recall on public data sets, beside plain MiniLM, BM25 and mem0. docs/reference/figures.md has the method.

python -m tests.benchmarks.recall [--locomo FILE] [--longmemeval FILE] [--prefeval FOLDER] [--mem0 PYTHON]
"""

import argparse
import json
import re
import subprocess
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import mean

import apsw
import numpy as np
from rich.console import Console
from rich.table import Table

from desktop_agent import Assistant
from desktop_agent.inference.chat.model import LlamaModel
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.models.catalogue import recommended_sampling
from desktop_agent.models.choice import Models
from desktop_agent.records import ENGLISH
from tests.benchmarks import recall_data

HERE = Path(__file__).parent
SYSTEMS = ("Desktop Agent", "Plain MiniLM", "BM25", "mem0")
OURS, MINILM, BM25, MEM0 = SYSTEMS
TOP = 5


class SharedEncoders(LocalEncoders):
    """The product's own encoders. The MiniLM baseline shares them, and embeds each text once, in full precision."""

    def __init__(self, *locate):
        super().__init__(*locate)
        self.vectors = {}

    def embed(self, texts, embedder=ENGLISH):
        new = [text for text in dict.fromkeys(texts) if text not in self.vectors]
        self.vectors.update(zip(new, super().embed(new, embedder), strict=True))
        return [self.vectors[text] for text in texts]

    def matrix(self, texts):
        return np.frombuffer(b"".join(self.embed(texts)), np.float32).reshape(len(texts), -1)


class Baselines:
    """Each gives the positions of the best texts."""

    def __init__(self, encoders, texts):
        self._encoders, self._matrix = encoders, encoders.matrix(texts)
        self._db = apsw.Connection(":memory:")
        self._db.execute("CREATE VIRTUAL TABLE texts USING fts5 (text, tokenize = 'porter unicode61')")
        self._db.executemany("INSERT INTO texts (rowid, text) VALUES (?, ?)", enumerate(texts))

    def __call__(self, question, limit):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question)) or '""'
        by_words = self._db.execute("SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY rank LIMIT ?", (words, limit))
        by_meaning = np.argsort(-self._matrix @ self._encoders.matrix([question])[0])[:limit]
        return {MINILM: list(by_meaning), BM25: [row for (row,) in by_words]}


@contextmanager
def opened(make_encoders=SharedEncoders):
    with tempfile.TemporaryDirectory() as folder:
        models = Models(data := Path(folder))
        models.fetch(chat=False, on_progress=lambda _: None)
        encoders = make_encoders(models.require_encoders, models.require_checker)
        with Assistant(
            models, data, LlamaModel(models.require_chat, 4096, recommended_sampling), encoders
        ) as assistant:
            yield assistant, encoders


def spoken(line):
    return f"{line['name']}: {line['text']}" if "name" in line else line["text"]


def take_in(assistant, history, index=True):
    assistant.switch_space(history.name)
    file = assistant.data_dir / "history.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in history.lines), encoding="utf-8")
    assistant.import_file(file)
    if index:
        assistant.catch_up(learn=False)


def found_ids(assistant, encoders, history, limit):
    """For each question, the ids that each system finds."""
    take_in(assistant, history)
    baselines = Baselines(encoders, [spoken(line) for line in history.lines])
    for asked in history.questions:
        found = {name: [history.lines[i]["id"] for i in best] for name, best in baselines(asked.text, limit).items()}
        yield (
            asked,
            found | {OURS: [hit.source_id for hit in assistant.search(asked.text, limit, ["message"], asked.now)]},
        )


def mem0_ids(python, folder, history):
    job = {
        "embedder": str(folder),
        "turns": [(line["id"], spoken(line)) for line in history.lines],
        "questions": [asked.text for asked in history.questions],
    }
    done = subprocess.run(
        [python, HERE / "recall_mem0.py"], input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def percent(values):
    return f"{100 * mean(values):.1f}%"


def row(results, show):
    """From one dict of results, by system, for each question."""
    return {name: show([result[name] for result in results]) for name in results[0]}


def locomo(path, mem0, assistant, encoders):
    shares, quiet = [], []
    for history in recall_data.locomo(path):
        theirs = iter(mem0_ids(mem0, assistant.models.require_encoders()[0], history) if mem0 else [])
        for asked, found in found_ids(assistant, encoders, history, 10):
            every = found | ({MEM0: next(theirs)} if mem0 else {})
            shares.append({name: len(asked.evidence & set(ids)) / len(asked.evidence) for name, ids in every.items()})
        quiet = quiet or unrelated(assistant, Baselines(encoders, [spoken(line) for line in history.lines]), "held-out")
    yield f"LoCoMo, recall@10 ({len(shares)} questions)", row(shares, percent)
    yield "Unrelated messages that recall nothing, over its first history", row(quiet, percent)


def longmemeval(path, assistant, encoders):
    results = []
    for history in recall_data.longmemeval(path):
        for asked, found in found_ids(assistant, encoders, history, 50):
            chats = {name: list(dict.fromkeys(one.rpartition("/")[0] for one in ids)) for name, ids in found.items()}
            tops = {name: set(in_order[:TOP]) for name, in_order in chats.items()}
            results.append({name: (bool(asked.evidence & top), asked.evidence <= top) for name, top in tops.items()})
    label = f"LongMemEval-S, any / all evidence in the top five (of {len(results)})"
    yield label, row(results, lambda pairs: " / ".join(str(sum(column)) for column in zip(*pairs, strict=True)))


def unrelated(assistant, baselines, half):
    """The first hundred messages were seen while the gates were set, and the second were not."""
    messages = (HERE / "unrelated-messages.txt").read_text(encoding="utf-8").splitlines()
    return [
        {name: not best for name, best in baselines(text, TOP).items()} | {OURS: not assistant.recall(text)}
        for text in (messages[:100] if half == "tuning" else messages[100:])
    ]


def prefeval(folder, assistant, encoders, half="held-out"):
    given, sizes, quiet = [], [], []
    for domain in recall_data.prefeval(folder):
        assistant.switch_space(domain.name)
        for preference in domain.others:
            assistant.remember(preference)
        quiet += unrelated(assistant, Baselines(encoders, domain.others), half)
        for preference, question in domain.pairs:
            memory, texts = assistant.remember(preference), [*domain.others, preference]
            shown = {name: [texts[i] for i in best] for name, best in Baselines(encoders, texts)(question, TOP).items()}
            shown[OURS] = [one.text for one in (*assistant.profile(), *assistant.recall(question))]
            given.append({name: preference.strip() in map(str.strip, told) for name, told in shown.items()})
            sizes.append({name: sum(map(len, told)) for name, told in shown.items()})
            assistant.forget(memory.id)
    yield f"PrefEval, preference given unasked ({len(given)} questions)", row(given, percent)
    yield "Characters given for it, on average", row(sizes, lambda values: f"{mean(values):,.0f}")
    yield "Unrelated messages that recall nothing, among 199 preferences", row(quiet, percent)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--locomo", type=Path, help="LoCoMo's JSON file")
    parser.add_argument("--longmemeval", type=Path, help="LongMemEval-S, as .json or .json.gz")
    parser.add_argument("--prefeval", type=Path, help="the folder of PrefEval's explicit preferences")
    parser.add_argument("--mem0", help="the Python of an environment that has mem0ai and sentence-transformers")
    args = parser.parse_args()
    wanted = [
        (args.locomo, partial(locomo, args.locomo, args.mem0)),
        (args.longmemeval, partial(longmemeval, args.longmemeval)),
        (args.prefeval, partial(prefeval, args.prefeval)),
    ]
    if not any(path for path, _ in wanted):
        parser.error("name at least one data set")
    table, console = Table("Measure", *SYSTEMS), Console(width=150)
    for measure in (measure for path, measure in wanted if path):
        with opened() as (assistant, encoders):
            for label, figures in measure(assistant, encoders):
                console.log(label, figures[OURS], markup=False)
                table.add_row(label, *(figures.get(name, "") for name in SYSTEMS))
    console.print(table)


if __name__ == "__main__":
    main()
