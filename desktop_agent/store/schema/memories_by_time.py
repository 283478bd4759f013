"""Format 2: the index by which the memory window lists memories."""

STEP = """
-- Holds all that the usual listing needs, already in order.
CREATE INDEX memories_by_time ON memories (space_id, said_at, id, status, kind, pinned);
"""
