"""The file format. New and old files pass through the same steps, and a released step never changes.

Times are seconds since 1970 in UTC; `utc_offset` is the speaker's offset in seconds.
"""

from desktop_agent.store.schema import (
    documents,
    drafts,
    erasures,
    first,
    identities,
    imports,
    memories_by_time,
    second,
    undone,
)
from desktop_agent.store.schema.first import VECTOR_SIZE

__all__ = ["APPLICATION_ID", "MIGRATIONS", "VECTOR_SIZE"]

APPLICATION_ID = int.from_bytes(b"DAgt", "big")

MIGRATIONS: tuple[str, ...] = (
    first.STEP,
    "".join(part.STEP for part in (documents, second, memories_by_time, drafts, undone, erasures, imports, identities)),
)
"""Step n takes a file from format n to format n + 1."""
