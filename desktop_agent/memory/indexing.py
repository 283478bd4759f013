"""Give vectors to the passages that lack them."""

from collections.abc import Sequence

from desktop_agent.inference.encoders import Encoders
from desktop_agent.store import Store
from desktop_agent.store.index import Shelf

BATCH = 16
"""Small enough that a new message hardly waits for it."""


def embed(store: Store, encoders: Encoders, pending: Sequence[tuple[int, str]]) -> bool:
    """False if there was nothing to do."""
    if not pending:
        return False
    ids, texts = zip(*pending, strict=True)
    embedder = store.index.embedder()
    store.index.put_vectors(zip(ids, encoders.embed(texts, embedder), strict=True), embedder)
    return True


def embed_batch(store: Store, encoders: Encoders, shelf: Shelf, *, imported: bool = True) -> bool:
    return embed(store, encoders, store.index.unembedded(shelf, BATCH, imported=imported))


def embed_all(store: Store, encoders: Encoders, shelf: Shelf) -> None:
    while embed_batch(store, encoders, shelf):
        pass
