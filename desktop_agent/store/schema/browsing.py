"""Format 2: browsing."""

STEP = """
-- Holds all that the usual listing needs, already in order.
CREATE INDEX memories_by_time ON memories (space_id, said_at, id, status, kind, pinned);
"""
