"""Data folders with very many messages: 10,000 real ones, indexed by the real embedder, and copies of those."""

import shutil
from dataclasses import replace
from itertools import islice

import numpy as np

from desktop_agent import Assistant, paths
from desktop_agent.records import ENGLISH
from desktop_agent.store import Store
from desktop_agent.store.migrations import VECTOR_SIZE
from desktop_agent.store.tables.spaces import DEFAULT_SPACE
from tests.benchmarks import recall
from training.learning_examples import lines, marked

REAL, MEMORIES = 10_000, 300
NOISE = 0.3
"""The length of what is added to a copy's vector, whose own length is 1."""
_APART = 1_000_000
"""Between the ids of one copy and the next."""
_COPY = (
    "INSERT INTO conversations (id, space_id, title, updated_at)"
    f" SELECT id + ?1 * {_APART}, space_id, title, updated_at - ?1 FROM conversations WHERE id < {_APART}",
    "INSERT INTO messages (id, conversation_id, role, said_at, utc_offset, status, text)"
    f" SELECT id + ?1 * {_APART}, conversation_id + ?1 * {_APART}, role, said_at - ?1, utc_offset, status, text"
    f" FROM messages WHERE id < {_APART}",
)


def folder_with(count, histories, kept_in):
    """One that an earlier run left there is used again."""
    folder, unfinished = kept_in / str(count), kept_in / f"{count}.unfinished"
    if not folder.exists():
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        if count == REAL:
            _take_in(unfinished, histories)
        else:
            shutil.copy(paths.database(folder_with(REAL, histories, kept_in)), paths.database(unfinished))
            with Store(paths.database(unfinished)) as store:
                _multiply(store, count // REAL)
        unfinished.rename(folder)
    return folder


def _take_in(folder, histories):
    distinct = {line["text"]: line for history in histories for line in history.lines}
    said = list(islice(distinct.values(), REAL))
    assert len(said) == REAL
    with Assistant.open(folder) as assistant:
        for fields in islice(lines("reading", "plain.txt"), MEMORIES):
            assistant.remember(marked(fields).text)
        recall.take_in(assistant, replace(histories[0], name=DEFAULT_SPACE, lines=said))


def _multiply(store, times):
    db, random = store.db, np.random.default_rng(0)
    last = db.value("SELECT max(id) FROM passages")
    real = db.rows("SELECT rowid, embedding FROM message_vectors")
    vectors = np.frombuffer(b"".join(vector for _, vector in real), np.float32).reshape(-1, VECTOR_SIZE)
    db.rows("PRAGMA cache_size = -500000")
    for copy in range(1, times):
        noisy = vectors + random.standard_normal(vectors.shape, np.float32) * (NOISE / VECTOR_SIZE**0.5)
        noisy /= np.linalg.norm(noisy, axis=1, keepdims=True)
        with store.transaction():
            for statement in _COPY:
                db.rows(statement, copy)
            db.rows(
                "INSERT INTO passages (id, space_id, message_id, start, length, message_time)"
                f" SELECT id + ?1 * ?2, space_id, message_id + ?1 * {_APART}, start, length, message_time - ?1"
                " FROM passages WHERE id <= ?2 AND +shelf = 'message'",
                *(copy, last),
            )
            db.rows(
                "INSERT INTO passage_words (rowid, words) SELECT p.id + ?1 * ?2, words FROM passages p"
                " CROSS JOIN passage_words w ON w.rowid = p.id WHERE p.id <= ?2 AND +shelf = 'message'",
                *(copy, last),
            )
            ids = (passage + copy * last for passage, _ in real)
            store.index.put_vectors(zip(ids, map(np.ndarray.tobytes, noisy), strict=True), ENGLISH)
            db.rows("UPDATE meta SET value = ? WHERE key = 'last_id'", (copy + 1) * _APART)
