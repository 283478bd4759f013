"""The cost of finding candidates among very many messages, and of indexing imported ones."""

import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import mean, median

import numpy as np
from sentence_transformers import SentenceTransformer

from desktop_agent.language.words import content_words
from desktop_agent.memory.recall import candidates
from desktop_agent.memory.recall.query import Query
from desktop_agent.records import ENGLISH
from desktop_agent.store import Store
from desktop_agent.store.migrations import VECTOR_SIZE
from desktop_agent.store.search.terms import PASSAGE_LENGTH
from tests.benchmarks import recall, recall_data

SIZES = (100_000, 1_000_000)
TIMED, REAL = 1500, 8000
"""How many real messages are indexed against the clock, and how many are searched."""
QUERIES = 15
_BLOCK = 10_000


def exact(store, space_id, vector):
    sql = "SELECT rowid FROM message_vectors WHERE embedding MATCH ? AND k = 10 AND space_id = ?"
    return store.db.column(sql, vector, space_id)


def ours(store, space_id, vector):
    """The pool of a search, read and measured exactly, and then its best ten."""
    found = store.lookup.passages(
        "message", store.lookup.by_vector(space_id, "message", vector, candidates.POOL), vector, ENGLISH
    )
    return [one.id for one in sorted(found, key=lambda one: -one.similarity)[:10]]


def grow(store, conversation, start, stop, random):
    for first in range(start + 1, stop, _BLOCK):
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


def milliseconds(search, inputs):
    times = []
    for one in inputs:
        start = time.perf_counter()
        search(one)
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def synthetic_rows(histories):
    random, costs, now = np.random.default_rng(0), [], datetime.now(UTC)
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "memory.db") as store:
        conversation = store.conversations.create(store.spaces.open("All")[0], "All", now)
        for start, size in zip((0, *SIZES), SIZES, strict=False):
            grow(store, conversation, start, size, random)
            vectors = [one.tobytes() for one in random.standard_normal((QUERIES, VECTOR_SIZE), np.float32)]
            quick, slow = (milliseconds(partial(search, store, 1), vectors) for search in (ours, exact))
            costs.append(quick)
            measure = f"Vector candidates among {size:,} messages"
            yield measure, f"{quick:.0f} ms ({slow / quick:.1f}× faster)", f"exact scan: {slow:.0f} ms", "3×"
            if size == SIZES[0]:
                give_words(store, {line["text"][:PASSAGE_LENGTH] for one in histories for line in one.lines}, size)
                asked = zip((history.questions[0].text for history in histories), vectors, strict=False)
                queries = [Query(1, text, content_words(text), vector, ENGLISH, now) for text, vector in asked]
                whole = milliseconds(partial(candidates.messages, store), queries)
                yield "With keywords, neighbouring turns and scoring", f"{whole:.0f} ms", "", ""
    yield "Its cost for ten times the messages", f"{costs[1] / costs[0]:.1f}×", "", "12×"


def real_rows(histories):
    distinct = {line["text"]: line for history in histories for line in history.lines}
    lines, all_in_one = list(islice(distinct.values(), REAL)), replace(histories[0], name="All")
    with recall.opened() as (assistant, encoders):
        plain = SentenceTransformer(str(assistant.models.require_encoders()[0]), device="cpu")
        plain.encode(["Warm up."])
        encoders.embed_many(["Warm up."], ENGLISH, None)
        recall.take_in(assistant, replace(all_in_one, lines=lines[:TIMED]), index=False)
        store, start = assistant._store, time.perf_counter()
        while assistant.work.step(learn=False):
            pass
        quick, start = TIMED / (time.perf_counter() - start), time.perf_counter()
        plain.encode([line["text"] for line in lines[:TIMED]])
        slow = TIMED / (time.perf_counter() - start)
        yield "Messages indexed a second", f"{quick:.0f} ({quick / slow:.2f}×)", f"default encode: {slow:.0f}", "1.5×"
        recall.take_in(assistant, replace(all_in_one, lines=lines))
        vectors = encoders.embed([history.questions[0].text for history in histories])
        kept = [
            len({*ours(store, assistant.space_id, one)} & {*exact(store, assistant.space_id, one)}) for one in vectors
        ]
        yield f"Of the exact top ten, kept among {len(lines):,} real messages", f"{mean(kept) / 10:.1%}", "", "97%"


def rows(path):
    histories = list(recall_data.longmemeval(path))
    yield from real_rows(histories)
    yield from synthetic_rows(histories)
