"""Format 2: what each import was, the memories that it brought, and those that it changed."""

STEP = """
ALTER TABLE imports ADD COLUMN name TEXT NOT NULL DEFAULT '';    -- the file's
ALTER TABLE imports ADD COLUMN source TEXT NOT NULL DEFAULT '';  -- what kind of file it was

-- One for each suggestion and each line of a MEMORY.md taken in. It outlives a memory that is forgotten.
CREATE TABLE memory_marks (
    space_id INTEGER NOT NULL REFERENCES spaces ON DELETE CASCADE,
    digest BLOB NOT NULL,
    import_id INTEGER REFERENCES imports ON DELETE SET NULL,
    memory_id INTEGER REFERENCES memories ON DELETE SET NULL,
    added INTEGER NOT NULL,             -- the import made the memory, and did not only change it
    PRIMARY KEY (space_id, digest)
) STRICT, WITHOUT ROWID;
CREATE INDEX memory_marks_by_memory ON memory_marks (memory_id);
CREATE INDEX memory_marks_by_import ON memory_marks (import_id);

-- How a memory stood before an import changed it. Its text is in `history`.
CREATE TABLE import_changes (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    steps_before INTEGER NOT NULL,      -- the length of its history
    steps_after INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('current', 'past', 'suggested')),
    subject TEXT NOT NULL,
    attribute TEXT NOT NULL,
    essential INTEGER NOT NULL,
    by_user INTEGER NOT NULL,
    cue TEXT NOT NULL,
    expires_at REAL,
    said_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    event_date TEXT,
    ended_at REAL,
    replaced_by INTEGER REFERENCES memories ON DELETE SET NULL,
    PRIMARY KEY (import_id, memory_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_changes_by_memory ON import_changes (memory_id);
CREATE INDEX import_changes_by_successor ON import_changes (replaced_by) WHERE replaced_by IS NOT NULL;
"""
