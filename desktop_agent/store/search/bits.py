"""Find the messages whose vectors' signs are nearest to a query's.

sqlite-vec keeps the signs, in blocks. Its own search sorts out the best of every block, which takes longer than the
scan, so the blocks are read here from its tables, as its ARCHITECTURE.md describes them. Nothing is kept in RAM.
"""

from desktop_agent.store.connection import Database

_BLOCKS = (
    "SELECT chunk_id, validity, rowids, data, vectors FROM message_bits_chunks"
    " CROSS JOIN message_bits_metadatachunks00 s ON s._rowid_ = chunk_id"
    " CROSS JOIN message_bits_vector_chunks00 v ON v._rowid_ = chunk_id"
    " WHERE chunk_id > ? ORDER BY chunk_id LIMIT ?"
)
_BLOCKS_AT_ONCE = 32
"""As many as stay in the processor's cache."""
_SHORTLISTED = 5
"""For each passage that is wanted."""


def nearest(db: Database, space_id: int, vector: bytes, limit: int) -> list[int]:
    """Passages, nearest first. Those with the fewest unlike signs are then weighed by the query's exact values."""
    # Importing it would delay each start.
    import numpy as np

    exact, most = np.frombuffer(vector, np.float32), _SHORTLISTED * limit
    wanted = np.packbits(exact > 0, bitorder="little").view(np.uint64)
    ids, distances, held, last = np.empty(0, np.int64), np.empty(0, np.uint16), np.empty((0, len(wanted)), np.uint64), 0
    while limit and (blocks := db.rows(_BLOCKS, last, _BLOCKS_AT_ONCE)):
        last = blocks[-1][0]
        in_use, passages, spaces, packed = map(b"".join, list(zip(*blocks, strict=True))[1:])
        signs = np.frombuffer(packed, np.uint64).reshape(-1, len(wanted))
        apart = np.zeros(len(signs), np.uint16)
        for place, word in enumerate(wanted):
            apart += np.bitwise_count(signs[:, place] ^ word)
        kept = np.unpackbits(np.frombuffer(in_use, np.uint8), bitorder="little").view(bool)
        kept &= np.frombuffer(spaces, np.int64) == space_id
        new = np.flatnonzero(kept & (apart < distances[-1]) if len(ids) == most else kept)
        distances = np.append(distances, apart[new])
        best = np.argsort(distances, kind="stable")[:most]
        ids = np.append(ids, np.frombuffer(passages, np.int64)[new])[best]
        distances, held = distances[best], np.vstack((held, signs[new]))[best]
    agreement = (np.unpackbits(held.view(np.uint8), axis=1, bitorder="little") * exact).sum(axis=1)
    return list(ids[np.argsort(-agreement, kind="stable")[:limit]].tolist())
