"""How the time to recall grows with the number of messages, and whether its short cuts lose anything.

    python -m tests.benchmarks.speed_search LONGMEMEVAL [--keep FOLDER] [--processor-time]

`--keep` names a folder in which the memory files, 3 GB in all, are built once and then used again. `--processor-time`
counts that in place of the clock's, for a busy machine.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import mean

import psutil

from desktop_agent import Assistant
from desktop_agent.inference.encoders.client import LocalEncoders
from desktop_agent.language.words import content_words
from desktop_agent.memory.recall import candidates
from desktop_agent.models.choice import Models
from desktop_agent.records import ENGLISH
from desktop_agent.store.search import terms
from tests.benchmarks import large_memory, recall_data
from tests.scripted import ScriptedModel

TARGETS = {large_memory.REAL: "", 100_000: "at most 1.5×", 1_000_000: "at most 4×"}
QUESTIONS, COMPARED = 20, 6
ADVICE = ("What should I cook for dinner tonight?", "Suggest a workout for tomorrow morning.")
"""Each also searches for allergies and other limits, which takes about ten searches."""


def with_workers():
    workers = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())
    return time.process_time() + workers


def count_time(owner, methods, clock, spent, name):
    def timed(method):
        def call(*arguments, **options):
            start, result = clock(), method(*arguments, **options)
            spent[name] += clock() - start
            return result

        return call

    for method in methods:
        setattr(owner, method, timed(getattr(owner, method)))


def time_rows(assistants, encoders, kinds, processor_time):
    whole, own = (with_workers, time.process_time) if processor_time else (time.perf_counter,) * 2
    spent = Counter()
    count_time(encoders, ("embed", "classify", "rerank"), whole, spent, "encoders")
    for assistant in assistants.values():
        lookup = assistant._store.lookup
        count_time(lookup, [name for name in vars(type(lookup)) if name[0] != "_"], own, spent, "store")
    for kind, texts in kinds.items():
        totals = {size: Counter() for size in assistants}
        # The sizes take turns, so that a change in the machine's speed falls on all alike.
        for text in texts:
            for size, assistant in assistants.items():
                spent.clear()
                start = whole()
                assistant.recall(text)
                totals[size].update(spent, whole=whole() - start)
        least = totals[large_memory.REAL]
        for size, total in totals.items():
            ours = f"{1000 * total['whole'] / len(texts):.0f} ms ({total['whole'] / least['whole']:.2f}×)"
            yield f"Recall for {kind} among {size:,} messages", ours, "", TARGETS[size]
            store = f"{1000 * total['store'] / len(texts):.0f} ms ({total['store'] / total['whole']:.0%})"
            yield "  of which searching the store", store, "", ""
            if total is not least:
                # Copies of one text are reranked only once, which flatters the larger memories.
                held = total["whole"] - total["encoders"] + least["encoders"]
                yield (
                    "  with the encoders' time as at the least size",
                    f"{held / least['whole']:.2f}×",
                    "",
                    TARGETS[size],
                )


def accuracy_rows(size, assistant, questions, vectors, clock):
    store, space_id = assistant._store, assistant.space_id
    kept, same, spent = [], [], Counter()
    for vector in vectors:
        start = clock()
        pool = store.lookup.by_vector(space_id, "message", vector, candidates.POOL)
        found = sorted(store.lookup.passages("message", pool, vector, ENGLISH), key=lambda one: -one.similarity)[:10]
        between = clock()
        scan = "SELECT rowid FROM message_vectors WHERE embedding MATCH ? AND k = 10 AND space_id = ?"
        kept.append(len({one.id for one in found} & {*store.db.column(scan, vector, space_id)}) / 10)
        spent.update(ours=between - start, exact=clock() - between)
    ours, exact = (1000 * spent[name] / len(vectors) for name in ("ours", "exact"))
    quick = f"{ours:.0f} ms ({exact / ours:.1f}× faster)"
    yield f"The nearest ten among {size:,} messages", quick, f"exact scan: {exact:.0f} ms", ""
    real = size == large_memory.REAL
    yield "  share of the exact ten that is kept", f"{mean(kept):.1%}", "", "97%" if real else ""
    for words in map(content_words, questions):
        every = store.db.column(
            "SELECT id FROM (SELECT rowid AS id, bm25(passage_words) AS score FROM passage_words(?)"
            " ORDER BY 2, 1 LIMIT 1000) CROSS JOIN passages USING (id) WHERE shelf = 'message' ORDER BY score, id",
            terms.query(words),
        )
        same.append(store.lookup.by_keyword(space_id, "message", words, 50) == every[:50])
    yield "  best fifty by keyword the same as from scoring all", f"{sum(same)} of {len(same)}", "", "all"


def rows(longmemeval, keep=None, processor_time=False):
    histories = list(recall_data.longmemeval(longmemeval))
    questions = [history.questions[0].text for history in histories]
    with ExitStack() as stack:
        keep = keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folders = {size: large_memory.folder_with(size, histories, keep) for size in TARGETS}
        models = Models(folders[large_memory.REAL])
        encoders = LocalEncoders(models.require_encoders, models.require_checker)
        assistants = {
            size: stack.enter_context(Assistant(models, folder, ScriptedModel(), encoders))
            for size, folder in folders.items()
        }
        for assistant in assistants.values():
            assistant.recall(questions[0])
        for size, assistant in assistants.items():
            some = questions if size == large_memory.REAL else questions[-COMPARED:]
            clock = time.process_time if processor_time else time.perf_counter
            yield from accuracy_rows(size, assistant, some, encoders.embed(some), clock)
        kinds = {"a question": questions[-QUESTIONS:], "advice": ADVICE}
        yield from time_rows(assistants, encoders, kinds, processor_time)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("longmemeval", type=Path)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--processor-time", action="store_true")
    for measured in rows(**vars(parser.parse_args())):
        print("{:56}{:26}{:22}{}".format(*measured), flush=True)
