"""Give vectors to the passages that lack them."""

from desktop_agent.inference.encoders import Encoders
from desktop_agent.store import Store

BATCH = 16
"""Small enough that a new message hardly waits for it."""


def embed_batch(store: Store, encoders: Encoders, *, memories: bool, imported: bool = True) -> bool:
    """False if there was nothing to do."""
    if not (pending := store.index.unembedded(BATCH, memories=memories, imported=imported)):
        return False
    ids, texts = zip(*pending, strict=True)
    store.index.put_vectors(zip(ids, encoders.embed(texts), strict=True))
    return True


def embed_memories(store: Store, encoders: Encoders) -> None:
    while embed_batch(store, encoders, memories=True):
        pass
