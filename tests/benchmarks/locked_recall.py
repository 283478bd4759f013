"""Time recall on a locked memory beside the same memory left plain, and what locking it costs.

python -m tests.benchmarks.locked_recall LONGMEMEVAL [--messages 100000]
"""

import argparse
import shutil
import sys
import tempfile
import time
from datetime import UTC, datetime
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import numpy as np

from desktop_agent.keys import Key
from desktop_agent.records import ENGLISH
from desktop_agent.store import Store
from desktop_agent.store.migrations import VECTOR_SIZE
from desktop_agent.store.search.terms import PASSAGE_LENGTH
from tests.benchmarks import recall_data
from tests.scripted import open_scripted

MOST = 1.2
QUESTIONS, AFTER_A_WRITE = 60, 5
_BLOCK = 10_000


def grow(store, conversation, size, random):
    for first in range(1, size, _BLOCK):
        store.db.rows(
            "WITH RECURSIVE n (i) AS (SELECT ?1 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)"
            " INSERT INTO messages (id, conversation_id, role, said_at, utc_offset, status, text)"
            " SELECT i, ?3, 'user', i, 0, 'complete', 'A synthetic message.' FROM n",
            *(first, first + _BLOCK - 1, conversation),
        )
        store.db.rows(
            "INSERT INTO passages (id, space_id, message_id, start, length) SELECT id, 1, id, 0, 20 FROM messages"
            " WHERE id >= ?",
            first,
        )
        vectors = random.standard_normal((_BLOCK, VECTOR_SIZE), np.float32)
        store.index.put_vectors(enumerate(map(np.ndarray.tobytes, vectors), first), ENGLISH)


def give_words(store, texts, count):
    """Real texts for the first messages, each used as often as it takes."""
    with store.transaction():
        for message, text in zip(range(1, count + 1), cycle(texts)):
            store.db.rows("UPDATE messages SET text = ? WHERE id = ?", text, message)
            store.db.rows("UPDATE passages SET length = ? WHERE id = ?", len(text), message)
            store.db.rows("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", message, text)


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def fill(folder, texts, size):
    with Store(folder / "memory.db") as store:
        conversation = store.conversations.create(store.spaces.open("Personal").id, "All", datetime.now(UTC))
        grow(store, conversation, size, np.random.default_rng(0))
        give_words(store, texts, size)
        store.db.rows("UPDATE meta SET value = ? WHERE key = 'last_id'", size)
        # Locking packs the file, which must not count in its favour.
        store.db.rows("VACUUM")


def after_a_write(assistant, question):
    """SQLite drops its cache when another program has written."""
    with Store(assistant.data_dir / "memory.db") as other:
        other.db.next_id()
    return seconds(partial(assistant.recall, question))


def row(name, pairs):
    plain, locked = map(median, zip(*pairs, strict=True))
    print(f"{name}: plain {1000 * plain:.0f} ms, locked {1000 * locked:.0f} ms, {locked / plain:.2f} times", flush=True)
    return locked / plain


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("longmemeval", type=Path)
    parser.add_argument("--messages", type=int, default=100_000)
    options = parser.parse_args()
    histories = list(recall_data.longmemeval(options.longmemeval))
    questions = [history.questions[0].text for history in histories][:QUESTIONS]
    with tempfile.TemporaryDirectory() as name:
        texts = sorted({line["text"][:PASSAGE_LENGTH] for one in histories for line in one.lines})
        fill(folder := Path(name, "plain"), texts, options.messages)
        copy = shutil.copytree(folder, Path(name, "locked"))
        with open_scripted(folder) as plain, open_scripted(copy) as locked:
            size = (folder / "memory.db").stat().st_size / 1e6
            print(f"checking a passphrase: {seconds(partial(Key.new, 'four quiet herons')):.1f} s")
            print(f"locking {size:.0f} MB: {seconds(partial(locked.lock, 'four quiet herons')):.1f} s")
            pairs = [[seconds(partial(one.recall, text)) for one in (plain, locked)] for text in questions]
            ratio = row(f"median of {len(pairs)} questions", pairs)
            row("all of them together", [list(map(sum, zip(*pairs, strict=True)))])
            row("the first after opening", pairs[:1])
            written = [[after_a_write(one, text) for one in (plain, locked)] for text in questions[:AFTER_A_WRITE]]
            row("after another program has written", written)
    sys.exit(ratio > MOST)


if __name__ == "__main__":
    main()
