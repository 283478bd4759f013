"""Format 2: documents. Their text is in `memories`, a row of the kind 'document' for each passage."""

STEP = """
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    digest BLOB NOT NULL,
    pages INTEGER,
    added_at REAL NOT NULL,
    writer TEXT                         -- the process that is still writing it, or '' while it is being erased
) STRICT;
CREATE UNIQUE INDEX documents_by_path ON documents (space_id, path) WHERE writer IS NULL;
CREATE INDEX documents_by_digest ON documents (space_id, digest);
"""
