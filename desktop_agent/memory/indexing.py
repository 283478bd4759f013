"""Give vectors to the passages that lack them."""

import threading
from collections.abc import Sequence

from desktop_agent.inference.encoders.client import Encoders
from desktop_agent.store import Store
from desktop_agent.store.search.index import Shelf

BATCH = 16
"""Small enough that a new message hardly waits for it."""
BULK = 256
"""Enough to sort by length, so that little padding is computed. These give way between slices."""


def embed(store: Store, encoders: Encoders, pending: Sequence[tuple[int, str]]) -> bool:
    """False if there was nothing to do."""
    if not pending:
        return False
    ids, texts = zip(*pending, strict=True)
    embedder = store.index.embedder()
    store.index.put_vectors(zip(ids, encoders.embed(texts, embedder), strict=True), embedder)
    return True


def embed_batch(store: Store, encoders: Encoders, shelf: Shelf) -> bool:
    return embed(store, encoders, store.index.unembedded(shelf, BATCH))


def embed_messages(store: Store, encoders: Encoders, stop: threading.Event | None, *, imported: bool) -> bool:
    pending = store.index.unembedded("message", BULK, imported=imported)
    if len(pending) <= BATCH:
        return embed(store, encoders, pending)
    embedder = store.index.embedder()
    vectors = encoders.embed_many([text for _, text in pending], embedder, stop)
    store.index.put_vectors(((pending[i][0], vector) for i, vector in vectors.items()), embedder)
    return True


def embed_all(store: Store, encoders: Encoders, shelf: Shelf) -> None:
    while embed_batch(store, encoders, shelf):
        pass
